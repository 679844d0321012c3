//! A write as data. Preview, risk, audit record and undo all derive from the [`Plan`],
//! and the executor sends exactly what it holds.
//!
//! Plans are stored as JSON: add fields with defaults, and never rename or remove one.

pub mod addressees;
pub mod campaign;
mod check;
mod diff;
mod drift;
mod effects;
mod fields;
mod forecast;
mod landmarks;
mod leaving_out;
pub mod letter;
mod limits;
pub mod mail_rule;
mod message;
mod part;
mod preview;
mod read_back;
mod scope;
mod size;
mod splice;
mod step;
mod texts;
mod values;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::campaign::Campaign;
pub use self::check::{Check, Probe, Source, field_digest};
pub use self::diff::{Holdings, State, diff};
pub use self::effects::{Effect, Effects, Flow, Joint, Sum, Totals};
pub use self::fields::{Extras, Fields, already_so};
pub use self::forecast::{foresee, prices_check};
use self::landmarks::Landmarks;
use self::letter::Letter;
pub use self::message::{Caution, Counted, Message, show_tally, tally};
pub use self::part::{Part, Row, Table, describe_change};
pub use self::preview::PREVIEW_BYTES;
pub use self::read_back::ExpectedOrder;
pub use self::scope::{EventRef, Scope};
pub use self::size::{MOST_PARTS, Size};
pub use self::step::{IdSource, LateId, Mark, MarkKind, Step, Verb};
pub use self::values::{Shown, first_few, name_in, show_list};
use crate::domain::{OrderCode, Origin, Problem, Result, Text, say, token};

const VERSION: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    version: u32,
    /// One plain sentence.
    pub summary: Text,
    /// The agent's name for it, which may say anything.
    pub title: Option<String>,
    pub parts: Vec<Part>,
    /// What its effects rest on in the shop. These are read once, before the first step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// Of each of its events that exists already.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    landmarks: Vec<Landmarks>,
    /// The partial action whose rest it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finishes: Option<String>,
    /// The executed action that it reverses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    /// The orders that an approver has taken out.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<OrderCode>,
    /// The action that did not run, and that a person has had planned again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<String>,
    /// Results are `{count, results}` even when there is only one.
    pub lists_results: bool,
    /// The nudge that it starts. Its one part then has no steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Campaign>,
    /// The announcement that it sends. Its one part then has no steps either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub announcement: Option<Letter>,
}

impl Plan {
    /// Parts that run only if all of them are still as previewed.
    pub fn together(summary: Text, parts: Vec<Part>) -> Self {
        Self {
            version: VERSION,
            summary,
            title: None,
            parts,
            checks: Vec::new(),
            landmarks: Vec::new(),
            finishes: None,
            undoes: None,
            left_out: BTreeSet::new(),
            repeats: None,
            lists_results: false,
            campaign: None,
            announcement: None,
        }
    }

    /// Parts that each stand alone.
    pub fn bulk(summary: Text, parts: Vec<Part>) -> Self {
        let parts = parts.into_iter().map(|part| Part { skippable: true, ..part });
        Self::together(summary, parts.collect()).listing_results()
    }

    pub fn is_bulk(&self) -> bool {
        self.parts.iter().any(|part| part.skippable)
    }

    pub fn listing_results(self) -> Self {
        Self { lists_results: true, ..self }
    }

    pub fn titled(self, title: String) -> Self {
        Self { title: Some(title), ..self }
    }

    pub fn starting(self, campaign: Campaign) -> Self {
        Self { campaign: Some(campaign), ..self }
    }

    pub fn announcing(self, letter: Letter) -> Self {
        Self { announcement: Some(letter), ..self }
    }

    /// It sends no request to pretix, and fills the outbox as it ends.
    pub fn only_sends_messages(&self) -> bool {
        self.campaign.is_some() || self.announcement.is_some()
    }

    /// Why it cannot be undone, if it cannot.
    pub fn why_final(&self) -> Option<Text> {
        if self.campaign.is_some() {
            return Some(say!(messages_are_final));
        }
        if self.has_letters() {
            return Some(say!(letters_are_final));
        }
        let mut steps = self.parts.iter().flat_map(|part| &part.steps);
        let step = steps.find(|step| step.previous.is_none())?;
        Some(say!(not_a_field_change, step = step.title))
    }

    /// Attributes the parts that no other tool has claimed.
    pub fn made_by(mut self, origin: &Origin) -> Self {
        for part in &mut self.parts {
            part.origin.get_or_insert_with(|| origin.clone());
        }
        self
    }

    /// Each event that it touches, and the organizer if it does, once.
    pub fn scopes(&self) -> Vec<&Scope> {
        let mut scopes: Vec<&Scope> = Vec::new();
        for part in &self.parts {
            if scopes.iter().all(|known| known.slug() != part.scope.slug()) {
                scopes.push(&part.scope);
            }
        }
        scopes
    }

    pub fn events(&self) -> Vec<&EventRef> {
        self.scopes().into_iter().filter_map(Scope::event).collect()
    }

    pub fn totals(&self) -> Totals<'_> {
        Totals::of(self.parts.iter().map(|part| (&part.effects, &part.scope)))
    }

    /// Whether both were made from the same state of pretix.
    pub fn rests_on_same_facts(&self, other: &Self) -> bool {
        let own = self.parts.iter().map(|part| &part.checks);
        self.checks == other.checks
            && Landmarks::agree(&self.landmarks, &other.landmarks)
            && self
                .events()
                .iter()
                .map(|event| &event.currency)
                .eq(other.events().iter().map(|event| &event.currency))
            && own.eq(other.parts.iter().map(|part| &part.checks))
    }

    /// The stored form, and the digest that an approval is bound to.
    pub fn freeze(&self) -> Result<(String, String)> {
        let json = serde_json::to_string(self)?;
        let digest = token::digest(&json);
        Ok((json, digest))
    }

    pub fn thaw(json: &str, digest: &str) -> Result<Self> {
        if token::digest(json) != digest {
            return Err(Problem::not_allowed(say!(stored_plan_differs)));
        }
        let plan: Self = serde_json::from_str(json)?;
        if plan.version > VERSION {
            return Err(Problem::not_allowed(say!(plan_is_newer)));
        }
        Ok(plan)
    }
}

impl From<Part> for Plan {
    fn from(part: Part) -> Self {
        Self::together(part.summary.clone(), vec![part])
    }
}
