//! Adding a line to a text in pretix, which can only replace the whole text.
//!
//! The plan holds the line alone, and what is there already is read just before the request leaves.
//! So several additions do not make each other stale.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Fields, Step};
use crate::domain::{Result, Text};
use crate::pretix::Path;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Splice {
    Append,
    /// The undo of that.
    CutOff,
}

impl Splice {
    pub(super) fn reversed(self) -> Self {
        if self == Self::Append { Self::CutOff } else { Self::Append }
    }

    fn apply(self, text: &str, line: &str) -> String {
        match self {
            Self::Append => format!("{text}\n{line}").trim().to_owned(),
            Self::CutOff => text.strip_suffix(line).unwrap_or(text).trim_end().to_owned(),
        }
    }

    /// Whether `stored`, which has changed, shows it.
    pub fn shows_in(self, body: &Value, stored: &Value) -> bool {
        let mut fields = body.as_object().into_iter().flatten();
        fields.all(|(key, line)| {
            text_of(&stored[key]).ends_with(text_of(line)) == (self == Self::Append)
        })
    }
}

impl Step {
    /// Each of the fields holds the line to add.
    pub fn append(title: Text, path: &Path, fields: Fields) -> Result<Self> {
        let (body, rows) = fields.finish()?;
        let previous = Some(body.clone());
        Ok(Self { rows, previous, splice: Some(Splice::Append), ..Self::patch(title, path, body) })
    }

    /// The body to send to an object that now reads as `current`.
    pub fn body_for(&self, current: &Value) -> Value {
        let (Some(splice), Some(lines)) = (self.splice, self.request.body.as_object()) else {
            return self.request.body.clone();
        };
        let whole = |(key, line): (&String, &Value)| {
            (key.clone(), splice.apply(text_of(&current[key]), text_of(line)).into())
        };
        lines.iter().map(whole).collect::<Map<_, _>>().into()
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
