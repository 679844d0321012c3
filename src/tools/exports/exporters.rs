//! An event's exporters, and the options that each takes.

use serde_json::Value;

use super::known;
use crate::pretix::{Path, parse};
use crate::toolkit::prelude::*;

#[derive(Deserialize)]
pub struct Exporter {
    pub identifier: String,
    pub verbose_name: String,
    pub input_parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
    #[serde(default)]
    pub choices: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Boolean,
    Choice,
    Choices,
    Period,
    Day,
    CheckinListId,
    SubeventId,
    ProductIds,
    QuestionIds,
    /// A plugin's option, whose type pretix does not tell.
    Unknown,
}

impl Parameter {
    /// A choice as an agent writes it.
    pub fn word(&self, choice: &Value) -> String {
        match choice.as_str() {
            Some(choice) => known::word_for(&self.name, choice).to_owned(),
            None => choice.to_string(),
        }
    }

    pub fn words(&self) -> Vec<String> {
        self.choices.iter().map(|choice| self.word(choice)).collect()
    }
}

impl Exporter {
    pub fn path(&self, event: &Event) -> Path {
        event.path.join("exporters").key(&self.identifier)
    }

    pub fn takes(&self, name: &str) -> bool {
        self.input_parameters.iter().any(|parameter| parameter.name == name)
    }

    pub fn kind_of(&self, parameter: &Parameter) -> Kind {
        match parameter.name.as_str() {
            name if known::several(&self.identifier, name).is_some() => Kind::Choices,
            _ if !parameter.choices.is_empty() => Kind::Choice,
            "list" => Kind::CheckinListId,
            "subevent" => Kind::SubeventId,
            "items" => Kind::ProductIds,
            "questions" => Kind::QuestionIds,
            "date_from" | "date_to" | "order_date_from" | "order_date_to" => Kind::Day,
            name if name.ends_with("date_range") => Kind::Period,
            name if known::switch(name).is_some() => Kind::Boolean,
            _ => Kind::Unknown,
        }
    }

    /// What an option is when it is left out, if that does not depend on the event.
    pub fn preset(&self, parameter: &Parameter) -> Option<Value> {
        let name = parameter.name.as_str();
        match self.kind_of(parameter) {
            Kind::Boolean => known::switch(name).map(|(_, preset)| preset.into()),
            Kind::Choices => known::several(&self.identifier, name).map(Value::from),
            // Without it, pretix ignores the period and exports everything.
            Kind::Choice if name == "date_axis" => Some("order_date".into()),
            Kind::Choice => parameter.choices.first().cloned(),
            _ => None,
        }
    }
}

pub async fn all(event: &Event) -> Result<Vec<Exporter>> {
    // This list comes whole, however long it is.
    let page = event.reader.page(&event.path.join("exporters"), 1).await?;
    page.results.into_iter().map(parse).collect()
}

/// By its identifier, its name, or what people call it.
pub async fn find(event: &Event, given: &str, as_pdf: bool) -> Result<Exporter> {
    let mut all = all(event).await?;
    let words = joined(given);
    let named =
        |one: &&Exporter| joined(&one.identifier) == words || joined(&one.verbose_name) == words;
    let found = all.iter().find(named).map(|one| one.identifier.clone());
    let wanted = match found.as_deref().unwrap_or(known::meant_by(&words)) {
        "checkinlist" if as_pdf => "checkinlistpdf",
        wanted => wanted,
    };
    if let Some(place) = all.iter().position(|one| one.identifier == wanted) {
        return Ok(all.swap_remove(place));
    }
    if let Some((_, plugin)) = known::FROM_PLUGINS.iter().find(|(name, _)| *name == wanted)
        && !event.plugins.iter().any(|own| own == plugin)
    {
        return Err(Problem::conflict(format!("exporter: {wanted} needs the plugin {plugin}."))
            .next("Add it to the event's plugins with set_event_plugins, then call again."));
    }
    let names = Vec::from_iter(all.iter().map(|one| one.identifier.as_str()));
    let hint = nearest(&words, names.iter().copied()).map(|it| format!("; the nearest is {it}"));
    Err(Problem::not_found(format!(
        "exporter: this event has no {}{}. pretix hides an exporter whose plugin is off, or \
         whose data the API token may not read.",
        excerpt(given),
        hint.unwrap_or_default()
    ))
    .next(format!("Call again with one of: {}.", names.join(", "))))
}

/// "Check-in list (PDF)" becomes `check_in_list_pdf`.
pub fn joined(text: &str) -> String {
    let lower = text.to_lowercase();
    Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()))
        .join("_")
}

/// List the files that pretix can make of an event, such as attendee lists, tax reports and
/// invoices, with the options that create_export takes for each.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

#[derive(Serialize, JsonSchema)]
pub struct View {
    exporter: String,
    name: String,
    holds: Option<&'static str>,
    options: Vec<OptionView>,
}

#[derive(Serialize, JsonSchema)]
struct OptionView {
    name: String,
    #[serde(rename = "type")]
    kind: Kind,
    choices: Option<Vec<String>>,
    default: Option<String>,
    /// It has no default, and must be given.
    required: Option<bool>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<View>> {
    let exporters = all(&cx.event(&args.event).await?).await?;
    Ok(cx.slice(exporters).map(|exporter| View {
        options: exporter.input_parameters.iter().map(|one| view(&exporter, one)).collect(),
        holds: known::about(&exporter.identifier).map(|(holds, _)| holds),
        name: exporter.verbose_name,
        exporter: exporter.identifier,
    }))
}

fn view(exporter: &Exporter, parameter: &Parameter) -> OptionView {
    let kind = exporter.kind_of(parameter);
    let word = |value: &Value| parameter.word(value);
    let default = match (exporter.preset(parameter), kind) {
        (Some(Value::Array(all)), _) => Some(Vec::from_iter(all.iter().map(word)).join(", ")),
        (Some(one), _) => Some(word(&one)),
        (None, Kind::CheckinListId) if parameter.required => {
            Some("the only list, or one for all products and dates".to_owned())
        }
        (None, Kind::ProductIds | Kind::QuestionIds) => Some("all".to_owned()),
        (None, _) => None,
    };
    OptionView {
        name: parameter.name.clone(),
        kind,
        choices: Some(parameter.words()).filter(|words| !words.is_empty()),
        required: (parameter.required && default.is_none()).then_some(true),
        default,
    }
}
