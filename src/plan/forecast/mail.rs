//! The mail that a plan sends by other ways than through an order.

use serde_json::Value;

use crate::domain::{Problem, Result, Text, Toolset};
use crate::plan::letter::Recipient;
use crate::plan::mail_rule::MailRule;
use crate::plan::{Part, Plan};
use crate::pretix::{Method, Reader, Request, parse};

pub(super) async fn foresee(reader: &Reader, plan: &mut Plan) -> Result<()> {
    for part in &mut plan.parts {
        match (&plan.announcement, &part.origin) {
            (Some(letter), _) => {
                part.effects.nudges = letter.recipients.len().try_into().unwrap_or(u32::MAX);
            }
            // A bundle keeps only parts, and the announcement would be lost.
            (None, Some(origin))
                if origin.toolset == Toolset::Messages && part.steps.is_empty() =>
            {
                let cause = format!("{} cannot be part of another action.", origin.tool);
                return Err(Problem::invalid(cause).next("Call it alone."));
            }
            _ => {}
        }
        count_letters(part);
        for step in &part.steps {
            if let Some(rule) = rule_after(reader, &step.request).await? {
                let (event, zone) = (part.scope.path(), part.scope.locale().zone);
                let count = rule.count(reader, &event, &zone).await?;
                part.effects.scheduled_mails.push(count);
            }
        }
    }
    Ok(())
}

fn count_letters(part: &mut Part) {
    let mut sent: Vec<Text> = Vec::new();
    for step in &mut part.steps {
        sent.extend(step.letter.iter().flat_map(|it| &it.recipients).map(Recipient::describe));
        if let Some(effects) = &mut step.effects_so_far {
            effects.mail_to.extend(sent.iter().cloned());
        }
    }
    part.effects.mail_to.extend(sent);
}

/// The rule that this request leaves switched on, if it writes one.
async fn rule_after(reader: &Reader, request: &Request) -> Result<Option<MailRule>> {
    let mut rule = match (request.method, request.path.below_event().as_deref()) {
        (Method::Post, Some(["sendmail_rules"])) => Value::Null,
        (Method::Patch, Some(["sendmail_rules", _])) => {
            reader.get(&request.path).await?.unwrap_or_default()
        }
        _ => return Ok(None),
    };
    for (field, value) in request.body.as_object().into_iter().flatten() {
        rule[field] = value.clone();
    }
    Ok(Some(parse::<MailRule>(rule)?).filter(|rule| rule.enabled))
}
