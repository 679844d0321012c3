//! Keeps a count of answers from telling one buyer's answer.
//!
//! Refusing narrow filters is not enough: "all" less "paid" is the one pending order. So the
//! answers are divided into groups in a way that no filter changes, and a report counts only whole
//! groups. Any sum or difference of reports is then one of whole groups too.

use std::collections::{BTreeMap, BTreeSet};

/// A group holds the answers of at least this many orders.
pub const LEAST_ORDERS: usize = 5;

/// What filters can tell of one answer.
#[derive(Clone, Copy)]
pub struct Traits {
    pub order: usize,
    /// Answers of different kinds never share a group, so the default report has whole ones.
    pub kind: u8,
    /// Its date, product and status: groups follow the first as far as they can, then the next.
    pub keys: [u64; 3],
}

/// Places in the list of all answers.
type Group = Vec<usize>;

/// An answer that fits in no group is in none.
pub fn divide(all: &[Traits]) -> Vec<Group> {
    let kinds = split((0..all.len()).collect(), |answer| all[answer].kind.into());
    kinds.flat_map(|kind| divide_by(all, kind, 0)).collect()
}

fn divide_by(all: &[Traits], members: Group, level: usize) -> Vec<Group> {
    let is_enough = |group: &Group| {
        BTreeSet::from_iter(group.iter().map(|answer| all[*answer].order)).len() >= LEAST_ORDERS
    };
    if level == 3 {
        return vec![members];
    }
    let (mut groups, mut rest) = (Vec::new(), Group::new());
    for share in split(members, |answer| all[answer].keys[level]) {
        match is_enough(&share) {
            true => groups.extend(divide_by(all, share, level + 1)),
            false => rest.extend(share),
        }
    }
    if is_enough(&rest) {
        groups.push(rest);
    } else if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.len())
        // Joined to another date, the rest would spoil that date's own report.
        && level > 0
    {
        smallest.extend(rest);
    }
    groups
}

fn split(members: Group, key: impl Fn(usize) -> u64) -> impl Iterator<Item = Group> {
    let mut shares = BTreeMap::<u64, Group>::new();
    for answer in members {
        shares.entry(key(answer)).or_default().push(answer);
    }
    shares.into_values()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn groups_are_large_and_apart_and_a_date_is_grouped_as_if_it_were_alone(
            rows in prop::collection::vec((0..30usize, 0..2u8, [0..3u64, 0..3u64, 0..2u64]), 0..90),
        ) {
            let all = Vec::from_iter(rows.iter().map(|&(order, kind, keys)| Traits { order, kind, keys }));
            let groups = divide(&all);
            for group in &groups {
                let orders = BTreeSet::from_iter(group.iter().map(|answer| all[*answer].order));
                prop_assert!(orders.len() >= LEAST_ORDERS);
            }
            prop_assert_eq!(BTreeSet::from_iter(groups.concat()).len(), groups.concat().len());
            // A report on one date reads only that date's orders.
            let places = Vec::from_iter((0..all.len()).filter(|answer| all[*answer].keys[0] == 0));
            let alone = divide(&Vec::from_iter(places.iter().map(|answer| all[*answer])));
            let alone = alone.iter().map(|group| Vec::from_iter(group.iter().map(|at| places[*at])));
            let within = groups.iter().filter(|group| group.iter().all(|at| places.contains(at)));
            prop_assert_eq!(Vec::from_iter(alone), Vec::from_iter(within.cloned()));
        }
    }
}
