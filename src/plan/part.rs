//! The change to one target: checked as a whole, then applied step by step.

use serde::{Deserialize, Serialize};

use super::effects::Effects;
use super::forecast::OrderForecast;
use super::{Caution, Check, Fields, Message, Probe, Scope, Source, Step, Verb, first_few};
use crate::domain::{Class, OrderCode, Origin, PiiMode, Result, Text, Toolset, say};
use crate::pretix::models::Resource;
use crate::pretix::{Event, Found, Path};

#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    /// `None` is unclassified, and always waits.
    pub origin: Option<Origin>,
    /// Stricter tools whose work it does as well. Policy judges it as each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_stands_for: Vec<Origin>,
    #[serde(rename = "event")]
    pub scope: Scope,
    /// One plain sentence.
    pub summary: Text,
    /// What it changes, as a path: two parts overlap if one's starts with the other's.
    pub target: Option<String>,
    /// The target's page in the back office, below the organizer's events.
    pub control_page: Option<String>,
    /// Context and consequences, beside the rows of the steps.
    pub facts: Vec<Row>,
    pub tables: Vec<Table>,
    pub checks: Vec<Check>,
    pub steps: Vec<Step>,
    pub effects: Effects,
    /// If it has changed or fails, it is passed over instead of stopping the rest.
    pub skippable: bool,
    /// The tool that reversing it amounts to, if that is another one.
    pub undone_by: Option<String>,
    #[serde(default)]
    pub is_undo: bool,
    /// In a bundle, the number of the call that it comes from.
    #[serde(default)]
    pub call: u32,
    /// A list of tickets in which, once the plan has run, every order must be one of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaves_no_tickets_in: Option<Path>,
    /// On its way from the planner to [`super::foresee`].
    #[serde(skip)]
    pub forecast: Option<Box<OrderForecast>>,
}

/// A line of the before-and-after table.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    /// pretix's name for it, if it is sent.
    pub field: Option<String>,
    pub label: Text,
    pub before: Option<Text>,
    pub after: Text,
    /// Shown only among the technical details.
    pub minor: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    pub title: Text,
    pub columns: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
    /// It concerns all parts, so it is not folded away with the one that holds it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_about_plan: bool,
}

impl Table {
    /// A table with more rows is shown a page at a time.
    pub const LONG: usize = 100;

    pub fn new(title: Text, columns: impl Into<Vec<Text>>, rows: Vec<Vec<Text>>) -> Self {
        Self { title, columns: columns.into(), rows, is_about_plan: false }
    }

    pub fn about_plan(self) -> Self {
        Self { is_about_plan: true, ..self }
    }
}

impl Part {
    pub fn new(scope: impl Into<Scope>, summary: Text) -> Self {
        let scope = scope.into();
        Self {
            origin: None,
            also_stands_for: Vec::new(),
            control_page: scope.slug().map(|slug| format!("{slug}/")),
            // Until `foresee` has worked them out.
            effects: Effects::unknown(scope.currency()),
            scope,
            summary,
            target: None,
            facts: Vec::new(),
            tables: Vec::new(),
            checks: Vec::new(),
            steps: Vec::new(),
            skippable: false,
            undone_by: None,
            is_undo: false,
            call: 0,
            leaves_no_tickets_in: None,
            forecast: None,
        }
    }

    pub fn on<T: Resource>(event: &Event, target: &Found<T>, summary: Text) -> Self {
        Self {
            target: Some(target.path.to_string()),
            control_page: Some(event.control_page(&target.control_page())),
            ..Self::new(event, summary)
        }
    }

    pub fn create<T: Resource>(
        event: &Event,
        name: impl Into<Text>,
        fields: Fields,
    ) -> Result<Self> {
        let step = fields.create::<T>(&event.collection::<T>(), name)?;
        Ok(Self::new(event, step.title.clone() + ".").step(step))
    }

    /// `fields` must have been started from `target`.
    pub fn update<T: Resource>(event: &Event, target: &Found<T>, fields: Fields) -> Result<Self> {
        let (step, check) = fields.update(T::NOUN, &target.title(), &target.path)?;
        let summary = describe_change(&target.title(), &step.rows);
        Ok(Self::on(event, target, summary).check(check).step(step))
    }

    pub fn delete<T: Resource>(event: &Event, target: &Found<T>, watched: &[&str]) -> Self {
        let title = say!(delete_object, title = target.title());
        let step = Step::delete(title.clone(), &target.path)
            .reports(Verb::Deleted, T::NOUN, &[])
            .telling("id", target.raw["id"].clone())
            .telling("name", target.name().to_string());
        Self::on(event, target, title + ".")
            .check(Check::fields(target, watched))
            .step(step)
            .irreversible(say!(deleted_for_good, kind = T::kind()))
    }

    pub fn standing_for(mut self, tool: &str, toolset: Toolset, class: Class) -> Self {
        self.also_stands_for.push(Origin { tool: tool.to_owned(), toolset, class });
        self
    }

    /// Every tool that an agent must be permitted in order to propose it.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.origin.iter().chain(&self.also_stands_for)
    }

    pub fn saying(mut self, summary: Text) -> Self {
        self.summary = summary;
        self
    }

    pub fn targeting(mut self, target: impl ToString) -> Self {
        self.target = Some(target.to_string());
        self
    }

    pub fn check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }

    pub fn step(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// A step that must not run if `check` fails by the time the earlier ones are done.
    /// As the first step, the part's own checks cover it.
    pub fn later_step(self, mut step: Step, check: Check) -> Self {
        step.checks.extend((!self.steps.is_empty()).then_some(check));
        self.step(step)
    }

    pub fn map_steps(mut self, change: impl Fn(Step) -> Step) -> Self {
        self.steps = self.steps.into_iter().map(change).collect();
        self
    }

    pub fn table(mut self, table: Table) -> Self {
        self.tables.push(table);
        self
    }

    pub fn fact(mut self, label: Text, value: impl Into<Text>) -> Self {
        self.facts.push(Row::new(label, None, value.into()));
        self
    }

    /// A fact that the page shows in a way of its own.
    pub fn minor_fact(mut self, label: Text, value: impl Into<Text>) -> Self {
        self.facts.push(Row { minor: true, ..Row::new(label, None, value.into()) });
        self
    }

    /// Something that changes as a result of the steps, or is worth seeing not change.
    pub fn outcome(mut self, label: Text, before: impl Into<Text>, after: impl Into<Text>) -> Self {
        let (before, after) = (before.into(), after.into());
        self.facts.push(Row::new(label, (before != after).then_some(before), after));
        self
    }

    /// Something about the shop that the approver should know.
    pub fn caution(mut self, caution: Caution) -> Self {
        self.effects.messages.push(Message::Caution(caution));
        self
    }

    pub fn irreversible(mut self, what: Text) -> Self {
        self.effects.irreversible.push(what);
        self
    }

    pub fn note(mut self, note: Text) -> Self {
        self.effects.notes.push(note);
        self
    }

    /// Applies `change` only if `condition` holds.
    pub fn when(self, condition: bool, change: impl FnOnce(Self) -> Self) -> Self {
        if condition { change(self) } else { self }
    }

    /// The order that it changes, if it changes one.
    pub fn order(&self) -> Option<OrderCode> {
        match self.target.as_deref()?.split('/').collect::<Vec<_>>()[..] {
            ["events", _, "orders", code, ..] => code.to_owned().try_into().ok(),
            _ => None,
        }
    }

    /// The order that it creates, as it is sent.
    pub fn new_order(&self) -> Option<&serde_json::Value> {
        let request = &self.steps.first()?.request;
        matches!(request.path.below_event()?[..], ["orders"]).then_some(&request.body)
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.facts.iter().chain(self.steps.iter().flat_map(|step| &step.rows))
    }

    /// What a person reads of it: first what happens, then the fields that are set.
    pub fn main_rows(&self) -> Vec<Row> {
        let locale = self.scope.locale();
        let certain = self.effects.messages.iter().filter_map(|message| message.row(&locale));
        let possible = self.effects.possible.iter().filter_map(|message| message.row(&locale));
        let possible = possible.map(|row| Row { label: say!(possibly, label = row.label), ..row });
        certain.chain(possible).chain(self.rows().filter(|row| !row.minor).cloned()).collect()
    }

    /// Whether running one would change the other's target, or make the other stale.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.disturbs(other) || other.disturbs(self)
    }

    fn booked_seats(&self) -> impl Iterator<Item = &Path> {
        self.checks.iter().filter_map(|check| match &check.source {
            Source::Object(path) if matches!(path.pieces()[..], [.., "seats", _]) => Some(path),
            _ => None,
        })
    }

    fn disturbs(&self, other: &Self) -> bool {
        let covers = |target: &String| match &other.target {
            Some(theirs) => theirs.starts_with(target),
            None => *target == other.scope.path().to_string(),
        };
        self.target.as_ref().is_some_and(covers)
            || other.booked_seats().any(|seat| {
                let is_below = |target: &String| seat.to_string().starts_with(target);
                self.target.as_ref().is_some_and(is_below)
                    || self.booked_seats().any(|own| own == seat)
            })
            || self
                .steps
                .iter()
                .any(|step| other.checks.iter().any(|check| check.is_spoilt_by(&step.request)))
    }
}

impl Row {
    pub(super) fn new(label: Text, before: Option<Text>, after: Text) -> Self {
        Self { field: None, label, before, after, minor: false }
    }
}

impl Fields<'_> {
    pub fn create<T: Resource>(self, collection: &Path, name: impl Into<Text>) -> Result<Step> {
        let reported = self.reportable();
        let reported: Vec<&str> = reported.iter().map(String::as_str).collect();
        Ok(Step::post(
            say!(create_named, kind = T::kind(), name = name.into()),
            collection.clone(),
            self,
        )?
        .witnessed_by(Probe::count(collection))
        .reports(Verb::Created, T::NOUN, &reported))
    }
}

pub fn describe_change(title: &Text, rows: &[Row]) -> Text {
    let is_short = |text: &Text| text.for_agent(PiiMode::Full).chars().count() <= 40;
    let shown: Vec<&Row> = rows.iter().filter(|row| !row.minor).collect();
    match shown[..] {
        [Row { label, before: Some(before), after, .. }] if is_short(before) && is_short(after) => {
            say!(change_one_field, label, title, before, after)
        }
        _ => {
            let labels = shown.iter().map(|row| say!(quoted, words = row.label));
            say!(change_fields, labels = first_few(labels, 4), title)
        }
    }
}
