use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Resource, resource};
use crate::domain::{Id, Personal, Text, Time, say};
use crate::pretix::Path;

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
    say!(kind_check_in_list),
    name,
    "checkinlists",
    "list_checkin_lists",
    "checkinlists/ID/"
);

impl CheckinList {
    /// Those of the event, without their counts, which pretix takes long to work out.
    pub fn uncounted(event: &Path) -> Path {
        let all = event.join(Self::COLLECTION);
        all.with("exclude", "checkin_count").with("exclude", "position_count")
    }
}

#[derive(Clone, Deserialize)]
pub struct WaitingEntry {
    pub id: Id,
    pub created: Time,
    pub priority: i64,
    pub name: Personal,
    pub email: Personal,
    pub phone: Personal,
    pub locale: Option<String>,
    pub item: Id,
    pub variation: Option<Id>,
    pub subevent: Option<Id>,
    pub voucher: Option<Id>,
}

impl Resource for WaitingEntry {
    const COLLECTION: &'static str = "waitinglistentries";
    const NOUN: &'static str = "waiting-list entry";
    const LISTED_BY: &'static str = "list_waiting_list";

    fn kind() -> Text {
        say!(kind_waiting_list_entry)
    }

    fn key(&self) -> String {
        self.id.to_string()
    }

    fn name(&self) -> Text {
        format!("#{}", self.id).into()
    }

    fn control_page(&self) -> String {
        "waitinglist/".to_owned()
    }
}
