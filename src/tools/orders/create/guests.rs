//! Turns the rows of a guest list, which name products and dates in words, into orders.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::NewOrder;
use crate::toolkit::input;
use crate::toolkit::prelude::*;
use crate::tools::orders::wanted::WantedTicket;
use crate::tools::shared::guest_list::{Column, Row, require_counted};

/// Up to so many different dates are looked up one by one.
const MOST_LOOKED_UP: usize = 10;

/// Those to read for these rows. A name can be that of any product.
pub fn products(default: Option<Id>, rows: &[Row]) -> Products {
    let is_named = rows.iter().any(|row| row.cells.contains_key(&Column::Product));
    Products::named([default.filter(|_| !is_named)])
}

/// Those to read for these rows. If a row fits none, its refusal names those that there are.
pub async fn dates(event: &Event, rows: &[Row]) -> Result<Dates> {
    let cells = rows.iter().filter_map(|row| row.cells.get(&Column::Date));
    let cells: BTreeSet<&String> = cells.collect();
    if !event.has_subevents || cells.len() > MOST_LOOKED_UP {
        return Ok(Dates::All);
    }
    let (all, mut ids) = (event.collection::<Subevent>(), BTreeSet::new());
    for text in cells {
        let fitting = match (text.parse().map(Id), span(event, text)) {
            (Ok(id), _) if id.to_string() == *text => {
                Vec::from_iter(event.reader.get(&all.key(id)).await?.map(|_| id))
            }
            (_, Ok(span)) => {
                let listing =
                    all.with("date_from_after", span.start()).with("date_from_before", span.end());
                event.all_in::<Subevent>(&listing).await?.iter().map(|date| date.id).collect()
            }
            _ => Vec::new(),
        };
        if fitting.is_empty() {
            return Ok(Dates::All);
        }
        ids.extend(fitting);
    }
    Ok(Dates::Only(ids))
}

fn span(event: &Event, text: &str) -> Result<RangeInclusive<Timestamp>> {
    let (when, zone) = (When(text.to_owned()), &event.locale.zone);
    Ok(when.start(zone)?..=when.end(zone)?)
}

pub fn order(event: &Event, shop: &Shop, default_item: Option<Id>, row: &Row) -> Result<NewOrder> {
    require_counted(row)?;
    let cell = |column| row.cells.get(&column).map(String::as_str);
    let personal = |column| cell(column).map(|text| Personal::from(text.to_owned()));
    let parts: Vec<&str> =
        [Column::FirstName, Column::LastName].into_iter().filter_map(cell).collect();
    let scheme = event.settings["name_scheme"].as_str().unwrap_or_default();
    let name_parts = match parts[..] {
        [given, family] => NameParts::new(scheme, given, family),
        _ => None,
    };
    let joined = name_parts.as_ref().map_or_else(|| parts.join(" "), NameParts::whole);
    let (item, variation) =
        product(shop, default_item, cell(Column::Product), cell(Column::Variation))?;
    Ok(NewOrder {
        name: personal(Column::Name).or((!parts.is_empty()).then(|| joined.into())),
        name_parts,
        email: personal(Column::Email),
        phone: personal(Column::Phone),
        company: personal(Column::Company),
        comment: personal(Column::Comment),
        locale: cell(Column::Language).map(language),
        quantity: cell(Column::Quantity).map(quantity).transpose()?,
        wanted: WantedTicket {
            item,
            variation,
            subevent: cell(Column::Date).map(|text| date(event, shop, text)).transpose()?.flatten(),
            price: cell(Column::Price).map(|text| Amount(text.to_owned())),
            seat: None,
        },
        address: None,
        tickets: Vec::new(),
    })
}

pub fn tickets(row: &Row) -> usize {
    row.cells.get(&Column::Quantity).and_then(|text| quantity(text).ok()).unwrap_or(1) as usize
}

fn quantity(text: &str) -> Result<u32> {
    let schema = serde_json::json!({"type": "integer", "minimum": 1, "maximum": 100});
    // "+1" may mean one ticket or two.
    let number = if text.starts_with('+') { String::new() } else { text.replace(',', ".") };
    input::parse(&input::coerce_at("quantity", &schema, number.into())?)
}

fn language(text: &str) -> String {
    match text.to_lowercase().as_str() {
        "english" | "englisch" => "en".to_owned(),
        "german" | "deutsch" => "de".to_owned(),
        code => code.to_owned(),
    }
}

/// By id, or by its name in any language.
fn is_called(
    text: &str,
    id: Id,
    name: &str,
    translations: &Option<crate::pretix::Translations>,
    field: &str,
) -> bool {
    let plain = |name: &str| name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let translated =
        translations.iter().flat_map(|all| all.values()).filter_map(|fields| fields.get(field));
    text == id.to_string()
        || translated.map(String::as_str).chain([name]).any(|name| plain(name) == plain(text))
}

fn product(
    shop: &Shop,
    default: Option<Id>,
    item: Option<&str>,
    variation: Option<&str>,
) -> Result<(Option<Id>, Option<Id>)> {
    let items = &shop.names.items;
    let named = item.map(|text| {
        let fitting = items
            .iter()
            .filter(|item| is_called(text, item.id, &item.name, &item.translations, "name"));
        only(
            "product",
            fitting.map(|item| item.id).collect(),
            items.iter().map(|item| item.name.clone()),
        )
    });
    let item = named.transpose()?;
    let Some(text) = variation else { return Ok((item, None)) };
    let owners = items.iter().filter(|product| item.or(default).is_none_or(|id| id == product.id));
    let choices: Vec<&Variation> = owners.flat_map(|product| &product.variations).collect();
    let fitting = choices
        .iter()
        .filter(|choice| is_called(text, choice.id, &choice.value, &choice.translations, "value"));
    Ok((
        item,
        Some(only(
            "variation",
            fitting.map(|choice| choice.id).collect(),
            choices.iter().map(|choice| choice.value.clone()),
        )?),
    ))
}

/// By id, by its start, or by its day. In an event that is no series, the column is only a remark.
fn date(event: &Event, shop: &Shop, text: &str) -> Result<Option<Id>> {
    if !event.has_subevents {
        return Ok(None);
    }
    if let Some(date) = shop.dates.iter().find(|date| date.key() == text) {
        return Ok(Some(date.id));
    }
    let span = span(event, text).map_err(|_| {
        Problem::invalid("date: write it like 2027-03-25 or 25.3.2027 19:00, or give its id.")
    })?;
    let fitting = shop.dates.iter().filter(|date| span.contains(&date.date_from.at));
    only(
        "date",
        fitting.map(|date| date.id).collect(),
        shop.dates.iter().map(|date| date.date_from.wall_clock().to_string()),
    )
    .map(Some)
}

fn only(column: &str, fitting: Vec<Id>, known: impl Iterator<Item = String>) -> Result<Id> {
    match fitting[..] {
        [only] => Ok(only),
        [] => Err(Problem::invalid(format!(
            "{column}: the event has no such one. It has: {}.",
            show_list(known.take(15))
        ))),
        _ => Err(Problem::invalid(format!(
            "{column}: fits several; give one of the ids {}.",
            show_list(fitting.iter().map(Id::to_string))
        ))),
    }
}
