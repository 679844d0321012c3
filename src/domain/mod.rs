//! Values that every other module shares.

mod access;
mod country;
mod error;
mod ids;
mod money;
mod name_parts;
mod personal;
mod stored;
mod text;
mod time;
pub mod token;
mod words;
mod written_time;

pub use access::{Capability, Channel, Class, Limits, Origin, ToolList, Toolset};
pub use country::country_code;
pub use error::{Code, Problem, Result};
pub use ids::{EventSlug, Id, OrderCode};
pub use money::{Amount, Currency, Money};
pub use name_parts::NameParts;
pub use personal::{MASK, Personal, PiiMode, Pseudonym};
pub use text::{Language, Text, ToText};
pub(crate) use text::{known, say};
pub use time::{Time, When};
pub use words::{excerpt, nearest, visible};
pub use written_time::month_named;

/// Property tests see the same cases on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
