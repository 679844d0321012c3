use crate::reports::balances::{self, Balance, Totals};
use crate::toolkit::prelude::*;
use crate::tools::shared::reports::About;

/// List the orders whose money needs attention, largest first: overpaid (such as cancelled but not
/// refunded), underpaid, and with open refunds. Orders that are simply not paid yet are left out.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// List test orders too.
    #[serde(default)]
    include_test_orders: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Head {
    #[serde(flatten)]
    about: About,
    /// Over all pages.
    totals: Totals,
}

pub async fn list(cx: Context, args: Args) -> Result<(Head, Rows<Balance>)> {
    let reading = cx.mirrored(&args.event, args.include_test_orders).await?;
    let open = balances::open(cx.store().db(), &reading.event, args.include_test_orders).await?;
    Ok((Head { about: About::from(&reading), totals: Totals::of(&open) }, cx.slice(open)))
}
