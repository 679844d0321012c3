use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use crate::pretix::{Locale, Path};
use crate::toolkit::listing::Unreadable;
use crate::toolkit::prelude::*;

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
    Ok(Rows::of_readable(localised.try_collect().await?, total))
}

fn slug_of(event: &Value) -> Option<EventSlug> {
    event["slug"].as_str()?.parse().ok()
}

/// The default language costs a request, so it is looked up only where it decides the name.
async fn localise(cx: &Context, event: Value) -> Result<Result<EventDetails, Unreadable>> {
    let is_translated = event["name"].as_object().is_some_and(|names| names.len() > 1);
    let settings = match slug_of(&event).filter(|_| is_translated) {
        Some(slug) => Event::settings(cx.reader(), &slug).await?,
        None => Value::Null,
    };
    Ok(match Locale::of(&event, &settings) {
        Ok(locale) => Unreadable::or_row(&locale, event),
        Err(problem) => Err(Unreadable::of(&event, &problem)),
    })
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
