use std::collections::BTreeMap;

use crate::domain::{Text, ToText, say};
use crate::toolkit::prelude::*;

/// List the questions that buyers answer at checkout, with their ids and choices.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<Question>> {
    cx.list(&args.event).await
}

#[derive(Deserialize, JsonSchema)]
struct Details {
    /// Must be answered.
    required: Option<bool>,
    /// Product ids that ask it.
    items: Option<Vec<Id>>,
    /// Sort order.
    position: Option<u32>,
    /// Shown below it.
    help_text: Option<String>,
    /// Asked at the door instead.
    ask_during_checkin: Option<bool>,
    #[serde(flatten)]
    choices: Choices,
}

#[derive(Default, Deserialize, JsonSchema)]
struct Choices {
    /// All choices, for types C and M.
    #[schemars(length(max = 200))]
    options: Option<Vec<String>>,
    /// Language code to the choices, in the same order.
    #[serde(default)]
    option_translations: BTreeMap<String, Vec<String>>,
}

impl Details {
    fn add_to<'a>(
        self,
        fields: Fields<'a>,
        question: Option<String>,
        kind: Option<QuestionType>,
        items: &[Found<Item>],
    ) -> Fields<'a> {
        let describe = |code: &serde_json::Value| {
            QuestionType::deserialize(code).map(|kind| kind.to_text()).unwrap_or_default()
        };
        fields
            .name("question", say!(question), question)
            .set("type", say!(kind_of_answer), kind.map(|kind| serde_json::json!(kind)), describe)
            .plain("required", say!(required_question), self.required)
            .references("items", say!(products), self.items, items)
            .plain("position", say!(sort_order), self.position)
            .text("help_text", say!(help_text), self.help_text)
            .plain("ask_during_checkin", say!(asked_at_the_door), self.ask_during_checkin)
    }
}

impl Choices {
    /// Each choice with its translations. `has_some` tells whether the question has choices now.
    fn checked(self, kind: QuestionType, has_some: bool) -> Result<Option<Vec<(String, Extras)>>> {
        let count = self.options.as_ref().map(Vec::len);
        if kind.has_options() != count.map_or(has_some && kind.has_options(), |count| count > 0) {
            return Err(Problem::invalid(
                "options: are required for types C and M, and only for those.",
            ));
        }
        if self.option_translations.values().any(|texts| Some(texts.len()) != count) {
            return Err(Problem::invalid(
                "option_translations: needs options, and as many entries in each language.",
            ));
        }
        let Some(options) = self.options else { return Ok(None) };
        let mut choices: Vec<(String, Extras)> = Vec::new();
        for (index, text) in options.iter().map(|text| text.trim()).enumerate() {
            if choices.iter().any(|(known, _)| known == text) {
                return Err(Problem::invalid(format!("options: {} comes twice.", excerpt(text))));
            }
            let translated = |(language, texts): (&String, &Vec<String>)| {
                Some((
                    language.clone(),
                    BTreeMap::from([("answer".to_owned(), texts.get(index)?.clone())]),
                ))
            };
            let translations = self.option_translations.iter().filter_map(translated).collect();
            choices.push((text.to_owned(), Extras { translations, ..Extras::default() }));
        }
        Ok(Some(choices))
    }
}

fn choice_fields<'a>(
    fields: Fields<'a>,
    (text, extras): &'a (String, Extras),
    position: usize,
) -> Fields<'a> {
    fields
        .with(extras)
        .name("answer", say!(choice), Some(text.clone()))
        .plain("position", say!(sort_order), Some(position))
        .minor("position")
}

/// pretix insists on the field, and makes up an identifier for null.
fn identified(fields: Fields, identifier: Option<String>) -> Fields {
    fields.technical("identifier", identifier)
}

/// Ask buyers a question at checkout, for all admission products unless you give items.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    event: EventSlug,
    /// Its text.
    question: String,
    #[serde(rename = "type")]
    kind: QuestionType,
    /// A stable key for exports.
    #[schemars(length(max = 190))]
    identifier: Option<String>,
    #[serde(flatten)]
    details: Details,
}

pub async fn create(cx: Context, mut args: CreateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let items = match args.details.items.clone() {
        Some(ids) => event.products(&Products::only(ids)).await?,
        None => event.all_in(&event.collection::<Item>().with("admission", true)).await?,
    };
    let questions = event.all::<Question>().await?;
    let identifier = args.identifier.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    if let Some(key) = &identifier {
        if !key.bytes().all(|b| b.is_ascii_alphanumeric() || b".-_".contains(&b)) {
            return Err(Problem::invalid(
                "identifier: takes letters, digits, dots, dashes and underscores.",
            ));
        }
        if questions.iter().any(|question| question.identifier.eq_ignore_ascii_case(key)) {
            return Err(Problem::conflict("identifier: another question has it."));
        }
    }
    let choices =
        std::mem::take(&mut args.details.choices).checked(args.kind, false)?.unwrap_or_default();
    args.details.items.get_or_insert_with(|| {
        items.iter().filter(|item| item.admission).map(|item| item.id).collect()
    });
    args.details.required.get_or_insert(false);
    let options = choices.iter().enumerate().map(|(position, choice)| {
        (
            Text::default(),
            identified(choice_fields(Fields::new(&event.locale), choice, position), None),
        )
    });
    let fields = args.details.add_to(
        cx.fields(&event),
        Some(args.question.clone()),
        Some(args.kind),
        &items,
    );
    let fields = identified(fields, identifier).objects("options", options);
    Ok(Part::create::<Question>(&event, args.question.trim(), fields)?
        .map_steps(|step| step.also_reporting(&["options"])))
}

/// Change a checkout question. Choices whose text stays keep their answers; the others are replaced.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    /// Its id.
    question_id: Id,
    /// Its text.
    question: Option<String>,
    #[serde(rename = "type")]
    kind: Option<QuestionType>,
    /// No longer asked.
    hidden: Option<bool>,
    #[serde(flatten)]
    details: Details,
}

pub async fn update(cx: Context, mut args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let question = event.find::<Question>(args.question_id).await?;
    let products = cx.changes(&event, &question).products("items", &args.details.items);
    let items = event.products(&products).await?;
    let choices = std::mem::take(&mut args.details.choices)
        .checked(args.kind.unwrap_or(question.kind), !question.options.is_empty())?;
    let fields = args
        .details
        .add_to(cx.changes(&event, &question), args.question, args.kind, &items)
        .plain("hidden", say!(hidden_question), args.hidden);
    // No read tells whether there are answers.
    let is_retyped =
        args.kind.is_some_and(|kind| kind != question.kind && kind != QuestionType::Text);
    let warn = |part: Part| part.when(is_retyped, |part| part.note(say!(answers_must_fit_kind)));
    let Some(choices) = choices else { return Part::update(&event, &question, fields).map(warn) };
    let part = if fields.is_empty() {
        Part::on(&event, &question, Text::default())
    } else {
        Part::update(&event, &question, fields)?
    };
    let part = replace_choices(part, &event, &question, &choices)?;
    if part.steps.is_empty() {
        return Err(already_so(&question.title()));
    }
    Ok(warn(part).saying(say!(change_question_and_choices, question = question.title())))
}

fn replace_choices(
    mut part: Part,
    event: &Event,
    question: &Found<Question>,
    choices: &[(String, Extras)],
) -> Result<Part> {
    let collection = question.path.join("options");
    let existing =
        || question.options.iter().zip(question.raw["options"].as_array().into_iter().flatten());
    for (position, choice) in choices.iter().enumerate() {
        let (title, fields) = (say!(choice_named, name = choice.0), Fields::new(&event.locale));
        match existing().find(|(option, _)| option.answer == choice.0) {
            Some((option, raw)) => {
                let fields = choice_fields(fields.changing(raw), choice, position);
                if !fields.is_empty() {
                    part =
                        part.step(fields.update("choice", &title, &collection.key(option.id))?.0);
                }
            }
            None => {
                let step = Step::post(
                    say!(add_choice, title),
                    collection.clone(),
                    identified(choice_fields(fields, choice, position), None),
                )?;
                part = part.step(step.witnessed_by(Probe::count(&collection)).reports(
                    Verb::Created,
                    "choice",
                    &["id", "answer"],
                ));
            }
        }
    }
    for (option, _) in
        existing().filter(|(option, _)| choices.iter().all(|(text, _)| *text != option.answer))
    {
        let step =
            Step::delete(say!(delete_choice, name = option.answer), &collection.key(option.id));
        part = part
            .outcome(say!(choice), option.answer.as_str(), say!(deleted))
            .step(step.reports(Verb::Deleted, "choice", &[]).telling("id", option.id.0))
            .irreversible(say!(answers_lose_choice));
    }
    Ok(part.check(Check::fields(question, &["options"])))
}

/// Delete a question and every answer to it. To keep the answers, hide it with update_question.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event: EventSlug,
    /// Its id.
    question_id: Id,
}

pub async fn delete(cx: Context, args: DeleteArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let question = event.find::<Question>(args.question_id).await?;
    Ok(Part::delete(&event, &question, &["question"]).irreversible(say!(answers_are_deleted)))
}
