//! Following requests for gift cards, memberships, scanners, blocked seats and check-ins.

use crate::domain::{Money, Result};
use crate::plan::{Holdings, Part};
use crate::pretix::{Method, Request, parse};

/// What the part adds to the holdings, and takes from them.
pub(super) fn changed_by(part: &Part) -> Result<Holdings> {
    let mut holdings = Holdings::default();
    for step in &part.steps {
        apply(&mut holdings, &step.request)?;
    }
    Ok(holdings)
}

pub(super) fn is_about_them(request: &Request) -> bool {
    apply(&mut Holdings::default(), request).unwrap_or(false)
}

/// Returns whether the request is one of these.
fn apply(holdings: &mut Holdings, request: &Request) -> Result<bool> {
    let body = &request.body;
    let seats = || body["seat_guids"].as_array().map_or(0, Vec::len);
    match request.path.pieces()[..] {
        _ if request.method != Method::Post => return Ok(false),
        ["giftcards"] => {
            holdings.new_cards += 1;
            holdings.onto_cards += parse::<Money>(body["value"].clone())?;
        }
        ["giftcards", _, "transact"] => {
            let value: Money = parse(body["value"].clone())?;
            holdings.onto_cards += value.at_least_zero();
            holdings.off_cards += (-value).at_least_zero();
        }
        ["memberships"] => holdings.memberships += 1,
        ["devices"] => holdings.scanners += 1,
        ["checkinrpc", "annul"] => holdings.check_ins_undone += 1,
        ["events", .., "seats", "bulk_block"] => holdings.seats_blocked += seats(),
        ["events", .., "seats", "bulk_unblock"] => holdings.seats_unblocked += seats(),
        _ => return Ok(false),
    }
    Ok(true)
}
