//! Reading pretix's scheduled mails.

use serde_json::Value;

use super::audience::To;
use crate::domain::{Text, say};
use crate::plan::mail_rule::MailRule;
use crate::pretix::{Translations, parse};
use crate::toolkit::prelude::*;

const PLUGIN: &str = "pretix.plugins.sendmail";

#[derive(Deserialize)]
pub struct Rule {
    id: Id,
}

impl Resource for Rule {
    const COLLECTION: &'static str = "sendmail_rules";
    const NOUN: &'static str = "scheduled_mail";
    const LISTED_BY: &'static str = "list_scheduled_mails";

    fn kind() -> Text {
        say!(kind_scheduled_mail)
    }

    fn key(&self) -> String {
        self.id.to_string()
    }

    fn name(&self) -> Text {
        format!("#{}", self.id).into()
    }

    fn control_page(&self) -> String {
        format!("sendmail/rules/{}/", self.id)
    }
}

/// pretix's API takes rules without it, but the back office would not show them.
pub fn require_plugin(event: &Event) -> Result<()> {
    event.plugins.iter().any(|plugin| plugin == PLUGIN).then_some(()).ok_or_else(|| {
        Problem::conflict(format!("The plugin {PLUGIN} is off for this event."))
            .next("Switch it on with set_event_plugins, then call again.")
    })
}

/// When the rule sends, in words.
pub fn timing(rule: &MailRule, event: &Event) -> Text {
    if let Some(at) = rule.send_date.filter(|_| rule.date_is_absolute) {
        return event.locale.time(at);
    }
    let count = rule.send_offset_days.unwrap_or_default();
    let time = rule.send_offset_time.unwrap_or_default().strftime("%H:%M").to_string();
    match (rule.offset_is_after, rule.offset_to_event_end) {
        (false, false) => say!(rule_before_start, count, time),
        (true, false) => say!(rule_after_start, count, time),
        (false, true) => say!(rule_before_end, count, time),
        (true, true) => say!(rule_after_end, count, time),
    }
}

/// List the mails that pretix sends by itself at a set time. pretix does not tell whether one has been
/// sent, nor whether the back office has limited it to one date.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    event: EventSlug,
}

#[derive(Serialize, JsonSchema)]
pub struct RuleView {
    id: Id,
    enabled: bool,
    subject: String,
    message: String,
    translations: Option<Translations>,
    when: String,
    /// Absent if it differs from date to date.
    send_at: Option<String>,
    to: To,
    /// Absent for all products.
    items: Option<Vec<Id>>,
    /// pretix's names: p paid, e expired, c canceled, n__… pending.
    status: Vec<String>,
    checked_in: Option<bool>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<RuleView>> {
    let event = cx.event(&args.event).await?;
    let rules = event.all::<Rule>().await?;
    // pretix sends those that exist even while the plugin is off.
    if rules.is_empty() {
        require_plugin(&event)?;
    }
    let views = rules.into_iter().map(|rule| view(&event, rule));
    Ok(cx.slice(views.collect::<Result<Vec<_>>>()?))
}

fn view(event: &Event, found: Found<Rule>) -> Result<RuleView> {
    let (rule, mut translations) = (parse::<MailRule>(found.raw.clone())?, Translations::new());
    let [subject, message] =
        [("subject", "subject"), ("message", "template")].map(|(ours, key)| {
            let mut text: Value = found.raw[key].clone();
            event.locale.split_text(ours, &mut text, &mut translations);
            text.as_str().unwrap_or_default().to_owned()
        });
    let (zone, is_once) = (&event.locale.zone, rule.date_is_absolute || !event.has_subevents);
    Ok(RuleView {
        id: found.id,
        enabled: rule.enabled,
        subject,
        message,
        translations: (!translations.is_empty()).then_some(translations),
        when: timing(&rule, event).to_string(),
        send_at: rule.due(&event.raw, zone).filter(|_| is_once).map(|at| Time::local(at, zone)),
        to: match rule.send_to.as_str() {
            "attendees" => To::Attendees,
            "both" => To::Both,
            _ => To::Buyers,
        },
        items: (!rule.all_products).then_some(rule.limit_products),
        status: rule.restrict_to_status,
        checked_in: rule.checked_in_status.map(|status| status == "checked_in"),
    })
}
