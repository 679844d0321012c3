//! Who would get a nudge now, and why the others would not.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Nudges;
use super::eligibility::Asker;
use crate::domain::{Channel, Result};
use crate::mirror::Mirrored;
use crate::plan::campaign::{Criteria, Member, Omission, Trigger};

/// Keeps one query's memory small.
const BATCH: usize = 2000;

#[derive(Default)]
pub struct Audience {
    pub members: Vec<Member>,
    pub left_out: BTreeMap<Omission, u32>,
    /// Members by the language of their order.
    pub languages: BTreeMap<String, u32>,
}

impl Audience {
    /// Members by the first channel that reaches them.
    pub fn channels(&self) -> BTreeMap<Channel, u32> {
        let mut counts = BTreeMap::new();
        for member in &self.members {
            *counts.entry(member.channel).or_default() += 1;
        }
        counts
    }
}

impl Nudges {
    /// At most `room` members. Those whom `nudge` has taken in before are not counted at all.
    pub async fn audience(
        &self,
        criteria: &Criteria,
        event: &Mirrored,
        nudge: Option<&str>,
        room: u32,
    ) -> Result<Audience> {
        let candidates = match criteria.trigger {
            Trigger::WaitingListOfferExpiring => self.lapsing_offers(criteria).await?,
            _ => self.orders_meeting(criteria, event, None).await?,
        };
        let mut audience = Audience::default();
        let (mut served, mut omitted) = (HashSet::<&str>::new(), HashMap::<&str, Omission>::new());
        for batch in candidates.chunks(BATCH) {
            let records = self.records(criteria, batch, Asker { nudge, delivery: None }).await?;
            for (candidate, record) in batch.iter().zip(records) {
                let keys = [candidate.subject.as_str(), &candidate.occasion];
                if record.is_enrolled || keys.iter().any(|key| served.contains(key)) {
                    continue;
                }
                let reached =
                    record.judge(criteria, candidate, &self.settings).and_then(|channels| {
                        let way = candidate.person().zip(channels.first().copied());
                        let has_room = audience.members.len() < room as usize;
                        way.filter(|_| has_room).ok_or(Omission::OverCap)
                    });
                match reached {
                    Ok((person, channel)) => {
                        served.extend(keys);
                        omitted.remove(candidate.occasion.as_str());
                        *audience.languages.entry(candidate.language.clone()).or_default() += 1;
                        let [subject, occasion] = keys.map(str::to_owned);
                        audience.members.push(Member { subject, occasion, person, channel });
                    }
                    Err(why) => {
                        let known = omitted.entry(&candidate.occasion).or_insert(why);
                        *known = why.min(*known);
                    }
                }
            }
        }
        for why in omitted.into_values() {
            *audience.left_out.entry(why).or_default() += 1;
        }
        Ok(audience)
    }
}
