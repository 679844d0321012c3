//! What several toolsets need. A toolset never imports another.

pub mod dates;
pub mod garbled;
pub mod gift_cards;
pub mod guest_list;
pub mod letters;
pub mod order_search;
pub mod order_views;
pub mod orders;
pub mod quotas;
pub mod readiness;
pub mod records;
pub mod reports;
pub mod seats;
pub mod voucher_target;
pub mod voucher_terms;
pub mod vouchers;
pub mod words;
