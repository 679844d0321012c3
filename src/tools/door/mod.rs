//! The door: check-in lists, scans, single tickets, and the waiting list.

mod attendance;
mod check_in;
mod lists;
mod tickets;
mod waiting;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk};
    vec![
        Tool::list("list_checkin_lists", lists::list),
        Tool::write("create_checkin_list", Guarded, lists::create).additive(),
        Tool::write("update_checkin_list", Guarded, lists::update)
            .idempotent()
            .clearing(&["subevent"])
            .emptying(&["limit_products"]),
        Tool::write("delete_checkin_list", HighRisk, lists::delete).idempotent(),
        Tool::list("list_checkins", attendance::list_checkins),
        Tool::read("get_checkin_status", attendance::status),
        Tool::list("list_scans", attendance::list_scans),
        Tool::write("check_in_attendee", Guarded, check_in::check_in).additive(),
        Tool::write("block_ticket", Guarded, tickets::block).idempotent(),
        Tool::write("unblock_ticket", Guarded, tickets::unblock).idempotent(),
        Tool::write("reissue_ticket", Guarded, tickets::reissue).open_world(),
        Tool::list("list_waiting_list", waiting::list),
        Tool::write("send_waiting_list_voucher", Guarded, waiting::send_voucher)
            .additive()
            .idempotent()
            .open_world(),
    ]
}

/// It belongs to the toolset `setup`, since the standard toolsets have no room for more.
pub fn undo_checkin() -> Tool {
    Tool::write("undo_checkin", Class::Guarded, check_in::undo)
}
