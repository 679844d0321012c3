//! Making a gift card. Its code is made up when the request leaves, and is never stored here.

use jiff::Timestamp;

use super::letters::Post;
use crate::pretix::permission::GIFT_CARDS;
use crate::pretix::{Locale, Path};
use crate::toolkit::prelude::*;

/// What the organizer's new gift cards have in common.
#[derive(Clone, Copy)]
pub struct CardTerms {
    pub expires: Option<Timestamp>,
}

impl CardTerms {
    /// pretix's API does not apply the organizer's usual expiry by itself.
    pub async fn gather(cx: &Context, locale: &Locale) -> Result<Self> {
        GIFT_CARDS.require(cx.reader()).await?;
        let settings = cx.reader().get(&Path::organizer().join("settings")).await?;
        let years = settings.and_then(|settings| settings["giftcard_expiry_years"].as_i64());
        let this_year = locale.zone.to_datetime(crate::clock::now().timestamp()).year();
        let last_day =
            years.map(|years| format!("{}-12-31", years.saturating_add(this_year.into())));
        Ok(Self { expires: last_day.map(|day| When(day).end(&locale.zone)).transpose()? })
    }

    /// The part of a mail that gives the card's code and says how to use it.
    pub fn directions(self, locale: &Locale) -> Text {
        let how = say!(card_directions, code = "{gift_card_code}", link = "{shop_url}");
        let until = self.expires.map(|end| say!(card_lasts_until, time = locale.time(end)));
        Text::join([how].into_iter().chain(until), "\n\n")
    }

    pub fn step(
        self,
        fields: Fields,
        value: Money,
        locale: &Locale,
        is_test: bool,
    ) -> Result<Step> {
        let until = self.expires.map_or(say!(without_a_time_limit), |end| locale.time(end));
        let fields = fields
            .exact_money("value", say!(card_value), Some(value))
            .technical("currency", locale.currency.to_string())
            .put("expires", say!(card_valid_until), self.expires.map(|end| end.to_string()), until)
            .technical("testmode", is_test);
        let cards = GIFT_CARDS.path();
        let mut step =
            Step::post(say!(create_card, value = locale.money(value)), cards.clone(), fields)?;
        step.rows.push(Row {
            field: Some("secret".to_owned()),
            label: say!(code),
            before: None,
            after: say!(card_code_is_random),
            minor: true,
        });
        Ok(step.witnessed_by(Probe::count(&cards)).reports(
            Verb::Created,
            "gift card",
            &["id", "value", "currency", "expires"],
        ))
    }
}

/// What it takes to refund onto new cards, and to mail them.
#[derive(Clone, Copy)]
pub struct CardRefunds<'a> {
    pub terms: CardTerms,
    post: Post<'a>,
}

impl<'a> CardRefunds<'a> {
    pub async fn gather(cx: &Context, event: &'a Event) -> Result<Self> {
        Ok(Self {
            terms: CardTerms::gather(cx, &event.locale).await?,
            post: Post::open(cx, event)?,
        })
    }

    /// The mail follows the refund, so nobody gets a card for money that the order still holds.
    pub fn mail(&self, part: Part, order: &Found<Order>, amount: Money) -> Result<Part> {
        let locale = part.scope.locale();
        let (event, amount) = ("{event}", locale.money(amount));
        let news = say!(refund_card_news, amount, event, code = "{order_code}");
        let body = news + "\n\n" + self.terms.directions(&locale);
        // A rule that lets small refunds run was not written for money that anyone can spend.
        let part = part.standing_for("create_gift_card", Toolset::Orders, Class::HighRisk);
        self.post.tell_buyer(part, order, &say!(refund_card_subject, event), &body)
    }
}
