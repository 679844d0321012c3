//! What an approver can change in a call: its amounts, texts and dates, and which orders it covers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::replan::{asker_of, plan, stored_call};
use crate::actions::Action;
use crate::audit::Actor;
use crate::toolkit::Services;
use crate::toolkit::prelude::*;
use crate::tools::find;

/// An argument that the agent has given, and that a person may change.
pub struct Editable {
    /// With dots, for one within another.
    pub name: String,
    pub label: Text,
    pub value: String,
    /// Free text may be long, and may be about a person.
    pub is_text: bool,
}

impl Editable {
    pub fn is_time(&self) -> bool {
        time_label(&self.name).is_some()
    }

    /// What was typed, as the tool should get it. Refuses in the reader's language what it could not read.
    fn read(&self, typed: String, zone: &TimeZone) -> Result<String> {
        let when = When(typed.clone());
        match self.name.as_str() {
            _ if self.is_text => {}
            "size" | "max_usages" => {
                typed
                    .parse::<u32>()
                    .map_err(|_| Problem::invalid(say!(edit_needs_whole_number)))?;
            }
            // Whoever types only another day does not mean midnight.
            "date_from" | "date_to" | "date_admission" | "send_at" => {
                let old = When(self.value.clone());
                if let (Some(day), None, Ok(old)) =
                    (when.bare_date(), old.bare_date(), old.start(zone))
                {
                    return Ok(format!("{day} {}", zone.to_datetime(old).strftime("%H:%M")));
                }
                when.start(zone)?;
            }
            _ if self.is_time() => drop(when.start(zone)?),
            _ => Amount(typed.clone()).require_number()?,
        }
        Ok(typed)
    }
}

fn figure_label(name: &str) -> Option<Text> {
    Some(match name {
        "amount" => say!(amount),
        "price" | "default_price" => say!(price),
        "value" => say!(value),
        "cancellation_fee" => say!(cancellation_fee),
        "percent" | "discount_percent" => say!(edit_percent),
        "size" => say!(size),
        "max_usages" => say!(uses),
        _ => return time_label(name),
    })
}

fn time_label(name: &str) -> Option<Text> {
    Some(match name {
        "date_from" => say!(start),
        "date_to" => say!(end),
        "date_admission" => say!(edit_admission),
        "presale_start" => say!(edit_sale_starts),
        "presale_end" => say!(edit_sale_ends),
        "available_from" => say!(available_from),
        "available_until" => say!(available_until),
        "valid_from" => say!(edit_valid_from),
        "valid_until" | "expires" => say!(valid_until),
        "send_at" => say!(edit_send_at),
        _ => return None,
    })
}

fn text_label(name: &str) -> Option<Text> {
    Some(match name {
        "name" => say!(name),
        "description" => say!(description),
        "location" => say!(edit_location),
        "subject" => say!(subject),
        "message" => say!(message),
        "comment" => say!(comment),
        _ => return None,
    })
}

/// Times are on the clock of `zone`.
pub fn editable_in(arguments: &Value, zone: &TimeZone) -> Vec<Editable> {
    let mut all = Vec::new();
    for (name, value) in arguments.as_object().into_iter().flatten() {
        let value = value.as_str().map(str::to_owned).or(value.as_number().map(|n| n.to_string()));
        if let Some((label, value)) = figure_label(name).or(text_label(name)).zip(value) {
            let local = time_label(name).and_then(|_| without_offset(&value, zone));
            let (value, is_text) = (local.unwrap_or(value), text_label(name).is_some());
            all.push(Editable { name: name.clone(), label, value, is_text });
        }
    }
    for (language, texts) in arguments["translations"].as_object().into_iter().flatten() {
        for (field, text) in texts.as_object().into_iter().flatten() {
            all.extend(text_label(field).zip(text.as_str()).map(|(label, text)| Editable {
                name: format!("translations.{language}.{field}"),
                label: label.noting(language.as_str()),
                value: text.to_owned(),
                is_text: true,
            }));
        }
    }
    all
}

/// An offset would stay when the day is changed, and be wrong once the clocks have changed.
fn without_offset(time: &str, zone: &TimeZone) -> Option<String> {
    let at = Some(When(time.to_owned())).filter(When::has_offset)?.start(zone).ok()?;
    let local = zone.to_datetime(at);
    let form = if local.second() == 0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d %H:%M:%S" };
    When::on_the_clock(local, zone).ok().map(|_| local.strftime(form).to_string())
}

/// The zone in which the tool reads the call's times.
pub async fn zone_of_call(services: &Services, arguments: &Value, plan: &Plan) -> TimeZone {
    let scopes = plan.scopes();
    // A gift card belongs to the organizer, and still takes its clock from an event.
    if scopes.iter().all(|scope| scope.slug().is_none())
        && let Some(slug) = arguments["event"].as_str().and_then(|slug| slug.parse().ok())
        && let Ok(Some(event)) = Event::load(&services.actions.reader, &slug).await
    {
        return event.locale.zone.clone();
    }
    scopes.first().map_or(TimeZone::UTC, |scope| scope.locale().zone)
}

/// The orders that can be unticked, each with what would happen to it.
pub fn orders_in(plan: &Plan) -> Vec<(OrderCode, Text)> {
    let each = plan.parts.iter().filter(|part| part.skippable);
    let mut seen = BTreeSet::new();
    let orders = each.filter_map(|part| Some((part.order()?, part.summary.clone())));
    let orders: Vec<_> = orders.filter(|(code, _)| seen.insert(code.clone())).collect();
    if orders.len() > 1 { orders } else { Vec::new() }
}

/// Plans the call again with the `typed` values and without the `unticked` orders.
pub async fn edit(
    services: &Arc<Services>,
    (action, editor): (&Action, Actor<'_>),
    typed: &BTreeMap<String, String>,
    unticked: BTreeSet<OrderCode>,
) -> Result<()> {
    if !action.state.is_waiting() {
        return Err(Problem::conflict(say!(action_is_already, state = action.state)));
    }
    let mut call = stored_call(services, action).await?;
    let mut changes = Vec::new();
    let stored_plan = services.actions.store.plan(action).await?;
    let zone = zone_of_call(services, &call.arguments, &stored_plan).await;
    for field in editable_in(&call.arguments, &zone) {
        let Editable { name, label, value, is_text } = &field;
        // Browsers send every line break as two characters, and drop those in a one-line field.
        let plain = |text: &str| text.replace("\r\n", "\n").trim().to_owned();
        let Some(new) = typed.get(name).map(|new| plain(new)).filter(|new| *new != plain(value))
        else {
            continue;
        };
        // A call without its amount could mean all of it.
        if new.is_empty() && name != "comment" {
            return Err(Problem::invalid(say!(edit_is_empty, label)));
        }
        let new = field.read(new, &zone).map_err(|problem| problem.about(label.clone()))?;
        changes.push(match is_text {
            true => say!(edited_text, label),
            false => say!(edited_figure, label, before = value, after = new),
        });
        if let Some(argument) = call.arguments.pointer_mut(&format!("/{}", name.replace('.', "/")))
        {
            *argument = new.into();
        }
    }
    if !unticked.is_empty() {
        let orders = first_few(unticked.iter(), 20);
        changes.push(say!(edited_orders, count = unticked.len(), orders));
        // The tool then says itself how many orders there are.
        if let Some(codes) = call.arguments.get_mut("codes").and_then(Value::as_array_mut) {
            let read = |code: &Value| serde_json::from_value::<OrderCode>(code.clone());
            codes.retain(|code| !read(code).is_ok_and(|code| unticked.contains(&code)));
            if codes.is_empty() {
                return Err(Problem::invalid(say!(no_order_is_left)));
            }
        }
        call.left_out.extend(unticked);
    }
    if changes.is_empty() {
        return Err(Problem::invalid(say!(nothing_was_edited)));
    }
    let (agent, tool) = (asker_of(services, action).await?, find(&action.tool)?);
    let plan = plan(Arc::clone(services), agent.clone(), tool, call.clone()).await?;
    services.actions.replace_plan((action, &agent), (&call, plan), editor, changes).await
}
