//! What an event needs before it sells and admits.

mod bundles;
mod devices;
mod image;
mod invoice_details;
mod readiness;

use crate::toolkit::prelude::*;

pub fn tools() -> Vec<Tool> {
    use Class::{Guarded, HighRisk};
    vec![
        Tool::read("check_event_readiness", readiness::check),
        Tool::write("set_product_bundles", Guarded, bundles::set).idempotent(),
        Tool::write("set_invoice_details", HighRisk, invoice_details::set).idempotent().emptying(
            &[
                "name",
                "street",
                "zipcode",
                "city",
                "country",
                "vat_id",
                "tax_id",
                "number_prefix",
                "cancellation_prefix",
                "imprint_url",
            ],
        ),
        Tool::write("set_event_image", Guarded, image::set).idempotent(),
        Tool::list("list_devices", devices::list),
        Tool::write("create_device", HighRisk, devices::create).additive(),
    ]
}
