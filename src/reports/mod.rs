//! Sales figures, worked out from the mirror. Each is of one event, so of one currency.

pub mod balances;
pub mod breakdown;
pub mod quotas;
pub mod summary;
