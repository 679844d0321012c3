//! What both the order tools and the door tools do to an order.

use crate::domain::say;
use crate::toolkit::prelude::*;

/// A mail leaves no trace that the API shows, so this step has no witness.
pub fn mail_link(part: Part, event: &Event, order: &Found<Order>) -> Result<Part> {
    let step = Step::post(
        say!(mail_link, code = order.code),
        order.path.join("resend_link"),
        Fields::new(&event.locale),
    )?;
    Ok(part.step(step))
}

/// The default of `send_email`.
pub fn yes() -> bool {
    true
}
