//! Who would get a nudge now, and why the others would not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Nudges;
use super::eligibility::Asker;
use crate::clock::{self, Millis};
use crate::domain::{Channel, Result};
use crate::mirror::Mirrored;
use crate::plan::campaign::{Criteria, Member, Omission, Trigger};

/// Keeps one query's memory small.
const BATCH: usize = 2000;
/// Of those who are left out, so many are named in the report.
const MOST_NAMED: usize = 50_000;

/// Who is to be taken in.
#[derive(Clone, Copy)]
pub struct Intake<'a> {
    /// The most members.
    pub room: u32,
    pub is_standing: bool,
    /// Those whom it has taken in before are not counted at all.
    pub nudge: Option<&'a str>,
}

#[derive(Default)]
pub struct Audience {
    pub members: Vec<Member>,
    pub left_out: BTreeMap<Omission, u32>,
    /// The same by subject, without those outside the segment.
    pub omitted: BTreeMap<String, Omission>,
    /// When the members' dates start.
    pub dates: BTreeSet<Millis>,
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
    pub async fn audience(
        &self,
        criteria: &Criteria,
        event: &Mirrored,
        Intake { room, is_standing, nudge }: Intake<'_>,
    ) -> Result<Audience> {
        let candidates = match criteria.trigger {
            Trigger::WaitingListOfferExpiring => self.lapsing_offers(criteria, event).await?,
            _ => self.orders_meeting(criteria, event, None).await?,
        };
        let (mut audience, now) = (Audience::default(), clock::now());
        let (mut served, mut omitted) =
            (HashSet::<&str>::new(), HashMap::<&str, (Omission, &str)>::new());
        for batch in candidates.chunks(BATCH) {
            let records = self.records(criteria, batch, Asker { nudge, delivery: None }).await?;
            for (candidate, record) in batch.iter().zip(records) {
                let keys = [candidate.subject.as_str(), &candidate.occasion];
                if record.is_enrolled || keys.iter().any(|key| served.contains(key)) {
                    continue;
                }
                let reached =
                    record.judge(criteria, candidate, &self.settings).and_then(|channels| {
                        if is_standing && candidate.is_too_early(now) {
                            return Err(Omission::TooEarly);
                        }
                        let way = candidate.person().zip(channels.first().copied());
                        let has_room = audience.members.len() < room as usize;
                        way.filter(|_| has_room).ok_or(Omission::OverCap)
                    });
                match reached {
                    Ok((person, channel)) => {
                        served.extend(keys);
                        omitted.remove(candidate.occasion.as_str());
                        *audience.languages.entry(candidate.language.clone()).or_default() += 1;
                        audience.dates.extend(candidate.starts_at);
                        let [subject, occasion] = keys.map(str::to_owned);
                        audience.members.push(Member { subject, occasion, person, channel });
                    }
                    Err(why) => {
                        let own = (why, candidate.subject.as_str());
                        let known = omitted.entry(&candidate.occasion).or_insert(own);
                        *known = own.min(*known);
                    }
                }
            }
        }
        let mut omitted = Vec::from_iter(omitted.into_values());
        omitted.sort_unstable();
        for (why, subject) in omitted {
            *audience.left_out.entry(why).or_default() += 1;
            if why != Omission::OutsideSegment && audience.omitted.len() < MOST_NAMED {
                audience.omitted.entry(subject.to_owned()).or_insert(why);
            }
        }
        Ok(audience)
    }
}
