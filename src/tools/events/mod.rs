//! Events, their settings, taxes and dates.

mod create;
mod publish;
mod read;
mod settings;
mod showcase;
mod update;

use super::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk, Write};
    vec![
        Tool::list("list_events", read::list),
        Tool::read("get_event", read::get),
        Tool::write("create_event", Write, create::create)
            .additive()
            .translating(&["name", "location"]),
        Tool::write("update_event_settings", Guarded, settings::update).idempotent(),
        Tool::write("set_event_plugins", Guarded, update::set_plugins).idempotent(),
        Tool::write("publish_event", HighRisk, publish::publish).idempotent().open_world(),
    ]
}

/// A change to the event's own fields, which leaves all that lies below it free to change.
fn change_event(event: &Event, fields: Fields) -> Result<Part> {
    Ok(Part::update(event, event, fields)?.targeting(event.path.join("details")))
}
