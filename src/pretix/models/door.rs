use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::resource;
use crate::domain::Id;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct CheckinList {
    pub id: Id,
    pub name: String,
    pub all_products: bool,
    pub limit_products: Vec<Id>,
    pub subevent: Option<Id>,
    pub include_pending: bool,
    pub allow_multiple_entries: bool,
    pub allow_entry_after_exit: bool,
    pub position_count: Option<u64>,
    pub checkin_count: Option<u64>,
}

resource!(
    CheckinList,
    "check-in list",
    name,
    "checkinlists",
    "list_checkin_lists",
    "checkinlists/ID/"
);
