//! Reading and changing the settings on the allowlist.

mod allowlist;

use futures_util::future::try_join_all;
use serde_json::{Map, Value, json};

use self::allowlist::{Kind, LANGUAGES, REQUIRES};
use crate::domain::{Language, Text, say};
use crate::pretix::{Locale, Translations};
use crate::toolkit::input;
use crate::toolkit::prelude::*;
use crate::toolkit::room::{ROOM, bytes_of};

/// Read the shop settings that are open to agents. Use it to find a key for update_event_settings.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    event: EventSlug,
    /// Default: all.
    keys: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Settings {
    /// Texts in the other languages.
    translations: Option<Translations>,
    /// What it lacks, and how to get it.
    truncated: Option<String>,
    #[serde(flatten)]
    values: Map<String, Value>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<Settings> {
    let wants_all = args.keys.as_ref().is_none_or(Vec::is_empty);
    let wanted: Vec<_> = match args.keys.filter(|keys| !keys.is_empty()) {
        Some(keys) => keys.iter().map(|key| allowlist::find(key)).collect::<Result<_>>()?,
        None => allowlist::all().collect(),
    };
    let event = cx.event(&args.event).await?;
    event.require_settings()?;
    let (mut values, mut translations) = (Map::new(), Translations::new());
    for (key, kind) in wanted {
        let mut value = event.settings[key].clone();
        match (kind, value.as_str().map(str::parse)) {
            (Kind::Text, _) => event.locale.split_text(key, &mut value, &mut translations),
            (Kind::Deadline, Some(Ok(at))) => value = Time::local(at, &event.locale.zone).into(),
            _ => {}
        }
        values.insert(key.to_owned(), value);
    }
    let truncated = wants_all.then(|| drop_longest(&mut values, &mut translations)).flatten();
    let translations = (!translations.is_empty()).then_some(translations);
    Ok(Settings { translations, truncated, values })
}

/// Until the rest fits into an answer. Says which settings went.
fn drop_longest(
    values: &mut Map<String, Value>,
    translations: &mut Translations,
) -> Option<String> {
    let mut dropped = Vec::new();
    while bytes_of(&(&*values, &*translations, &dropped)) > ROOM {
        let size = |(key, value): &(&String, &Value)| {
            let translated = translations.values().filter_map(|texts| texts.get(key.as_str()));
            bytes_of(value) + translated.map(String::len).sum::<usize>()
        };
        let Some(key) = values.iter().max_by_key(size).map(|(key, _)| key.clone()) else { break };
        values.shift_remove(&key);
        for texts in translations.values_mut() {
            texts.remove(&key);
        }
        dropped.push(key);
    }
    (!dropped.is_empty()).then(|| {
        format!(
            "These long texts are left out: {}. Call get_event_settings with keys for each.",
            dropped.join(", ")
        )
    })
}

/// The settings that may hold a time.
pub(super) fn deadlines() -> impl Iterator<Item = &'static str> {
    allowlist::all().filter(|(_, kind)| matches!(kind, Kind::Deadline)).map(|(key, _)| key)
}

/// Change shop settings: texts, languages, waiting list, checkout questions, deadlines,
/// cancellation rules. get_event_settings lists the keys. Payment and mail routing are always refused.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Key to value. A text may be {"en": …, "de": …}; other languages are kept.
    #[serde(default)]
    settings: Map<String, Value>,
    /// Texts by language code, then by key.
    #[serde(default)]
    translations: Translations,
    /// Texts or deadlines to empty.
    #[serde(default)]
    clear: Vec<String>,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let (values, extras) = sort_out(args.settings, args.translations, &args.clear)?;
    let event = cx.event(&args.event).await?;
    let path = event.path.join("settings");
    let labels = Labels::of(&event).await?;
    let locale = locale_after(&event, &values)?;
    let mut fields = Fields::new(&locale).with(&extras).changing(&event.settings);
    for (key, kind, value) in values {
        fields = set(fields, &locale, (key, labels.get(key), kind), value)
            .map_err(|problem| problem.at(key))?;
    }
    let is_on = |key: &str| *fields.resulting(key) == true;
    if let Some((key, needed)) = REQUIRES.iter().find(|(key, needed)| is_on(key) && !is_on(needed))
    {
        return Err(Problem::invalid(format!("{key}: can be on only while {needed} is.")));
    }
    let title = say!(settings_of, event = event.title());
    let (step, check) = fields.update("settings", &title, &path)?;
    let keys: Vec<String> = check.expected.keys().cloned().collect();
    let mut part =
        Part::new(&event, describe_change(&title, &step.rows)).targeting(&path).check(check);
    part.control_page = Some(event.control_page("settings/"));
    // No read tells whether the token has these.
    for (start, permission) in [("payment_", "payment"), ("invoice_", "invoicing")] {
        if keys.iter().any(|key| key.starts_with(start)) {
            part = part.note(say!(setting_needs_permission, permission));
        }
    }
    Ok(part.step(step.marking(MarkKind::Setting, keys)))
}

type Wanted = (&'static str, Kind, Option<Value>);

/// Checks every key before pretix is asked anything, and moves language maps to the translations.
fn sort_out(
    settings: Map<String, Value>,
    translations: Translations,
    clear: &[String],
) -> Result<(Vec<Wanted>, Extras)> {
    let (mut values, mut extras) = (Vec::<Wanted>::new(), Extras::default());
    let mut texts = Vec::new();
    for (key, value) in settings {
        let (key, kind) = allowlist::find(&key)?;
        match (kind, input::unwrap_json(value.clone())) {
            (_, Value::Null) => {}
            (Kind::Text, Value::Object(map)) => {
                texts.extend(map.iter().map(|(language, text)| {
                    (language.clone(), key.to_owned(), Shown::plain(text).to_string())
                }));
            }
            _ => values.push((key, kind, Some(value))),
        }
    }
    for (language, fields) in translations {
        texts.extend(fields.into_iter().map(|(key, text)| (language.clone(), key, text)));
    }
    let mut also = |key: &str, fits: fn(Kind) -> bool, misfit: &str| {
        let (key, kind) = allowlist::find(key)?;
        if values.iter().all(|(known, ..)| *known != key) {
            values.push((key, kind, None));
        }
        fits(kind)
            .then(|| key.to_owned())
            .ok_or_else(|| Problem::invalid(format!("{key}: {misfit}.")))
    };
    for (language, key, text) in texts {
        let key = also(&key, |kind| matches!(kind, Kind::Text), "has no translations")?;
        extras.translations.entry(language).or_default().insert(key, text);
    }
    for key in clear {
        extras.clear.push(also(
            key,
            |kind| matches!(kind, Kind::Text | Kind::Deadline),
            "cannot be emptied",
        )?);
    }
    Ok((values, extras))
}

/// A call may add a language and write in it at once.
fn locale_after(event: &Event, values: &[Wanted]) -> Result<Locale> {
    let mut locale = event.locale.clone();
    for (key, _, value) in values {
        match (*key, value) {
            ("locales", Some(value)) => {
                let listed: Vec<String> =
                    read(json!({"type": "array", "items": {"type": "string"}}), value.clone())?;
                let languages =
                    listed.iter().map(|language| known_language(language).map_err(|p| p.at(key)));
                locale.languages = languages.collect::<Result<_>>()?;
            }
            ("locale", Some(value)) => {
                locale.language =
                    known_language(&Shown::plain(value).to_string()).map_err(|p| p.at(key))?
            }
            _ => {}
        }
    }
    if !locale.languages.contains(&locale.language) {
        return Err(Problem::invalid(format!(
            "locales: must include the default language, {}.",
            locale.language
        )));
    }
    Ok(locale)
}

fn set<'a>(
    fields: Fields<'a>,
    locale: &Locale,
    (key, label, kind): (&str, Text, Kind),
    value: Option<Value>,
) -> Result<Fields<'a>> {
    let Some(value) = value else {
        return Ok(if matches!(kind, Kind::Text) {
            fields.text(key, label, None)
        } else {
            fields.time(key, label, None)
        });
    };
    let text = || read::<String>(json!({"type": "string"}), value.clone());
    Ok(match kind {
        Kind::Flag => {
            fields.plain(key, label, Some(read::<bool>(json!({"type": "boolean"}), value)?))
        }
        Kind::Count(least, most) => {
            let schema = json!({"type": "integer", "minimum": least, "maximum": most});
            fields.plain(key, label, Some(read::<i64>(schema, value)?))
        }
        Kind::Money => fields.money(key, label, Some(Amount(text()?))),
        Kind::Percent => fields.percent(key, label, Some(Amount(text()?))),
        Kind::Text => fields.text(key, label, Some(text()?)),
        Kind::Texts => fields.plain(key, label, Some(texts(locale, value)?)),
        Kind::Choice(choices) => fields.plain(key, label, Some(choose(choices, &text()?)?)),
        Kind::Languages => fields.plain(key, label, Some(locale.languages.clone())),
        Kind::Colour => fields.plain(key, label, Some(colour(&text()?)?)),
        Kind::Deadline => match text()? {
            relative if relative.starts_with("RELDATE/") => {
                fields.plain(key, label, Some(relative_date(relative)?))
            }
            when if key == "ticket_download_date" => fields.start(key, label, Some(When(when))),
            when => fields.end(key, label, Some(When(when))),
        },
    })
}

fn read<T: serde::de::DeserializeOwned>(schema: Value, value: Value) -> Result<T> {
    input::parse(&input::coerce_at("its value", &schema, value)?)
}

fn texts(locale: &Locale, value: Value) -> Result<Vec<Value>> {
    let one = |entry: Value| {
        let entry = if entry.is_object() { entry } else { json!({&locale.language: entry}) };
        let texts: Map<String, Value> =
            read(json!({"type": "object", "additionalProperties": {"type": "string"}}), entry)?;
        texts.into_iter().map(|(language, text)| Ok((known_language(&language)?, text))).collect()
    };
    match input::unwrap_json(value) {
        Value::Array(entries) => entries.into_iter().map(one).collect(),
        single => Ok(vec![one(single)?]),
    }
}

fn choose(choices: &[&str], given: &str) -> Result<String> {
    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(given.trim()));
    choice.map(|choice| (*choice).to_owned()).ok_or_else(|| {
        Problem::invalid(format!("{} is not one of {}.", excerpt(given), choices.join(", ")))
    })
}

pub(super) fn known_language(given: &str) -> Result<String> {
    choose(LANGUAGES, &given.replace('_', "-"))
}

/// `RELDATE/days/time or -/base/` and `RELDATE/minutes/count/base/`, either perhaps with `after`.
fn relative_date(text: String) -> Result<String> {
    const BASES: [&str; 5] =
        ["date_from", "date_to", "date_admission", "presale_start", "presale_end"];
    let is_count = |text: &str| text.parse::<u16>().is_ok();
    let is_valid = match text.split('/').collect::<Vec<_>>()[..] {
        [_, "minutes", count, base, "" | "after"] => is_count(count) && BASES.contains(&base),
        [_, days, time, base, "" | "after"] => {
            is_count(days)
                && BASES.contains(&base)
                && (time == "-" || time.parse::<jiff::civil::Time>().is_ok())
        }
        _ => false,
    };
    is_valid.then_some(text).ok_or_else(|| {
        Problem::invalid(
            "is a time, or relative like RELDATE/3/18:00:00/date_from/ for three days before.",
        )
    })
}

fn colour(given: &str) -> Result<String> {
    let hex = given.trim().trim_start_matches('#');
    let is_valid = hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit());
    is_valid
        .then(|| format!("#{hex}"))
        .ok_or_else(|| Problem::invalid("must be a colour such as #8E44B3."))
}

/// What pretix's back office calls each setting.
pub(super) struct Labels(Vec<Value>);

impl Labels {
    pub async fn of(event: &Event) -> Result<Self> {
        let path = event.path.join("settings").with("explain", true);
        let each = Language::all().map(|language| event.reader.get_in(&path, language));
        Ok(Self(try_join_all(each).await?.into_iter().map(Option::unwrap_or_default).collect()))
    }

    pub fn get(&self, key: &str) -> Text {
        let label = Text::translated(|language| {
            let label = self.0.get(language as usize).and_then(|all| all[key]["label"].as_str());
            label.unwrap_or(key).trim_end_matches('.').to_owned()
        });
        // pretix tells these apart by the section that they stand in.
        match key {
            _ if key.contains("_unpaid") => label.noting(say!(unpaid_orders)),
            _ if key.contains("_paid") => label.noting(say!(paid_orders)),
            _ => label,
        }
    }
}
