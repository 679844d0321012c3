use crate::actions::marks;
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::toolkit::search::Search;

/// List vouchers with their terms and how often each was used. Use `code` to find the id of a code
/// that you know; codes that you did not create may be masked.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
    /// A whole code.
    #[schemars(length(max = 255))]
    code: Option<Personal>,
    /// An exact tag.
    #[schemars(length(max = 255))]
    tag: Option<String>,
    /// Product id.
    item: Option<Id>,
    /// Date id.
    subevent: Option<Id>,
    /// Kind of discount.
    price_mode: Option<PriceMode>,
}

#[derive(Serialize, JsonSchema)]
pub struct VoucherView {
    #[serde(flatten)]
    terms: VoucherTerms,
    code: Option<String>,
    comment: Option<String>,
    item_name: Option<String>,
    variation_name: Option<String>,
    subevent_name: Option<String>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<VoucherView>> {
    let event = cx.event(&args.event).await?;
    event.find_optional::<Item>(args.item).await?;
    event.find_optional::<Subevent>(args.subevent).await?;
    let code = cx.search(&event, say!(by_voucher_code), args.code.as_ref()).await?;
    let listing = event
        .collection::<Voucher>()
        .filter("code", code.as_ref().map(Search::text).map(str::to_uppercase))
        .filter("tag", args.tag)
        .filter("item", args.item)
        .filter("subevent", args.subevent)
        .filter("price_mode", args.price_mode);
    let vouchers: Rows<Voucher> = cx.page(&event, &listing).await?;
    let dates: Vec<_> = vouchers.rows.iter().map(|voucher| voucher.terms.subevent).collect();
    let items = vouchers.rows.iter().filter_map(|voucher| voucher.terms.item).collect();
    let names = event.names(items, dates).await?;
    let own = marks::voucher_codes(cx.store().db(), &event.slug, &cx.agent.id).await?;
    Ok(vouchers.map(|Voucher { code, comment, terms, .. }| VoucherView {
        code: own.get(code.reveal()).cloned().or_else(|| cx.show(&code)),
        comment: cx.show(&comment),
        item_name: names.item_name(terms.item),
        variation_name: names.variation_name(terms.variation),
        subevent_name: names.date_name(terms.subevent).map(|name| name.to_string()),
        terms,
    }))
}
