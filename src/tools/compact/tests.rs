//! How often the search finds the right tool for model-labelled requests.

use super::search::rank;
use super::vocabulary::VOCABULARY;
use crate::tools::all;

/// The requests whose tool is not among the first five, and how many requests there are.
fn misses(requests: &str) -> (Vec<String>, usize) {
    let missed = requests.lines().filter_map(|line| {
        let (right, request) = line.split_once('\t').unwrap();
        let found =
            Vec::from_iter(rank(request, all().iter()).into_iter().take(5).map(|it| it.name));
        (!right.split(',').any(|name| found.contains(&name))).then(|| format!("{line}: {found:?}"))
    });
    (missed.collect(), requests.lines().count())
}

#[test]
fn the_requests_that_it_was_tuned_on_find_their_tools() {
    let (missed, _) = misses(include_str!("../../../tests/examples/requests/tuning.tsv"));
    assert!(missed.is_empty(), "{missed:#?}");
    let (missed, all) = misses(include_str!("../../../tests/examples/requests/more_tuning.tsv"));
    assert!(missed.len() * 50 <= all, "{missed:#?}");
}

/// It names no request, so that nobody is tempted to tune the search on these.
#[test]
fn nine_in_ten_held_back_requests_find_their_tools() {
    let (missed, all) = misses(include_str!("../../../tests/examples/requests/held_back.tsv"));
    println!("{} of {all} held-back requests find their tool", all - missed.len());
    assert!(missed.len() * 10 <= all);
}

#[test]
fn every_tool_has_words_and_is_found_by_its_name() {
    let names = Vec::from_iter(all().iter().map(|tool| tool.name));
    assert_eq!(Vec::from_iter(VOCABULARY.tools.keys()), names);
    assert!(VOCABULARY.everyday.split_whitespace().all(|name| names.contains(&name)));
    for name in names {
        assert_eq!(rank(name, all().iter())[0].name, name);
    }
}

#[test]
fn odd_requests_find_nothing_or_are_mended() {
    let first = |request: &str| rank(request, all().iter()).first().map(|tool| tool.name);
    assert_eq!([first(""), first("?!"), first(&"字ß".repeat(400))], [None; 3]);
    assert_eq!(first("Gutscheinkarte aufladen"), Some("adjust_gift_card"));
    assert!(first("wiating").is_none_or(|name| name.contains("waiting")));
    assert!(first("membreships").is_some_and(|name| name.contains("membership")));
}
