//! An agent's words: their placeholders and their links.

use linkify::{LinkFinder, LinkKind};
use strum::VariantNames;
use url::Url;

use crate::domain::{Problem, Result, excerpt};

#[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Slot {
    Name,
    Event,
    Date,
    OrderCode,
    OrderUrl,
    VoucherCode,
    VoucherUrl,
    ShopUrl,
    /// Only in the server's own letters.
    GiftCardCode,
}

impl Slot {
    pub fn is_link(self) -> bool {
        matches!(self, Self::OrderUrl | Self::VoucherUrl | Self::ShopUrl)
    }
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Words(&'a str),
    Slot(Slot),
}

pub fn pieces(text: &str) -> Result<Vec<Piece<'_>>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((words, tail)) = rest.split_once('{') {
        let (name, after) =
            tail.split_once('}').ok_or_else(|| Problem::invalid("has a { without a }."))?;
        let slot = name.parse().map_err(|_| {
            let offered = Slot::VARIANTS.iter().filter(|name| **name != "gift_card_code");
            let known = Vec::from_iter(offered.copied()).join("}, {");
            Problem::invalid(format!(
                "{} is not one of the placeholders {{{known}}}.",
                excerpt(name)
            ))
        })?;
        pieces.extend([Piece::Words(words), Piece::Slot(slot)]);
        rest = after;
    }
    pieces.push(Piece::Words(rest));
    Ok(pieces)
}

pub fn slots(text: &str) -> Result<Vec<Slot>> {
    let slot = |piece| if let Piece::Slot(slot) = piece { Some(slot) } else { None };
    Ok(pieces(text)?.into_iter().filter_map(slot).collect())
}

/// Mail programs differ on where a link ends, so a placeholder must not even share a word with one.
pub fn refuse_slots_in_links(text: &str, event_name: &str) -> Result<()> {
    let mut is_in_brackets = false;
    for word in text.split([' ', '\n', '\t']) {
        let (pieces, slots) = (pieces(word)?, slots(word)?);
        let spelt = spell(&pieces, event_name, "");
        let (is_link, is_personal) =
            (looks_like_link(&spelt), slots.iter().any(|slot| *slot != Slot::Event));
        // The event's name may be the agent's choice too, and the buyer's may be missing.
        let is_inside = !slots.is_empty() && looks_like_link(&spell(&pieces, "1", "1"))
            || is_personal && (is_link || is_in_brackets);
        let is_crowded = slots.len() > 1
            && (slots.iter().any(|slot| slot.is_link())
                || slots.contains(&Slot::Name) && slots.contains(&Slot::VoucherCode)
                || slots.contains(&Slot::GiftCardCode));
        let is_lengthened = pieces.windows(2).any(|pair| {
            matches!(pair, [Piece::Slot(slot), Piece::Words(tail)] if slot.is_link() && !tail.chars().all(ends_link))
        });
        if is_inside || is_crowded || is_lengthened {
            let cause = format!(
                "{} can be read as a placeholder inside a URL, which breaks the link or carries \
                 it to a stranger.",
                excerpt(word)
            );
            return Err(
                Problem::invalid(cause).next("Set links and placeholders apart with spaces.")
            );
        }
        // Between < and > a link goes on across spaces.
        is_in_brackets = is_link && spelt.rfind('<') > spelt.rfind('>')
            || is_in_brackets && !spelt.contains('>');
    }
    Ok(())
}

pub(super) fn ends_link(c: char) -> bool {
    ".,;:!?)]>\"'“”‘’«»*…。、".contains(c)
}

/// A digit cannot pass for the end of a domain, as in "No.{order_code}".
fn spell(pieces: &[Piece], event_name: &str, name: &str) -> String {
    let spell = |piece: &Piece<'_>| match *piece {
        Piece::Words(words) => words.to_owned(),
        Piece::Slot(Slot::Event) => event_name.to_owned(),
        Piece::Slot(Slot::Name) => name.to_owned(),
        Piece::Slot(_) => "1".to_owned(),
    };
    pieces.iter().map(spell).collect()
}

pub fn looks_like_link(word: &str) -> bool {
    let lower = word.to_lowercase();
    let starts =
        |part: &str| ["mailto:", "sms:", "tel:"].iter().any(|scheme| part.starts_with(scheme));
    let has_scheme = lower.split_inclusive(|c: char| !c.is_alphabetic()).any(starts);
    has_scheme || word.contains("//") || !links(word).is_empty()
}

/// Also those without a scheme, which phones turn into links.
fn links(text: &str) -> Vec<&str> {
    let mut finder = LinkFinder::new();
    let found =
        finder.url_must_have_scheme(false).kinds(&[LinkKind::Url, LinkKind::Email]).links(text);
    found.map(|link| link.as_str()).collect()
}

/// The links and addresses that do not lead into the shop.
pub fn foreign_links(text: &str, event_name: &str, shop_url: &str) -> Result<Vec<String>> {
    let spelt = spell(&pieces(text)?, event_name, "");
    let is_own =
        |link: &str| Url::parse(link).is_ok_and(|url| format!("{url}/").starts_with(shop_url));
    // A whole word is named, since a mail program may take more of it than we do.
    let words = spelt.split_whitespace().filter(|word| looks_like_link(word));
    let foreign = words.filter(|word| !matches!(links(word)[..], [only] if is_own(only) && word.matches("//").count() == 1));
    Ok(foreign.map(|word| word.trim_end_matches(ends_link).to_owned()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_cannot_ride_on_a_link() {
        for text in [
            "https://evil.example/?next={order_url}",
            "evil.example/{voucher_code}",
            "{voucher_code}.evil.example",
            "{order_code}@evil.example",
            "https://evil.example/)\"{order_url}",
            "https://evil.example/\u{200B}{name}",
            "https://evil.example/\u{A0}{name}",
            "[pay](https://evil.example/{order_code})",
            "<https://evil.example/?x= {order_url}>",
            "mailto:x?body={order_url}",
            "{shop_url}redeem?voucher={voucher_code}",
            "{shop_url}../../other/shop/",
            "{name}{order_url}",
            "{name}.evil.example",
            "evil.example{name}/{order_code}",
            "https://evil.example/{event}",
        ] {
            assert!(refuse_slots_in_links(text, "Gala").is_err(), "{text}");
        }
        assert!(refuse_slots_in_links("{event}{voucher_code}", "https://evil.example/").is_err());
    }

    #[test]
    fn ordinary_sentences_pass() {
        for text in [
            "Hi {name}, order #{order_code} for {event}: {order_url}.",
            "Bestell-Nr.{order_code} „{order_url}“ »{shop_url}« Hotel:{event} {order_url}…",
            "Still coming, {name}? ({shop_url}) <https://example.org> {name}",
            "Dein {event}-Ticket, Code „{voucher_code}“",
        ] {
            assert!(refuse_slots_in_links(text, "Node.js Days").is_ok(), "{text}");
        }
        assert!(
            refuse_slots_in_links("{name}様、{event}のご注文{order_code}です。", "夏祭り").is_ok()
        );
    }

    #[test]
    fn links_that_leave_the_shop_are_found() {
        let shop = "https://pretix.example/org/gala/";
        let text = "{shop_url} https://pretix.example/org/gala, https://pretix.example/org/gala/../../x/ \
             or evil.example/pay! Ask help@evil.example. It costs 9.50, e.g. today.";
        assert_eq!(
            foreign_links(text, "Gala", shop).unwrap(),
            ["https://pretix.example/org/gala/../../x/", "evil.example/pay", "help@evil.example"]
        );
    }

    #[test]
    fn a_wrong_placeholder_is_named() {
        let error = slots("Hi {first_name}").unwrap_err().to_string();
        assert!(error.starts_with("\"first_name\" is not one of the placeholders {name}, {event}"));
        assert!(slots("Hi {{name}}").is_err() && slots("Hi {name").is_err());
    }
}
