use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::{about_order, mail_flag, order_step, yes};

/// Record that a pending or expired order was paid outside pretix, such as in cash. Its tickets
/// become valid. No money moves.
#[derive(Deserialize, JsonSchema)]
pub struct MarkPaidArgs {
    event: EventSlug,
    code: OrderCode,
    /// Mail the buyer a confirmation.
    #[serde(default = "yes")]
    send_email: bool,
}

pub async fn mark_paid(cx: Context, args: MarkPaidArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let order = event.order(&args.code).await?;
    Ok(about_order(&event, &order, say!(mark_order_paid, code = order.code))
        .step(order_step(
            &order,
            say!(mark_as_paid_order, code = order.code),
            "mark_paid",
            mail_flag(&event, args.send_email),
        )?)
        .irreversible(say!(payment_is_final)))
}
