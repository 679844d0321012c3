//! Sales figures, worked out from the mirror. Different currencies are never added up.

pub mod across;
pub mod balances;
pub mod breakdown;
pub mod capacity;
pub mod quotas;
pub mod summary;
