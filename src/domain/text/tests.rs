use std::collections::BTreeSet;

use jiff::tz::TimeZone;

use super::*;
use crate::domain::{Personal, Time};

fn in_both(text: &Text) -> [String; 2] {
    [Language::English, Language::German].map(|language| text.for_person(language))
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_variables() {
    let english = Vec::from_iter(include_str!(concat!(env!("OUT_DIR"), "/en.rs")).lines());
    let german = Vec::from_iter(include_str!(concat!(env!("OUT_DIR"), "/de.rs")).lines());
    assert_eq!(english.len(), german.len(), "a message is missing, or comes twice");
    let (english, german) = (BTreeSet::from_iter(english), BTreeSet::from_iter(german));
    assert!(english.len() > 1000);
    assert_eq!(Vec::from_iter(english.symmetric_difference(&german)), [] as [&&str; 0]);
}

#[test]
fn no_sentence_is_left_untranslated() {
    let sentences = |language: Language| {
        let lines = language.source().lines().filter(|line| !line.starts_with('#'));
        let words = |line: &str| {
            line.split(' ')
                .filter(|w| w.len() > 2 && w.bytes().all(|b| b.is_ascii_alphabetic()))
                .count()
        };
        BTreeSet::from_iter(lines.filter(|line| words(line) > 2))
    };
    let (english, german) = (sentences(Language::English), sentences(Language::German));
    assert_eq!(Vec::from_iter(english.intersection(&german)), [] as [&&str; 0]);
}

#[test]
fn numbers_money_and_dates_follow_the_reader() {
    let amount = Money::from_hundredths(123_450);
    let yen = Currency::try_from("JPY".to_owned()).unwrap();
    let (at, berlin) = ("2027-03-25T08:00:00Z".parse().unwrap(), TimeZone::get("Europe/Berlin"));
    for (text, expected) in [
        (Currency::euro().show(amount), ["1,234.50 EUR", "1.234,50 EUR"]),
        (Currency::euro().show(-amount), ["-1,234.50 EUR", "-1.234,50 EUR"]),
        (yen.show(Money::from_hundredths(150_000)), ["1,500 JPY", "1.500 JPY"]),
        (Money::from_hundredths(750).as_percent(), ["7.5 %", "7,5 %"]),
        (say!(count_order, count = 1), ["1 order", "1 Bestellung"]),
        (say!(count_order, count = 5000), ["5000 orders", "5.000 Bestellungen"]),
        (
            Time::show(at, &berlin.unwrap()),
            ["Thu 25 Mar 2027, 09:00 CET", "Do., 25. März 2027, 09:00 MEZ"],
        ),
    ] {
        assert_eq!(in_both(&text), expected);
        let stored: Text = serde_json::from_str(&serde_json::to_string(&text).unwrap()).unwrap();
        assert_eq!(stored, text);
    }
    assert_eq!(Currency::euro().show(amount).for_agent(PiiMode::Full), "1234.50 EUR");
}

#[test]
fn a_personal_value_stays_masked_inside_a_message() {
    let name = Personal::from("Ada".to_owned());
    let text = say!(mails_to, count = 1, recipients = name) + ".";
    assert_eq!(in_both(&text), ["1 mail to Ada.", "1 E-Mail an Ada."]);
    assert_eq!(text.for_agent(PiiMode::Full), "1 mail to Ada.");
    assert_eq!(text.for_agent(PiiMode::Redacted), "1 mail to [masked].");
    assert!(text.is_personal() && !text.masked().is_personal());
    let kept = serde_json::to_string(&text.masked()).unwrap();
    assert!(!format!("{name:?} {text:?} {text} {kept}").contains("Ada"));
}

#[test]
fn the_shops_words_are_never_read_as_a_message() {
    let name = "{ $count } { count_order } *[other]";
    let text = say!(mails_to, count = 2, recipients = name);
    assert_eq!(text.to_string(), format!("2 mails to {name}"));
}

#[test]
fn texts_of_the_first_format_keep_their_english() {
    let read = |json: &str| serde_json::from_str::<Text>(json).unwrap();
    assert_eq!(in_both(&read(r#""Buyer""#)), ["Buyer", "Buyer"]);
    assert_eq!(read(r#"{"real": "Cancel it."}"#).to_string(), "Cancel it.");
    let personal = read(r#"{"real": "For Ada.", "masked": "For [masked]."}"#);
    assert_eq!(personal.for_person(Language::German), "For Ada.");
    assert_eq!(personal.to_string(), "For [masked].");
}
