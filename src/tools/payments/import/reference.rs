//! The order codes and invoice numbers that a transfer's reference may stand for.

use crate::domain::OrderCode;
use crate::tools::payments::statement::squeezed;

/// pretix makes codes of five characters, and takes longer ones through its API.
const CODE_LENGTHS: std::ops::RangeInclusive<usize> = 5..=16;
/// Into how many pieces stray spaces may have cut a code.
const MOST_PIECES: usize = 5;
/// Each spot that could name an order can cost requests.
const MOST_SPOTS: usize = 20;

/// The codes that one spot in a reference may mean, the likeliest first.
pub type Readings = Vec<OrderCode>;

/// Banks and buyers add and drop spaces and dashes anywhere, so only letters and digits count.
pub struct Reference {
    text: String,
    /// The same, with one character for all that look alike.
    alike: String,
    /// Where its words end in `text`.
    ends: Vec<usize>,
}

/// pretix leaves these digits out of its codes, because handwriting makes them look like letters.
fn as_letter(c: char) -> char {
    match c {
        '2' => 'Z',
        '4' => 'A',
        '5' => 'S',
        '6' => 'G',
        '8' => 'B',
        other => as_digit(other),
    }
}

/// No code has these letters.
fn as_digit(c: char) -> char {
    match c {
        'O' => '0',
        'I' => '1',
        other => other,
    }
}

fn spellings(written: &str) -> Readings {
    let mut all = vec![written.to_owned()];
    all.extend([as_digit, as_letter].map(|mend| written.chars().map(mend).collect()));
    all.dedup();
    all.into_iter().filter_map(|code| code.try_into().ok()).collect()
}

impl Reference {
    pub fn new(written: &str) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for word in written.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            // An umlaut keeps its place, so that "Grüße" does not shrink to something else.
            text.extend(
                word.chars().map(|c| if c.is_ascii() { c.to_ascii_uppercase() } else { '?' }),
            );
            ends.push(text.len());
        }
        Self { alike: text.chars().map(as_letter).collect(), text, ends }
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.ends.iter().copied())
    }

    /// What runs from `start` to the end of a word, the shortest first.
    fn pieces_from(&self, start: usize) -> impl Iterator<Item = &str> {
        let ends =
            self.ends.iter().skip(self.ends.partition_point(|end| *end <= start)).take(MOST_PIECES);
        ends.filter_map(move |end| self.text.get(start..*end))
    }

    /// Those after the event's short name, as in GALA-7JK3Q.
    pub fn codes_after(&self, slug: &str) -> Vec<Readings> {
        let prefix: String = squeezed(slug).chars().map(as_letter).collect();
        let readings = |(at, _): (usize, &str)| {
            let start = at + prefix.len();
            let whole = self.pieces_from(start).filter(|piece| CODE_LENGTHS.contains(&piece.len()));
            let run_on = self.text.get(start..start + CODE_LENGTHS.start());
            whole.take(2).chain(run_on).flat_map(spellings).collect()
        };
        self.alike.match_indices(&prefix).take(MOST_SPOTS).map(readings).collect()
    }

    /// The words that could be a code by themselves.
    pub fn bare_codes(&self) -> Vec<Readings> {
        let words = self.starts().filter_map(|start| self.pieces_from(start).next());
        let could_be_code = |word: &&str| {
            let is_usual = word.len() == *CODE_LENGTHS.start() || word.contains(char::is_numeric);
            CODE_LENGTHS.contains(&word.len()) && is_usual && word.contains(char::is_alphabetic)
        };
        words.filter(could_be_code).take(MOST_SPOTS).map(spellings).collect()
    }

    /// `prefix` is the event's, which may hold %Y, %y, %m and %d. A number must have all its
    /// `digits`, or "GALA 2 tickets" would name an invoice.
    pub fn invoice_numbers(&self, prefix: &str, digits: usize) -> Vec<String> {
        let number_at = |start: usize| {
            let (written, end) = self.invoice_prefix_at(start, prefix)?;
            let counter = self.pieces_from(end).find(|piece| piece.len() >= digits)?;
            let counter: String = counter.chars().map(as_digit).collect();
            counter.bytes().all(|b| b.is_ascii_digit()).then(|| written + &counter)
        };
        self.starts().filter_map(number_at).take(MOST_SPOTS).collect()
    }

    /// The prefix as pretix wrote it, and where it ends here.
    fn invoice_prefix_at(&self, mut at: usize, prefix: &str) -> Option<(String, usize)> {
        let (mut written, mut template) = (String::new(), prefix.chars());
        while let Some(c) = template.next() {
            if c == '%' {
                let length = if template.next()? == 'Y' { 4 } else { 2 };
                let date = self.text.get(at..at + length)?;
                written += Some(date).filter(|date| date.bytes().all(|b| b.is_ascii_digit()))?;
                at += length;
                continue;
            }
            if c.is_ascii_alphanumeric() {
                let found = self.text.get(at..)?.chars().next()?;
                (as_digit(found) == as_digit(c.to_ascii_uppercase())).then_some(())?;
                at += 1;
            }
            written.push(c);
        }
        Some((written, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(readings: &[Readings], code: &str) -> bool {
        readings.iter().flatten().any(|reading| reading.as_str() == code)
    }

    #[test]
    fn a_code_is_found_however_it_is_mangled() {
        for written in [
            "CON-27-7JKSQ",
            "con277jksq",
            "Tickets C0N 27 - 7JK SQ, danke",
            "SVWZ+CON-27-7J\nKSQ CON-27-00012",
            "HAFENCON277JKSQCON2700012",
            "CON-27_7JK5Q",
            "C O N 2 7 7 J K S Q",
        ] {
            assert!(has(&Reference::new(written).codes_after("con-27"), "7JKSQ"), "{written}");
        }
        assert!(has(&Reference::new("GALA-AOBCD").codes_after("gala"), "A0BCD"));
        assert!(has(&Reference::new("GALA-ABCD EFGH").codes_after("gala"), "ABCDEFGH"));
        assert!(Reference::new("BALL-7JKSQ").codes_after("gala").is_empty());
    }

    #[test]
    fn a_bare_code_is_a_whole_word() {
        assert!(has(&Reference::new("Bestellung #7jksq.").bare_codes(), "7JKSQ"));
        assert!(Reference::new("Eintrittskarte 12345 Grüße").bare_codes().concat().is_empty());
    }

    #[test]
    fn an_invoice_number_needs_its_prefix_and_all_digits() {
        let numbers = |written, prefix| Reference::new(written).invoice_numbers(prefix, 5);
        assert_eq!(numbers("Rechnung gala 000 12 vom 1.3.", "GALA-"), ["GALA-00012"]);
        assert_eq!(numbers("RE2027OOO12", "RE-%Y/"), ["RE-2027/00012"]);
        assert!(numbers("GALA 2 Tickets, GALA 2027", "GALA-").is_empty());
        assert!(numbers("2027-03-01", "%Y-").is_empty());
    }
}
