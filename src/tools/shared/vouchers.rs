//! Stopping vouchers.

use jiff::{SignedDuration, Timestamp};

use crate::clock;
use crate::domain::{Text, say};
use crate::pretix::Path;
use crate::toolkit::prelude::*;

pub fn has_lapsed(voucher: &Voucher, now: Timestamp) -> bool {
    voucher.terms.valid_until.as_ref().is_some_and(|end| end.at <= now)
}

pub fn stop(event: &Event, voucher: &Found<Voucher>, now: Timestamp) -> Result<Part> {
    // Capping its uses would not hold: `redeemed` falls when an order is cancelled.
    // The end lies a little back, in case pretix's clock is behind.
    let end = now.saturating_sub(SignedDuration::from_mins(5)).map_err(Problem::internal)?;
    let fields = Fields::new(&event.locale).changing(&voucher.raw);
    let fields = fields.end("valid_until", say!(valid_until), Some(When(format!("{end:.0}"))));
    let part = Part::update(event, voucher, fields)?;
    // Whoever may stop vouchers unasked may not therefore start them again.
    let part = Part { undone_by: Some("update_voucher".to_owned()), ..part };
    Ok(part.saying(say!(stop_voucher, voucher = voucher.title())))
}

/// The vouchers that are limited to a product or quota which is about to be deleted.
/// pretix would keep them, and they would then hold for every product.
pub struct BoundVouchers {
    listing: Path,
    all: Vec<Found<Voucher>>,
    now: Timestamp,
}

impl BoundVouchers {
    /// `field` is `item` or `quota`.
    pub async fn gather(event: &Event, field: &'static str, id: Id) -> Result<Self> {
        let listing = event.collection::<Voucher>().with(field, id);
        Ok(Self { all: event.all_in(&listing).await?, listing, now: clock::now().timestamp() })
    }

    /// Puts steps that disable them before the deletion. A used-up one can get its uses back.
    pub fn disabled_before(&self, event: &Event, mut deletion: Part) -> Result<Part> {
        const MOST: usize = 500;
        let open: Vec<_> =
            self.all.iter().filter(|voucher| !has_lapsed(voucher, self.now)).collect();
        if open.len() > MOST {
            let cause = format!(
                "{} vouchers are limited to it, and would then hold for every product.",
                open.len()
            );
            return Err(Problem::conflict(cause).next("Stop them with disable_voucher first."));
        }
        let last = std::mem::take(&mut deletion.steps);
        let mut rows = Vec::new();
        for voucher in &open {
            for mut step in stop(event, voucher, self.now)?.steps {
                step.rows.iter_mut().for_each(|row| row.minor = true);
                deletion.steps.push(step.labelled(&voucher.title()).unreported());
            }
            let terms = &voucher.terms;
            let discount =
                terms.price_mode.describe(terms.value.unwrap_or_default(), &event.locale);
            rows.push(vec![voucher.name(), Text::from(&voucher.code), discount]);
        }
        let none_usable =
            Check::count(say!(its_usable_vouchers), &self.listing.with("active", true), 0);
        let part = last
            .into_iter()
            .fold(deletion, |part, step| part.later_step(step, none_usable.clone()));
        let part =
            part.check(Check::rows(say!(its_vouchers), &self.listing, &self.all, &["valid_until"]));
        if open.is_empty() {
            return Ok(part);
        }
        let why = say!(vouchers_disabled_first);
        Ok(part
            .table(Table::new(
                say!(vouchers_to_disable),
                [say!(voucher), say!(code), say!(discount)],
                rows,
            ))
            .note(why))
    }
}
