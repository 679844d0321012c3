//! One person's message, in the form of each channel. The approver sees the same code's output.

use askama::Template;
use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{MessageBuilder, MultiPart};
use linkify::LinkFinder;
use serde_json::json;

use super::Nudges;
use super::wording::{self, Piece, Slot};
use crate::channels::{push, sms};
use crate::clock::{self, Millis};
use crate::domain::{Channel, Personal, Problem, Pseudonym, Result};
use crate::plan::EventRef;
use crate::plan::campaign::{Terms, Wording};

pub const SAMPLE_NAME: &str = "Alex Example";
const MOST_NAME_CHARS: usize = 80;
/// The language with the longest word for unsubscribing.
const LONGEST_LABEL: &str = "fr";
pub(super) const VOUCHER_CODE_CHARS: usize = 16;

#[derive(Default)]
pub struct Values {
    pub name: Personal,
    pub date: Option<Millis>,
    pub order_code: String,
    pub order_url: Personal,
    pub voucher_code: Personal,
    pub gift_card_code: Personal,
}

/// Has no `Debug`: it holds a name and secret links.
#[derive(Template)]
// Not `html`, whose escaper spells out the joiners that some scripts need.
#[template(path = "mail.htm")]
pub struct Message {
    pub language: String,
    pub subject: String,
    body: Vec<Span>,
    /// Where a tap on a push message leads.
    link: String,
    /// `None` in a mail that nobody can unsubscribe from.
    preferences_url: Option<String>,
}

struct Span {
    text: String,
    is_link: bool,
}

impl Values {
    /// Of the real lengths.
    pub(super) fn made_up(shop_url: &str, name: &str) -> Self {
        let code = || "X".repeat(VOUCHER_CODE_CHARS).into();
        Self {
            name: name.to_owned().into(),
            date: Some(clock::now()),
            order_code: "ABC12".to_owned(),
            order_url: format!("{shop_url}order/ABC12/{}/", "x".repeat(16)).into(),
            voucher_code: code(),
            gift_card_code: code(),
        }
    }
}

impl Nudges {
    pub fn sample(&self, terms: &Terms, wording: &Wording, name: &str) -> Result<Message> {
        let (mut values, link) =
            (Values::made_up(&terms.shop_url, name), self.sample_preferences_url(wording));
        values.date = terms.sample_date.map(Into::into).or(values.date);
        Message::new(&terms.criteria.event, &terms.shop_url, wording, &values, Some(link))
    }

    pub(super) fn sample_preferences_url(&self, wording: &Wording) -> String {
        let mut link = self.preferences_url(Pseudonym(0), &wording.language);
        let token = link.split_off(link.rfind(['/', '.']).map_or(0, |mark| mark + 1));
        link + &"x".repeat(token.len())
    }

    /// Refuses words that a channel could not carry to someone with a long name.
    pub fn require_fit(&self, terms: &Terms, wording: &Wording) -> Result<()> {
        let message = self.sample(terms, wording, &"ä".repeat(MOST_NAME_CHARS))?;
        for channel in &terms.criteria.channels {
            let (size, most, unit) = match channel {
                Channel::Email => continue,
                Channel::Sms => (message.sms().chars().count(), sms::MOST_CHARS, "characters"),
                Channel::Push => (message.push(LONGEST_LABEL).len(), push::MOST_BYTES, "bytes"),
            };
            if size > most {
                return Err(Problem::invalid(format!(
                    "can grow to {size} {unit} with names and links; {channel} takes {most}."
                )));
            }
        }
        Ok(())
    }
}

impl Message {
    pub(super) fn new(
        event: &EventRef,
        shop_url: &str,
        wording: &Wording,
        values: &Values,
        preferences_url: Option<String>,
    ) -> Result<Self> {
        let fill = |slot| match slot {
            Slot::Name => one_line(values.name.reveal()).chars().take(MOST_NAME_CHARS).collect(),
            Slot::Event => one_line(&wording.event_name),
            Slot::Date => {
                let form = if wording.language.starts_with("de") {
                    "%d.%m.%Y, %H:%M"
                } else if wording.language.starts_with("en") {
                    "%-d %B %Y, %H:%M"
                } else {
                    "%Y-%m-%d %H:%M"
                };
                let local = values.date.map(|at| event.locale().zone.to_datetime(at.timestamp()));
                local.map(|local| local.strftime(form).to_string()).unwrap_or_default()
            }
            Slot::OrderCode => values.order_code.clone(),
            Slot::OrderUrl => values.order_url.reveal().to_owned(),
            Slot::VoucherCode => values.voucher_code.reveal().to_owned(),
            Slot::VoucherUrl => {
                let code =
                    url::form_urlencoded::byte_serialize(values.voucher_code.reveal().as_bytes());
                format!("{shop_url}redeem?voucher={}", String::from_iter(code))
            }
            Slot::ShopUrl => shop_url.to_owned(),
            Slot::GiftCardCode => values.gift_card_code.reveal().to_owned(),
        };
        let first_link = wording::slots(&wording.message)?.into_iter().find(|slot| slot.is_link());
        Ok(Self {
            language: wording.language.clone(),
            subject: one_line(&plain(&spans(&wording.subject, fill)?)),
            body: spans(&wording.message, fill)?,
            link: fill(first_link.unwrap_or(Slot::ShopUrl)),
            preferences_url,
        })
    }

    pub fn body(&self) -> String {
        plain(&self.body)
    }

    pub fn mail_text(&self) -> String {
        format!("{}{}\n", self.body(), self.footer("\n\n-- \n"))
    }

    pub fn sms(&self) -> String {
        self.body() + &self.footer("\n")
    }

    fn footer(&self, gap: &str) -> String {
        let line = |url| format!("{gap}{}: {url}", self.unsubscribe());
        self.preferences_url.as_ref().map(line).unwrap_or_default()
    }

    /// `static/push-worker.js` reads it. Its button is in the reader's `locale`, like the page behind it.
    pub(super) fn push(&self, locale: &str) -> String {
        json!({
            "title": self.subject,
            "body": self.body(),
            "url": self.link,
            "preferences_url": self.preferences_url,
            "preferences_label": unsubscribe_in(locale).unwrap_or(self.unsubscribe()),
        })
        .to_string()
    }

    pub(super) fn mail(&self, draft: MessageBuilder) -> Option<lettre::Message> {
        let header = |name, value: String| {
            // All ASCII and ours. Folding or encoding a link would break it for mail programs.
            HeaderValue::dangerous_new_pre_encoded(
                HeaderName::new_from_ascii_str(name),
                value.clone(),
                value,
            )
        };
        let mut mail = draft.subject(&self.subject);
        if let Some(url) = &self.preferences_url {
            mail = mail.raw_header(header("List-Unsubscribe", format!("<{url}/stop>"))).raw_header(
                header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".to_owned()),
            );
        }
        let mail = mail.raw_header(header("Auto-Submitted", "auto-generated".to_owned()));
        mail.multipart(MultiPart::alternative_plain_html(self.mail_text(), self.render().ok()?))
            .ok()
    }

    pub fn unsubscribe(&self) -> &'static str {
        unsubscribe_in(&self.language).unwrap_or("Unsubscribe")
    }
}

fn unsubscribe_in(locale: &str) -> Option<&'static str> {
    match locale.get(..2)? {
        "de" => Some("Abmelden"),
        "en" => Some("Unsubscribe"),
        "es" => Some("Darse de baja"),
        "fr" => Some("Se désinscrire"),
        "it" => Some("Disiscriviti"),
        "nl" => Some("Afmelden"),
        _ => None,
    }
}

/// Only the approved words and our own addresses become links, never a buyer's name.
fn spans(text: &str, fill: impl Fn(Slot) -> String) -> Result<Vec<Span>> {
    let text = if fill(Slot::Name).is_empty() { without_name(text) } else { text.to_owned() };
    let mut spans = Vec::new();
    for piece in wording::pieces(&text)? {
        match piece {
            Piece::Words(words) => spans.extend(LinkFinder::new().spans(words).map(|span| Span {
                is_link: span.kind().is_some()
                    && ["https://", "http://"].iter().any(|web| span.as_str().starts_with(web)),
                text: span.as_str().to_owned(),
            })),
            Piece::Slot(slot) => spans.push(Span { text: fill(slot), is_link: slot.is_link() }),
        }
    }
    Ok(spans)
}

/// "Hello {name}, …" becomes "Hello, …", and "{name}, your order" becomes "Your order".
fn without_name(text: &str) -> String {
    let text = text.replace(" ({name})", " {name}");
    let mut parts = text.split("{name}").peekable();
    let mut whole = parts.next().unwrap_or_default().to_owned();
    while let Some(part) = parts.next() {
        if whole.is_empty() || whole.ends_with('\n') {
            let mut rest = part.trim_start_matches([',', ':', '!', ' ']).chars();
            whole.extend(rest.next().into_iter().flat_map(char::to_uppercase).chain(rest));
            continue;
        }
        // Closing the gap must not join a further placeholder to a link.
        let tail = part.trim_start_matches(wording::ends_link);
        if tail.starts_with([' ', '\n']) || tail.is_empty() && parts.peek().is_none() {
            whole.truncate(whole.trim_end_matches([' ', ',']).len());
        }
        whole += part;
    }
    whole
}

fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

/// Also drops what could turn the rest of the line around.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_name_leaves_no_hole() {
        for (text, expected) in [
            ("Hello {name},\nplease pay", "Hello,\nplease pay"),
            ("Still coming, {name}?", "Still coming?"),
            ("{name}, übermorgen ist es so weit", "Übermorgen ist es so weit"),
            ("Order ({name}) is due", "Order is due"),
            ("https://x.example/? {name}({order_code})", "https://x.example/? ({order_code})"),
            ("https://x.example/? {name}.{order_code}", "https://x.example/? .{order_code}"),
            ("https://x.example/? {name}{name}{order_code}", "https://x.example/? {order_code}"),
        ] {
            assert_eq!(without_name(text), expected);
        }
    }
}
