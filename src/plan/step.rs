//! One request to pretix, with what is needed to report it, settle it and undo it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::letter::Letter;
use super::splice::Splice;
use super::{Check, Effects, ExpectedOrder, Fields, Probe, Row, Source};
use crate::domain::{Result, Text};
use crate::pretix::{Method, Path, Request};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Created,
    Updated,
    Deleted,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    /// Never personal.
    pub title: Text,
    pub request: Request,
    /// Every field of the body has a row.
    pub rows: Vec<Row>,
    /// Something that the request changes. When pretix has no record of a request, this tells
    /// whether it took effect; without one, it is never sent twice.
    pub witness: Option<Probe>,
    /// Read just before it is sent. The part's own checks are read only before its first step.
    pub checks: Vec<Check>,
    /// pretix answers with the old values, so the result is read from the witness afterwards.
    pub answers_stale: bool,
    pub report: Option<Report>,
    pub late_ids: Vec<LateId>,
    pub marks: Vec<Mark>,
    /// For a field change that can be undone: what the fields held before.
    pub previous: Option<Map<String, Value>>,
    /// Read back once it has run, and again before the next step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expects: Option<ExpectedOrder>,
    /// What its part has done to an order once it has run. The last step has the part's own effects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects_so_far: Option<Box<Effects>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub splice: Option<Splice>,
    /// It enters the outbox in the transaction that records the step as done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub letter: Option<Box<Letter>>,
    /// The object that it changes, as the planner read it.
    #[serde(skip)]
    pub current: Option<Arc<Value>>,
}

/// How the agent is told of the step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub verb: Verb,
    pub kind: String,
    /// The fields of pretix's answer that the agent may see; all others are dropped.
    pub fields: Vec<String>,
    /// What is known in advance, such as the id of a deleted object.
    pub known: Map<String, Value>,
}

/// An id that exists only once an earlier step of the part has run.
#[derive(Clone, Serialize, Deserialize)]
pub struct LateId {
    /// A top-level field of the body, or a `{name}` in the path or as a whole text in the body.
    pub slot: String,
    pub source: IdSource,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdSource {
    /// What that step created.
    Step(u32),
    /// Of the rows that agree with `like`, the `nth` in the order of their ids.
    Row { listing: Path, like: Map<String, Value>, nth: usize },
}

/// A fact to remember once the step has run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    pub key: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum MarkKind {
    /// The agent may see this code.
    VoucherCode,
    /// Publishing must show this setting.
    Setting,
    /// Publishing must also show the settings that agents wrote on that event.
    ClonedFrom,
    /// The nonce of a scan, which it takes to undo it.
    Scan,
    ScanUndone,
    /// Which bank transfer a payment stands for, which pretix's API does not show.
    Transfer,
}

impl Step {
    pub fn post(title: Text, path: Path, fields: Fields) -> Result<Self> {
        let (body, rows) = fields.finish()?;
        Ok(Self { rows, ..Self::new(title, Method::Post, path, body.into()) })
    }

    /// One object for each of `values`, alike but for that field.
    pub fn post_each(
        title: Text,
        path: Path,
        fields: Fields,
        key: &str,
        values: &[String],
    ) -> Result<Self> {
        let mut step = Self::post(title, path, fields.technical(key, values.join(", ")))?;
        let copy = |value: &String| {
            let mut object = step.request.body.clone();
            object[key] = value.as_str().into();
            object
        };
        step.request.body = values.iter().map(copy).collect();
        Ok(step)
    }

    pub fn delete(title: Text, path: &Path) -> Self {
        Self::new(title, Method::Delete, path.clone(), Value::Null)
            .witnessed_by(Probe::object(path, &["id", "code"]))
    }

    pub(super) fn patch(title: Text, path: &Path, body: Map<String, Value>) -> Self {
        let keys: Vec<&str> = body.keys().map(String::as_str).collect();
        let witness = Probe::object(path, &keys);
        Self::new(title, Method::Patch, path.clone(), body.into()).witnessed_by(witness)
    }

    fn new(title: Text, method: Method, path: Path, body: Value) -> Self {
        Self {
            title,
            request: Request { method, path, body },
            rows: Vec::new(),
            witness: None,
            checks: Vec::new(),
            answers_stale: false,
            report: None,
            late_ids: Vec::new(),
            marks: Vec::new(),
            previous: None,
            expects: None,
            effects_so_far: None,
            splice: None,
            letter: None,
            current: None,
        }
    }

    pub fn witnessed_by(mut self, probe: Probe) -> Self {
        self.witness = Some(probe);
        self
    }

    pub fn reports(mut self, verb: Verb, kind: &str, fields: &[&str]) -> Self {
        let fields = fields.iter().map(|field| (*field).to_owned()).collect();
        self.report = Some(Report { verb, kind: kind.to_owned(), fields, known: Map::new() });
        self
    }

    pub fn also_reporting(mut self, fields: &[&str]) -> Self {
        if let Some(report) = &mut self.report {
            report.fields.extend(fields.iter().map(|field| (*field).to_owned()));
        }
        self
    }

    /// Adds to what [`Self::reports`] tells.
    pub fn telling(mut self, field: &str, value: impl Into<Value>) -> Self {
        if let Some(report) = &mut self.report {
            report.known.insert(field.to_owned(), value.into());
        }
        self
    }

    /// Says in each row what it belongs to, where a part has several steps.
    pub fn labelled(mut self, owner: &Text) -> Self {
        for row in &mut self.rows {
            row.label = owner.clone() + " · " + &row.label;
        }
        self
    }

    /// Puts an id that an earlier step gave in its place.
    pub fn fill(&mut self, slot: &str, id: u64) {
        if let Some(field) = self.request.body.get_mut(slot) {
            *field = id.into();
            return;
        }
        fill_texts(&mut self.request.body, slot, id);
        self.request.path = self.request.path.fill(slot, id);
        if let Some(Probe { source: Source::Object(path), .. }) = &mut self.witness {
            *path = path.fill(slot, id);
        }
    }

    /// The change back to what the fields held before, if there is one.
    pub fn reversed(&self) -> Option<Self> {
        let swap = |row: &Row| Row {
            before: Some(row.after.clone()),
            after: row.before.clone().unwrap_or(row.after.clone()),
            ..row.clone()
        };
        Some(Self {
            request: Request { body: self.previous.clone()?.into(), ..self.request.clone() },
            rows: self.rows.iter().map(swap).collect(),
            previous: self.request.body.as_object().cloned(),
            expects: None,
            effects_so_far: None,
            splice: self.splice.map(Splice::reversed),
            ..self.clone()
        })
    }

    pub fn unreported(mut self) -> Self {
        self.report = None;
        self
    }

    pub fn marking(mut self, kind: MarkKind, keys: impl IntoIterator<Item = String>) -> Self {
        self.marks.extend(keys.into_iter().map(|key| Mark { kind, key }));
        self
    }

    pub fn without_undo(mut self) -> Self {
        self.previous = None;
        self
    }
}

fn fill_texts(value: &mut Value, slot: &str, id: u64) {
    match value {
        Value::String(text) if text == slot => *text = id.to_string(),
        Value::Array(entries) => entries.iter_mut().for_each(|entry| fill_texts(entry, slot, id)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_texts(field, slot, id)),
        _ => {}
    }
}
