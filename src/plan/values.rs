//! The kinds of value that a field can hold, each read and worded in one way.

use jiff::Timestamp;
use serde_json::Value;

use super::fields::not_set;
use super::{Fields, Row};
use crate::domain::{Amount, Id, Money, Personal, Problem, Result, Text, ToText, When, say};
use crate::pretix::Locale;
use crate::pretix::models::Resource;

/// Wording for a value in pretix's JSON. Null is the empty string.
pub struct Shown;

impl Shown {
    pub fn plain(value: &Value) -> Text {
        match value {
            Value::Null => Text::default(),
            Value::Bool(flag) => flag.to_text(),
            Value::String(text) => text.into(),
            Value::Array(items) => show_list(items.iter().map(Self::plain)),
            Value::Object(texts) => {
                let filled = texts.iter().filter(|(_, text)| **text != "");
                Text::join(
                    filled.map(|(key, text)| Text::from(key) + ": " + Self::plain(text)),
                    "\n",
                )
            }
            Value::Number(number) => {
                number.as_i64().map_or_else(|| Text::decimal(number), |count| count.to_text())
            }
        }
    }

    pub fn money(value: &Value, locale: &Locale) -> Text {
        as_money(value).map(|amount| locale.money(amount)).unwrap_or_default()
    }

    pub fn percent(value: &Value) -> Text {
        as_money(value).map(Money::as_percent).unwrap_or_default()
    }

    pub fn time(value: &Value, locale: &Locale) -> Text {
        as_time(value).map_or_else(|| Self::plain(value), |at| locale.time(at))
    }
}

pub fn show_list<T: ToText>(names: impl IntoIterator<Item = T>) -> Text {
    let mut names = names.into_iter().peekable();
    if names.peek().is_none() { say!(none) } else { Text::join(names, ", ") }
}

/// "A, B and 3 more".
pub fn first_few<T: ToText>(all: impl ExactSizeIterator<Item = T>, most: usize) -> Text {
    let (count, first) = (all.len().saturating_sub(most), Text::join(all.take(most), ", "));
    if count == 0 { first } else { say!(and_more, first, count) }
}

fn as_money(value: &Value) -> Option<Money> {
    value.as_str()?.to_owned().try_into().ok()
}

fn as_time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

impl Fields<'_> {
    /// A flag, a number, or text that has no translations.
    pub fn plain(self, key: &str, label: Text, value: Option<impl Into<Value>>) -> Self {
        self.set(key, label, value, Shown::plain)
    }

    /// A name that has no translations, and must not be blank.
    pub fn label(mut self, key: &str, label: Text, value: Option<String>) -> Self {
        let value = value.map(|name| name.trim().to_owned());
        if value.as_deref() == Some("") {
            self.keep::<()>(key, Err(Problem::invalid("must not be empty.")));
        }
        self.plain(key, label, value)
    }

    /// Text that pretix empties with "" rather than null.
    pub fn words(mut self, key: &str, label: Text, value: Option<String>) -> Self {
        let value = self.given_or_cleared(key, value, String::new());
        let extras = self.extras.take();
        let mut fields = self.plain(key, label, value);
        fields.extras = extras;
        fields
    }

    /// Sent even if it is the same, so that no answer tells whether a guess was right.
    pub fn personal(mut self, key: &str, label: Text, value: Option<Personal>) -> Self {
        let Some(value) = self.given_or_cleared(key, value, Personal::default()) else {
            return self;
        };
        let show = |value: &Personal| if value.is_empty() { not_set() } else { Text::from(value) };
        let before =
            self.current.map(|current| show(&Shown::plain(&current[key]).to_string().into()));
        self.replace(key, label, value.reveal(), before, show(&value))
    }

    pub fn money(mut self, key: &str, label: Text, amount: Option<Amount>) -> Self {
        let locale = self.locale;
        let amount = amount.and_then(|amount| self.keep(key, amount.money(&locale.currency)));
        self.exact_money(key, label, amount)
    }

    pub fn exact_money(self, key: &str, label: Text, amount: Option<Money>) -> Self {
        let locale = self.locale;
        self.set(key, label, amount.map(String::from), |value| Shown::money(value, locale))
    }

    pub fn percent(mut self, key: &str, label: Text, amount: Option<Amount>) -> Self {
        let percent = amount.and_then(|amount| self.keep(key, amount.percent()));
        self.set(key, label, percent.map(String::from), Shown::percent)
    }

    /// A bare date means the start of that day.
    pub fn start(self, key: &str, label: Text, when: Option<When>) -> Self {
        let at = when.map(|when| when.start(&self.locale.zone));
        self.read_time(key, label, at)
    }

    /// A bare date includes that day.
    pub fn end(self, key: &str, label: Text, when: Option<When>) -> Self {
        let at = when.map(|when| when.end(&self.locale.zone));
        self.read_time(key, label, at)
    }

    pub fn time(self, key: &str, label: Text, at: Option<Timestamp>) -> Self {
        let locale = self.locale;
        self.set(key, label, at.map(|at| at.to_string()), |value| Shown::time(value, locale))
    }

    /// Refuses a change after which the time in `later` would precede the one in `earlier`.
    pub fn in_order(mut self, earlier: &str, later: &str) -> Self {
        let is_touched = self.body.contains_key(earlier) || self.body.contains_key(later);
        let times = as_time(self.resulting(earlier)).zip(as_time(self.resulting(later)));
        if let Some((start, end)) = times.filter(|(start, end)| is_touched && end < start) {
            let (start, end) = (self.locale.time(start), self.locale.time(end));
            let cause = format!("{end} would be before {earlier}, {start}; give both.");
            self.keep::<()>(later, Err(Problem::invalid(cause)));
        }
        self
    }

    /// When the time in `leader` moves to another day, moves this one as far, unless it is given.
    pub fn following(self, leader: &str, key: &str, label: Text) -> Self {
        let zone = &self.locale.zone;
        let local = |value: &Value| as_time(value).map(|at| zone.to_datetime(at));
        let moved = self.current.filter(|_| !self.given.iter().any(|given| given == key)).and_then(
            |current| {
                let (from, to) = (local(&current[leader])?, local(self.body.get(leader)?)?);
                let shifted = local(&current[key])?.checked_add(to.duration_since(from)).ok()?;
                zone.to_timestamp(shifted).ok().filter(|_| from.date() != to.date())
            },
        );
        if moved.is_some() { self.time(key, label, moved) } else { self }
    }

    /// Refuses a new time that has passed already.
    pub fn in_future(mut self, key: &str) -> Self {
        if let Some(past) =
            self.body.get(key).and_then(as_time).filter(|at| *at < crate::clock::now().timestamp())
        {
            self.keep::<()>(
                key,
                Err(Problem::invalid(format!("{} has passed.", self.locale.time(past)))),
            );
        }
        self
    }

    /// The id of one of `known`, shown by its name.
    pub fn reference<T: Resource>(
        self,
        key: &str,
        label: Text,
        id: Option<Id>,
        known: &[impl std::ops::Deref<Target = T>],
    ) -> Self {
        self.known(key, id, known).set(key, label, id.map(|id| id.0), |value| name_of(value, known))
    }

    pub fn references<T: Resource>(
        self,
        key: &str,
        label: Text,
        ids: Option<Vec<Id>>,
        known: &[impl std::ops::Deref<Target = T>],
    ) -> Self {
        let fields = self.known(key, ids.iter().flatten().copied(), known);
        let ids = ids.map(|ids| {
            let distinct: std::collections::BTreeSet<u64> = ids.iter().map(|id| id.0).collect();
            Vec::from_iter(distinct)
        });
        fields.set(key, label, ids, |value| {
            show_list(value.as_array().into_iter().flatten().map(|id| name_of(id, known)))
        })
    }

    /// Those to read for [`Self::references`] to products: the `new` ones and the old.
    pub fn products(&self, key: &str, new: &Option<Vec<Id>>) -> crate::pretix::Products {
        let old = self.resulting(key).as_array().into_iter().flatten().filter_map(Value::as_u64);
        crate::pretix::Products::only(new.iter().flatten().copied().chain(old.map(Id)))
    }

    /// A field that the executor fills with an id from an earlier step.
    pub fn late(self, key: &str, label: Text, shown: Text) -> Self {
        let row = Row { minor: true, ..Row::new(label, None, shown.clone()) };
        self.push(key, format!("(the id of {shown})").into(), vec![row])
    }

    fn read_time(mut self, key: &str, label: Text, at: Option<Result<Timestamp>>) -> Self {
        let at = at.and_then(|at| self.keep(key, at));
        self.time(key, label, at)
    }

    /// Refuses ids that are not among `known`.
    pub fn known<T: Resource>(
        mut self,
        key: &str,
        ids: impl IntoIterator<Item = Id>,
        known: &[impl std::ops::Deref<Target = T>],
    ) -> Self {
        let is_known = |id: &Id| known.iter().any(|object| object.key() == id.to_string());
        if let Some(id) = ids.into_iter().find(|id| !is_known(id)) {
            let problem = Problem::not_found(format!("the event has no {} {id}.", T::NOUN))
                .next(format!("Look it up with {}, then call again.", T::LISTED_BY));
            self.keep::<()>(key, Err(problem));
        }
        self
    }
}

/// The name of the one of `known` that has this id.
pub fn name_in<T: Resource>(
    known: &[impl std::ops::Deref<Target = T>],
    id: Option<Id>,
) -> Option<Text> {
    let key = id?.to_string();
    known.iter().find(|object| object.key() == key).map(|object| object.name())
}

fn name_of<T: Resource>(id: &Value, known: &[impl std::ops::Deref<Target = T>]) -> Text {
    name_in(known, id.as_u64().map(Id)).unwrap_or_else(|| Shown::plain(id))
}
