//! The navigation around a signed-in page.

use super::Site;
use super::page::Failure;
use super::session::Session;
use crate::auth::Role;

pub struct Frame {
    pub section: &'static str,
    pub operator: String,
    pub may_decide: bool,
    pub is_admin: bool,
    pub sees_all_events: bool,
    pub paused_by: Option<String>,
    pub csrf: String,
    pub waiting: i64,
    pub pulse: String,
}

impl Frame {
    /// Build it before reading the page's content, so that no change can slip between the two.
    pub async fn new(
        site: &Site,
        session: &Session,
        section: &'static str,
    ) -> Result<Self, Failure> {
        Ok(Self {
            section,
            operator: session.operator.name.clone(),
            csrf: session.csrf_token(),
            pulse: site.store().pulse().await?,
            waiting: site.store().count_waiting(session.operator.scope().as_deref()).await?,
            paused_by: site.store().paused_by().await?,
            may_decide: session.operator.role >= Role::Approver,
            sees_all_events: session.operator.scope().is_none(),
            is_admin: session.operator.role == Role::Admin,
        })
    }

    /// For content that moves without a pulse. With no pulse to match, `app.js` keeps fetching the
    /// page and swaps what has changed. A timed reload would throw a screen reader back to the top.
    pub fn following(self, is_moving: bool) -> Self {
        Self { pulse: if is_moving { String::new() } else { self.pulse }, ..self }
    }
}
