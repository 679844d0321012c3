//! What operators are told: what waits or spikes, without personal data, and where to decide it.

use crate::actions::Action;
use crate::domain::{Language, Text, say, visible};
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
    pub fn of_actions(
        title: &Text,
        actions: &[Action],
        public_url: &str,
        language: Language,
    ) -> Self {
        let lines = actions.iter().map(|Action { headline, id, .. }| {
            (
                Text::from(&headline.event_name) + ": " + headline.summary.masked(),
                format!("actions/{id}"),
            )
        });
        let action_ids = actions.iter().map(|action| action.id.clone()).collect();
        Self { action_ids, ..Self::new(title, lines.collect(), public_url, language) }
    }

    /// Names no code: a notice may be seen by more people than the voucher should.
    pub fn of_alerts(alerts: &[Alert], public_url: &str, language: Language) -> Self {
        let title = say!(vouchers_may_have_leaked, count = alerts.len());
        let lines = alerts.iter().map(|alert| {
            let line = Text::from(&alert.event_name)
                + ": "
                + alert.subject().title()
                + ". "
                + &alert.reason;
            (line, format!("alerts/{}", alert.id))
        });
        let alert_ids = alerts.iter().map(|alert| alert.id).collect();
        Self { alert_ids, ..Self::new(&title, lines.collect(), public_url, language) }
    }

    /// Each item is a line and its page.
    fn new(title: &Text, items: Vec<(Text, String)>, public_url: &str, language: Language) -> Self {
        let mut lines: Vec<String> = items
            .iter()
            .take(MOST_LINES)
            .map(|(line, _)| defuse(&line.for_person(language)))
            .collect();
        if items.len() > MOST_LINES {
            lines.push(say!(more_lines, count = items.len() - MOST_LINES).for_person(language));
        }
        let page = if let [(_, only)] = &items[..] { only } else { "" };
        Self {
            title: format!("pretix-mcp: {}", title.for_person(language)),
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
