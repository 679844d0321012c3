//! Whole names and their parts, which lists mix freely.

use std::collections::BTreeMap;

use super::Column::{self, FirstName, LastName, Name};
use super::plain_words;

/// Leaves either a whole name or its parts.
pub fn sort_out(cells: &mut BTreeMap<Column, String>, lacks_first_names: bool) {
    let [whole, first, last] = [Name, FirstName, LastName].map(|column| cells.remove(&column));
    let parts = |first: &str, last: &str| vec![(FirstName, first.into()), (LastName, last.into())];
    let kept: Vec<(Column, String)> = match (whole, first, last) {
        (Some(whole), Some(first), Some(last))
            if [format!("{first} {last}"), first.clone(), last.clone()].contains(&whole) =>
        {
            parts(&first, &last)
        }
        // Beside "Surname", "Name" is the first name, unless it holds the surname too.
        (Some(whole), None, Some(last)) if lacks_first_names => {
            match whole.strip_suffix(&format!(" {last}")) {
                Some(first) => parts(first, &last),
                None if holds(&whole, &last) => vec![(Name, whole)],
                None => parts(&whole, &last),
            }
        }
        (Some(whole), ..) => vec![(Name, whole)],
        // Beside "First name", "Name" may hold that too.
        (None, Some(first), Some(last)) => {
            parts(&first, last.strip_prefix(&format!("{first} ")).unwrap_or(&last))
        }
        (None, first, last) => first
            .map(|it| (FirstName, it))
            .into_iter()
            .chain(last.map(|it| (LastName, it)))
            .collect(),
    };
    cells.extend(kept);
}

fn holds(whole: &str, part: &str) -> bool {
    format!(" {} ", plain_words(whole)).contains(&format!(" {} ", plain_words(part)))
}
