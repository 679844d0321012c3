//! Notices vouchers whose redemptions spike, from the orders in the mirror.

pub mod alerts;
pub mod detector;
mod scan;
pub mod watch;

pub use self::scan::{Assessment, Scan, Subject};
