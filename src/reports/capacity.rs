//! How many people the quotas of a date let in. They are read from pretix, and only for the dates
//! that are shown: a series can have thousands, and pretix does not say which have changed.

use std::collections::HashMap;

use serde::Deserialize;

use crate::domain::{Id, Result};
use crate::mirror::{Catalog, Mirrored};
use crate::pretix::{Path, Reader, parse};

/// Keeps the address of a request short.
const DATES_AT_ONCE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capacity {
    Limited(u32),
    Unlimited,
}

impl Capacity {
    pub fn limit(self) -> Option<u32> {
        match self {
            Self::Limited(limit) => Some(limit),
            Self::Unlimited => None,
        }
    }

    /// To one decimal. An overbooked date has more than 100.
    pub fn percent_sold(self, admissions: u32) -> Option<f64> {
        let limit = self.limit().filter(|limit| *limit > 0)?;
        Some((f64::from(admissions) * 1000.0 / f64::from(limit)).round() / 10.0)
    }
}

/// By date; `None` stands for an event that is no series.
pub type Capacities = HashMap<Option<Id>, Capacity>;

#[derive(Deserialize)]
struct Quota {
    size: Option<u32>,
    items: Vec<Id>,
    variations: Vec<Id>,
    subevent: Option<Id>,
}

/// Empty if no product is an admission.
pub async fn of(
    reader: &Reader,
    event: &Mirrored,
    catalog: &Catalog,
    dates: &[Option<Id>],
) -> Result<Capacities> {
    let (products, mut capacities) = (catalog.admissions(), Capacities::new());
    if products.is_empty() {
        return Ok(capacities);
    }
    for some in dates.chunks(DATES_AT_ONCE) {
        let ids: Vec<String> = some.iter().flatten().map(Id::to_string).collect();
        let listing = Path::event(&event.slug)
            .join("quotas")
            .filter("subevent__in", event.is_series.then(|| ids.join(",")));
        let quotas: Vec<Quota> = parse(reader.all(&listing).await?.into())?;
        for date in some {
            let own: Vec<&Quota> = quotas.iter().filter(|quota| quota.subevent == *date).collect();
            capacities.insert(*date, sell_out(&own, &products));
        }
    }
    Ok(capacities)
}

/// A ticket takes room in every quota that it is in, so sizes cannot be added up. Selling each
/// product out in turn gives the most that fits, as long as quotas are nested or apart. Where they
/// cross, as for a weekend pass, the products that are in the fewest quotas go first.
fn sell_out(quotas: &[&Quota], products: &[(Id, Option<Id>)]) -> Capacity {
    let quotas_of = |(item, variation): &(Id, Option<Id>)| -> Vec<usize> {
        let covers = |quota: &Quota| {
            variation.map_or(quota.items.contains(item), |id| quota.variations.contains(&id))
        };
        quotas.iter().enumerate().filter(|(_, quota)| covers(quota)).map(|(at, _)| at).collect()
    };
    let mut needs: Vec<_> = products.iter().map(quotas_of).filter(|own| !own.is_empty()).collect();
    needs.sort_by_key(|own| (own.len(), own.clone()));
    let mut room: Vec<Option<u32>> = quotas.iter().map(|quota| quota.size).collect();
    let mut total = 0_u32;
    for own in needs {
        let Some(most) = own.iter().filter_map(|at| *room.get(*at)?).min() else {
            return Capacity::Unlimited;
        };
        for at in own {
            if let Some(Some(left)) = room.get_mut(at) {
                *left -= most;
            }
        }
        total = total.saturating_add(most);
    }
    Capacity::Limited(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Products 1 to 3 are admissions.
    fn capacity(quotas: &[(Option<u32>, &[u64])]) -> Option<u32> {
        let quota = |(size, items): &(Option<u32>, &[u64])| Quota {
            size: *size,
            items: items.iter().copied().map(Id).collect(),
            variations: Vec::new(),
            subevent: None,
        };
        let quotas: Vec<Quota> = quotas.iter().map(quota).collect();
        sell_out(&Vec::from_iter(&quotas), &[1, 2, 3].map(|id| (Id(id), None))).limit()
    }

    #[test]
    fn a_seat_counts_once_however_many_quotas_it_is_in() {
        assert_eq!(capacity(&[]), Some(0));
        assert_eq!(capacity(&[(Some(80), &[1]), (Some(20), &[2]), (None, &[9])]), Some(100));
        assert_eq!(capacity(&[(Some(100), &[1, 2]), (Some(20), &[2])]), Some(100));
        assert_eq!(capacity(&[(None, &[1, 2]), (Some(5), &[1]), (Some(20), &[2])]), Some(25));
        assert_eq!(capacity(&[(Some(50), &[1, 2]), (Some(60), &[1, 3])]), Some(110));
        assert_eq!(capacity(&[(Some(50), &[1]), (None, &[2])]), None);
    }
}
