//! What an action can be found by. Each thing is picked from what its page shows, so that a field
//! that a plan gains later stays out of the index.

use std::collections::BTreeSet;

use serde_json::Value;

use super::words::{other_spellings, words};
use crate::actions::Action;
use crate::domain::{Language, Text};
use crate::plan::campaign::Wording;
use crate::plan::letter::Letter;
use crate::plan::{Part, Plan};

#[derive(Default)]
pub struct Contents {
    texts: BTreeSet<Text>,
    orders: BTreeSet<String>,
}

impl Contents {
    pub fn of(action: &Action, plan: Option<&Plan>) -> Self {
        let mut contents = Self::default();
        contents.add([&action.id, &action.tool, &action.headline.event_name]);
        contents.add(&action.agent_reason);
        match plan {
            Some(plan) => contents.add_plan(plan),
            None => contents.add_summary(&action.headline.summary),
        }
        contents
    }

    /// In every language, one text a line.
    pub fn words(&self) -> String {
        let read = |text| Language::all().map(move |language| Text::for_person(text, language));
        let sentences = BTreeSet::from_iter(self.texts.iter().flat_map(read));
        let mut lines = BTreeSet::new();
        for sentence in &sentences {
            lines.insert(words(sentence).join(" "));
            lines.extend(other_spellings(sentence));
        }
        Vec::from_iter(lines).join("\n")
    }

    pub fn orders(&self) -> String {
        Vec::from_iter(self.orders.iter().flat_map(|code| words(code))).join(" ")
    }

    fn add<T: Into<Text>>(&mut self, texts: impl IntoIterator<Item = T>) {
        self.texts.extend(texts.into_iter().map(Into::into));
    }

    /// With the plan gone, order codes can only be told by their look.
    fn add_summary(&mut self, summary: &Text) {
        self.add([summary]);
        let sentence = summary.to_string();
        let pieces = sentence.split(|letter: char| !letter.is_alphanumeric());
        let codes = pieces.filter(|piece| piece.len() >= 5 && !piece.contains(char::is_lowercase));
        self.orders.extend(codes.map(str::to_owned));
    }

    fn add_plan(&mut self, plan: &Plan) {
        let totals = plan.totals();
        self.add([&plan.summary]);
        self.add(&plan.title);
        self.add(totals.money_lines());
        self.add((totals.mails() > 0).then(|| totals.mail()));
        for lines in [totals.results, totals.possible, totals.irreversible, totals.notes] {
            self.add(lines);
        }
        for scope in plan.scopes() {
            self.add([scope.name(), scope.key()]);
        }
        plan.parts.iter().for_each(|part| self.add_part(part));
        plan.announcement.iter().for_each(|letter| self.add_letter(letter));
        if let Some(campaign) = &plan.campaign {
            self.add_wordings(&campaign.terms.wordings);
            let subjects = campaign.members.iter().filter_map(|it| it.subject.split_once('/'));
            // The others are entries of the waiting list.
            let codes = subjects.map(|(_, code)| code).filter(|code| !code.starts_with('#'));
            self.orders.extend(codes.map(str::to_owned));
        }
    }

    fn add_part(&mut self, part: &Part) {
        self.add([&part.summary]);
        self.orders.extend(part.order().map(|code| code.as_str().to_owned()));
        for row in part.main_rows() {
            self.add([row.label, row.after].into_iter().chain(row.before));
        }
        for table in &part.tables {
            self.add([&table.title].into_iter().chain(table.rows.iter().flatten()));
        }
        for step in &part.steps {
            // Vouchers with random codes have them only in the request, which the page shows too.
            let body = &step.request.body;
            let objects = body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice);
            self.add(
                objects.iter().filter_map(|object| object.get("code").and_then(Value::as_str)),
            );
        }
        part.letters().for_each(|letter| self.add_letter(letter));
    }

    fn add_letter(&mut self, letter: &Letter) {
        self.add_wordings(&letter.wordings);
        let codes = letter.recipients.iter().filter_map(|recipient| recipient.order.as_ref());
        self.orders.extend(codes.map(|code| code.as_str().to_owned()));
    }

    fn add_wordings(&mut self, wordings: &[Wording]) {
        self.add(wordings.iter().flat_map(|wording| [&wording.subject, &wording.message]));
    }
}
