//! Showing a pairing code or a gift card's code to the person who approved it.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use qrcode::{Color, QrCode};
use serde_json::json;

use super::Site;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::{Approver, NoFields, Posted, Session};
use crate::actions::{Action, Made};
use crate::auth::Role;
use crate::domain::{Problem, say};

/// The white border that a reader needs around a QR code, in its squares.
const QUIET_ZONE: usize = 4;

#[derive(Template)]
#[template(path = "code.html")]
struct CodePage {
    frame: Frame,
    action_id: String,
    code: String,
    /// For a scanner.
    pairing: Option<Pairing>,
}

struct Pairing {
    pretix_url: String,
    side: usize,
    /// The dark squares, as an SVG path.
    squares: String,
}

/// If no operator has approved it, because the shell or a rule has, an admin stands in.
pub fn may_see(session: &Session, action: &Action) -> bool {
    let by_operator = action.approvals.iter().any(|approval| approval.is_by_operator());
    session.role_on(action).is_ok_and(|role| match by_operator {
        true => role >= Role::Approver && action.is_approved_by(session.operator.actor()),
        false => role == Role::Admin,
    })
}

pub async fn show(
    State(site): State<Site>,
    Path((id, index)): Path<(String, u32)>,
    Posted(session, _): Posted<NoFields, Approver>,
) -> Page {
    let (store, session) = (site.store(), session.anyone());
    let action = store.get(&id).await?;
    session.role_on(&action)?;
    let (plan, progress) = (store.plan_or_none(&action).await?, store.progress(&action).await?);
    let made = plan.parts.get(index as usize).and_then(|part| Made::by(&progress, index, part));
    let made = made.ok_or_else(|| Problem::not_found(say!(no_such_page)))?;
    if !may_see(&session, &action) {
        return Err(Problem::not_allowed(say!(code_is_for_approver)).into());
    }
    let code = site.services.actions.show_code(&action, made, session.operator.actor()).await?;
    let pairing = match made {
        Made::Scanner(_) => Some(Pairing::of(site.config.pretix.browser_url(), &code)?),
        Made::GiftCard(_) => None,
    };
    let frame = Frame::new(&site, &session, "").await?;
    Ok(render(StatusCode::OK, &CodePage { frame, action_id: action.id, code, pairing }))
}

impl Pairing {
    fn of(pretix_url: String, code: &str) -> Result<Self, Problem> {
        let handshake = json!({"handshake_version": 1, "url": pretix_url, "token": code});
        let qr = QrCode::new(handshake.to_string()).map_err(Problem::internal)?;
        let width = qr.width();
        let dark =
            (0..).zip(qr.into_colors()).filter(|(_, colour): &(usize, _)| *colour == Color::Dark);
        let square = |(place, _)| {
            format!("M{} {}h1v1h-1z", place % width + QUIET_ZONE, place / width + QUIET_ZONE)
        };
        Ok(Self { pretix_url, side: width + 2 * QUIET_ZONE, squares: dark.map(square).collect() })
    }
}
