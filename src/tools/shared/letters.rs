//! Planning the mail that the server itself sends.

use super::words;
use crate::domain::{Text, say};
use crate::nudges::require_granted;
use crate::nudges::wording::{self, Slot};
use crate::plan::campaign::Wording;
use crate::plan::letter::{GiftCardSource, Letter, Recipient};
use crate::pretix::Method;
use crate::pretix::permission::GIFT_CARDS;
use crate::toolkit::prelude::*;

/// The only way to a letter, so that none is planned which could never leave.
#[derive(Clone, Copy)]
pub struct Post<'a> {
    event: &'a Event,
}

impl<'a> Post<'a> {
    /// Fails if no mail server is set up, or if this agent may not send email.
    pub fn open(cx: &Context, event: &'a Event) -> Result<Self> {
        require_granted(&cx.agent.limits, Channel::Email)?;
        if cx.services.nudges.settings.mail.is_none() {
            return Err(Problem::not_allowed(say!(no_mail_server))
                .next("Ask the administrator to set SMTP_URL and MAIL_FROM."));
        }
        Ok(Self { event })
    }

    /// The letter, and its part with what the approver should know of it.
    pub fn letter(
        &self,
        part: Part,
        wordings: Vec<Wording>,
        recipients: Vec<Recipient>,
    ) -> Result<(Part, Letter)> {
        let shop_url = self.event.public_url.clone().unwrap_or_default();
        let mut slots = wordings.iter().flat_map(|words| wording::slots(&words.message)).flatten();
        let has_link = slots.any(Slot::is_link);
        let part = words::noting_foreign_links(part, &wordings, &shop_url)?
            .irreversible(say!(message_is_final))
            .when(has_link && !self.event.live, |part| part.note(say!(links_need_live_shop)));
        let event = self.event.into();
        Ok((part, Letter { event, shop_url, wordings, recipients, gift_card: None }))
    }

    /// Like [`Self::tell`], to the order's buyer and in its language.
    pub fn tell_buyer(
        &self,
        part: Part,
        order: &Found<Order>,
        subject: &Text,
        body: &Text,
    ) -> Result<Part> {
        let email = order.email.as_email().map_err(|_| {
            Problem::conflict(say!(order_has_no_address, code = order.code))
                .next("Give it one with update_order, then call again.")
        })?;
        let buyer =
            Recipient::given(&email, &order.buyer_name(), order.locale.clone().unwrap_or_default());
        let buyer = Recipient { order: Some(order.code.clone()), ..buyer };
        Ok(self.tell(part, buyer, subject, body)?.check(Check::fields(order, &["email"])))
    }

    /// Mails someone once the part's last step so far is done.
    ///
    /// The words may hold `{name}`, `{event}`, `{order_code}` and `{shop_url}`. The body may also
    /// hold `{gift_card_code}`, for the card that the part creates last. Names that an agent or a
    /// buyer can choose belong in those placeholders, not in the words.
    pub fn tell(&self, part: Part, to: Recipient, subject: &Text, body: &Text) -> Result<Part> {
        let tags = [&to.language, &self.event.locale.language];
        let language = tags.into_iter().find_map(|tag| Language::of(tag)).unwrap_or_default();
        let [subject, body] = [subject, body].map(|text| text.for_person(language));
        let words = words::wording(self.event, &language.to_string(), &subject, &body);
        let cards = GIFT_CARDS.path();
        let makes_card =
            |step: &Step| step.request.method == Method::Post && step.request.path == cards;
        let card = part.steps.iter().rposition(makes_card).and_then(|step| step.try_into().ok());
        words::check(&words, |slot| match slot {
            Slot::Name | Slot::Event | Slot::OrderCode | Slot::ShopUrl => None,
            Slot::GiftCardCode if card.is_some() => None,
            _ => Some("this letter has no such value".to_owned()),
        })?;
        let slots = [wording::slots(&words.subject)?, wording::slots(&words.message)?].concat();
        let to = Recipient { language: words.language.clone(), ..to };
        let (mut part, mut letter) = self.letter(part, vec![words], vec![to])?;
        letter.gift_card =
            card.filter(|_| slots.contains(&Slot::GiftCardCode)).map(GiftCardSource::Step);
        let last = part.steps.last_mut().filter(|step| step.letter.is_none());
        last.ok_or_else(|| Problem::internal("a letter needs a step of its own"))?.letter =
            Some(letter.into());
        Ok(part)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::pretix::Path;
    use crate::shop::sample::shop;

    fn tell(email: &str, body: &str, paths: &[Path]) -> Result<Part> {
        let event = shop(json!({}), &[]).event;
        let order = event.found(json!({
            "code": "ABC12", "status": "p", "testmode": false, "email": email, "phone": null,
            "locale": "de-informal", "datetime": "2031-01-01T10:00:00Z", "total": "9.00",
            "expires": "2031-01-09T10:00:00Z", "comment": "", "sales_channel": "web",
            "require_approval": false, "valid_if_pending": false, "positions": [], "fees": [],
            "payments": [], "refunds": [],
        }))?;
        let mut part = Part::new(&event, Text::default());
        for path in paths {
            part.steps.push(Step::post(Text::default(), path.clone(), Fields::new(&event.locale))?);
        }
        Post { event: &event }.tell_buyer(part, &order, &say!(subject), &body.into())
    }

    #[test]
    fn a_letter_follows_the_last_step_and_finds_its_card() {
        let steps = [Path::events(), GIFT_CARDS.path(), Path::events()];
        let part = tell("ada@example.org", "Code: {gift_card_code}", &steps).unwrap();
        let letter = part.steps[2].letter.as_ref().unwrap();
        assert!(matches!(letter.gift_card, Some(GiftCardSource::Step(1))));
        assert_eq!(letter.wordings[0].subject, "Betreff");
        assert!(part.checks[0].expected.contains_key("email"));
    }

    #[test]
    fn a_letter_that_could_not_arrive_whole_is_refused() {
        let (card, other) = (GIFT_CARDS.path(), Path::events());
        for (email, body, path, expected) in [
            ("", "Hello", &card, "Order ABC12 has no valid email address"),
            ("a@b.de", "{gift_card_code}", &other, "{gift_card_code} cannot be filled"),
            ("a@b.de", "https://x.example/{gift_card_code}", &card, "inside a URL"),
        ] {
            let error = tell(email, body, std::slice::from_ref(path)).err().unwrap().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
