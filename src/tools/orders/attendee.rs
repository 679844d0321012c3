use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::domain::{Text, ToText, say};
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::with_buyer;

/// Correct the name, email or answers on one ticket. Answers that you leave out are kept. No mail is sent.
#[derive(Deserialize, JsonSchema)]
pub struct EditArgs {
    event: EventSlug,
    /// The ticket's id.
    position_id: Id,
    /// The whole name.
    #[schemars(length(max = 255))]
    attendee_name: Option<Personal>,
    /// Or only some parts, such as family_name.
    #[serde(default)]
    attendee_name_parts: BTreeMap<String, Personal>,
    /// Their address.
    attendee_email: Option<Personal>,
    /// Those that change.
    #[serde(default)]
    answers: Vec<NewAnswer>,
}

#[derive(Deserialize, JsonSchema)]
struct NewAnswer {
    /// Its id or identifier.
    question: String,
    /// Text, yes/no, or a choice's text; "" removes it.
    answer: Option<String>,
    /// Or ids of choices.
    #[serde(default)]
    options: Vec<Id>,
}

/// An answer as pretix takes it: its text, and the ids of its choices.
type Entry = (String, Value);

pub async fn edit(cx: Context, args: EditArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let (ticket, order) = event.ticket(args.position_id).await?;
    let email = args
        .attendee_email
        .map(|email| email.as_email())
        .transpose()
        .map_err(|problem| problem.at("attendee_email"))?;
    let questions =
        if args.answers.is_empty() { Vec::new() } else { event.all::<Question>().await? };
    let old = stored_answers(&ticket, &questions);
    let mut fields = cx
        .changes(&event, &ticket)
        .object(
            "attendee_name_parts",
            Text::default(),
            name_parts(&event, &ticket, args.attendee_name, args.attendee_name_parts)?,
        )
        .personal("attendee_email", say!(attendee_email), email);
    if !args.answers.is_empty() {
        fields =
            fields.objects("answers", merged_answers(&event, &questions, &old, &args.answers)?);
    }
    let mut part = with_buyer(Part::update(&event, &ticket, fields)?, &order)
        .targeting(order.path.key(ticket.id));
    // pretix does not take an uploaded file back as the link that it shows.
    for answers in
        part.steps.iter_mut().filter_map(|step| step.previous.as_mut()?.get_mut("answers"))
    {
        *answers = old
            .iter()
            .map(
                |(id, (text, options))| json!({"question": id, "answer": text, "options": options}),
            )
            .collect();
    }
    Ok(part.saying(say!(change_attendee, ticket = ticket.title())))
}

/// A whole name replaces all parts; single parts are merged.
fn name_parts<'a>(
    event: &'a Event,
    ticket: &Found<Position>,
    whole: Option<Personal>,
    parts: BTreeMap<String, Personal>,
) -> Result<Fields<'a>> {
    let mut fields = Fields::new(&event.locale);
    let before = Some(Text::from(&ticket.attendee_name))
        .filter(|_| !ticket.attendee_name.is_empty())
        .or(Some(say!(not_set)));
    match (whole, parts.is_empty()) {
        (None, true) => return Ok(fields),
        (Some(_), false) => {
            return Err(Problem::invalid("Give attendee_name or attendee_name_parts, not both."));
        }
        (Some(name), true) => {
            return Ok(fields.replace(
                "_legacy",
                say!(attendee),
                name.reveal().trim(),
                before,
                &name,
            ));
        }
        (None, false) => {}
    }
    // pretix ignores a part that the name's scheme lacks.
    let current = ticket.raw["attendee_name_parts"].as_object().cloned().unwrap_or_default();
    if parts.keys().any(|key| key.starts_with('_') || !current.contains_key(key)) {
        let known = show_list(current.keys().filter(|key| !key.starts_with('_')).cloned());
        return Err(Problem::invalid(format!(
            "attendee_name_parts: this name has these parts: {known}."
        ))
        .next("Use those, or give the whole attendee_name."));
    }
    let stored =
        |key: &str| Personal::from(current.get(key).map(|part| Shown::plain(part).to_string()));
    for key in current.keys().filter(|key| !parts.contains_key(*key)) {
        fields = fields.put(key, key.into(), stored(key).reveal(), &stored(key)).minor(key);
    }
    for (key, value) in &parts {
        fields =
            fields.replace(key, name_part(key), value.reveal(), Some((&stored(key)).into()), value);
    }
    Ok(fields)
}

fn stored_answers(ticket: &Found<Position>, questions: &[Found<Question>]) -> BTreeMap<Id, Entry> {
    let raw = ticket.raw["answers"].as_array().into_iter().flatten();
    let entries = ticket.answers.iter().zip(raw).map(|(answer, raw)| {
        let is_file = questions
            .iter()
            .any(|question| question.id == answer.question && question.kind == QuestionType::File);
        let text = if is_file { "file:keep" } else { answer.answer.reveal() };
        (answer.question, (text.to_owned(), raw["options"].clone()))
    });
    entries.collect()
}

/// pretix replaces all answers, so those that stay are sent again.
fn merged_answers<'a>(
    event: &'a Event,
    questions: &[Found<Question>],
    old: &BTreeMap<Id, Entry>,
    given: &[NewAnswer],
) -> Result<Vec<(Text, Fields<'a>)>> {
    let mut new = BTreeMap::new();
    for (index, answer) in given.iter().enumerate() {
        let key = answer.question.trim();
        let question = questions.iter().find(|question| {
            question.key() == key || question.identifier.eq_ignore_ascii_case(key)
        });
        let question = question.ok_or_else(|| event.lacks::<Question>(excerpt(key)))?;
        new.insert(
            question.id,
            answer
                .read(question)
                .map_err(|problem| problem.at(format_args!("answers[{index}]")))?,
        );
    }
    let show = |entry: Option<&Entry>| match entry.filter(|(text, _)| !text.is_empty()) {
        Some((text, _)) => Text::from(&Personal::from(text.clone())),
        None => say!(no_answer),
    };
    let entries = questions.iter().filter_map(|question| {
        let (before, after) = (old.get(&question.id), new.get(&question.id));
        let entry @ (text, options) = after.or(before)?;
        let fields = Fields::new(&event.locale)
            .technical("question", question.id.0)
            .replace(
                "answer",
                question.name(),
                text.as_str(),
                Some(show(before)),
                show(Some(entry)),
            )
            .when(after.is_none(), |fields| fields.minor("answer"))
            .put("options", "options".into(), options.clone(), &Personal::from(options.to_string()))
            .minor("options");
        Some((text.is_empty(), fields))
    });
    // An answer is removed by leaving it out; only its rows go along.
    Ok(entries
        .map(|(is_removed, fields)| (Text::default(), fields.when(is_removed, Fields::left_out)))
        .collect())
}

impl NewAnswer {
    fn read(&self, question: &Question) -> Result<Entry> {
        let text = self.answer.as_deref().unwrap_or_default().trim();
        let refuse =
            |needed: &str| Problem::invalid(format!("{} takes {needed}.", question.title()));
        let text = match question.kind {
            _ if text.is_empty() && self.options.is_empty() => String::new(),
            kind if kind.has_options() => return self.choose(question, text),
            QuestionType::YesOrNo => match text.to_lowercase().as_str() {
                "true" | "yes" | "ja" | "1" => "True".to_owned(),
                "false" | "no" | "nein" | "0" => "False".to_owned(),
                _ => return Err(refuse("yes or no")),
            },
            QuestionType::Number if Money::try_from(text.to_owned()).is_err() => {
                return Err(refuse("a number such as 2 or 2.5"));
            }
            QuestionType::Date if text.parse::<jiff::civil::Date>().is_err() => {
                return Err(refuse("a date such as 2027-03-25"));
            }
            QuestionType::Time if text.parse::<jiff::civil::Time>().is_err() => {
                return Err(refuse("a time such as 19:00"));
            }
            QuestionType::DateAndTime if text.parse::<jiff::Timestamp>().is_err() => {
                return Err(refuse("a time with its offset, such as 2027-03-25T19:00+01:00"));
            }
            QuestionType::Country => country_code(text)?,
            QuestionType::File if text != "file:keep" => {
                return Err(refuse("a file, which only the buyer can upload"));
            }
            _ => text.to_owned(),
        };
        Ok((text, json!([])))
    }

    fn choose(&self, question: &Question, text: &str) -> Result<Entry> {
        let named = |text: &str| {
            question
                .options
                .iter()
                .find(|option| option.answer.to_lowercase() == text.trim().to_lowercase())
        };
        let chosen: Option<Vec<&QuestionOption>> = match named(text) {
            _ if !self.options.is_empty() => self
                .options
                .iter()
                .map(|id| question.options.iter().find(|option| option.id == *id))
                .collect(),
            Some(only) => Some(vec![only]),
            None => text.split([',', ';']).map(named).collect(),
        };
        let is_allowed =
            |chosen: &Vec<_>| chosen.len() == 1 || question.kind == QuestionType::SeveralChoices;
        let chosen = chosen.filter(is_allowed).ok_or_else(|| {
            let offered = show_list(question.options.iter().map(|option| option.answer.clone()));
            Problem::invalid(format!(
                "{} ({}) offers: {offered}.",
                question.title(),
                question.kind.to_text()
            ))
        })?;
        Ok((
            show_list(chosen.iter().map(|option| option.answer.clone())).to_string(),
            chosen.iter().map(|option| option.id.0).collect(),
        ))
    }
}

fn name_part(key: &str) -> Text {
    match key {
        "given_name" => say!(attendee_given_name),
        "middle_name" => say!(attendee_middle_name),
        "family_name" => say!(attendee_family_name),
        "full_name" => say!(attendee_full_name),
        "title" => say!(attendee_title),
        "salutation" => say!(attendee_salutation),
        other => say!(attendee_name_part, part = other.replace('_', " ")),
    }
}
