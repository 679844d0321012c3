//! A seating plan in pretix's format: read from its editor's file, or drawn from a list of rows.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::toolkit::prelude::*;

const MOST_SEATS: usize = 10_000;
/// From one seat to the next, in the plan's own units.
const SPACING: usize = 30;

#[derive(Deserialize, JsonSchema)]
pub struct WantedRow {
    /// Such as "A".
    #[schemars(length(min = 1, max = 50))]
    row: String,
    /// How many, numbered from 1.
    #[schemars(range(min = 1, max = 500))]
    seats: usize,
    /// Default "Seats".
    #[schemars(length(max = 100))]
    category: Option<String>,
    /// Such as "Balcony".
    #[schemars(length(max = 100))]
    zone: Option<String>,
}

pub struct Layout {
    pub json: Value,
    /// By their ids.
    pub seats: BTreeMap<String, Place>,
}

pub struct Place {
    pub category: String,
    pub name: Text,
}

/// The fields that pretix insists on. Only some of them matter here.
#[derive(Deserialize)]
struct File {
    zones: Vec<Zone>,
    #[serde(rename = "name")]
    _name: String,
    #[serde(rename = "categories")]
    _categories: Vec<Value>,
    #[serde(rename = "size")]
    _size: Value,
}

#[derive(Deserialize)]
struct Zone {
    rows: Vec<FileRow>,
    name: String,
}

#[derive(Deserialize)]
struct FileRow {
    seats: Vec<FileSeat>,
    row_number: String,
}

#[derive(Deserialize)]
struct FileSeat {
    seat_guid: String,
    seat_number: String,
    category: String,
}

impl Layout {
    pub fn read(text: &str) -> Result<Self> {
        let json = serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(|error| {
            Problem::invalid(format!(
                "is not JSON (line {}, column {}).",
                error.line(),
                error.column()
            ))
            .next("Give the whole file from pretix's seating plan editor, or give `rows`.")
        })?;
        Self::of(json)
    }

    fn of(json: Value) -> Result<Self> {
        let file: File = serde_path_to_error::deserialize(&json).map_err(|error| {
            let cause: String = error.to_string().chars().take(200).collect();
            Problem::invalid(format!("is not a pretix seating plan: {}.", visible(&cause)))
        })?;
        let mut seats = BTreeMap::new();
        for (zone, row) in
            file.zones.iter().flat_map(|zone| zone.rows.iter().map(move |row| (zone, row)))
        {
            for FileSeat { seat_guid, seat_number, category } in &row.seats {
                let is_sound = seat_guid.len() > 1 && seat_guid.trim() == seat_guid;
                let name = seat_name(&zone.name, &row.row_number, seat_number);
                let place = Place { category: category.clone(), name };
                if !is_sound || seats.insert(seat_guid.clone(), place).is_some() {
                    let (seat, row) = (excerpt(seat_number), excerpt(&row.row_number));
                    return Err(Problem::invalid(format!(
                        "seat {seat} of row {row} comes twice, or has no id of its own."
                    )));
                }
            }
        }
        require_size(seats.len())?;
        Ok(Self { json, seats })
    }

    /// Straight rows, one behind the other. A seat's id is `ZONE-ROW-NUMBER`, or `ROW-NUMBER`.
    pub fn draw(name: &str, rows: &[WantedRow]) -> Result<Self> {
        require_size(rows.iter().map(|row| row.seats).sum())?;
        let widest = rows.iter().map(|row| row.seats).max().unwrap_or(0);
        let mut zones: Vec<(&str, Vec<Value>)> = Vec::new();
        for (depth, row) in (1..).zip(rows) {
            let (zone, indent) =
                (row.zone.as_deref().unwrap_or_default().trim(), widest - row.seats);
            let position = json!({"x": indent * SPACING / 2, "y": depth * SPACING});
            let drawn = json!({"row_number": row.row.trim(), "position": position, "seats": row.draw(zone)});
            match zones.iter_mut().find(|(known, _)| *known == zone) {
                Some((_, rows)) => rows.push(drawn),
                None => zones.push((zone, vec![drawn])),
            }
        }
        let categories: BTreeSet<&str> = rows.iter().map(WantedRow::category).collect();
        let zone = |(name, rows)| json!({"name": name, "position": {"x": 0, "y": 0}, "rows": rows});
        Self::of(json!({
            "name": name,
            "size": {"width": (widest + 1) * SPACING, "height": (rows.len() + 1) * SPACING},
            "categories": Vec::from_iter(categories.iter().map(|name| json!({"name": name}))),
            "zones": Vec::from_iter(zones.into_iter().map(zone)),
        }))
    }

    /// How many seats each has.
    pub fn categories(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        self.seats
            .values()
            .for_each(|place| *counts.entry(place.category.as_str()).or_default() += 1);
        counts
    }
}

fn require_size(seats: usize) -> Result<()> {
    let cause = || Problem::invalid(format!("has {seats} seats; it takes 1 to {MOST_SEATS}."));
    (1..=MOST_SEATS).contains(&seats).then_some(()).ok_or_else(cause)
}

impl WantedRow {
    fn category(&self) -> &str {
        self.category.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("Seats")
    }

    fn draw(&self, zone: &str) -> Vec<Value> {
        let start = if zone.is_empty() { String::new() } else { format!("{zone}-") };
        let seat = |number: usize| {
            json!({
                "seat_guid": format!("{start}{}-{number}", self.row.trim()),
                "seat_number": number.to_string(),
                "position": {"x": number * SPACING, "y": 0},
                "category": self.category(),
            })
        };
        (1..=self.seats).map(seat).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(rows: Value) -> Result<Layout> {
        Layout::draw("Hall", &serde_json::from_value::<Vec<WantedRow>>(rows).unwrap())
    }

    fn refusal(layout: Result<Layout>) -> String {
        layout.err().unwrap().to_string()
    }

    #[test]
    fn a_drawn_plan_reads_like_a_file_however_that_is_saved() {
        let rows = json!([{"row": "A", "seats": 2}, {"row": "A", "seats": 1, "zone": "Box", "category": "VIP"}]);
        let drawn = draw(rows).unwrap();
        assert_eq!(Vec::from_iter(drawn.seats.keys()), ["A-1", "A-2", "Box-A-1"]);
        assert_eq!(drawn.categories(), BTreeMap::from([("Seats", 2), ("VIP", 1)]));
        let saved = format!("\u{FEFF}{:#}\n", drawn.json).replace('\n', "\r\n");
        assert_eq!(Layout::read(&saved).unwrap().json, drawn.json);
    }

    #[test]
    fn a_faulty_plan_is_refused_with_the_place() {
        let twice = draw(json!([{"row": "A", "seats": 2}, {"row": "A", "seats": 1}]));
        assert!(refusal(twice).starts_with("seat \"1\" of row \"A\" comes twice"));
        assert_eq!(refusal(Layout::read("{\n\"name\": }")), "is not JSON (line 2, column 9).");
        assert!(
            refusal(Layout::read("{\"zones\": [{}]}")).contains("zones[0]: missing field `rows`")
        );
        let huge =
            Value::from_iter((0..21).map(|row| json!({"row": row.to_string(), "seats": 500})));
        assert_eq!(refusal(draw(huge)), "has 10500 seats; it takes 1 to 10000.");
    }
}
