//! What operators are told: what waits or spikes, without personal data, and where to decide it.

use crate::actions::Action;
use crate::domain::{count_of, visible};
use crate::velocity::alerts::Alert;

const MOST_LINES: usize = 8;
const MOST_CHARS: usize = 200;

pub struct Notice {
    /// Our own words, in ASCII, so that it is safe in a header.
    pub title: String,
    pub body: String,
    pub link: String,
    pub action_ids: Vec<String>,
    pub alert_ids: Vec<i64>,
}

impl Notice {
    pub fn of_actions(actions: &[Action], public_url: &str) -> Self {
        let title = format!("{} waiting for approval", count_of(actions.len(), "change"));
        let lines = actions.iter().map(|Action { headline, id, .. }| {
            (
                format!("{}: {}", headline.event_name, headline.summary.masked()),
                format!("actions/{id}"),
            )
        });
        let action_ids = actions.iter().map(|action| action.id.clone()).collect();
        Self { action_ids, ..Self::new(&title, lines.collect(), public_url) }
    }

    /// Names no code: a notice may be seen by more people than the voucher should.
    pub fn of_alerts(alerts: &[Alert], public_url: &str) -> Self {
        let title = format!("{} may have leaked", count_of(alerts.len(), "voucher"));
        let lines = alerts.iter().map(|alert| {
            let line =
                format!("{}: {}. {}", alert.event_name, alert.subject().title(), alert.reason);
            (line, format!("alerts/{}", alert.id))
        });
        let alert_ids = alerts.iter().map(|alert| alert.id).collect();
        Self { alert_ids, ..Self::new(&title, lines.collect(), public_url) }
    }

    /// Each item is a line and its page.
    fn new(title: &str, items: Vec<(String, String)>, public_url: &str) -> Self {
        let mut lines: Vec<String> =
            items.iter().take(MOST_LINES).map(|(line, _)| defuse(line)).collect();
        if items.len() > MOST_LINES {
            lines.push(format!("… and {} more.", items.len() - MOST_LINES));
        }
        let page = if let [(_, only)] = &items[..] { only } else { "" };
        Self {
            title: format!("pretix-mcp: {title}"),
            body: lines.join("\n"),
            link: format!("{public_url}/{page}"),
            action_ids: Vec::new(),
            alert_ids: Vec::new(),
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
