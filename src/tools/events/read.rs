use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use crate::pretix::{Locale, Path};
use crate::tools::prelude::*;

/// List the organizer's events, latest first. Start here to find an event's slug.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// Only events whose shop is, or is not, live.
    live: Option<bool>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<EventDetails>> {
    let listing = Path::events().with("ordering", "-date_from").filter("live", args.live);
    let mut events = cx.reader().all(&listing).await?;

    events.retain(|event| slug_of(event).is_some_and(|slug| cx.allows_event(&slug)));
    let Rows { rows, total, .. } = cx.slice(events);
    let localised = stream::iter(rows).map(|event| localise(&cx, event)).buffered(4);
    Ok(Rows::new(localised.try_collect().await?, total))
}

fn slug_of(event: &Value) -> Option<EventSlug> {
    event["slug"].as_str()?.parse().ok()
}

/// The default language costs a request, so it is looked up only where it decides the name.
async fn localise(cx: &Context, event: Value) -> Result<EventDetails> {
    let languages: Vec<&String> =
        event["name"].as_object().into_iter().flat_map(|name| name.keys()).collect();
    let settings = match (&languages[..], slug_of(&event)) {
        ([_, _, ..], Some(slug)) => cx.reader().get(&Path::event(&slug).join("settings")).await?,
        _ => languages.first().map(|only| serde_json::json!({"locale": only})),
    };
    Locale::of(&event, &settings.unwrap_or_default())?.parse(event)
}

/// Get one event: dates, currency, time zone, languages, plugins, and whether it is a draft,
/// on which most changes need no approval.
#[derive(Deserialize, JsonSchema)]
pub struct GetArgs {
    event: EventSlug,
}

#[derive(Serialize, JsonSchema)]
pub struct EventView {
    #[serde(flatten)]
    details: EventDetails,
    /// In test mode and without real orders.
    is_draft: bool,
    /// The default language.
    locale: String,
    locales: Vec<String>,
}

pub async fn get(cx: Context, args: GetArgs) -> Result<EventView> {
    let event = cx.event(&args.event).await?;
    let is_draft = event.testmode && !cx.reader().is_real(&event.slug).await?;
    let Locale { language, languages, .. } = event.locale;
    Ok(EventView { details: event.details.model, is_draft, locale: language, locales: languages })
}
