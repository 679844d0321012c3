//! An operator's own passkeys, and showing with one that it is still them.

use askama::Template;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::confirm::Confirm;
use super::frame::Frame;
use super::login::local_path;
use super::page::{Page, render};
use super::session::{NoFields, PasskeyOwner, Posted, Session, Viewer};
use super::{Site, wording};
use crate::auth::passkeys::{self, MAX_NAME_CHARS, Stored};
use crate::auth::sessions::{self, Proof};
use crate::domain::{Code, Text, say};

#[derive(Template)]
#[template(path = "passkeys.html")]
struct PasskeysPage {
    frame: Frame,
    passkeys: Vec<Stored>,
    are_possible: bool,
    has_provider: bool,
    is_proven: bool,
    form: Fields,
    error: Option<Text>,
}

#[derive(Template)]
#[template(path = "prove.html")]
struct ProvePage {
    frame: Frame,
    proof: Proof,
    form: Fields,
    error: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    name: String,
    passkey: String,
    next: String,
    /// Set if a form came in after the last proof had lapsed.
    unsent: String,
    /// The action that is being approved, and its terms.
    approving: String,
    digest: String,
}

/// What a passkey confirms: this session, or its approval of these terms of one action.
pub fn subject(session_secret: &str, action: &str, terms: &str) -> String {
    crate::domain::token::digest(format!("{:?}", [session_secret, action, terms]))
}

pub async fn list(State(site): State<Site>, session: Session) -> Page {
    page(&site, &session, Fields::default(), None).await
}

async fn page(site: &Site, session: &Session, form: Fields, error: Option<Text>) -> Page {
    let db = site.store().db();
    let status = if error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    let page = PasskeysPage {
        frame: Frame::new(site, session, "passkeys").await?,
        passkeys: passkeys::of(db, session.operator.id).await?,
        are_possible: site.challenges.are_possible(),
        has_provider: session.operator.subject.is_some(),
        is_proven: sessions::missing_proof(db, &session.secret).await?.is_none(),
        form,
        error,
    };
    Ok(render(status, &page))
}

pub async fn start_adding(
    State(site): State<Site>,
    Posted(session, _): Posted<NoFields, PasskeyOwner>,
) -> Page {
    let challenge = site.challenges.start_adding(site.store().db(), &session.operator).await?;
    Ok(Json(challenge).into_response())
}

pub async fn add(
    State(site): State<Site>,
    Posted(session, form): Posted<Fields, PasskeyOwner>,
) -> Page {
    let audit = &site.store().audit;
    match site.challenges.add(audit, &session.operator, &form.name, &form.passkey).await {
        Err(problem) if problem.code != Code::Internal => {
            return page(&site, &session.anyone(), form, Some(problem.cause)).await;
        }
        added => added?,
    }
    sessions::record_passkey(&audit.db, &session.secret).await?;
    Ok(Redirect::to("/passkeys").into_response())
}

pub async fn confirm_removal(
    State(site): State<Site>,
    session: Session<PasskeyOwner>,
    Path(id): Path<i64>,
) -> Page {
    let session = session.anyone();
    let passkey = passkeys::find_own(site.store().db(), &session.operator, id).await?;
    let page = Confirm {
        frame: Frame::new(&site, &session, "passkeys").await?,
        question: say!(remove_passkey_question, name = passkey.name),
        consequences: vec![say!(removed_passkey_is_useless), say!(removed_passkey_stays_on_device)],
        button: say!(yes_remove),
        target: format!("/passkeys/{id}/remove"),
        fields: Vec::new(),
        back: "/passkeys".to_owned(),
    };
    Ok(render(StatusCode::OK, &page))
}

pub async fn remove(
    State(site): State<Site>,
    Path(id): Path<i64>,
    Posted(session, _): Posted<NoFields, PasskeyOwner>,
) -> Page {
    passkeys::remove(&site.store().audit, &session.operator, id, &session.secret).await?;
    Ok(Redirect::to("/passkeys").into_response())
}

pub async fn start_confirming(
    State(site): State<Site>,
    Posted(session, form): Posted<Fields, Viewer>,
) -> Page {
    let subject = subject(&session.secret, &form.approving, &form.digest);
    let challenge = site.challenges.start_confirming(site.store().db(), &session.operator, subject);
    Ok(Json(challenge.await?).into_response())
}

pub async fn ask_for_proof(
    State(site): State<Site>,
    session: Session,
    Query(form): Query<Fields>,
) -> Page {
    proof_page(&site, &session, form, None).await
}

pub async fn prove(
    State(site): State<Site>,
    Posted(session, form): Posted<Fields, Viewer>,
) -> Page {
    let db = site.store().db();
    match site.challenges.confirm(db, &subject(&session.secret, "", ""), &form.passkey).await {
        Err(problem) if problem.code != Code::Internal => {
            return proof_page(&site, &session, form, Some(problem.cause)).await;
        }
        confirmed => confirmed?,
    }
    sessions::record_passkey(db, &session.secret).await?;
    Ok(Redirect::to(local_path(&form.next)).into_response())
}

async fn proof_page(site: &Site, session: &Session, form: Fields, error: Option<Text>) -> Page {
    let Some(proof) = sessions::missing_proof(site.store().db(), &session.secret).await? else {
        return Ok(Redirect::to(local_path(&form.next)).into_response());
    };
    let status = if error.is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    Ok(render(
        status,
        &ProvePage { frame: Frame::new(site, session, "").await?, proof, form, error },
    ))
}
