use crate::domain::{Text, say};
use crate::toolkit::prelude::*;
use crate::tools::shared::voucher_target::Target;
use crate::tools::shared::voucher_terms::{Terms, random_code};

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
