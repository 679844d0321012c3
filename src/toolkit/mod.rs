//! What tools are made with: their schemas, reading their arguments, calling them and listing.

pub mod call;
mod context;
mod fitting;
pub mod input;
pub mod listing;
pub mod options;
pub mod reads;
pub mod room;
pub mod schema;
pub mod search;
mod tool;
mod unrecorded;
pub mod write_result;

pub use self::context::Services;
pub use self::tool::Tool;

/// What every tool file needs.
pub mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use super::context::Context;
    pub use super::fitting::Fitted;
    pub use super::listing::Rows;
    pub use super::tool::Tool;
    pub use crate::domain::*;
    pub use crate::plan::*;
    pub use crate::pretix::models::*;
    pub use crate::pretix::{Event, Found, Names, Products};
    pub use crate::shop::{Dates, Detail, Seat, Shop};
}
