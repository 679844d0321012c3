//! The fields of pretix's objects that we use. Whatever is not named here is never shown.
//!
//! Only models without personal data are `Serialize`; no model has a field for a secret.

mod catalog;
mod door;
mod event;
mod order;
mod organizer;
mod public;
mod seat;
mod voucher;

pub use catalog::*;
pub use door::*;
pub use event::*;
pub use order::*;
pub use organizer::*;
pub use public::{is_public, public_view};
pub use seat::*;
pub use voucher::*;

/// A kind of object below an event.
pub trait Resource: serde::de::DeserializeOwned + Send {
    const COLLECTION: &'static str;
    /// What an organiser calls it.
    const NOUN: &'static str;
    /// The tool that finds it.
    const LISTED_BY: &'static str;

    /// Its place in the collection's path.
    /// [`Self::NOUN`] as a person reads it.
    fn kind() -> Text;

    fn key(&self) -> String;

    /// Never personal.
    fn name(&self) -> Text;

    /// Its page in the back office, below the event's.
    fn control_page(&self) -> String;

    fn title(&self) -> Text {
        say!(kind_and_name, kind = Self::kind(), name = self.name())
    }
}

/// Implements [`Resource`] for a model with an `id` and a field that names it.
macro_rules! resource {
    ($model:ty, $noun:literal, $kind:expr, $name:ident, $collection:literal, $listed_by:literal, $page:literal) => {
        impl super::Resource for $model {
            const COLLECTION: &'static str = $collection;
            const NOUN: &'static str = $noun;
            const LISTED_BY: &'static str = $listed_by;

            fn kind() -> Text {
                $kind
            }

            fn key(&self) -> String {
                self.id.to_string()
            }

            fn name(&self) -> Text {
                self.$name.clone().into()
            }

            fn control_page(&self) -> String {
                $page.replace("ID", &self.key())
            }
        }
    };
}
use resource;

use crate::domain::{Text, say};
