//! Guests who bring others. Passing them over would issue too few tickets.

use std::collections::BTreeMap;

use super::{Column, Row, is_one_of, mentions, plain_words};
use crate::domain::{Problem, Result, excerpt};

const NAMES: [Column; 3] = [Column::Name, Column::FirstName, Column::LastName];

/// Parts of a header that always stand for a count.
const COUNTS: [&str; 8] =
    ["anzahl", "quantity", "qty", "number of", "no. of", "plus", "+1", "begleit"];
/// Words of a header over numbers that may or may not include the guest.
const PEOPLE: &str = "guests, gäste, gaeste, people, persons, personen, attendees, adults, \
    erwachsene, teilnehmerzahl, gästezahl, guest count, how many, wie viele, wieviele";
const CHILDREN: &str = "children, kids, kinder";
/// Words of a header over companions' names, numbers or a yes.
const COMPANIONS: &str = "companion, companions, accompanied, accompanying, spouse, ehepartner, \
    additional guest, additional guests, extra guest, extra guests, a guest, weitere gäste, \
    weitere personen, zusätzliche gäste, jemanden mit";
const NOBODY: &str = ", 0, 0 0, no, n, none, n a, false, nein, keine, keiner, falsch";
const NUMBERS: &str = "one, two, three, four, five, eins, zwei, drei, vier, fünf";

const JOINERS: [&str; 8] = ["+", "&", " plus ", " and ", " with ", " und ", " mit ", " inkl. "];
const ONE_MORE: &str = "one, eins, guest, a guest, companion, gast, \
    begleitung, begleitperson, 1 guest, 1 gast, 1 begleitung";

/// For a column that we do not know.
pub fn require_no_count<'a>(
    header: &str,
    cells: impl Iterator<Item = &'a str> + Clone,
    has_quantity: bool,
) -> Result<()> {
    let words = plain_words(header);
    let mut filled = cells.clone().map(plain_words).filter(|cell| !is_one_of(cell, NOBODY));
    let is_number =
        |cell: String| cell.starts_with(|c: char| c.is_ascii_digit()) || is_one_of(&cell, NUMBERS);
    let may_count = if COUNTS.iter().any(|part| header.to_lowercase().contains(part)) {
        true
    } else if has_quantity {
        false
    } else if mentions(&words, COMPANIONS) {
        filled.next().is_some()
    } else if mentions(&words, CHILDREN) {
        filled.any(is_number)
    } else {
        // A 1 in every row is the guest alone.
        mentions(&words, PEOPLE) && filled.any(is_number) && !cells.into_iter().all(|it| it == "1")
    };
    if !may_count {
        return Ok(());
    }
    Err(Problem::invalid(format!(
        "{} may count tickets; remove it, and give each row's total in a column named Quantity.",
        excerpt(header)
    )))
}

/// "Ida +2" is Ida, and two more.
pub fn without_companions(name: &str) -> Option<(&str, u32)> {
    let lower = name.to_ascii_lowercase().replace('(', " ");
    JOINERS.iter().find_map(|joiner| {
        let (own, rest) = lower.rsplit_once(joiner)?;
        let rest = plain_words(rest);
        // "Table 4 + 5" and "Table four and 5" count nobody.
        let is_sum = matches!(*joiner, "+" | " plus ")
            && !own.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let number = rest.parse::<u32>().ok().filter(|_| is_sum && rest.len() == 1);
        let more = number.or(is_one_of(&rest, ONE_MORE).then_some(1))?;
        Some((name.get(..own.len())?.trim_end_matches([' ', '(', '[', ',']), more))
    })
}

/// Moves the companions in a name into the quantity.
pub fn count_in(cells: &mut BTreeMap<Column, String>) -> Result<()> {
    if let [Some(whole), Some(first), Some(last)] = NAMES.map(|column| cells.get(&column))
        && ![first, last].iter().any(|part| plain_words(whole).contains(&plain_words(part)))
    {
        return Err(Problem::invalid(
            "has two different names; give each guest a row, or remove one of the columns.",
        ));
    }
    for column in NAMES {
        let Some(name) = cells.get(&column).cloned() else { continue };
        let Some((own, more)) = without_companions(&name).filter(|(own, _)| !own.is_empty()) else {
            continue;
        };
        let total = (more + 1).to_string();
        let given = cells.entry(Column::Quantity).or_insert_with(|| total.clone());
        if given.replace(',', ".").parse::<f64>() != total.parse() {
            return Err(Problem::invalid(
                "has companions in its name, and another number as its quantity; keep one of them.",
            ));
        }
        cells.insert(column, own.to_owned());
    }
    Ok(())
}

/// "Ida & Tom" may be two guests or one firm, so such a row must say how many tickets it wants.
pub fn require_counted(row: &Row) -> Result<()> {
    let is_several = |name: &String| {
        let is_count = |word: &str| {
            let number = word.trim_matches(['(', ')', 'x', '×']);
            number != word && number.parse::<u8>().is_ok_and(|count| count > 1)
        };
        let groups = "and, und, plus, with, mit, u frau, u herr, u mann, family, familie, fam, \
                      ehepaar, eheleute, begleitung, begl";
        name.contains(['&', '+'])
            || mentions(
                &name.to_lowercase().replace(". ", " ").replace(['.', ',', '(', ')'], " "),
                groups,
            )
            || name.split(' ').any(is_count)
    };
    let comment = row.cells.get(&Column::Comment);
    let is_doubtful = NAMES.iter().filter_map(|column| row.cells.get(column)).any(is_several)
        || comment.is_some_and(|text| without_companions(&format!(" {text}")).is_some());
    if is_doubtful && !row.cells.contains_key(&Column::Quantity) {
        return Err(Problem::invalid(
            "may stand for several people; give its number of tickets in a column named Quantity.",
        ));
    }
    Ok(())
}
