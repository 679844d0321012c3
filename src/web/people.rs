//! Operators' accounts.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::confirm::Confirm;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{NoFields, PeopleAdmin, Posted, Session};
use super::{Site, setup_url, wording};
use crate::auth::oauth::grants;
use crate::auth::people::{self, Person, WayIn};
use crate::auth::{Role, passkeys};
use crate::domain::{Code, Text, ToText, say};

const ROLES: [Role; 3] = [Role::Viewer, Role::Approver, Role::Admin];

#[derive(Template)]
#[template(path = "people.html")]
struct PeoplePage {
    frame: Frame,
    people: Vec<Person>,
    own_id: i64,
    typed_name: String,
    chosen: Role,
    news: News,
}

enum News {
    None,
    Link { name: String, url: String },
    Refused(Invitation, Text),
}

#[derive(Template)]
#[template(path = "person.html")]
struct PersonPage {
    frame: Frame,
    person: Person,
    passkeys: Vec<passkeys::Stored>,
    own_id: i64,
    chosen: Role,
    why_no_role: Option<Text>,
    why_no_reset: Option<Text>,
}

#[derive(Deserialize)]
pub struct Invitation {
    name: String,
    role: Role,
}

#[derive(Deserialize)]
pub struct NewRole {
    role: Role,
}

#[derive(Deserialize)]
pub struct Shown {
    version: Option<String>,
}

pub async fn list(State(site): State<Site>, session: Session<PeopleAdmin>) -> Page {
    page(&site, &session.anyone(), News::None).await
}

pub async fn invite(
    State(site): State<Site>,
    Posted(session, form): Posted<Invitation, PeopleAdmin>,
) -> Page {
    let invited = people::invite(&site.store().audit, &session.operator, &form.name, form.role);
    let news = match invited.await {
        Ok(link) => News::link(&site, form.name.trim(), &link),
        Err(problem) if matches!(problem.code, Code::InvalidArgument | Code::Conflict) => {
            News::Refused(form, problem.cause)
        }
        Err(problem) => return Err(problem.into()),
    };
    page(&site, &session.anyone(), news).await
}

pub async fn show(
    State(site): State<Site>,
    session: Session<PeopleAdmin>,
    Path(id): Path<i64>,
) -> Page {
    let session = session.anyone();
    let frame = Frame::new(&site, &session, "people").await?;
    let person = people::find(site.store().db(), id).await?;
    let page = PersonPage {
        frame,
        passkeys: passkeys::of(site.store().db(), id).await?,
        own_id: session.operator.id,
        chosen: person.role,
        why_no_role: person.allow_role_change().err().map(|problem| problem.cause),
        why_no_reset: person.allow_reset_by(&session.operator).err().map(|problem| problem.cause),
        person,
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn set_role(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, form): Posted<NewRole, PeopleAdmin>,
) -> Page {
    let admin = &session.operator;
    people::set_role(&site.store().audit, admin, id, form.role).await?;
    site.store().follow_operators(admin.actor()).await?;
    let has_stepped_down = id == admin.id && form.role != Role::Admin;
    Ok(Redirect::to(if has_stepped_down { "/" } else { "/people" }).into_response())
}

pub async fn confirm_reset(
    State(site): State<Site>,
    session: Session<PeopleAdmin>,
    Path(id): Path<i64>,
) -> Page {
    let session = session.anyone();
    let frame = Frame::new(&site, &session, "people").await?;
    let person = people::find(site.store().db(), id).await?;
    person.allow_reset_by(&session.operator)?;
    let (question, mut consequences) = if person.has_provider() {
        (say!(reset_passkeys_question, name = person.name), vec![say!(reset_ends_passkeys)])
    } else {
        let consequences = vec![say!(reset_ends_access), say!(reset_makes_link)];
        (say!(reset_person_question, name = person.name), consequences)
    };
    consequences.push(say!(reset_keeps_rest));
    let page = Confirm {
        frame,
        question,
        consequences,
        button: say!(yes_reset),
        target: format!("/people/{id}/reset"),
        fields: vec![("version", person.version)],
        back: format!("/people/{id}"),
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn reset(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, form): Posted<Shown, PeopleAdmin>,
) -> Page {
    let person = people::find(site.store().db(), id).await?;
    let link =
        people::reset(&site.store().audit, &session.operator, id, form.version.as_deref()).await?;
    let news = link.map_or(News::None, |link| News::link(&site, &person.name, &link));
    page(&site, &session.anyone(), news).await
}

pub async fn confirm_removal(
    State(site): State<Site>,
    session: Session<PeopleAdmin>,
    Path(id): Path<i64>,
) -> Page {
    let session = session.anyone();
    let frame = Frame::new(&site, &session, "people").await?;
    let person = people::find(site.store().db(), id).await?;
    person.allow_removal()?;
    let agents = grants::let_in_by(site.store().db(), id).await?;
    let consequences = [
        (id == session.operator.id).then(|| say!(removal_is_your_own)),
        Some(if person.has_provider() {
            say!(removal_is_not_final)
        } else {
            say!(removal_is_final)
        }),
        Some(say!(removal_ends_approvals)),
        (!agents.is_empty()).then(|| say!(removal_revokes, agents = Text::join(&agents, ", "))),
        Some(say!(removal_leaves)),
    ];
    let page = Confirm {
        frame,
        question: say!(remove_person_question, name = person.name),
        consequences: consequences.into_iter().flatten().collect(),
        button: say!(yes_remove),
        target: format!("/people/{id}/remove"),
        fields: Vec::new(),
        back: format!("/people/{id}"),
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn remove(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, _): Posted<NoFields, PeopleAdmin>,
) -> Page {
    let admin = &session.operator;
    people::remove(&site.store().audit, admin, id).await?;
    site.store().follow_operators(admin.actor()).await?;
    Ok(Redirect::to(if id == admin.id { "/login" } else { "/people" }).into_response())
}

async fn page(site: &Site, session: &Session, news: News) -> Page {
    let frame = Frame::new(site, session, "people").await?;
    let (status, typed_name, chosen) = match &news {
        News::Refused(form, _) => (StatusCode::BAD_REQUEST, form.name.clone(), form.role),
        _ => (StatusCode::OK, String::new(), Role::Viewer),
    };
    let (people, own_id) = (people::list(site.store().db()).await?, session.operator.id);
    Ok(render(status, &PeoplePage { frame, people, own_id, typed_name, chosen, news }))
}

impl News {
    fn link(site: &Site, name: &str, link: &str) -> Self {
        Self::Link { name: name.to_owned(), url: setup_url(&site.config.http.public_url, link) }
    }
}

fn explain(role: &Role) -> Text {
    match role {
        Role::Viewer => say!(viewer_explained),
        Role::Approver => say!(approver_explained),
        Role::Admin => say!(admin_explained),
    }
}
