use super::{Occasion, change_event, warn_if_moved};
use crate::domain::say;
use crate::toolkit::prelude::*;

/// Change an event's name, times or venue. Buyers are not told.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event: EventSlug,
    #[serde(flatten)]
    occasion: Occasion,
}

pub async fn update(cx: Context, args: UpdateArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    Ok(warn_if_moved(change_event(&event, args.occasion.add_to(cx.changes(&event, &event)))?))
}

/// Set an event's plugins to exactly this list; get_event shows the current one. A paid event needs
/// a payment plugin, such as pretix.plugins.banktransfer, that a person has configured.
#[derive(Deserialize, JsonSchema)]
pub struct PluginArgs {
    event: EventSlug,
    /// Module names. Those left out are switched off.
    #[schemars(length(max = 200))]
    plugins: Vec<String>,
}

pub async fn set_plugins(cx: Context, args: PluginArgs) -> Result<Part> {
    let event = cx.event(&args.event).await?;
    let mut plugins =
        args.plugins.iter().map(|name| module_name(name, &event)).collect::<Result<Vec<_>>>()?;
    plugins.sort();
    plugins.dedup();
    let missing_from = |all: &[String], others: &[String]| {
        show_list(all.iter().filter(|plugin| !others.contains(plugin)).cloned())
    };
    let (added, removed) =
        (missing_from(&plugins, &event.plugins), missing_from(&event.plugins, &plugins));
    let is_unchecked = plugins
        .iter()
        .any(|plugin| !plugin.starts_with("pretix.") && !event.plugins.contains(plugin));
    let fields =
        cx.changes(&event, &event).plain("plugins", say!(plugins), Some(plugins)).minor("plugins");
    Ok(change_event(&event, fields)?
        .saying(say!(change_plugins, event = event.title()))
        .fact(say!(switched_on), added)
        .fact(say!(switched_off), removed)
        .when(is_unchecked, |part| part.note(say!(plugins_must_be_installed))))
}

/// The plugins that ship with pretix also answer to their short names.
fn module_name(given: &str, event: &Event) -> Result<String> {
    const BUILT_IN: [&str; 12] = [
        "autocheckin",
        "badges",
        "banktransfer",
        "checkinlists",
        "paypal2",
        "reports",
        "returnurl",
        "sendmail",
        "statistics",
        "stripe",
        "ticketoutputpdf",
        "webcheckin",
    ];
    let name = given.trim();
    let short = name.trim_start_matches("pretix.plugins.").to_ascii_lowercase();
    let is_module =
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"._".contains(&b));
    if BUILT_IN.contains(&short.as_str()) {
        Ok(format!("pretix.plugins.{short}"))
    } else if event.plugins.iter().any(|active| active == name)
        || is_module && name.contains(['_', '.']) && !name.starts_with("pretix.")
    {
        Ok(name.to_owned())
    } else {
        let meant = nearest(&short, BUILT_IN).unwrap_or_default();
        Err(Problem::invalid(format!(
            "plugins: {} is not a plugin; the nearest is pretix.plugins.{meant}.",
            excerpt(name)
        )))
    }
}
