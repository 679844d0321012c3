//! How much of a large shop a change to the catalog can reach, and so has to be read for it.

use std::collections::BTreeSet;

use crate::domain::Id;
use crate::pretix::models::Quota;
use crate::pretix::{Method, Products, Request};
use crate::shop::Grant;

/// The products whose price or availability `request` can change. `quota` is the one it is for.
pub fn products(request: &Request, quota: Option<&Quota>) -> Products {
    let path = request.path.below_event().unwrap_or_default();
    match (request.method, &path[..]) {
        (_, ["items", id, ..]) => Products::named([id.parse().ok().map(Id)]),
        (_, ["vouchers" | "waitinglistentries" | "discounts" | "checkinlists", ..])
        | (Method::Delete, ["subevents", _]) => Products::default(),
        (Method::Patch, ["quotas", _]) if quota.is_some_and(|old| only_resizes(request, old)) => {
            Products::default()
        }
        // A quota also holds up the products that bundle its own, and no filter finds those.
        _ => Products::All,
    }
}

/// It neither opens nor closes the quota for any product.
fn only_resizes(request: &Request, old: &Quota) -> bool {
    let body = &request.body;
    ["items", "variations", "subevent"].iter().all(|key| body.get(key).is_none())
        && body.get("closed").is_none_or(|closed| *closed == old.closed)
        && body.get("size").is_none_or(|size| (*size == 0) == (old.size == Some(0)))
}

/// The products behind what vouchers hold and give: `before` a change, and `usable` after it.
pub fn products_of_vouchers<'a>(
    before: impl Iterator<Item = &'a Grant>,
    usable: &'a [Grant],
) -> Products {
    let items: BTreeSet<_> = before.chain(usable).map(|grant| grant.scope.item).collect();
    match usable {
        [] => Products::only(items.into_iter().flatten()),
        // The check on their prices covers either one product or all.
        _ if items.len() > 1 || usable.iter().any(|one| one.all_addons_included) => Products::All,
        _ => Products::named(items),
    }
}

/// Whether it can decide, on any date, who gets an offer from the waiting list.
pub fn all_who_wait(request: &Request) -> bool {
    let sets = |key: &&str| request.body.get(key).is_some();
    match request.path.below_event().unwrap_or_default()[..] {
        [] | ["settings"] => true,
        ["items", _] => {
            request.method == Method::Delete
                || ["active", "available_from", "available_until"].iter().any(sets)
        }
        _ => false,
    }
}
