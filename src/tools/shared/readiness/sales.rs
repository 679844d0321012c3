//! What keeps buyers from ordering.

use std::collections::BTreeSet;

use super::Inspection;
use super::Stops::{Invoices, Sale};
use crate::toolkit::prelude::*;

/// pretix's own plugins that take no payments. The API does not tell which providers are enabled.
const NO_PAYMENT: [&str; 9] = [
    "autocheckin",
    "badges",
    "checkinlists",
    "reports",
    "returnurl",
    "sendmail",
    "statistics",
    "ticketoutputpdf",
    "webcheckin",
];

/// Without this plugin, which pretix sells apart, the shop has no plan to pick a seat from.
pub fn shows_seating_plans(event: &Event) -> bool {
    event.plugins.iter().any(|plugin| plugin == "pretix_seating")
}

impl Inspection {
    pub(super) fn sales(&mut self, questions: &[Found<Question>]) {
        self.times();
        self.products();
        let event = self.shop.event.clone();
        let has_price = |(item, seat): (&Found<Item>, Seat)| {
            item.price(item.variation(seat.1), self.shop.names.subevent(seat.2)).is_positive()
        };
        let takes_none =
            |plugin: &String| NO_PAYMENT.contains(&plugin.trim_start_matches("pretix.plugins."));
        let is_unpayable = self.offers().any(has_price) && event.plugins.iter().all(takes_none);
        self.note(
            is_unpayable,
            Sale,
            say!(no_payment_plugin),
            "Switch one on with set_event_plugins. A person must then set it up in pretix.",
        );
        let is_dead_end = |question: &&Found<Question>| {
            let is_asked = question.required && !question.hidden && !question.items.is_empty();
            is_asked && question.kind.has_options() && question.options.is_empty()
        };
        let dead_ends =
            questions.iter().filter(is_dead_end).map(|question| question.name()).collect();
        self.note_of(
            dead_ends,
            Sale,
            |questions| say!(questions_lack_choices, questions),
            "Add choices with update_question.",
        );
        let is_blank =
            |key: &str| event.settings[key].as_str().is_none_or(|text| text.trim().is_empty());
        let has_no_sender =
            is_blank("invoice_address_from_name") || is_blank("invoice_address_from");
        self.note(
            event.settings["invoice_generate"] != "False" && has_no_sender,
            Invoices,
            say!(caution_no_invoice_sender),
            "Call set_invoice_details.",
        );
    }

    fn times(&mut self) {
        let (shop, event) = (&self.shop, self.shop.event.clone());
        let ended = self.dates.iter().filter(|date| shop.have_sales_ended(**date));
        let ended = ended.map(|date| shop.names.date_name(*date).unwrap_or(event.name())).collect();
        let is_too_late = self.dates.iter().all(|date| shop.is_past_last_payment_day(*date));
        self.note(
            self.dates.is_empty(),
            Sale,
            say!(no_coming_date),
            "Add dates with create_subevents, or activate them with update_subevent.",
        );
        self.note_of(
            ended,
            Sale,
            |dates| say!(sales_have_ended, dates),
            "Move presale_end or the start with update_event or update_subevent.",
        );
        self.note(
            is_too_late && !self.dates.is_empty(),
            Sale,
            say!(last_payment_day_is_over),
            "A person must move it in pretix.",
        );
    }

    fn products(&mut self) {
        const QUOTAS: &str = "Put them in a quota with create_quota or update_quota.";
        let shop = &self.shop;
        let has_room = |seat: Seat| {
            self.holding(seat).next().is_some()
                && self.holding(seat).all(|quota| quota.raw["available"] != false)
        };
        let is_main = |item: &Item| !shop.is_addon(item) && !item.require_bundling;
        let has_ended =
            |item: &Item| item.available_until.as_ref().is_some_and(|end| end.at < shop.now);

        // A series need not offer each product on each date.
        let sold: BTreeSet<_> = self.sold.iter().map(|seat| (seat.0, seat.1)).collect();
        let all: BTreeSet<_> = self.offers().map(|(_, seat)| (seat.0, seat.1)).collect();
        let unsold = all
            .difference(&sold)
            .map(|(item, variation)| shop.names.product(*item, *variation))
            .collect();
        let main = self.sold().filter(|(item, _)| is_main(item) && !has_ended(item));
        let stocked: BTreeSet<Option<Id>> = main.map(|(_, seat)| seat.2).collect();
        let bare = self
            .dates
            .iter()
            .filter(|date| !stocked.contains(*date))
            .map(|date| shop.names.date_name(*date).unwrap_or(shop.event.name()))
            .collect();
        let full = self.sold_where(|_, seat| !has_room(seat));
        let lacking_bundles = self.sold_where(|item, (.., date)| {
            item.bundles
                .iter()
                .any(|bundle| !has_room((bundle.bundled_item, bundle.bundled_variation, date)))
        });
        let open = self.sold().filter(|(_, seat)| has_room(*seat));
        let choices: BTreeSet<_> = open.map(|(item, seat)| (item.category, seat.2)).collect();
        let lacking_addons = self.sold_where(|item, (.., date)| {
            let can_be_chosen = |category: Id| choices.contains(&(Some(category), date));
            item.addons
                .iter()
                .any(|addon| addon.min_count > 0 && !can_be_chosen(addon.addon_category))
        });
        let most = shop.event.settings["max_items_per_order"].as_u64();
        let too_many = self.sold_where(|item, _| {
            item.min_per_order.is_some_and(|least| {
                [most, item.max_per_order].into_iter().flatten().any(|most| least > most)
            })
        });
        let unseatable =
            self.sold_where(|_, seat| shop.is_seated(seat) && !shows_seating_plans(&shop.event));

        self.note_of(
            bare,
            Sale,
            |dates| say!(nothing_on_sale, dates),
            "Add a product with create_product, and put it in a quota.",
        );
        self.note_of(unsold, Sale, |products| say!(products_in_no_quota, products), QUOTAS);
        self.note_of(
            full,
            Sale,
            |products| say!(products_sold_out, products),
            "Enlarge or reopen their quotas with update_quota.",
        );
        self.note_of(
            lacking_bundles,
            Sale,
            |products| say!(bundled_items_unavailable, products),
            "Give the bundled products a quota with room, or change set_product_bundles.",
        );
        self.note_of(
            lacking_addons,
            Sale,
            |products| say!(required_addons_unavailable, products),
            "Give the add-ons a quota with room, or lower min_count with set_product_addons.",
        );
        self.note_of(too_many, Sale, |products| say!(minimum_above_maximum, products), "Raise max_per_order with update_product, or max_items_per_order with update_event_settings.");
        self.note(
            !unseatable.is_empty(),
            Sale,
            say!(shop_cannot_show_seats),
            "Switch pretix_seating on with set_event_plugins, or book the seats with create_order.",
        );
    }
}
