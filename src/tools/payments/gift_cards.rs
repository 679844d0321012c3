//! Gift cards. They belong to the organizer, and no result holds a card's code.

use serde_json::Value;

use crate::plan::Scope;
use crate::plan::letter::Recipient;
use crate::pretix::permission::GIFT_CARDS;
use crate::pretix::{Locale, Path, parse};
use crate::toolkit::prelude::*;
use crate::tools::shared::gift_cards::CardTerms;
use crate::tools::shared::letters::Post;

/// Create a gift card that pays at all of the organizer's events. You never see its code: it is
/// mailed to send_to, and the approver can look it up. To refund as a gift card, use refund_order.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    /// Such as "50.00".
    value: Amount,
    /// Such as EUR.
    currency: Currency,
    /// Default: as the organizer has set it for gift cards.
    expires: Option<When>,
    /// Shown to whoever uses it.
    #[schemars(length(max = 2000))]
    conditions: Option<String>,
    /// The email address that gets the code.
    send_to: Option<Personal>,
    /// With send_to: the event whose shop the mail points to.
    event: Option<EventSlug>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let scope = cx.organizer(args.currency.clone()).await?;
    let event = match &args.event {
        Some(slug) => Some(cx.event(slug).await?),
        None => None,
    };
    let zone = event.as_ref().map_or(scope.locale().zone, |event| event.locale.zone.clone());
    let locale = Locale { zone, ..scope.locale() };
    let value = args.value.money(&args.currency).map_err(|problem| problem.at("value"))?;
    if !value.is_positive() {
        return Err(Problem::invalid("value: must be more than zero."));
    }
    require_in_use(&cx, &args.currency).await?;
    let mut terms = CardTerms::gather(&cx, &locale).await?;
    if let Some(when) = args.expires {
        let end = when.end(&locale.zone).map_err(|problem| problem.at("expires"))?;
        if end < crate::clock::now().timestamp() {
            return Err(Problem::invalid(format!("expires: {} has passed.", locale.time(end))));
        }
        terms.expires = Some(end);
    }
    let fields =
        Fields::new(&locale).plain("conditions", say!(card_conditions), args.conditions.clone());
    let step = terms.step(fields, value, &locale, false)?;
    let part =
        Part::new(scope, step.title.clone() + ".").step(step).irreversible(say!(card_is_final));
    let Some(address) = args.send_to.filter(|address| !address.is_empty()) else {
        return Ok(part.note(say!(card_code_is_shown_later)));
    };
    let address = address.as_email().map_err(|problem| problem.at("send_to"))?;
    let event = event.ok_or_else(|| Problem::invalid("event: is needed with send_to."))?;
    if event.currency != args.currency {
        return Err(Problem::invalid(format!(
            "event: sells in {}, so the card would not pay there.",
            event.currency
        )));
    }
    let news = say!(card_news, value = locale.money(value), event = "{event}");
    let paragraphs =
        [news, terms.directions(&locale)].into_iter().chain(args.conditions.map(Text::from));
    let body = Text::join(paragraphs, "\n\n");
    let to = Recipient::given(&address, &Personal::default(), String::new());
    Post::open(&cx, &event)?.tell(part, to, &say!(card_subject, event = "{event}"), &body)
}

/// A card pays only in its own currency.
async fn require_in_use(cx: &Context, currency: &Currency) -> Result<()> {
    let events = cx.reader().all(&Path::events()).await?;
    if events.iter().any(|event| event["currency"] == currency.to_string()) {
        return Ok(());
    }
    Err(Problem::invalid(format!("currency: no event sells in {currency}.")))
}

/// Look up a gift card's balance and its latest transactions: by its id, or by the code that a buyer
/// has sent you.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    /// Its id.
    gift_card_id: Option<Id>,
    /// Or its whole code.
    #[schemars(length(max = 190))]
    card_code: Option<Personal>,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CardView {
    #[serde(flatten)]
    card: GiftCard,
    /// The latest 50 or more, oldest first.
    transactions: Vec<TransactionView>,
}

#[derive(Serialize, JsonSchema)]
struct TransactionView {
    datetime: Time,
    value: Money,
    event: Option<EventSlug>,
    order: Option<OrderCode>,
    text: Option<String>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<Fitted<CardView>> {
    cx.require_all_events()?;
    let search = cx.search_in(None, say!(by_card_code), args.card_code.as_ref()).await?;
    let raw = match (args.gift_card_id, search) {
        (Some(id), None) => find(&cx, id).await?,
        (None, Some(search)) => {
            let cards = cx.reader().all(&GIFT_CARDS.path().with("secret", search.text())).await?;
            cards.into_iter().next().ok_or_else(|| {
                Problem::not_found("No gift card has that code.").next("Ask the buyer to check it.")
            })?
        }
        _ => return Err(Problem::invalid("Give gift_card_id or card_code: one of the two.")),
    };
    let card: GiftCard = parse(raw)?;
    let listing = GIFT_CARDS.path().key(card.id).join("transactions");
    let last = cx.reader().count(&listing).await?.div_ceil(crate::pretix::PAGE_SIZE);
    let mut transactions = Vec::new();
    for number in last.saturating_sub(1).max(1)..=last {
        for raw in cx.reader().page(&listing, number).await?.results {
            let GiftCardTransaction { datetime, value, event, order, text } = parse(raw)?;
            let text = cx.show(&text);
            transactions.push(TransactionView { datetime, value, event, order, text });
        }
    }
    cx.fit(&CardView { card, transactions }, &["/transactions"])
}

async fn find(cx: &Context, id: Id) -> Result<Value> {
    cx.reader().get(&GIFT_CARDS.path().key(id)).await?.ok_or_else(|| {
        Problem::not_found(format!("There is no gift card {id}."))
            .next("Look it up with get_gift_card(card_code).")
    })
}

/// Add to a gift card's balance, or take from it. To void a card, take off all that is on it.
#[derive(Deserialize, JsonSchema)]
pub struct AdjustArgs {
    /// Its id.
    gift_card_id: Id,
    /// "10.00" adds, "-10.00" takes off.
    amount: Amount,
    /// Why; kept with the transaction.
    #[schemars(length(max = 2000))]
    comment: Option<Personal>,
}

pub async fn adjust(cx: Context, args: AdjustArgs) -> Result<Part> {
    cx.require_all_events()?;
    GIFT_CARDS.require(cx.reader()).await?;
    let raw = find(&cx, args.gift_card_id).await?;
    let card: GiftCard = parse(raw.clone())?;
    plan_adjustment(args, cx.organizer(card.currency.clone()).await?, &card, &raw)
}

fn plan_adjustment(args: AdjustArgs, scope: Scope, card: &GiftCard, raw: &Value) -> Result<Part> {
    let (locale, id, path) = (scope.locale(), card.id, GIFT_CARDS.path().key(card.id));
    let by = signed(&args.amount, &card.currency).map_err(|problem| problem.at("amount"))?;
    let (amount, left) = (locale.money(by.abs()), locale.money(card.value));
    let title = match by {
        _ if by.is_positive() => say!(add_to_card, amount, id),
        _ if by == Money::ZERO => return Err(Problem::invalid("amount: must not be zero.")),
        _ if -by > card.value => {
            return Err(Problem::invalid(format!("amount: the card holds only {left}.")));
        }
        _ => say!(take_from_card, amount, id),
    };
    let fields = Fields::new(&locale).technical("value", String::from(by)).personal(
        "text",
        say!(comment),
        args.comment.filter(|comment| !comment.is_empty()),
    );
    let step = Step::post(title.clone(), path.join("transact"), fields)?
        .witnessed_by(Probe::object(&path, &["value"]))
        .reports(Verb::Updated, "gift card", &["id", "value", "currency"]);
    let is_expired =
        card.expires.as_ref().is_some_and(|end| end.at < crate::clock::now().timestamp());
    Ok(Part::new(scope, title + ".")
        .targeting(&path)
        .check(Check::new(say!(card_named, id), Source::Object(path), raw, ["value", "expires"]))
        .outcome(say!(card_balance), left, locale.money(card.value + by))
        .step(step)
        .when(is_expired, |part| part.note(say!(card_has_expired)))
        .when(card.testmode, |part| part.note(say!(card_is_for_tests))))
}

fn signed(Amount(text): &Amount, currency: &Currency) -> Result<Money> {
    match text.trim().strip_prefix(['-', '−']) {
        Some(rest) => Amount(rest.to_owned()).money(currency).map(|amount| -amount),
        None => Amount(text.trim().trim_start_matches('+').to_owned()).money(currency),
    }
}
