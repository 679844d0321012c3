//! A shop and an order for tests that need no pretix.

use serde_json::{Value, json};

use super::order::OrderRecord;
use super::{Shop, patched};
use crate::config::PretixConfig;
use crate::domain::Money;
use crate::pretix::{Event, Found, Locale, Names, Path, Reader};

pub fn money(text: &str) -> Money {
    text.to_owned().try_into().unwrap()
}

/// With 19 % VAT included, these settings, and products numbered from 1.
pub fn shop(settings: Value, products: &[Value]) -> Shop {
    let raw = json!({
        "slug": "gala", "name": "Gala", "live": true, "testmode": false, "is_public": true, "currency": "EUR",
        "timezone": "UTC", "date_from": "2031-06-01T18:00:00Z", "has_subevents": false, "plugins": [],
    });
    let settings =
        patched(&json!({"invoice_generate": "False", "payment_term_accept_late": true}), &settings);
    let config = PretixConfig {
        base_url: "http://localhost".to_owned(),
        token: "unused".into(),
        organizer: "harbour".to_owned(),
        host_header: None,
        stated_limit: None,
    };
    let locale = Locale::of(&raw, &settings).unwrap();
    let details = Found {
        path: Path::event(&"gala".parse().unwrap()),
        model: locale.parse(raw.clone()).unwrap(),
        raw,
    };
    let event = Event { reader: Reader::new(&config).unwrap(), details, settings, locale };
    let items = (1..).zip(products).map(|(id, product): (u64, _)| {
        let usual = json!({
            "id": id, "name": format!("Product {id}"), "active": true, "free_price": false, "tax_rule": 1,
            "tax_rate": "19.00", "admission": true, "position": 0, "require_voucher": false,
            "hide_without_voucher": false, "require_approval": false, "require_bundling": false,
            "has_variations": false, "variations": [], "addons": [], "bundles": [],
        });
        event.found(patched(&usual, product)).unwrap()
    });
    let vat = json!({"id": 1, "name": "VAT", "rate": "19.00", "price_includes_tax": true});
    Shop {
        now: "2031-01-01T12:00:00Z".parse().unwrap(),
        names: Names::new(items.collect(), &[]),
        dates: Vec::new(),
        taxes: vec![event.found(vat).unwrap()],
        categories: Vec::new(),
        event,
    }
}

/// Order ABC12, paid in full, with a ticket at 49.00 for product 1. `changes` replaces its fields.
pub fn order(shop: &Shop, changes: Value) -> OrderRecord {
    let usual = json!({
        "code": "ABC12", "status": "p", "testmode": false, "email": "ada@example.org", "total": "49.00",
        "datetime": "2030-12-01T12:00:00Z", "expires": "2030-12-15T12:00:00Z", "sales_channel": "web",
        "require_approval": false, "valid_if_pending": false, "tax_rounding_mode": "line", "fees": [], "refunds": [],
        "positions": [ticket(json!({}))],
        "payments": [{"local_id": 1, "state": "confirmed", "amount": "49.00", "provider": "stripe"}],
    });
    OrderRecord::new(shop.event.found(patched(&usual, &changes)).unwrap(), Vec::new())
}

pub fn ticket(changes: Value) -> Value {
    let usual = json!({
        "id": 11, "order": "ABC12", "positionid": 1, "item": 1, "price": "49.00", "tax_rate": "19.00",
        "tax_value": "7.82", "tax_rule": 1, "secret": "abc", "answers": [], "checkins": [],
    });
    patched(&usual, &changes)
}
