//! What kind of thing a tool is, and what it takes to call it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::{EventSlug, Problem, Result, Text, say};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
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
    Reports,
    Nudges,
    Messages,
    Exports,
    Payments,
    Seating,
    Customers,
    Setup,
}

impl Toolset {
    /// These hold 100 tools, and some clients take no more.
    pub fn is_standard(self) -> bool {
        use Toolset::{Customers, Exports, Messages, Payments, Seating, Setup};
        !matches!(self, Messages | Exports | Payments | Seating | Customers | Setup)
    }
}

/// Which of the tools that an agent may call are listed to it.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ToolList {
    /// The standard toolsets, or exactly the toolsets and tools that are named
    Standard,
    /// Every tool that the agent may call
    All,
    /// The approval tools, and four with which to find and call any other
    Compact,
}

impl ToolList {
    pub const EACH: [Self; 3] = [Self::Standard, Self::All, Self::Compact];

    /// Its MCP endpoint.
    pub fn path(self) -> &'static str {
        match self {
            Self::Standard => "/mcp",
            Self::All => "/mcp/all",
            Self::Compact => "/mcp/compact",
        }
    }
}

/// A way to reach a buyer.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
    JsonSchema,
    sqlx::Type,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Channel {
    Email,
    Sms,
    Push,
}

impl Channel {
    pub fn label(self) -> Text {
        match self {
            Self::Email => say!(email),
            Self::Sms => say!(sms),
            Self::Push => say!(push),
        }
    }
}

/// The tool behind a call or a change, as policy sees it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Origin {
    pub tool: String,
    pub toolset: Toolset,
    pub class: Class,
}

/// What a server or an agent is held to. An empty list sets no limit.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub capabilities: Vec<Capability>,
    pub toolsets: Vec<Toolset>,
    pub events: Vec<EventSlug>,
    pub channels: Vec<Channel>,
}

impl Limits {
    /// `whose` limits these are, for the error.
    pub fn permit(&self, Origin { tool, toolset, class }: &Origin, whose: &Text) -> Result<()> {
        let has =
            |capability| self.capabilities.is_empty() || self.capabilities.contains(&capability);
        let is_follow_up = *toolset == Toolset::Approvals;
        // Whoever can propose anything must be able to follow it up.
        let may_follow_up = *class == Class::Read || has(Capability::HighRisk);
        if !(has(class.needs()) || is_follow_up && may_follow_up) {
            return Err(Problem::not_allowed(say!(
                capability_not_granted,
                tool,
                capability = class.needs().to_string(),
                whose
            )));
        }
        if !is_follow_up && !self.toolsets.is_empty() && !self.toolsets.contains(toolset) {
            let toolset = toolset.to_string();
            return Err(Problem::not_allowed(say!(toolset_not_offered, tool, toolset, whose)));
        }
        Ok(())
    }

    /// Whether these allow all that `other` does.
    pub fn cover(&self, other: &Self) -> bool {
        fn covers<T: PartialEq>(own: &[T], other: &[T]) -> bool {
            own.is_empty() || !other.is_empty() && other.iter().all(|one| own.contains(one))
        }
        fn is_whole<T: VariantNames + ToString>(own: &[T]) -> bool {
            T::VARIANTS.iter().all(|name| own.iter().any(|one| one.to_string() == *name))
        }
        (is_whole(&self.capabilities) || covers(&self.capabilities, &other.capabilities))
            && (is_whole(&self.channels) || covers(&self.channels, &other.channels))
            && covers(&self.toolsets, &other.toolsets)
            && covers(&self.events, &other.events)
    }

    /// "read, write · orders · all events".
    pub fn describe(&self) -> Text {
        fn list(items: &[impl ToString]) -> Option<Text> {
            (!items.is_empty()).then(|| Text::join(items.iter().map(ToString::to_string), ", "))
        }
        let limits = [
            list(&self.capabilities).or(Some(say!(all_capabilities))),
            list(&self.toolsets).or(Some(say!(all_toolsets))),
            list(&self.events).or(Some(say!(all_events))),
            list(&self.channels).map(|channels| say!(nudges_by, channels)),
        ];
        Text::join(limits.into_iter().flatten(), " · ")
    }
}
