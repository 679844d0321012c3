use super::target::Target;
use crate::domain::{Text, say};
use crate::shop::Scope;
use crate::toolkit::prelude::*;

// What single vouchers and batches have in common.
#[derive(Deserialize, JsonSchema)]
pub struct Terms {
    /// set (default): the price becomes value. subtract, percent: value off. none: no discount.
    price_mode: Option<PriceMode>,
    /// Amount or percentage. Default 0, so by default a free ticket.
    value: Option<Amount>,
    /// Only this product.
    item: Option<Id>,
    /// Only this variation.
    variation: Option<Id>,
    /// Only products in this quota.
    quota: Option<Id>,
    /// Only this date.
    subevent: Option<Id>,
    /// Tickets per code. Default 1.
    #[schemars(range(min = 1))]
    max_usages: Option<u32>,
    /// When it lapses.
    valid_until: Option<When>,
    /// Hold seats for it.
    #[serde(default)]
    block_quota: bool,
    /// Groups vouchers.
    #[schemars(length(max = 255))]
    tag: Option<String>,
    /// Internal note.
    comment: Option<Personal>,
}

/// Create one voucher code. On a real event it needs approval if it gives anything away: a discount,
/// held seats or access to hidden products.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Default: a random one.
    #[schemars(length(max = 255))]
    code: Option<String>,
    #[serde(flatten)]
    terms: Terms,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let chosen = args
        .code
        .filter(|code| !code.trim().is_empty())
        .map(|code| checked_code(&code))
        .transpose();
    let chosen = chosen.map_err(|problem| problem.at("code"))?;
    let code = chosen.clone().map_or_else(random_code, Ok)?;
    let collection = event.collection::<Voucher>();
    let same_code = collection.with("code", &code);
    let target = Target::gather(&event, args.terms.scope()).await?;
    let (part, fields) = args.terms.prepare(&target, 1)?;
    let step = Step::post(
        say!(create_a_voucher),
        collection.clone(),
        fields.plain("code", say!(code), Some(code.clone())),
    )?
    .witnessed_by(Probe::count(&same_code))
    .reports(
        Verb::Created,
        Voucher::NOUN,
        &["id", "code", "price_mode", "value", "max_usages", "valid_until", "tag"],
    )
    .marking(MarkKind::VoucherCode, [code.clone()]);
    if chosen.is_none() {
        return Ok(part.step(step));
    }
    require_free(&cx, &event, std::slice::from_ref(&code)).await?;
    Ok(part
        .targeting(collection.join("code").key(&code))
        .check(Check::count(say!(use_of_this_code), &same_code, 0))
        .step(step))
}

/// Telling that a code is taken is a search for it. So while codes are masked, a dry run does not
/// tell, and a long list is left for pretix to refuse.
pub async fn require_free(cx: &Context, event: &Event, codes: &[String]) -> Result<()> {
    const MOST_PROBED: usize = 20;
    if codes.len() > MOST_PROBED || cx.dry_run && cx.pii_mode() == PiiMode::Redacted {
        return Ok(());
    }
    for code in codes {
        cx.search(event, say!(by_voucher_code), Some(&code.clone().into())).await?;
        if cx.reader().count(&event.collection::<Voucher>().with("code", code)).await? > 0 {
            let cause = Text::from("A voucher with the code ")
                + &Personal::from(code.clone())
                + " exists already.";
            let place = codes.iter().position(|known| known == code).filter(|_| codes.len() > 1);
            return Err(Problem::conflict(cause)
                .at(place.map_or("code".into(), |index| format!("codes[{index}]")))
                .next("Choose another code."));
        }
    }
    Ok(())
}

pub fn random_code() -> Result<String> {
    token::random_code(16)
}

/// pretix stores codes in upper case.
pub fn checked_code(given: &str) -> Result<String> {
    let code = given.trim().to_uppercase();
    let is_valid = (5..=255).contains(&code.chars().count())
        && visible(&code) == code
        && !code.contains(['\n', '\t']);
    is_valid
        .then_some(code)
        .ok_or_else(|| Problem::invalid("a voucher code has 5 to 255 visible characters."))
}

pub fn read_value(event: &Event, mode: PriceMode, value: &Amount) -> Result<Money> {
    let value =
        if mode == PriceMode::Percent { value.percent() } else { value.money(&event.currency) };
    match value.map_err(|problem| problem.at("value"))? {
        value if mode == PriceMode::None && value.is_positive() => {
            Err(Problem::invalid("value: has no effect with price_mode none."))
        }
        value => Ok(value),
    }
}

impl Terms {
    pub fn scope(&self) -> Scope {
        Scope {
            item: self.item,
            variation: self.variation,
            quota: self.quota,
            subevent: self.subevent,
        }
    }

    /// A part without steps for `count` such vouchers, and their fields but the code.
    pub fn prepare(self, target: &Target, count: usize) -> Result<(Part, Fields<'_>)> {
        let (shop, event) = (&target.shop, &target.shop.event);
        let mode = self.price_mode.unwrap_or(PriceMode::Set);
        let value = match (&self.value, mode) {
            (Some(value), _) => read_value(event, mode, value)?,
            (None, PriceMode::Set | PriceMode::None) => Money::ZERO,
            (None, _) => {
                return Err(Problem::invalid(format!(
                    "value: is required with price_mode {mode}."
                )));
            }
        };
        let uses = self.max_usages.unwrap_or(1);
        // pretix's default is true, which would open every hidden product to a general code.
        let shows_hidden = !target.scope.is_everything()
            && shop.has_hidden(&target.scope, target.quota.as_deref());
        self.require_usable(target)?;
        let discount = mode.describe(value, &event.locale);
        let variations = target.item().map_or(Vec::new(), |item| item.variations.iter().collect());
        let fields = Fields::new(&event.locale)
            .put("price_mode", say!(discount), mode.to_string(), &discount)
            .technical("value", String::from(value))
            .reference("item", say!(product), target.item().map(|item| item.id), &shop.names.items)
            .reference("variation", say!(variation), self.variation, &variations)
            .reference("quota", say!(quota), self.quota, target.quota.as_slice())
            .reference("subevent", say!(date), self.subevent, &shop.dates)
            .plain("max_usages", say!(uses_per_code), Some(uses))
            .end("valid_until", say!(valid_until), self.valid_until)
            .in_future("valid_until")
            .plain("block_quota", say!(holds_seats), Some(self.block_quota))
            .when(!self.block_quota, |fields| fields.minor("block_quota"))
            .technical("allow_ignore_quota", false)
            .technical("show_hidden_items", shows_hidden)
            .plain("tag", say!(tag), self.tag)
            .personal("comment", say!(comment), self.comment);
        let (products, uses) = (target.describe(), say!(count_use, count = uses));
        let summary = match count {
            1 => say!(create_one_voucher, products, discount, uses),
            _ => say!(create_several_vouchers, count, products, discount, uses),
        };
        let mut part = Part::new(event, summary);
        part.control_page = Some(event.control_page("vouchers/"));
        Ok((part, fields))
    }

    fn require_usable(&self, target: &Target) -> Result<()> {
        let shop = &target.shop;
        let cause = match target.item() {
            Some(item) if item.require_bundling || shop.is_addon(item) => {
                "item: pretix takes no vouchers for add-ons or bundled products."
            }
            _ if !self.block_quota => return Ok(()),
            _ if shop.event.has_subevents && self.subevent.is_none() => {
                "block_quota: needs a subevent."
            }
            _ if target.scope.is_everything() => "block_quota: needs an item or a quota.",
            _ => return Ok(()),
        };
        Err(Problem::invalid(cause))
    }
}
