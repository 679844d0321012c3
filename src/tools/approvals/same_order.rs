//! Several calls on one order, in one action.
//!
//! Changes to its details, such as a name, an address or a barcode, run first, and each is planned
//! on the order as the ones before it leave it. One change to its account may follow: its tickets,
//! money, status or invoices. Nothing can follow that, since only pretix can tell all that it does.

use serde_json::{Value, json};

use crate::pretix::{Method, Path, Reader};
use crate::shop::patched;
use crate::toolkit::prelude::*;

/// The order that a part changes, unless it is one of many in a bulk call.
pub fn order_of(part: &Part) -> Option<Path> {
    Some(part.scope.path().join("orders").key(part.order().filter(|_| !part.skippable)?))
}

/// The changes to details so far.
pub struct Details {
    /// It finds the orders and tickets as those changes leave them.
    pub reader: Reader,
    /// Each field that they change, with its object.
    changed: Vec<(Path, String)>,
}

impl Details {
    pub fn new(reader: &Reader) -> Self {
        Self { reader: reader.clone(), changed: Vec::new() }
    }

    /// Lets the plan run after those changes. Returns whether it changes an order's account.
    pub async fn admit(&self, cx: &Context, plan: &mut Plan) -> Result<bool> {
        let mut changes_account = false;
        for part in plan.parts.iter_mut().filter(|part| order_of(part).is_some()) {
            let Some(slug) = part.scope.slug() else { continue };
            let event = cx.event(slug).await?;
            // A new invoice address changes the taxes, and pretix stores it in a form of its own.
            changes_account |= part.follow_ahead(&event).await?
                || part.steps.iter().any(|step| step.request.body.get("invoice_address").is_some());
            // The part that changes such a field has its own check on it.
            for Check { source, expected, .. } in &mut part.checks {
                let is_changed = |field: &String| {
                    let mut changed = self.changed.iter();
                    changed
                        .any(|(path, own)| own == field && *source == Source::Object(path.clone()))
                };
                expected.retain(|field, _| !is_changed(field));
            }
        }
        Ok(changes_account)
    }

    pub async fn add(&mut self, plan: &Plan) -> Result<()> {
        for (part, order) in plan.parts.iter().filter_map(|part| Some((part, order_of(part)?))) {
            for step in &part.steps {
                // A step's witness is what it changes.
                let Some(Probe { source: Source::Object(path), fields }) = &step.witness else {
                    continue;
                };
                let names = fields.iter().map(|field| field.trim_end_matches("_parts"));
                for field in fields.iter().map(String::as_str).chain(names) {
                    self.changed.push((path.clone(), field.to_owned()));
                    self.changed.extend(
                        (*path != order).then(|| (order.clone(), format!("positions.{field}"))),
                    );
                }
                self.assume(step, path, &order).await?;
            }
        }
        Ok(())
    }

    async fn assume(&mut self, step: &Step, path: &Path, order: &Path) -> Result<()> {
        let old = self.reader.get(path).await?.unwrap_or_default();
        let new = patched(&old, &change_by(step, &old));
        if path != order {
            let mut whole = self.reader.get(order).await?.unwrap_or_default();
            let tickets = whole.get_mut("positions").and_then(Value::as_array_mut);
            for ticket in tickets.into_iter().flatten().filter(|ticket| ticket["id"] == new["id"]) {
                ticket.clone_from(&new);
            }
            self.reader.assume(order, whole);
        }
        self.reader.assume(path, new);
        Ok(())
    }
}

/// The fields that later calls depend on, as the step leaves them.
fn change_by(step: &Step, old: &Value) -> Value {
    let body = &step.request.body;
    let blocks = old["blocked"].as_array().into_iter().flatten();
    let other_blocks = blocks.filter(|block| **block != body["name"]).cloned();
    match step.request.path.pieces().last() {
        Some(&"add_block") => {
            json!({"blocked": Vec::from_iter(other_blocks.chain([body["name"].clone()]))})
        }
        Some(&"remove_block") => json!({"blocked": Vec::from_iter(other_blocks)}),
        _ if step.request.method == Method::Patch => {
            let known = ["email", "locale", "valid_if_pending", "attendee_email"].into_iter();
            let same = known.filter_map(|field| Some((field, body.get(field)?.clone())));
            let name = body["attendee_name_parts"].as_object().map(|parts| {
                let words = parts.iter().filter(|(key, _)| *key != "_scheme");
                Vec::from_iter(words.filter_map(|(_, word)| word.as_str())).join(" ")
            });
            same.chain(name.map(|name| ("attendee_name", name.into()))).collect()
        }
        _ => json!({}),
    }
}

/// Whether two parts on one order would do the same thing twice, or set a field in two ways.
pub fn contradict(first: &Part, second: &Part) -> bool {
    let mut pairs = first.steps.iter().flat_map(|a| second.steps.iter().map(move |b| (a, b)));
    pairs.any(|(a, b)| match (&a.witness, &b.witness) {
        _ if a.splice.is_some() || b.splice.is_some() => false,
        (Some(own), Some(other)) => {
            own.source == other.source
                && own.fields.iter().any(|field| other.fields.contains(field))
        }
        _ => false,
    })
}
