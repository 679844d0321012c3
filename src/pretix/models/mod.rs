//! The fields of pretix's objects that we use. Whatever is not named here is never shown.
//!
//! Only models without personal data are `Serialize`; no model has a field for a secret.

mod catalog;
mod door;
mod event;
mod order;
mod public;
mod voucher;

pub use catalog::*;
pub use door::*;
pub use event::*;
pub use order::*;
pub use public::{is_public, public_view};
pub use voucher::*;

/// A kind of object below an event.
pub trait Resource: serde::de::DeserializeOwned + Send {
    const COLLECTION: &'static str;
    /// What an organiser calls it.
    const NOUN: &'static str;
    /// The tool that finds it.
    const LISTED_BY: &'static str;

    /// Its place in the collection's path.
    fn key(&self) -> String;

    /// Never personal.
    fn name(&self) -> String;

    /// Its page in the back office, below the event's.
    fn control_page(&self) -> String;

    fn title(&self) -> String {
        format!("{} “{}”", Self::NOUN, self.name())
    }
}

/// Implements [`Resource`] for a model with an `id` and a field that names it.
macro_rules! resource {
    ($model:ty, $noun:literal, $name:ident, $collection:literal, $listed_by:literal, $page:literal) => {
        impl super::Resource for $model {
            const COLLECTION: &'static str = $collection;
            const NOUN: &'static str = $noun;
            const LISTED_BY: &'static str = $listed_by;

            fn key(&self) -> String {
                self.id.to_string()
            }

            fn name(&self) -> String {
                self.$name.clone()
            }

            fn control_page(&self) -> String {
                $page.replace("ID", &self.key())
            }
        }
    };
}
use resource;
