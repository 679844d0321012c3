//! What has become of each step of an action.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sqlx::types::Json;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::{Action, State, Store};
use crate::clock::{self, DAY};
use crate::domain::{Code, Problem, Result, Text, say};
use crate::plan::{MarkKind, Part, Plan, Step, Verb, field_digest};
use crate::pretix::ExportJob;
use crate::pretix::models::public_view;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StepState {
    NotRun,
    Sending,
    Done,
    Skipped,
    Failed,
    Unknown,
}

/// The index of a part, and of a step within it.
pub type Place = (u32, u32);

#[derive(Clone)]
pub struct StepRecord {
    part: u32,
    step: u32,
    pub state: StepState,
    pub(super) idempotency_key: Option<String>,
    pub(super) token_digest: Option<String>,
    pub(super) witness: Option<String>,
    pub result: Option<Json<StepResult>>,
    pub problem: Option<Json<Problem>>,
}

/// The little that is kept of pretix's answer, which carries secrets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StepResult {
    pub id: Option<u64>,
    pub report: Vec<Value>,
    /// For undo: a digest of each changed field as pretix stored it.
    pub written: BTreeMap<String, String>,
    /// How pretix departed from the preview, after this step or just before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export: Option<StartedExport>,
}

/// Where the file of an export is to be had. Agents never see this.
#[derive(Clone, Serialize, Deserialize)]
pub struct StartedExport {
    pub job: ExportJob,
    /// pretix keeps the file for a day, and longer if its clean-up does not run.
    pub expires_at: Timestamp,
}

impl StepResult {
    pub(super) fn of(part: &Part, step: &Step, answer: &Value) -> Self {
        let objects = answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice);
        // An agent may see the voucher codes that it has made.
        let makes_codes = step.marks.iter().any(|mark| matches!(mark.kind, MarkKind::VoucherCode));
        let report = step.report.iter().flat_map(|report| {
            objects.iter().map(|object| {
                let mut shown = Map::from_iter([("kind".to_owned(), report.kind.clone().into())]);
                let view = public_view(&step.request.path, object);
                for field in &report.fields {
                    let source = if field == "code" && makes_codes { object } else { &view };
                    shown.extend(source.get(field).map(|value| (field.clone(), value.clone())));
                }
                shown.extend(report.known.clone());
                let mut shown = Value::Object(shown);
                part.scope.locale().localise(&mut shown);
                shown
            })
        });
        let changed = step.previous.iter().flat_map(Map::keys);
        let job = step.request.path.exporter().and_then(|_| ExportJob::of(answer));
        let expires_at = clock::now().plus(DAY).timestamp();
        Self {
            id: answer["id"].as_u64(),
            report: report.collect(),
            written: changed.map(|field| (field.clone(), field_digest(answer, field))).collect(),
            differences: Vec::new(),
            export: job.map(|job| StartedExport { job, expires_at }),
        }
    }
}

/// Why the steps after a difference are not sent.
pub(super) fn held_back(differences: &[Text]) -> Problem {
    let cause = say!(rest_held_back);
    Problem::new(Code::Stale, cause + " " + Text::join(differences, " "))
}

impl StepRecord {
    pub(super) fn new((part, step): Place, state: StepState) -> Self {
        Self {
            part,
            step,
            state,
            idempotency_key: None,
            token_digest: None,
            witness: None,
            result: None,
            problem: None,
        }
    }

    pub(super) async fn save(&self, db: &mut SqliteConnection, action_id: &str) -> Result<()> {
        let save = sqlx::query!(
            "REPLACE INTO steps (action_id, part, step, state, idempotency_key, token_digest,
               witness, result, problem, updated_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            action_id,
            self.part,
            self.step,
            self.state,
            self.idempotency_key,
            self.token_digest,
            self.witness,
            self.result,
            self.problem,
            clock::now()
        );
        save.execute(db).await?;
        Ok(())
    }

    pub(super) fn place(&self) -> Place {
        (self.part, self.step)
    }
}

#[derive(Default)]
pub struct Progress {
    records: BTreeMap<Place, StepRecord>,
    /// Stands in for the steps that had not ended when a restored backup was made.
    not_on_record: Option<StepRecord>,
}

impl Store {
    pub async fn progress(&self, action: &Action) -> Result<Progress> {
        // Agents poll those that wait, and they have none.
        if action.state.is_waiting() {
            return Ok(Progress::default());
        }
        let is_outdated =
            action.may_have_run && matches!(action.state, State::Unknown | State::Partial);
        let not_on_record = is_outdated.then(|| StepRecord::new((0, 0), StepState::Unknown));
        Ok(Progress { not_on_record, ..Progress::load(self.db(), &action.id).await? })
    }
}

impl Progress {
    pub(super) async fn load(db: impl SqliteExecutor<'_>, action_id: &str) -> Result<Self> {
        let records = sqlx::query_as!(
            StepRecord,
            "SELECT part, step, state, idempotency_key, token_digest, witness, result, problem
             FROM steps WHERE action_id = ?",
            action_id
        );
        let records: Vec<StepRecord> = records.fetch_all(db).await?;
        let records = records.into_iter().map(|record| (record.place(), record)).collect();
        Ok(Self { records, not_on_record: None })
    }

    pub fn unknown_steps<'a>(
        &self,
        plan: &'a Plan,
    ) -> impl Iterator<Item = (Place, &'a Part, &'a Step)> {
        let unknown = self.records.values().filter(|record| record.state == StepState::Unknown);
        unknown.filter_map(|record| {
            let part = plan.parts.get(record.part as usize)?;
            Some((record.place(), part, part.steps.get(record.step as usize)?))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn get(&self, place: Place) -> Option<&StepRecord> {
        let record = self.records.get(&place);
        let ended = record.filter(|record| record.state != StepState::Sending);
        ended.or(self.not_on_record.as_ref()).or(record)
    }

    pub(super) fn insert(&mut self, record: StepRecord) {
        self.records.insert(record.place(), record);
    }

    /// Ends the doubt about a step: it failed with `problem`, or else it is done.
    pub(super) async fn settle(
        &mut self,
        db: &mut SqliteConnection,
        action_id: &str,
        place: Place,
        problem: Option<Problem>,
    ) -> Result<()> {
        let Some(record) = self.records.get_mut(&place) else { return Ok(()) };
        record.state = if problem.is_some() { StepState::Failed } else { StepState::Done };
        record.problem = problem.map(Json);
        record.save(db, action_id).await
    }

    /// Ends the doubt about a whole action, whose records may be older than its end.
    pub(super) async fn settle_all(
        &mut self,
        db: &mut SqliteConnection,
        (action_id, plan): (&str, &Plan),
        problem: Option<Problem>,
    ) -> Result<()> {
        for (index, part) in (0..).zip(&plan.parts) {
            for place in (0..).zip(&part.steps).map(|(step, _)| (index, step)) {
                if problem.is_none() {
                    let unrecorded = StepRecord::new(place, StepState::Sending);
                    self.records.entry(place).or_insert(unrecorded);
                }
                if self.get(place).is_some_and(|record| record.state == StepState::Sending) {
                    self.settle(db, action_id, place, problem.clone()).await?;
                }
            }
        }
        Ok(())
    }

    pub(super) async fn remove(
        &mut self,
        db: &mut SqliteConnection,
        action_id: &str,
        place: Place,
    ) -> Result<()> {
        let delete = sqlx::query!(
            "DELETE FROM steps WHERE action_id = ? AND part = ? AND step = ?",
            action_id,
            place.0,
            place.1
        );
        delete.execute(db).await?;
        self.records.remove(&place);
        Ok(())
    }

    /// For when pretix can no longer be asked about it.
    pub(super) async fn give_up_on_step_in_flight(
        &mut self,
        db: &mut SqliteConnection,
        action_id: &str,
        cause: Text,
    ) -> Result<()> {
        for record in self.records.values_mut().filter(|record| record.state == StepState::Sending)
        {
            (record.state, record.problem) =
                (StepState::Unknown, Some(Json(super::delivery::in_doubt(cause.clone()))));
            record.save(db, action_id).await?;
        }
        Ok(())
    }

    pub(super) fn first_in(&self, state: StepState) -> Option<&StepRecord> {
        self.records.values().find(|record| record.state == state)
    }

    pub(super) fn differences(&self) -> Vec<Text> {
        let results = self.records.values().filter_map(|record| record.result.as_deref());
        results.flat_map(|result| result.differences.clone()).collect()
    }

    pub(super) fn has_applied_any(&self) -> bool {
        self.records.values().any(|record| record.state == StepState::Done)
    }

    /// Every step of the plan, with its record if it has one.
    pub fn steps<'a>(
        &'a self,
        plan: &'a Plan,
    ) -> impl Iterator<Item = (&'a Step, Option<&'a StepRecord>)> {
        (0..).zip(&plan.parts).flat_map(move |(p, part)| {
            (0..).zip(&part.steps).map(move |(s, step)| (step, self.get((p, s))))
        })
    }

    /// `Done` once all its steps are; otherwise that of the step at which it stands.
    pub fn of_part(&self, index: u32, part: &Part) -> (StepState, Option<&Problem>) {
        let records = (0..).zip(&part.steps).map(|(step, _)| (step, self.get((index, step))));
        let mut open =
            records.filter(|(_, record)| record.is_none_or(|r| r.state != StepState::Done));
        match open.next() {
            None => (StepState::Done, None),
            Some((0, None)) => (StepState::NotRun, None),
            Some((_, None)) => (StepState::Sending, None),
            Some((_, Some(record))) => (record.state, record.problem.as_deref()),
        }
    }

    pub fn count_parts(&self, plan: &Plan, state: StepState) -> usize {
        (0..).zip(&plan.parts).filter(|(index, part)| self.of_part(*index, part).0 == state).count()
    }

    /// What was created, updated or deleted: the one object, or `{count, results}`.
    /// `export_link` gives the id and the link of the export in the part with that index.
    pub fn reported(
        &self,
        plan: &Plan,
        verb: Verb,
        export_link: impl Fn(u32) -> (String, String),
    ) -> Option<Value> {
        let with_verb =
            |step: &Step| step.report.as_ref().is_some_and(|report| report.verb == verb);
        let steps: Vec<_> = self.steps(plan).filter(|(step, _)| with_verb(step)).collect();
        let is_list = plan.lists_results || steps.len() > 1;
        let mut objects: Vec<Value> = Vec::new();
        for record in steps.iter().filter_map(|(_, record)| *record) {
            let Some(result) = &record.result else { continue };
            objects.extend(result.report.iter().cloned().map(|mut object| {
                if let (Some(_), Some(fields)) = (&result.export, object.as_object_mut()) {
                    let (id, url) = export_link(record.part);
                    fields.extend([("export_id".into(), id.into()), ("url".into(), url.into())]);
                }
                object
            }));
        }
        match &objects[..] {
            [] => None,
            [one] if !is_list => Some(one.clone()),
            _ => Some(json!({"count": objects.len(), "results": objects})),
        }
    }
}
