//! What kind of thing a tool is, and what it takes to call it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(ascii_case_insensitive)]
pub enum Capability {
    #[strum(serialize = "read")]
    Read,
    #[strum(serialize = "write")]
    Write,
    #[strum(serialize = "write:high-risk")]
    HighRisk,
}

/// A tool's risk class, from least to most strict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Read,
    /// Runs at once.
    Write,
    /// Runs at once on a draft, and waits on a real event.
    Guarded,
    /// Always waits.
    HighRisk,
}

impl Class {
    pub fn needs(self) -> Capability {
        match self {
            Self::Read => Capability::Read,
            Self::Write | Self::Guarded => Capability::Write,
            Self::HighRisk => Capability::HighRisk,
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Read => 'R',
            Self::Write => 'W',
            Self::Guarded => 'G',
            Self::HighRisk => 'H',
        }
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Toolset {
    Approvals,
    Events,
    Catalog,
    Orders,
    Vouchers,
    Door,
}

/// The tool behind a call or a change, as policy sees it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Origin {
    pub tool: String,
    pub toolset: Toolset,
    pub class: Class,
}
