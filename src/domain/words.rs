//! Small helpers for wording.

use std::borrow::Cow;

use icu_properties::props::{
    DefaultIgnorableCodePoint, EmojiModifier, ExtendedPictographic, GeneralCategory,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// A caller's value, quoted and cut short enough for an error message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("\"{}{}\"", visible(&start), if start.len() < text.len() { "…" } else { "" })
}

/// The known name that `given` most resembles.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.chars().take(80).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let is_part = given.len() > 2 && (name.contains(&given) || given.contains(name));
        let likeness = strsim::jaro_winkler(&given, name);
        if is_part { likeness.max(0.3) + 0.5 } else { likeness }
    };
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Spells out characters that hide, reorder or control text, as `[U+202E]`.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain || !text.chars().any(is_hidden) {
        return text.into();
    }
    let mut shown = String::new();
    let mut previous = ' ';
    for c in text.replace("\r\n", "\n").chars() {
        if is_hidden(c) && !continues_emoji(previous, c) {
            shown.push_str(&format!("[U+{:04X}]", u32::from(c)));
        } else {
            shown.push(c);
        }
        previous = c;
    }
    shown.into()
}

fn is_hidden(c: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    const BLANK_BRAILLE: char = '\u{2800}';
    if c.is_ascii() {
        return c.is_ascii_control() && c != '\n' && c != '\t';
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    matches!(category, Control | Format | LineSeparator | ParagraphSeparator)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || c == BLANK_BRAILLE
}

fn continues_emoji(previous: char, c: char) -> bool {
    const AS_EMOJI: char = '\u{FE0F}';
    const JOINER: char = '\u{200D}';
    let after_emoji = CodePointSetData::new::<ExtendedPictographic>().contains(previous)
        || CodePointSetData::new::<EmojiModifier>().contains(previous);
    (after_emoji && matches!(c, AS_EMOJI | JOINER)) || (previous == AS_EMOJI && c == JOINER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(visible("pay \u{202E}00.01"), "pay [U+202E]00.01");
        assert_eq!(visible("a\u{200B}b\u{E0041}\u{3164}"), "a[U+200B]b[U+E0041][U+3164]");
        assert_eq!(visible("\u{1b}[2K\rok"), "[U+001B][2K[U+000D]ok");
    }

    #[test]
    fn ordinary_text_and_emoji_are_kept() {
        for text in ["Zoë\n\tMüller", "مرحبا", "❤️ 👩🏽‍💻 🏳️‍🌈"] {
            assert_eq!(visible(text), text);
        }
    }

    #[test]
    fn the_nearest_name_may_be_a_longer_one() {
        let known = ["name", "default_price", "position", "event"];
        assert_eq!(nearest("price", known), Some("default_price"));
        assert_eq!(nearest("evnt", known), Some("event"));
    }
}
