//! Running an exporter.

use serde_json::{Map, Value};

use super::exporters::{self, Exporter, joined};
use super::known;
use super::options::Options;
use super::period::Period;
use crate::domain::say;
use crate::toolkit::input::{self, unwrap_json};
use crate::toolkit::prelude::*;

/// Have pretix make a file for a person: attendees with answers for a caterer (checkinlistpdf) or with
/// contact details too (checkinlist), a tax report (accountingreport),
/// all invoices as PDF (invoices), or another from list_exporters. You never see
/// the file. Give the organiser the `url` in the result, where they sign in to download it.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// From list_exporters.
    #[schemars(length(min = 1, max = 200))]
    exporter: String,
    /// Such as 2027-03, Q1 2027, last month, or 2027-03-01 to 2027-03-15. Default: all time.
    #[schemars(length(max = 100))]
    period: Option<String>,
    /// First day, in place of `period`.
    #[schemars(length(max = 40))]
    date_from: Option<String>,
    /// Last day, in place of `period`.
    #[schemars(length(max = 40))]
    date_to: Option<String>,
    /// xlsx (the default for tables), csv or pdf.
    #[schemars(length(max = 100))]
    format: Option<String>,
    /// The exporter's options by name. Those left out get defaults.
    #[serde(default)]
    options: Map<String, Value>,
}

/// Moves an exporter's option that stands beside `options` into it.
pub fn gather_options(arguments: &mut Value) {
    let Some(arguments) = arguments.as_object_mut() else { return };
    let is_option = |name: &&String| {
        matches!(name.as_str(), "_format" | "list" | "items" | "questions" | "status" | "subevent")
            || name.ends_with("date_range")
            || known::switch(name).is_some()
    };
    let stray: Vec<String> = arguments.keys().filter(is_option).cloned().collect();
    let mut options = match arguments.get("options").cloned().map(unwrap_json) {
        _ if stray.is_empty() => return,
        None | Some(Value::Null) => Map::new(),
        Some(Value::Object(options)) => options,
        Some(_) => return,
    };
    for name in stray {
        // One that is given twice stays where it is, and is refused there.
        if !options.contains_key(&name) {
            options.extend(arguments.shift_remove_entry(&name));
        }
    }
    arguments.insert("options".to_owned(), options.into());
}

pub async fn create(cx: Context, args: Args) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let format = filled(args.format);
    let as_pdf = format.as_deref().is_some_and(|format| joined(format) == "pdf");
    let exporter = exporters::find(&event, &args.exporter, as_pdf).await?;
    let mut given = args.options;
    given.retain(|_, value| !value.is_null() && *value != "");
    let mut options = Options { event: &event, exporter: &exporter, given };
    if let Some(format) = format {
        set_format(&mut options, format)?;
    }
    set_period(&mut options, [args.period, args.date_from, args.date_to].map(filled))?;
    let (fields, name) = tokio::try_join!(options.fields(), name_of(&event, &exporter))?;
    let part =
        describe_list(Part::new(&event, say!(export_summary, name)), &event, &exporter, &fields)
            .await?;
    let step = Step::post(say!(export_named, name), exporter.path(&event).join("run"), fields)?
        .reports(Verb::Created, "export", &[]);
    Ok(part.step(step).note(say!(export_goes_past_agent)))
}

/// No option of an attendee list says who is on it, or what else it tells of them.
async fn describe_list(
    part: Part,
    event: &Event,
    exporter: &Exporter,
    fields: &Fields<'_>,
) -> Result<Part> {
    let Some(columns) = known::attendee_columns(&exporter.identifier) else { return Ok(part) };
    let list = event.find::<CheckinList>(input::parse(fields.resulting("list"))?).await?;
    let orders =
        if list.include_pending { say!(export_also_pending) } else { say!(export_no_pending) };
    Ok(part.fact(say!(export_always_shows), columns).fact(say!(orders), orders))
}

/// As pretix's back office calls it.
async fn name_of(event: &Event, exporter: &Exporter) -> Result<Text> {
    let mut names = Vec::new();
    for language in Language::all().filter(|language| *language != Language::English) {
        let found = event.reader.get_in(&exporter.path(event), language).await?.unwrap_or_default();
        names.extend(found["verbose_name"].as_str().map(|name| (language, name.to_owned())));
    }
    Ok(Text::translated(|language| {
        let own = names.iter().find(|(own, _)| *own == language);
        own.map_or(&exporter.verbose_name, |(_, name)| name).clone()
    }))
}

fn set(options: &mut Options, argument: &str, name: &str, value: String) -> Result<()> {
    match options.given.insert(name.to_owned(), value.into()) {
        Some(_) => Err(Problem::invalid(format!("Give {argument} or options.{name}, not both."))),
        None => Ok(()),
    }
}

fn set_format(options: &mut Options, format: String) -> Result<()> {
    let exporter = &options.exporter.identifier;
    if options.exporter.takes("_format") {
        return set(options, "format", "_format", format);
    }
    match known::about(exporter).map(|(_, types)| types).unwrap_or_default() {
        types if types.contains(&joined(&format).as_str()) => Ok(()),
        [only, ..] => Err(Problem::invalid(format!("format: {exporter} makes only {only} files."))
            .next("Leave format out, or choose another exporter from list_exporters.")),
        [] => Err(Problem::invalid(format!("format: {exporter} has no choice of format."))),
    }
}

fn set_period(options: &mut Options, [period, from, to]: [Option<String>; 3]) -> Result<()> {
    let argument = match (&period, from.is_some() || to.is_some()) {
        (None, false) => return Ok(()),
        (Some(_), true) => {
            return Err(Problem::invalid("Give period or date_from and date_to, not both."));
        }
        (Some(_), false) => "period",
        (None, true) => "date_from and date_to",
    };
    let exporter = options.exporter;
    let mut names = ["date_range", "end_date_range", "date_from"].into_iter();
    let Some(name) = names.find(|name| exporter.takes(name)) else {
        let cause = format!("{argument}: {} takes no period on this event.", exporter.identifier);
        return Err(Problem::invalid(cause).next(match exporter.identifier.as_str() {
            "ordertaxes" => "Use the exporter accountingreport or ordertaxeslist.",
            _ => "Leave it out, or choose an exporter that has a period in list_exporters.",
        }));
    };
    let calendar = options.calendar(name);
    let read = |place: &str, text: Option<String>| {
        text.map(|text| calendar.period(&text).map_err(|problem| problem.at(place))).transpose()
    };
    let period = match read("period", period)? {
        Some(period) => period,
        None => {
            let first = read("date_from", from)?.and_then(|period| period.first);
            let last = read("date_to", to)?.and_then(|period| period.last);
            Period { first, last }.in_order().map_err(|problem| problem.at(argument))?
        }
    };
    if name == "date_from" {
        set(options, argument, "date_to", period.for_pretix())?;
    }
    set(options, argument, name, period.for_pretix())
}
