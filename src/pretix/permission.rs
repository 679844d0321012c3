//! The permissions that only some tools need. A token without them keeps all other tools.

use super::{Path, Reader};
use crate::domain::{Code, Problem, Result, Text, say};

/// What a team needs for one of the organizer's collections.
pub struct Permission {
    pub collection: &'static str,
    /// `None` if every token may read it.
    pub read: Option<&'static str>,
    pub write: &'static str,
    /// The tools that it is for.
    pub serves: &'static str,
}

pub const GIFT_CARDS: Permission = Permission {
    collection: "giftcards",
    read: Some("organizer.giftcards:read"),
    write: "organizer.giftcards:write",
    serves: "gift cards",
};
pub const CUSTOMERS: Permission = Permission { collection: "customers", ..MEMBERSHIPS };
pub const MEMBERSHIPS: Permission = Permission {
    collection: "memberships",
    read: Some("organizer.customers:read"),
    write: "organizer.customers:write",
    serves: "memberships",
};
pub const DEVICES: Permission = Permission {
    collection: "devices",
    read: Some("organizer.devices:read"),
    write: "organizer.devices:write",
    serves: "scanners",
};
pub const SEATING_PLANS: Permission = Permission {
    collection: "seatingplans",
    read: None,
    write: "organizer.seatingplans:write",
    serves: "loading seating plans",
};
pub const OPTIONAL: [&Permission; 4] = [&GIFT_CARDS, &MEMBERSHIPS, &DEVICES, &SEATING_PLANS];

impl Permission {
    pub fn path(&self) -> Path {
        Path::organizer().join(self.collection)
    }

    /// The one that guards the address with this path.
    pub(super) fn guarding(url_path: &str) -> Option<&'static Self> {
        let (_, below) = url_path.split_once("/api/v1/organizers/")?;
        let collection = below.split('/').nth(1)?;
        OPTIONAL.into_iter().chain([&CUSTOMERS]).find(|own| own.collection == collection)
    }

    /// Those of its two that the token lacks.
    pub async fn lacking(&self, reader: &Reader) -> Result<Vec<&'static str>> {
        match reader.count(&self.path()).await {
            // Without the first, pretix does not tell of the second.
            Err(problem) if problem.code == Code::NotAllowed && !problem.is_about_token() => {
                Ok(self.read.into_iter().chain([self.write]).collect())
            }
            Err(problem) => Err(problem),
            Ok(_) if reader.may_create(&self.path()).await? => Ok(Vec::new()),
            Ok(_) => Ok(vec![self.write]),
        }
    }

    /// So that nobody approves what pretix would then refuse.
    pub async fn require(&self, reader: &Reader) -> Result<()> {
        match self.lacking(reader).await? {
            lacking if lacking.is_empty() => Ok(()),
            lacking => Err(refusal(Some(Text::join(lacking, ", ")))),
        }
    }
}

/// pretix's 403, with the permission if it is known.
pub fn refusal(permission: Option<Text>) -> Problem {
    Problem::not_allowed(match permission {
        Some(permission) => say!(token_lacks_named_permission, permission),
        None => say!(token_lacks_permission),
    })
}
