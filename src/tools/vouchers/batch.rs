use std::collections::BTreeSet;

use super::create::{checked_code, require_free};
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::voucher_target::Target;
use crate::tools::shared::voucher_terms::{Terms, random_code};

/// Create up to 1,000 vouchers on the same terms, all or none, and return their codes. Give them a tag.
#[derive(Deserialize, JsonSchema)]
pub struct BatchArgs {
    event: EventSlug,
    /// How many random codes.
    #[schemars(range(min = 1, max = 1000))]
    count: Option<u32>,
    /// Or your own codes.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    codes: Vec<String>,
    #[serde(flatten)]
    terms: Terms,
}

pub fn measure(arguments: &serde_json::Value) -> Size {
    let codes = arguments["codes"].as_array().map_or(0, Vec::len);
    Size { changes: 1, new: codes.max(arguments["count"].as_u64().unwrap_or(0) as usize) }
}

pub async fn create(cx: Context, args: BatchArgs) -> Result<Plan> {
    let event = cx.event(&args.event).await?;
    let codes: Vec<String> = match (args.count, args.codes.is_empty()) {
        (Some(count), true) => (0..count).map(|_| random_code()).collect::<Result<_>>()?,
        (count, false) if count.is_none_or(|count| count as usize == args.codes.len()) => {
            own_codes(&args.codes)?
        }
        _ => return Err(Problem::invalid("Give count or codes: one of the two.")),
    };
    let target = Target::gather(&event, args.terms.scope()).await?;
    let (part, fields) = args.terms.prepare(&target, codes.len())?;
    if !args.codes.is_empty() {
        require_free(&cx, &event, &codes).await?;
    }
    let collection = event.collection::<Voucher>();
    let title = say!(create_vouchers, vouchers = say!(count_voucher, count = codes.len()));
    let step = Step::post_each(title, collection.join("batch_create"), fields, "code", &codes)?
        .witnessed_by(Probe::count(&collection.filter("code", codes.first())))
        .reports(Verb::Created, Voucher::NOUN, &["id", "code"])
        .marking(MarkKind::VoucherCode, codes.iter().cloned());
    let part = part.when(!args.codes.is_empty(), |part| part.fact(say!(codes), show_list(codes)));
    Ok(Plan::from(part.step(step)).listing_results())
}

/// Codes that differ only in case would make pretix fail with a 500.
fn own_codes(given: &[String]) -> Result<Vec<String>> {
    let mut seen = BTreeSet::new();
    let check = |(index, code): (usize, &String)| {
        let code =
            checked_code(code).map_err(|problem| problem.at(format_args!("codes[{index}]")))?;
        let is_new = seen.insert(code.clone());
        is_new.then_some(code).ok_or_else(|| {
            Problem::invalid(format!("codes[{index}]: comes twice; case does not count."))
        })
    };
    given.iter().enumerate().map(check).collect()
}
