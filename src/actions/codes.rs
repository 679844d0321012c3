//! The codes that only a person may see: a scanner's pairing code, and a gift card's. They are read
//! from pretix when that person asks, and are never stored here.

use super::{Action, Actions, Progress, StepState};
use crate::audit::{Actor, Kind};
use crate::domain::{Problem, Result, say};
use crate::plan::Part;
use crate::pretix::Path;
use crate::pretix::permission::{DEVICES, GIFT_CARDS};

/// Something with a code that a part has made.
#[derive(Clone, Copy)]
pub enum Made {
    Scanner(u64),
    GiftCard(u64),
}

impl Made {
    pub fn by(progress: &Progress, index: u32, part: &Part) -> Option<Self> {
        (0..).zip(&part.steps).find_map(|(number, step)| {
            let record = progress.get((index, number)).filter(|it| it.state == StepState::Done)?;
            let result = record.result.as_deref()?;
            match &step.request.path {
                path if *path == GIFT_CARDS.path() => result.id.map(Self::GiftCard),
                path if *path == DEVICES.path() => {
                    result.report.first()?["device_id"].as_u64().map(Self::Scanner)
                }
                _ => None,
            }
        })
    }

    fn place_of_code(self) -> (Path, &'static str) {
        match self {
            Self::Scanner(id) => (DEVICES.path().key(id), "initialization_token"),
            Self::GiftCard(id) => (GIFT_CARDS.path().key(id), "secret"),
        }
    }
}

impl Actions {
    pub async fn show_code(&self, action: &Action, made: Made, to: Actor<'_>) -> Result<String> {
        if !self.store.is_of_this_shop(action).await? {
            return Err(Problem::conflict(say!(code_of_another_shop)));
        }
        let (path, field) = made.place_of_code();
        let object = self.reader.get(&path).await?.unwrap_or_default();
        if !object["initialized"].is_null() || object["revoked"] == true {
            return Err(Problem::conflict(say!(scanner_is_paired)));
        }
        let code = object[field].as_str().ok_or_else(|| Problem::not_found(say!(code_is_gone)))?;
        let detail = match made {
            Made::Scanner(id) => say!(saw_pairing_code, id = id.to_string()),
            Made::GiftCard(id) => say!(saw_card_code, id = id.to_string()),
        };
        self.store.audit.record(action.entry(Kind::CodeShown, to, detail)).await?;
        Ok(code.to_owned())
    }
}
