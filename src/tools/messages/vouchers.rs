use super::recipients::{self, Person};
use crate::domain::{Text, say};
use crate::nudges::wording::Slot;
use crate::plan::campaign::{Wording, wording_in};
use crate::plan::letter::Recipient;
use crate::toolkit::prelude::*;
use crate::tools::shared::guest_list;
use crate::tools::shared::letters::Post;
use crate::tools::shared::voucher_target::Target;
use crate::tools::shared::voucher_terms::{Terms, random_code};
use crate::tools::shared::words;

/// Make a personal voucher for each of up to 1,000 people, and mail it to them. You get no codes.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// Pasted as it is: a table with Email (and Name, Language), or lines of `address` or `Name <address>`.
    recipients: Personal,
    #[serde(flatten)]
    terms: Terms,
    /// Default: a plain one.
    #[schemars(length(max = 200))]
    subject: Option<String>,
    /// Plain text with {voucher_code} {voucher_url} {name} {event} {shop_url}. Default: a plain one.
    #[schemars(length(max = 5000))]
    message: Option<String>,
}

pub fn measure(arguments: &serde_json::Value) -> Size {
    let list = arguments["recipients"].as_str().and_then(|text| recipients::read(text).ok());
    Size { changes: 1, new: list.map_or(0, |list| list.people.len()) }
}

pub async fn plan(cx: Context, args: Args) -> Result<Plan> {
    let event = cx.event(&args.event).await?;
    let post = Post::open(&cx, &event)?;
    let list = recipients::read(args.recipients.reveal()).map_err(|it| it.at("recipients"))?;
    let wordings = wordings(&cx, &event, args.subject, args.message)?;
    let (count, target) = (list.people.len(), Target::gather(&event, args.terms.scope()).await?);
    let (part, fields) = args.terms.prepare(&target, count)?;
    let codes = (0..count).map(|_| random_code()).collect::<Result<Vec<_>>>()?;
    let mut step = create(&event, fields, &codes, &list.people)?;
    let recipient = |(person, code): (&Person, String)| {
        let words = wording_in(&wordings, person.language.as_deref().unwrap_or_default());
        let language = words.map(|words| words.language.clone()).unwrap_or_default();
        let recipient = Recipient::given(&person.email, &person.name, language);
        Recipient { voucher_code: Some(code), ..recipient }
    };
    let recipients: Vec<Recipient> = list.people.iter().zip(codes).map(recipient).collect();
    let row = |(person, recipient): (&Person, &Recipient)| {
        let name = if person.name.is_empty() { say!(not_set) } else { Text::from(&person.name) };
        vec![Text::from(&person.email), name, recipient.language.clone().into()]
    };
    let rows = list.people.iter().zip(&recipients).map(row).collect();
    let unmet = rows_in_other_language(&list.people, &recipients);
    let summary = part.summary.clone() + " " + say!(mail_the_vouchers, count);
    let part = part
        .saying(summary)
        .table(Table::new(say!(who_gets_it), [say!(email), say!(name), say!(language)], rows))
        .when(!unmet.is_empty(), |part| {
            let (count, rows) = (unmet.len(), first_few(unmet.iter().map(usize::to_string), 20));
            part.note(say!(no_text_in_their_language, count, rows))
        });
    let part = guest_list::notes(&list.absent, &list.ignored).into_iter().fold(part, Part::note);
    let (part, letter) = post.letter(part, wordings, recipients)?;
    step.letter = Some(letter.into());
    Ok(Plan::from(part.step(step)).listing_results())
}

/// The rows that name a language in which there is no text.
fn rows_in_other_language(people: &[Person], recipients: &[Recipient]) -> Vec<usize> {
    let is_unmet = |(person, recipient): &(&Person, &Recipient)| {
        let used = recipient.language.split('-').next();
        person.language.as_ref().is_some_and(|own| own.split('-').next() != used)
    };
    people.iter().zip(recipients).filter(is_unmet).map(|(person, _)| person.line).collect()
}

/// All or none. Each voucher's comment says whose it is.
fn create(event: &Event, fields: Fields, codes: &[String], people: &[Person]) -> Result<Step> {
    let collection = event.collection::<Voucher>();
    let title = say!(create_vouchers, vouchers = say!(count_voucher, count = codes.len()));
    let given = fields.resulting("comment").as_str().unwrap_or_default().to_owned();
    let fields =
        fields.put("comment", say!(voucher_comment_gains), "", say!(the_recipients_address));
    let mut step = Step::post_each(title, collection.join("batch_create"), fields, "code", codes)?
        .witnessed_by(Probe::count(&collection.filter("code", codes.first())))
        .reports(Verb::Created, Voucher::NOUN, &["id"]);
    for (voucher, person) in step.request.body.as_array_mut().into_iter().flatten().zip(people) {
        voucher["comment"] = format!("{given}\n{}", person.email.reveal()).trim().into();
    }
    // The codes are the recipients', not the agent's.
    for row in step.rows.iter_mut().filter(|row| row.field.as_deref() == Some("code")) {
        row.after = Text::from(&Personal::from(codes.join(", ")));
    }
    Ok(step)
}

fn wordings(
    cx: &Context,
    event: &Event,
    subject: Option<String>,
    message: Option<String>,
) -> Result<Vec<Wording>> {
    let usual = |tag: &str| {
        let (language, name, event) = (Language::of(tag).unwrap_or_default(), "{name}", "{event}");
        let (code, link) = ("{voucher_code}", "{voucher_url}");
        let message = say!(usual_voucher_message, name, event, code, link);
        [say!(usual_voucher_subject, event), message].map(|text| text.for_person(language))
    };
    let is_usual = subject.is_none() && message.is_none() && cx.extras.translations.is_empty();
    let [usual_subject, usual_message] = usual(&event.locale.language);
    let (subject, message) = (subject.unwrap_or(usual_subject), message.unwrap_or(usual_message));
    let mut all = words::wordings(cx, event, &subject, &message)?;
    for tag in event.locale.languages.iter().filter(|_| is_usual) {
        if *tag != event.locale.language && Language::of(tag).is_some() {
            let [subject, message] = usual(tag);
            all.push(words::wording(event, tag, &subject, &message));
        }
    }
    for wording in &all {
        words::check(wording, |slot| match slot {
            Slot::Date | Slot::OrderCode | Slot::OrderUrl | Slot::GiftCardCode => {
                Some("the recipient of a voucher has no order yet".to_owned())
            }
            _ => None,
        })?;
        words::require_voucher(wording, "voucher")?;
    }
    Ok(all)
}
