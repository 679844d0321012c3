//! Charts as data for `chart.html`. Lengths are percentages, so a chart fits any width.

use crate::domain::Text;

pub struct Chart {
    /// For screen readers.
    pub description: Text,
    pub top_label: Text,
    pub first_label: Text,
    pub last_label: Text,
    pub columns: Vec<Column>,
    pub top: f64,
}

pub struct Column {
    pub value: f64,
    /// From 0 up to this, a value is unremarkable.
    pub band: Option<f64>,
    pub is_alarming: bool,
    pub title: Text,
}

impl Chart {
    pub fn height(&self, value: &f64) -> f64 {
        percent(*value, self.top)
    }
}

/// To one decimal, and between 0 and 100.
pub fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { ((part / whole).clamp(0.0, 1.0) * 1000.0).round() / 10.0 } else { 0.0 }
}

/// A labelled horizontal bar.
pub struct Bar {
    pub label: Text,
    pub figure: Text,
    pub percent: f64,
}
