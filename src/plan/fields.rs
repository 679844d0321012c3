//! Builds a request body together with its preview rows, so that neither can lack a field.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Check, Row, Source, Step, Verb};
use crate::domain::{Problem, Result, Text, say};
use crate::pretix::{Locale, Path, Translations};

pub(super) fn not_set() -> Text {
    say!(not_set)
}

/// The arguments that many tools share and that apply field by field.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub translations: Translations,
    pub clear: Vec<String>,
}

/// The first problem is kept and returned at the end, so that calls can be chained.
#[derive(Clone)]
pub struct Fields<'a> {
    pub(super) locale: &'a Locale,
    pub(super) extras: Option<&'a Extras>,
    /// The object as pretix holds it, if this is a change to one.
    pub(super) current: Option<&'a Value>,
    pub(super) body: Map<String, Value>,
    pub(super) rows: Vec<Row>,
    /// The fields that were asked for, even if they change nothing.
    pub(super) given: Vec<String>,
    /// Fields that must not come back in the result.
    hidden: Vec<String>,
    problem: Option<Problem>,
}

impl<'a> Fields<'a> {
    pub fn new(locale: &'a Locale) -> Self {
        Self {
            locale,
            extras: None,
            current: None,
            body: Map::new(),
            rows: Vec::new(),
            given: Vec::new(),
            hidden: Vec::new(),
            problem: None,
        }
    }

    pub fn changing(mut self, current: &'a Value) -> Self {
        self.current = Some(current);
        self
    }

    pub fn with(mut self, extras: &'a Extras) -> Self {
        self.extras = Some(extras);
        self
    }

    /// Sends `value` if given, or null if the field is to be cleared; `show` words either state.
    pub fn set(
        mut self,
        key: &str,
        label: Text,
        value: Option<impl Into<Value>>,
        show: impl Fn(&Value) -> Text,
    ) -> Self {
        let Some(value) = self.given_or_cleared(key, value.map(Into::into), Value::Null) else {
            return self;
        };
        self.given.push(key.to_owned());
        let current = self.current.map(|current| &current[key]);
        if current.is_some_and(|current| is_same(current, &value)) {
            return self;
        }
        let show = |value: &Value| match show(value) {
            text if text.is_empty() => not_set(),
            text => text,
        };
        let row = Row::new(label, current.map(show), show(&value));
        self.push(key, value, vec![row])
    }

    /// Sends a value that the caller has already worded.
    pub fn put(
        self,
        key: &str,
        label: Text,
        value: impl Into<Value>,
        shown: impl Into<Text>,
    ) -> Self {
        self.replace(key, label, value, None, shown)
    }

    /// Like [`Self::put`], with a wording of what it replaces. Never skipped as unchanged.
    pub fn replace(
        mut self,
        key: &str,
        label: Text,
        value: impl Into<Value>,
        before: Option<Text>,
        shown: impl Into<Text>,
    ) -> Self {
        let shown = shown.into();
        if shown.is_personal() {
            self.hidden.push(key.to_owned());
        }
        self.push(key, value.into(), vec![Row::new(label, before, shown)])
    }

    /// Sends a value that pretix needs but that decides nothing.
    pub fn technical(self, key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.put(key, key.into(), value, shown).minor(key)
    }

    /// Moves a field's rows to the technical details.
    pub fn minor(mut self, key: &str) -> Self {
        let belongs = |field: &str| field.split('.').next() == Some(key);
        for row in self.rows.iter_mut().filter(|row| row.field.as_deref().is_some_and(belongs)) {
            row.minor = true;
        }
        self
    }

    /// Sends an object whose rows are labelled `label · …`.
    pub fn object(mut self, key: &str, label: Text, inner: Fields) -> Self {
        match self.adopt(key, label, inner) {
            Some((body, rows)) if !body.is_empty() => self.push(key, body.into(), rows),
            _ => self,
        }
    }

    /// Sends a list of objects, unless there are none.
    pub fn objects<'b>(
        mut self,
        key: &str,
        items: impl IntoIterator<Item = (Text, Fields<'b>)>,
    ) -> Self {
        let (mut bodies, mut all_rows) = (Vec::new(), Vec::new());
        for (label, inner) in items {
            if let Some((body, rows)) = self.adopt(key, label, inner) {
                bodies.extend((!body.is_empty()).then_some(Value::Object(body)));
                all_rows.extend(rows);
            }
        }
        if all_rows.is_empty() { self } else { self.push(key, bodies.into(), all_rows) }
    }

    pub fn when(self, condition: bool, change: impl FnOnce(Self) -> Self) -> Self {
        if condition { change(self) } else { self }
    }

    pub fn all_minor(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.minor = true);
        self
    }

    /// For an entry that a list loses: it is shown, but not sent.
    pub fn left_out(mut self) -> Self {
        self.body.clear();
        self
    }

    pub fn is_empty(&self) -> bool {
        self.body.is_empty() && self.problem.is_none()
    }

    /// What the field will hold afterwards.
    pub fn resulting(&self, key: &str) -> &Value {
        self.body.get(key).or(self.current.map(|current| &current[key])).unwrap_or(&Value::Null)
    }

    /// A PATCH, and the check that its fields still hold what the preview shows.
    pub fn update(self, noun: &str, title: &Text, path: &Path) -> Result<(Step, Check)> {
        let (saw_same, reported) = (!self.given.is_empty(), self.reportable());
        let current = self.current.unwrap_or(&Value::Null);
        let (body, rows) = self.finish()?;
        if body.is_empty() {
            return Err(if saw_same {
                already_so(title)
            } else {
                Problem::invalid("Nothing to change: give at least one field.")
                    .next("Give a new value, or name a field in `clear` to empty it.")
            });
        }
        let keys = body.keys().map(String::as_str);
        let check = Check::new(title.clone(), Source::Object(path.clone()), current, keys);
        let previous = body.keys().map(|key| (key.clone(), current[key].clone())).collect();
        let reported: Vec<&str> = reported.iter().map(String::as_str).collect();
        let step = Step::patch(say!(change_object, title), path, body);
        let step =
            Step { rows, previous: Some(previous), current: Some(current.clone().into()), ..step };
        Ok((step.reports(Verb::Updated, noun, &reported), check))
    }

    pub(super) fn finish(self) -> Result<(Map<String, Value>, Vec<Row>)> {
        self.problem.map_or(Ok((self.body, self.rows)), Err)
    }

    /// What identifies the object, and what was sent unless it is personal.
    pub(super) fn reportable(&self) -> Vec<String> {
        let sent = self.body.keys().filter(|key| !self.hidden.contains(key)).cloned();
        ["id", "slug"].into_iter().map(str::to_owned).chain(sent).collect()
    }

    pub(super) fn is_cleared(&self, key: &str) -> bool {
        self.extras.is_some_and(|extras| extras.clear.iter().any(|field| field == key))
    }

    pub(super) fn given_or_cleared<T>(
        &mut self,
        key: &str,
        value: Option<T>,
        empty: T,
    ) -> Option<T> {
        match (value, self.is_cleared(key)) {
            (Some(_), true) => {
                self.keep(key, Err(Problem::invalid("is both given and in `clear`.")))
            }
            (None, true) => Some(empty),
            (value, false) => value,
        }
    }

    /// The value, or `None` after noting the problem.
    pub(super) fn keep<T>(&mut self, key: &str, result: Result<T>) -> Option<T> {
        result.map_err(|problem| self.problem.get_or_insert(problem.at(key))).ok()
    }

    pub(super) fn push(mut self, key: &str, value: Value, rows: Vec<Row>) -> Self {
        self.body.insert(key.to_owned(), value);
        self.rows.extend(rows.into_iter().map(|row| Row {
            field: Some(row.field.map_or_else(|| key.to_owned(), |inner| format!("{key}.{inner}"))),
            ..row
        }));
        self
    }

    fn adopt(
        &mut self,
        key: &str,
        label: Text,
        inner: Fields,
    ) -> Option<(Map<String, Value>, Vec<Row>)> {
        // pretix answers with the whole inner object, of which only a part was sent.
        self.hidden.push(key.to_owned());
        let (body, mut rows) = self.keep(key, inner.finish())?;
        for row in rows.iter_mut().filter(|_| !label.is_empty()) {
            row.label = label.clone() + " · " + &row.label;
        }
        Some((body, rows))
    }
}

/// pretix may order ids, and write times, differently from us.
fn is_same(current: &Value, new: &Value) -> bool {
    let time = |value: &Value| value.as_str()?.parse::<jiff::Timestamp>().ok();
    match (current, new) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().all(|x| b.contains(x)) && b.iter().all(|x| a.contains(x))
        }
        _ => current == new || time(current).is_some_and(|at| Some(at) == time(new)),
    }
}

pub fn already_so(title: &Text) -> Problem {
    Problem::conflict(say!(nothing_to_change, title)).next("No further call is needed.")
}
