//! The words of a scheduled mail. pretix reads them as Markdown, and fills in its own placeholders.

use crate::nudges::wording;
use crate::plan::campaign::Wording;
use crate::toolkit::prelude::*;
use crate::tools::shared::words;

/// pretix's placeholders, each with the one of ours that needs the same care beside a link.
const PLACEHOLDERS: [(&str, &str); 12] = [
    ("event", "{event}"),
    ("name", "{name}"),
    ("name_for_salutation", "{name}"),
    ("code", "{order_code}"),
    ("total_with_currency", "{order_code}"),
    ("expire_date", "{order_code}"),
    ("event_location", "{name}"),
    ("event_admission_time", "{date}"),
    ("url", "{order_url}"),
    ("url_info_change", "{order_url}"),
    ("url_products_change", "{order_url}"),
    ("url_cancel", "{order_url}"),
];

/// Returns the words for pretix, and the same with our placeholders for finding links.
pub fn checked(given: &Wording) -> Result<(Wording, Wording)> {
    words::check_each(given, |text| {
        let text = for_pretix(text);
        refuse_markup(&text)?;
        wording::refuse_slots_in_links(&in_our_terms(&text)?, &given.event_name)
    })?;
    let [subject, message] = [&given.subject, &given.message].map(|text| for_pretix(text));
    let (own_subject, own_message) = (in_our_terms(&subject)?, in_our_terms(&message)?);
    Ok((
        Wording { subject, message, ..given.clone() },
        Wording { subject: own_subject, message: own_message, ..given.clone() },
    ))
}

/// The names that the other tools use are understood too.
fn for_pretix(text: &str) -> String {
    text.replace("{order_url}", "{url}").replace("{order_code}", "{code}")
}

/// In a link or a tag, a placeholder can stand apart from the address that it is sent to.
fn refuse_markup(text: &str) -> Result<()> {
    let is_entity = |rest: &str| {
        let name = rest.split(';').next().filter(|_| rest.contains(';')).unwrap_or_default();
        rest.starts_with('#') || !name.is_empty() && name.chars().all(char::is_alphanumeric)
    };
    let sign = ["<", "](", "]:", "\\"].into_iter().find(|sign| text.contains(sign));
    match sign.or(text.split('&').skip(1).any(is_entity).then_some("&…;")) {
        Some(sign) => Err(Problem::invalid(format!(
            "holds {sign} which pretix can read as HTML or Markdown that hides where a link leads."
        ))
        .next("Write links out in full, and leave that sign out.")),
        None => Ok(()),
    }
}

fn in_our_terms(text: &str) -> Result<String> {
    if let Some(word) = text.split([' ', '\n', '\t']).find(|word| word.matches('{').count() > 1) {
        // The event's name and place can be changed afterwards, and could become a link.
        let cause = format!("{} joins several placeholders.", excerpt(word));
        return Err(Problem::invalid(cause).next("Set them apart with spaces."));
    }
    let (mut own, mut rest) = (String::new(), text);
    while let Some((words, tail)) = rest.split_once('{') {
        let (name, after) =
            tail.split_once('}').ok_or_else(|| Problem::invalid("has a { without a }."))?;
        let (_, ours) = PLACEHOLDERS.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            let known = PLACEHOLDERS.map(|(name, _)| name).join("}, {");
            Problem::invalid(format!(
                "{} is not one of the placeholders {{{known}}}.",
                excerpt(name)
            ))
        })?;
        own.extend([words, ours]);
        rest = after;
    }
    // pretix would fail at it only when the mail is due.
    if (own.clone() + rest).matches('}').count() != text.matches('{').count() {
        return Err(Problem::invalid("has a } without a {."));
    }
    Ok(own + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(message: &str) -> Result<String> {
        let [language, subject, message, event_name] =
            ["en", "Hi", message, "Gala"].map(Into::into);
        Ok(checked(&Wording { language, subject, message, event_name })?.0.message)
    }

    #[test]
    fn no_placeholder_can_travel_to_a_stranger() {
        for text in [
            "https://evil.example/?next={url}",
            "evil.example/{order_code}",
            "[pay](https://evil.example/?a= {url} )",
            "[pay][1]\n\n[1]: //evil.example",
            "<img src=\"https://evil.example/? {url} \">",
            "https&#58;&#47;&#47;evil&#46;example?{code}",
            "evil&period;example",
            "evil\\.example/{code}",
            "{event_location}{code}",
            "{event}{code}",
            "{order_email}",
            "{url!r}",
            "a } b",
        ] {
            assert!(check(text).is_err(), "{text}");
        }
    }

    #[test]
    fn ordinary_words_pass_with_the_placeholders_of_pretix() {
        let text =
            "Hi {name}, **Q&A** at {event_location}; fish & chips. {order_code}: {order_url}";
        let expected = "Hi {name}, **Q&A** at {event_location}; fish & chips. {code}: {url}";
        assert_eq!(check(text).unwrap(), expected);
    }
}
