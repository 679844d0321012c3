//! The picture that an action would put into the shop.

use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use super::Site;
use super::page::Page;
use super::session::Session;
use crate::domain::{Problem, say};
use crate::plan::Part;
use crate::pretix::picture::Picture;

pub fn of(part: &Part) -> Option<Picture> {
    Some(part.steps.iter().find_map(|step| Picture::in_body(&step.request.body))?.1)
}

pub async fn serve(
    State(site): State<Site>,
    session: Session,
    Path((id, index)): Path<(String, usize)>,
) -> Page {
    let action = site.store().get(&id).await?;
    session.role_on(&action)?;
    let plan = site.store().plan_or_none(&action).await?;
    let picture = plan.parts.get(index).and_then(of);
    let picture = picture.ok_or_else(|| Problem::not_found(say!(no_such_page)))?;
    Ok(([(CONTENT_TYPE, picture.media_type())], picture.bytes).into_response())
}
