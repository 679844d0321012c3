//! Editing a waiting action before approving it.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde::Deserialize;

use super::Site;
use super::frame::Frame;
use super::page::{Failure, Page, render};
use super::session::{Approver, Posted, Session};
use crate::actions::Action;
use crate::domain::{Code, OrderCode, Problem, Text, say};
use crate::tools::{self, Editable};

/// A form can name each of a bulk action's orders, beside a long message.
pub fn form_limit() -> DefaultBodyLimit {
    DefaultBodyLimit::max(1024 * 1024)
}

#[derive(Template)]
#[template(path = "edit.html")]
struct EditPage<'a> {
    frame: Frame,
    action: &'a Action,
    fields: Vec<Editable>,
    /// Each with whether it is ticked.
    orders: Vec<(OrderCode, Text, bool)>,
    zone: String,
    error: Option<Text>,
}

/// Besides `digest`, it has the arguments by their names, and `order-CODE` for each ticked order.
#[derive(Deserialize)]
pub struct Typed {
    digest: String,
    #[serde(flatten)]
    fields: BTreeMap<String, String>,
}

impl Typed {
    fn has_ticked(&self, code: &OrderCode) -> bool {
        self.fields.contains_key(&format!("order-{code}"))
    }
}

pub async fn show(
    State(site): State<Site>,
    session: Session<Approver>,
    Path(id): Path<String>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    page(&site, &session.anyone(), &action, None).await
}

pub async fn save(
    State(site): State<Site>,
    Path(id): Path<String>,
    Posted(session, form): Posted<Typed, Approver>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    let edited = async {
        if form.digest != action.plan_digest {
            return Err(Problem::conflict(say!(not_the_plan_shown)));
        }
        let orders = tools::orders_in(&*site.store().plan(&action).await?).into_iter();
        let unticked: BTreeSet<_> =
            orders.map(|(code, _)| code).filter(|code| !form.has_ticked(code)).collect();
        let editor = session.operator.actor();
        tools::edit(&site.services, (&action, editor), &form.fields, unticked).await
    };
    match edited.await {
        Ok(()) => Ok(Redirect::to(&format!("/actions/{}", action.id)).into_response()),
        Err(problem) if problem.code == Code::Internal => Err(problem.into()),
        Err(problem) => page(&site, &session.anyone(), &action, Some((form, problem))).await,
    }
}

async fn page(
    site: &Site,
    session: &Session,
    action: &Action,
    refused: Option<(Typed, Problem)>,
) -> Page {
    let frame = Frame::new(site, session, "").await?;
    let is_open = action.state.is_waiting() || refused.is_some();
    let Some(call) = site.store().current_call(action).await?.filter(|_| is_open) else {
        return Ok(Redirect::to(&format!("/actions/{}", action.id)).into_response());
    };
    let plan = site.store().plan(action).await?;
    let (typed, problem) = refused.unzip();
    let zone = tools::zone_of_call(&site.services, &call.arguments, &plan).await;
    let mut fields = tools::editable_in(&call.arguments, &zone);
    for field in &mut fields {
        if let Some(value) = typed.as_ref().and_then(|typed| typed.fields.get(&field.name)) {
            field.value.clone_from(value);
        }
    }
    let ticked = |(code, summary)| {
        let is_ticked = typed.as_ref().is_none_or(|typed| typed.has_ticked(&code));
        (code, summary, is_ticked)
    };
    let failure = problem.map(Failure::from);
    let status = failure.as_ref().map_or(StatusCode::OK, |failure| failure.status);
    let page = EditPage {
        frame,
        action,
        fields,
        orders: tools::orders_in(&plan).into_iter().map(ticked).collect(),
        zone: zone.iana_name().unwrap_or("UTC").to_owned(),
        error: failure.map(|failure| failure.message),
    };
    Ok(render(status, &page))
}
