//! What operators are told: what waits, without personal data, and where to decide it.

use crate::actions::Action;
use crate::domain::{count_of, visible};

const MOST_LINES: usize = 8;
const MOST_CHARS: usize = 200;

pub struct Notice {
    /// Our own words, in ASCII, so that it is safe in a header.
    pub title: String,
    pub body: String,
    pub link: String,
    pub action_ids: Vec<String>,
}

impl Notice {
    pub fn of(actions: &[Action], public_url: &str) -> Self {
        let line = |action: &Action| {
            defuse(&format!("{}: {}", action.headline.event_name, action.headline.summary.masked()))
        };
        let mut lines: Vec<String> = actions.iter().take(MOST_LINES).map(line).collect();
        if actions.len() > MOST_LINES {
            lines.push(format!("… and {} more.", actions.len() - MOST_LINES));
        }
        Self {
            title: format!(
                "pretix-mcp: {} waiting for approval",
                count_of(actions.len(), "change")
            ),
            body: lines.join("\n"),
            link: match actions {
                [only] => format!("{public_url}/actions/{}", only.id),
                _ => format!("{public_url}/"),
            },
            action_ids: actions.iter().map(|action| action.id.clone()).collect(),
        }
    }
}

/// Agents choose the names in a summary. These must not become links, mentions or further lines.
fn defuse(text: &str) -> String {
    let plain = |c| match c {
        '<' | '[' => '(',
        '>' | ']' => ')',
        '@' => '＠',
        '\n' | '\t' => ' ',
        other => other,
    };
    visible(text).chars().take(MOST_CHARS).map(plain).collect::<String>().replace("://", ": //")
}
