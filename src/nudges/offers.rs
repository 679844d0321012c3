//! Waiting-list offers that are about to lapse. The mirror does not hold them.

use std::collections::HashMap;

use super::Nudges;
use super::triggers::Candidate;
use crate::clock::{self, Millis};
use crate::domain::{Id, Result, Time};
use crate::mirror::{Catalog, CatalogKind, Mirrored};
use crate::plan::campaign::Criteria;
use crate::pretix::models::{Resource, Voucher, WaitingEntry};
use crate::pretix::{Path, parse};

impl Nudges {
    pub(super) async fn lapsing_offers(
        &self,
        criteria: &Criteria,
        mirrored: &Mirrored,
    ) -> Result<Vec<Candidate>> {
        let event = Path::event(&criteria.event.slug);
        let open = event.join(Voucher::COLLECTION).with("tag", "waiting-list").with("active", true);
        let mut lapsing = HashMap::new();
        for voucher in self.reader.all(&open).await? {
            let made: Option<Time> = parse(voucher["created"].clone())?;
            let voucher: Voucher = parse(voucher)?;
            let span = [made.as_ref(), voucher.terms.valid_until.as_ref()];
            let span = span.map(|time| time.map(|time| Millis::from(time.at)));
            lapsing.extend(is_lapsing(criteria, &voucher).then_some((voucher.terms.id, span)));
        }
        if lapsing.is_empty() {
            return Ok(Vec::new());
        }
        let offered = event.join(WaitingEntry::COLLECTION).with("has_voucher", true);
        let (mut candidates, catalog) = (Vec::new(), Catalog::of(self.db(), mirrored).await?);
        for entry in self.reader.all(&offered).await? {
            let entry: WaitingEntry = parse(entry)?;
            if let Some(&[began_at, deadline]) = entry.voucher.and_then(|id| lapsing.get(&id)) {
                let candidate = self.candidate(criteria, &entry, &catalog);
                candidates.push(Candidate { began_at, deadline, ..candidate });
            }
        }
        Ok(candidates)
    }

    /// `None` if it is no longer about to lapse.
    pub(super) async fn lapsing_offer(
        &self,
        criteria: &Criteria,
        mirrored: &Mirrored,
        entry: &str,
    ) -> Result<Option<(Candidate, WaitingEntry, Voucher)>> {
        let event = Path::event(&criteria.event.slug);
        let entry = self.reader.get(&event.join(WaitingEntry::COLLECTION).key(entry)).await?;
        let Some(entry) = entry.map(parse::<WaitingEntry>).transpose()? else { return Ok(None) };
        let Some(id) = entry.voucher else { return Ok(None) };
        let voucher = self.reader.get(&event.join(Voucher::COLLECTION).key(id)).await?;
        let voucher =
            voucher.map(parse).transpose()?.filter(|voucher| is_lapsing(criteria, voucher));
        let catalog = Catalog::of(self.db(), mirrored).await?;
        Ok(voucher.map(|voucher| (self.candidate(criteria, &entry, &catalog), entry, voucher)))
    }

    fn candidate(&self, criteria: &Criteria, entry: &WaitingEntry, catalog: &Catalog) -> Candidate {
        let date = entry.subevent.and_then(|id| catalog.get(CatalogKind::Subevent, id));
        let fits = |wanted: Option<Id>, own| wanted.is_none() || wanted == own;
        let subject = format!("{}/#{}", criteria.event.slug, entry.id);
        Candidate {
            occasion: subject.clone(),
            subject,
            email: self.mirror.pseudonyms.of(&entry.email),
            phone: self.mirror.pseudonyms.of(&entry.phone),
            language: entry.locale.clone().unwrap_or_default(),
            starts_at: None,
            consents: false,
            has_product: fits(criteria.segment.item, Some(entry.item))
                && fits(criteria.segment.subevent, entry.subevent),
            is_door_unscanned: false,
            is_date_inactive: date.is_some_and(|date| date.is_inactive),
            began_at: None,
            deadline: None,
        }
    }
}

fn is_lapsing(criteria: &Criteria, Voucher { terms, .. }: &Voucher) -> bool {
    let (from, to) = criteria.window(clock::now());
    terms.redeemed < terms.max_usages
        && terms.valid_until.as_ref().is_some_and(|end| (from..=to).contains(&Millis::from(end.at)))
}
