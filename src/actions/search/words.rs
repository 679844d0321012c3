//! Text as the index and a search both see it: words without case, accents or punctuation.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::domain::{Text, Time, When, month_named, say};

/// A shorter piece is a part of too many words to be looked for.
pub const SHORTEST_PIECE: usize = 3;

pub fn words(text: &str) -> Vec<String> {
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            // Unicode does not take these apart into a letter and an accent.
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ if is_combining_mark(letter) => {}
            _ if letter.is_alphanumeric() => plain.push(letter),
            _ => plain.push(' '),
        }
    }
    plain.split_whitespace().map(str::to_owned).collect()
}

/// What else should find the text: "mueller" for "Müller", and "lovelace" for "alovelace@…".
pub fn other_spellings(text: &str) -> Vec<String> {
    let mut others = Vec::new();
    for piece in text.split_whitespace() {
        others.extend(spelt_out(piece));
        // No mailbox has a longer name, and the endings of a long word would fill the index.
        let mailbox = piece.split_once('@').map(|(name, _)| name).filter(|name| name.len() <= 64);
        for word in mailbox.into_iter().flat_map(words) {
            let endings = (1..word.len()).filter_map(|start| word.get(start..));
            others.extend(endings.filter(|end| end.len() >= SHORTEST_PIECE).map(str::to_owned));
        }
    }
    others
}

/// "mueller" for "Müller", and "obrien" for "O'Brien".
fn spelt_out(piece: &str) -> Option<String> {
    let lower = String::from_iter(piece.nfc()).to_lowercase();
    let other = lower.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
    let other = other.replace(['\'', '’'], "");
    (other != lower).then(|| words(&other).join(" "))
}

/// How a preview would write what was typed: its umlauts, a date, a month or a large amount.
pub fn as_previews_write(term: &str) -> Vec<String> {
    let date = When(term.to_owned()).bare_date().map(Time::day);
    let month = month_named(term).map(|number| say!(month, number));
    let (whole, cents) = term.split_once(['.', ',']).unwrap_or((term, ""));
    let is_amount = whole.len() > 3 && whole.bytes().all(|byte| byte.is_ascii_digit());
    let amount = is_amount.then(|| {
        let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        Text::from(format!("{} {cents}", Vec::from_iter(groups).join(" ")))
    });
    let texts = [date, month, amount].into_iter().flatten();
    texts.map(|text| words(&text.to_string()).join(" ")).chain(spelt_out(term)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_are_dropped() {
        let found = words("Zoë STRAẞE, Søren Łukasz-İpek <Mu\u{308}ller@example.org>");
        assert_eq!(found.join(" "), "zoe strasse soren lukasz ipek muller example org");
    }

    #[test]
    fn umlauts_are_spelt_out_and_addresses_give_their_endings() {
        assert_eq!(other_spellings("Jo Müller, jomue@example.org"), ["mueller", "omue", "mue"]);
    }
}
