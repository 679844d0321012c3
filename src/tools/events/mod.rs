//! Events, their settings, taxes and dates.

mod clone;
mod create;
mod dates;
mod on_offer;
mod overview;
mod publish;
mod read;
mod remove;
mod series;
mod settings;
mod taxes;
mod update;

use crate::domain::say;
use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk, Write};
    const TEXTS: &[&str] = &["name", "location"];
    const OPTIONAL: &[&str] =
        &["date_to", "date_admission", "presale_start", "presale_end", "location"];
    vec![
        Tool::list("list_events", read::list),
        Tool::read("get_event", read::get),
        Tool::read("get_event_settings", settings::get),
        Tool::list("list_tax_rules", taxes::list),
        Tool::list("list_subevents", dates::list),
        Tool::read("get_subevent", dates::get),
        Tool::write("create_event", Write, create::create).additive().translating(TEXTS),
        Tool::write("clone_event", Write, clone::clone).additive().translating(TEXTS),
        Tool::write("update_event", Guarded, update::update)
            .idempotent()
            .translating(TEXTS)
            .clearing(OPTIONAL),
        Tool::write("update_event_settings", Guarded, settings::update).idempotent(),
        Tool::write("set_event_plugins", Guarded, update::set_plugins).idempotent(),
        Tool::write("publish_event", HighRisk, publish::publish).idempotent().open_world(),
        Tool::write("unpublish_event", Guarded, remove::unpublish).idempotent().open_world(),
        Tool::write("delete_event", HighRisk, remove::delete).idempotent(),
        Tool::write("create_tax_rule", Guarded, taxes::create).additive().translating(&["name"]),
        Tool::write("update_tax_rule", Guarded, taxes::update).idempotent().translating(&["name"]),
        Tool::write("delete_tax_rule", HighRisk, taxes::delete).idempotent(),
        Tool::write("create_subevents", Guarded, series::create)
            .additive()
            .minding_empty(&["quota_items"])
            .translating(TEXTS),
        Tool::write("update_subevent", Guarded, dates::update)
            .idempotent()
            .translating(TEXTS)
            .clearing(OPTIONAL),
        Tool::write("delete_subevent", HighRisk, dates::delete).idempotent(),
    ]
}

/// A change to the event's own fields, which leaves all that lies below it free to change.
fn change_event(event: &Event, fields: Fields) -> Result<Part> {
    Ok(Part::update(event, event, fields)?.targeting(event.path.join("details")))
}

// What events and the dates of a series have in common.
#[derive(Deserialize, JsonSchema)]
struct Occasion {
    /// Its name.
    #[schemars(length(max = 200))]
    name: Option<String>,
    /// Start. On a new day, end and doors follow.
    date_from: Option<When>,
    /// End.
    date_to: Option<When>,
    /// Doors open.
    date_admission: Option<When>,
    #[serde(flatten)]
    venue: VenueAndSales,
    /// Listed publicly.
    is_public: Option<bool>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct VenueAndSales {
    /// Venue.
    #[schemars(length(max = 200))]
    location: Option<String>,
    /// Sales start.
    presale_start: Option<When>,
    /// Sales end.
    presale_end: Option<When>,
}

impl Occasion {
    fn add_to(self, fields: Fields) -> Fields {
        let fields = fields
            .name("name", say!(name), self.name)
            .start("date_from", say!(start), self.date_from)
            .end("date_to", say!(end), self.date_to)
            .following("date_from", "date_to", say!(end))
            .in_order("date_from", "date_to")
            .start("date_admission", say!(doors_open), self.date_admission)
            .following("date_from", "date_admission", say!(doors_open))
            .plain("is_public", say!(listed_publicly), self.is_public);
        self.venue.add_to(fields)
    }
}

impl VenueAndSales {
    fn add_to(self, fields: Fields) -> Fields {
        fields
            .text("location", say!(location), self.location)
            .start("presale_start", say!(sales_start), self.presale_start)
            .end("presale_end", say!(sales_end), self.presale_end)
            .in_order("presale_start", "presale_end")
    }
}

fn warn_if_moved(part: Part) -> Part {
    let is_moved =
        part.rows().any(|row| matches!(row.field.as_deref(), Some("date_from" | "location")));
    part.when(is_moved, |part| part.note(say!(holders_are_not_told)))
}
