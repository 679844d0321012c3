//! The options of one export: read, completed with defaults, and worded.

use serde_json::{Map, Value, json};

use super::exporters::{Exporter, Kind, Parameter, joined};
use super::known;
use super::period::Calendar;
use crate::clock;
use crate::domain::say;
use crate::toolkit::input::{self, coerce_at};
use crate::toolkit::prelude::*;

pub struct Options<'a> {
    pub event: &'a Event,
    pub exporter: &'a Exporter,
    pub given: Map<String, Value>,
}

impl<'a> Options<'a> {
    pub fn calendar(&self, option: &str) -> Calendar {
        let zone = self.event.locale.zone.clone();
        Calendar {
            today: zone.to_datetime(clock::now().timestamp()).date(),
            looks_ahead: known::is_of_event_dates(&self.exporter.identifier, option)
                && !option.starts_with("order_"),
            zone,
        }
    }

    pub async fn fields(&self) -> Result<Fields<'a>> {
        let (exporter, parameters) = (&self.exporter.identifier, &self.exporter.input_parameters);
        if let Some(name) = self.given.keys().find(|name| !self.exporter.takes(name)) {
            let names = Vec::from_iter(parameters.iter().map(|one| one.name.as_str())).join(", ");
            let known = if names.is_empty() { "none" } else { &names };
            return Err(Problem::invalid(format!(
                "options: {exporter} has no option {}; it takes {known}.",
                excerpt(name)
            )));
        }
        let mut fields = Fields::new(&self.event.locale);
        for parameter in parameters {
            fields = self.add(fields, parameter).await?;
        }
        Ok(fields)
    }

    async fn add(&self, fields: Fields<'a>, parameter: &Parameter) -> Result<Fields<'a>> {
        let (name, event) = (parameter.name.as_str(), self.event);
        let (kind, place) = (self.exporter.kind_of(parameter), format!("options.{name}"));
        let given = self.given.get(name).cloned().or_else(|| self.exporter.preset(parameter));
        let read = |schema: Value| given.clone().map(|value| coerce_at(&place, &schema, value));
        let id = json!({"type": "integer", "minimum": 1});
        let ids = || read(json!({"type": "array", "items": id})).transpose();
        let text = || read(json!({"type": "string", "maxLength": 100})).transpose();
        Ok(match (kind, given.clone()) {
            (Kind::CheckinListId, given) if given.is_some() || parameter.required => {
                let list = match read(id.clone()).transpose()? {
                    Some(id) => event.find::<CheckinList>(input::parse(&id)?).await?,
                    None => usual_list(event).await?,
                };
                fields.reference(name, say!(export_list), Some(list.id), &[list])
            }
            (Kind::SubeventId, Some(value)) => {
                let id = input::parse(&coerce_at(&place, &id, value)?)?;
                let date = event.find::<Subevent>(id).await?;
                fields.reference(name, say!(export_event_dates), Some(id), &[date])
            }
            (Kind::ProductIds, given) if given.is_some() || parameter.required => {
                let items = event.all::<Item>().await?;
                let all = || items.iter().map(|item| item.id).collect();
                let chosen: Option<Vec<Id>> = ids()?.as_ref().map(input::parse).transpose()?;
                let chosen = chosen.filter(|ids| !ids.is_empty()).unwrap_or_else(all);
                fields.references(name, say!(export_products), Some(chosen), &items)
            }
            (Kind::QuestionIds, _) => {
                let questions = event.all::<Question>().await?;
                let wants_files = self.exporter.identifier == "answerfiles";
                let fitting =
                    questions.iter().filter(|it| (it.kind == QuestionType::File) == wants_files);
                let chosen: Option<Vec<Id>> = ids()?.as_ref().map(input::parse).transpose()?;
                let chosen = chosen.unwrap_or_else(|| fitting.map(|it| it.id).collect());
                let chosen = Some(chosen).filter(|ids| !ids.is_empty());
                fields.references(name, say!(export_answers_to), chosen, &questions)
            }
            (Kind::Boolean, Some(value)) => {
                let value = coerce_at(&place, &json!({"type": "boolean"}), value)?;
                let label = known::switch(name).map(|(label, _)| label).unwrap_or_default();
                let is_off = value == false && !self.given.contains_key(name);
                fields.plain(name, label, Some(value)).when(is_off, |fields| fields.minor(name))
            }
            (Kind::Period | Kind::Day, Some(_)) => {
                let text = text()?.unwrap_or_default();
                let period = self.calendar(name).period(text.as_str().unwrap_or_default());
                let period = period.map_err(|problem| problem.at(&place))?;
                if kind == Kind::Period {
                    let label = known::range_label(&self.exporter.identifier, name);
                    return Ok(fields.put(name, label, period.for_pretix(), period.show()));
                }
                let day = if name.ends_with("_to") { period.last } else { period.first };
                fields.set(name, name.into(), day.map(|day| day.to_string()), Shown::plain)
            }
            (Kind::Choice | Kind::Choices, Some(value)) => {
                self.choose(fields, parameter, value).map_err(|problem| problem.at(&place))?
            }
            (_, Some(value)) => {
                let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
                let is_flat =
                    value.as_array().map_or(is_scalar(&value), |all| all.iter().all(is_scalar));
                if !is_flat || value.to_string().len() > 2000 {
                    let cause = "must be a short text, a number, true, false or a list of them.";
                    return Err(Problem::invalid(cause).at(place));
                }
                fields.plain(name, name.into(), Some(value))
            }
            (_, None) if parameter.required => {
                return Err(Problem::invalid("is required, and has no default.").at(place));
            }
            (_, None) => fields,
        })
    }

    fn choose(
        &self,
        fields: Fields<'a>,
        parameter: &Parameter,
        given: Value,
    ) -> Result<Fields<'a>> {
        let name = parameter.name.as_str();
        // pretix does not tell whether a plugin's option takes several choices.
        let is_several = self.exporter.kind_of(parameter) == Kind::Choices
            || given.is_array() && known::about(&self.exporter.identifier).is_none();
        let entries = match given {
            Value::Array(entries) => entries,
            Value::String(text) if is_several => text.split(',').map(Value::from).collect(),
            one => vec![one],
        };
        let chosen: Vec<Value> =
            entries.iter().map(|entry| choice(parameter, entry)).collect::<Result<_>>()?;
        let value = match &chosen[..] {
            [one] if !is_several => one.clone(),
            [_, ..] if is_several => chosen.clone().into(),
            _ => {
                let (amount, words) = (if is_several { "some" } else { "one" }, parameter.words());
                return Err(Problem::invalid(format!("takes {amount} of {}.", words.join(", "))));
            }
        };
        let statuses = Vec::<OrderStatus>::deserialize(&value).ok().filter(|_| name == "status");
        if let Some(shown) =
            value.as_str().filter(|_| name == "status").and_then(known::entry_status)
        {
            return Ok(fields.put(name, say!(export_entry_status), value, shown));
        }
        let has_period = self.given.contains_key("date_range");
        Ok(match (name, statuses) {
            (_, Some(statuses)) => {
                fields.put(name, say!(export_order_status), value, show_list(statuses))
            }
            ("date_axis", _) if !has_period => fields,
            ("date_axis", _) => {
                let shown = match value.as_str() {
                    Some("order_date") => say!(export_by_order_date),
                    Some("last_payment_date") => say!(export_by_payment_date),
                    _ => {
                        return Err(Problem::invalid(
                            "must name a date, or the period has no effect.",
                        ));
                    }
                };
                fields.put(name, say!(export_period_refers_to), value, shown)
            }
            _ => {
                let is_minor = name == "_format" || !self.given.contains_key(name);
                fields
                    .put(
                        name,
                        name.into(),
                        value,
                        show_list(chosen.iter().map(|one| parameter.word(one))),
                    )
                    .when(is_minor, |fields| fields.minor(name))
            }
        })
    }
}

/// pretix's own value for what the agent wrote.
fn choice(parameter: &Parameter, given: &Value) -> Result<Value> {
    let plain = |value: &Value| joined(&value.as_str().map_or(value.to_string(), str::to_owned));
    let (wanted, words) = (plain(given).replace("cancelled", "canceled"), parameter.words());
    let mut choices = parameter.choices.iter().zip(&words);
    let exact = parameter.choices.iter().find(|choice| *choice == given).or_else(|| {
        let fits =
            |(choice, word): &(&Value, &String)| plain(choice) == wanted || joined(word) == wanted;
        choices.find(fits).map(|(choice, _)| choice)
    });
    // A file of several sheets has a CSV format for each, the main one first.
    let ending = match (parameter.name.as_str(), wanted.as_str()) {
        ("_format", "csv") => Some("default"),
        ("_format", "excel" | "xls") => Some("xlsx"),
        ("_format", "semicolon") => Some("semicolon"),
        _ => None,
    };
    let alike =
        || parameter.choices.iter().find(|one| ending.is_some_and(|end| plain(one).ends_with(end)));
    exact.or_else(alike).cloned().ok_or_else(|| {
        let (given, words) = (excerpt(&Shown::plain(given).to_string()), words.join(", "));
        Problem::invalid(format!("{given} is not a choice; the choices are {words}."))
    })
}

async fn usual_list(event: &Event) -> Result<Found<CheckinList>> {
    let undated = event.all_in::<CheckinList>(&event.undated_lists()).await?;
    let for_everyone = undated.into_iter().filter(|list| list.all_products);
    if let Some(list) = for_everyone.min_by_key(|list| list.id) {
        return Ok(list);
    }
    let rows = event.reader.page(&event.uncounted_lists(), 1).await?.results.into_iter();
    let lists: Vec<Found<CheckinList>> = rows.map(|raw| event.found(raw)).collect::<Result<_>>()?;
    match &lists[..] {
        [only] => Ok(only.clone()),
        [] => {
            Err(Problem::conflict("This exporter needs a check-in list, and the event has none.")
                .next("Make one with create_checkin_list, or use the exporter orderlist."))
        }
        _ => {
            let names = lists.iter().map(|list| format!("{} {}", list.id, excerpt(&list.name)));
            Err(Problem::invalid(format!(
                "options.list: is required, since no list covers the whole event; the lists include {}.",
                Vec::from_iter(names.take(20)).join(", ")
            ))
            .next("Pick one with list_checkin_lists, then call again."))
        }
    }
}
