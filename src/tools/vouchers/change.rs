use crate::clock;
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::voucher_target::Target;
use crate::tools::shared::voucher_terms::read_value;
use crate::tools::shared::vouchers::{has_lapsed, stop};

/// Change a voucher's discount, uses or end. To stop it use disable_voucher.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    voucher_id: Id,
    /// As in create_voucher.
    price_mode: Option<PriceMode>,
    /// Amount or percentage.
    value: Option<Amount>,
    /// Tickets in all.
    #[schemars(range(min = 1))]
    max_usages: Option<u32>,
    /// When it lapses.
    valid_until: Option<When>,
    /// Groups vouchers.
    #[schemars(length(max = 255))]
    tag: Option<String>,
    /// Internal note; replaces the old one.
    comment: Option<Personal>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let voucher = event.find::<Voucher>(args.voucher_id).await?;
    plan_update(args, &cx.extras, &voucher, &Target::of(&event, &voucher.terms).await?)
}

fn plan_update(
    args: UpdateArgs,
    extras: &Extras,
    voucher: &Found<Voucher>,
    target: &Target,
) -> Result<Part> {
    let (event, terms) = (&target.shop.event, &voucher.terms);
    let (mode, old_value) =
        (args.price_mode.unwrap_or(terms.price_mode), terms.value.unwrap_or_default());
    let value = match &args.value {
        Some(value) => read_value(event, mode, value)?,
        None if mode == terms.price_mode || mode == PriceMode::None => old_value,
        None => return Err(Problem::invalid("value: is required with a new price_mode.")),
    };
    let uses = args.max_usages.map_or(terms.max_usages, u64::from);
    if uses < terms.redeemed {
        return Err(Problem::invalid(format!(
            "max_usages: it has been used {} already.",
            say!(count_time, count = terms.redeemed)
        )));
    }
    let mut fields = Fields::new(&event.locale).with(extras).changing(&voucher.raw);
    if (mode, value) != (terms.price_mode, old_value) {
        let before = terms.price_mode.describe(old_value, &event.locale);
        fields = fields
            .replace(
                "price_mode",
                say!(discount),
                mode.to_string(),
                Some(before),
                mode.describe(value, &event.locale),
            )
            .plain("value", "value".into(), Some(String::from(value)))
            .minor("value");
    }
    let fields = fields
        .plain("max_usages", say!(uses), args.max_usages)
        .end("valid_until", say!(valid_until), args.valid_until)
        .words("tag", say!(tag), args.tag)
        .personal("comment", say!(comment), args.comment);
    Ok(about(Part::update(event, voucher, fields)?, voucher, target))
}

/// Stop a voucher, or all with a tag, from being redeemed, such as after a leak. Orders already placed
/// keep their discount.
#[derive(Deserialize, JsonSchema)]
pub struct DisableArgs {
    event: EventSlug,
    /// Its id; or give `tag`.
    voucher_id: Option<Id>,
    /// Every usable voucher with this exact tag.
    #[schemars(length(min = 1, max = 255))]
    tag: Option<String>,
    /// With `tag`: only those whose max_usages is at most this.
    #[schemars(range(min = 1))]
    up_to_uses: Option<u32>,
}

pub async fn disable(cx: Context, args: DisableArgs) -> Result<Plan> {
    let event = cx.event(&args.event).await?;
    match (args.voucher_id, args.tag.filter(|tag| !tag.trim().is_empty())) {
        (Some(id), None) => disable_one(&event, id).await.map(Plan::from),
        (None, Some(tag)) => disable_tagged(&event, &tag, args.up_to_uses).await,
        _ => Err(Problem::invalid("Give either `voucher_id` or `tag`.")),
    }
}

async fn disable_one(event: &Event, id: Id) -> Result<Part> {
    let voucher = event.find::<Voucher>(id).await?;
    let target = Target::of(event, &voucher.terms).await?;
    if has_lapsed(&voucher, target.shop.now) {
        return Err(Problem::conflict(say!(voucher_lapsed_already, voucher = voucher.title()))
            .next("No further call is needed."));
    }
    Ok(about(stop(event, &voucher, target.shop.now)?, &voucher, &target))
}

async fn disable_tagged(event: &Event, tag: &str, up_to_uses: Option<u32>) -> Result<Plan> {
    let usable = event.collection::<Voucher>().with("tag", tag).with("active", true);
    let mut vouchers = event.all_in::<Voucher>(&usable).await?;
    let tagged = vouchers.len();
    vouchers.retain(|one| up_to_uses.is_none_or(|most| one.terms.max_usages <= u64::from(most)));
    let spared = tagged - vouchers.len();
    if vouchers.is_empty() && spared > 0 {
        return Err(Problem::conflict(say!(tag_has_only_larger_vouchers, tag = excerpt(tag))));
    }
    if vouchers.is_empty() {
        return Err(Problem::conflict(say!(no_voucher_has_tag, tag = excerpt(tag)))
            .next("See the tags with list_vouchers."));
    }
    let now = clock::now().timestamp();
    let parts = vouchers.iter().map(|one| Ok(stop(event, one, now)?.fact(say!(code), &one.code)));
    let vouchers = say!(count_voucher, count = vouchers.len());
    let mut summary = say!(stop_tagged_vouchers, vouchers, tag);
    if spared > 0 {
        summary = summary + " " + say!(tagged_vouchers_spared, count = spared);
    }
    Ok(Plan::bulk(summary, parts.collect::<Result<_>>()?))
}

/// Delete a voucher that was never used. For a used one use disable_voucher.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    voucher_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let voucher = event.find::<Voucher>(args.voucher_id).await?;
    let uses = event.collection::<Position>().with("voucher", voucher.terms.id);
    if voucher.terms.redeemed > 0 || cx.reader().count(&uses).await? > 0 {
        return Err(Problem::conflict("pretix keeps every voucher that was ever used.")
            .next("Stop it with disable_voucher instead."));
    }
    let target = Target::of(&event, &voucher.terms).await?;
    Ok(about(Part::delete(&event, &voucher, &["redeemed", "code"]), &voucher, &target))
}

/// What lets a person recognise it.
fn about(part: Part, voucher: &Voucher, target: &Target) -> Part {
    let (event, terms) = (&target.shop.event, &voucher.terms);
    let discount = terms.price_mode.describe(terms.value.unwrap_or_default(), &event.locale);
    part.fact(say!(code), &voucher.code)
        .fact(say!(so_far), say!(discount_for, discount, products = target.describe()))
        .fact(
            say!(used),
            say!(
                used_of_most,
                used = terms.redeemed,
                most = say!(count_time, count = terms.max_usages)
            ),
        )
}
