use jiff::tz::TimeZone;

use super::VenueAndSales;
use super::settings::known_language;
use crate::domain::say;
use crate::pretix::{Locale, Path};
use crate::toolkit::prelude::*;

/// pretix keeps these for its own pages.
const RESERVED_SLUGS: [&str; 16] = [
    "accessibility",
    "account",
    "api",
    "control",
    "csp_report",
    "customer",
    "download",
    "events",
    "healthcheck",
    "jsi18n",
    "lead",
    "locale",
    "metrics",
    "redirect",
    "widget",
    "_global",
];

/// Create an event as a draft: in test mode and not live, so you can set it up without approvals.
/// Then add tax rules, products, quotas and a payment plugin, and call publish_event.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    /// Slug for the new event.
    event: EventSlug,
    /// Its name.
    #[schemars(length(max = 200))]
    name: String,
    /// Start.
    date_from: When,
    /// End.
    date_to: Option<When>,
    /// Default EUR.
    currency: Option<Currency>,
    #[serde(flatten)]
    venue: VenueAndSales,
    /// Such as Europe/Berlin. Default: that of the latest event.
    timezone: Option<String>,
    /// Default language. Default: en.
    locale: Option<String>,

    /// A series with many dates. Cannot be changed later.
    #[serde(default)]
    has_subevents: bool,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let slug = free_slug(&cx, &args.event).await?;
    let currency = args.currency.unwrap_or_else(Currency::euro);
    if !currency.fits_pretix() {
        return Err(Problem::invalid(format!(
            "currency: pretix cannot sell in {currency}, which has three decimals."
        )));
    }
    let language =
        known_language(args.locale.as_deref().unwrap_or("en")).map_err(|p| p.at("locale"))?;
    let mut languages = vec![language.clone()];
    for other in cx.extras.translations.keys() {
        let other = known_language(other).map_err(|problem| problem.at("translations"))?;
        languages.extend((other != language).then_some(other));
    }
    let locale = Locale { zone: zone(&cx, args.timezone).await?, currency, language, languages };
    let event = EventRef::new(&slug, args.name.trim(), &locale);
    let fields = as_draft(Fields::new(&locale).with(&cx.extras), &slug)
        .name("name", say!(name), Some(args.name))
        .start("date_from", say!(start), Some(args.date_from))
        .end("date_to", say!(end), args.date_to)
        .in_order("date_from", "date_to")
        .plain("currency", say!(currency), Some(locale.currency.to_string()))
        .plain("timezone", say!(time_zone), Some(event.timezone.clone()))
        .plain("has_subevents", say!(a_series_of_dates), Some(args.has_subevents));
    let create = args.venue.add_to(fields).create::<EventDetails>(&Path::events(), &event.name)?;
    let languages = Fields::new(&locale)
        .plain("locale", say!(default_language), Some(locale.language.clone()))
        .plain("locales", say!(languages), Some(locale.languages.clone()));
    let (set_languages, _) =
        languages.update("settings", &say!(its_languages), &Path::event(&slug).join("settings"))?;
    let summary = say!(create_event, name = event.name);
    Ok(Part::new(event, summary)
        .targeting(Path::event(&slug))
        .step(create)
        .step(set_languages.unreported().without_undo()))
}

pub(super) fn as_draft<'a>(fields: Fields<'a>, slug: &EventSlug) -> Fields<'a> {
    fields
        .plain("slug", say!(short_name), Some(slug.to_string()))
        .plain("live", say!(shop_is_live), Some(false))
        .plain("testmode", say!(test_mode), Some(true))
}

pub(super) async fn free_slug(cx: &Context, wanted: &EventSlug) -> Result<EventSlug> {
    let slug = cx.allowed_event(wanted)?;
    if RESERVED_SLUGS.contains(&slug.as_str()) {
        return Err(Problem::invalid(format!("event: pretix reserves the slug {slug}.")));
    }
    if cx.event_slugs().await?.iter().any(|taken| taken.matches(&slug)) {
        return Err(Problem::conflict(format!("An event {slug} exists already."))
            .next("Choose another slug, or work on that event."));
    }
    Ok(slug)
}

async fn zone(cx: &Context, name: Option<String>) -> Result<TimeZone> {
    let name = match name.filter(|name| !name.trim().is_empty()) {
        Some(name) => name,
        None => {
            let latest =
                cx.reader().page(&Path::events().with("ordering", "-date_from"), 1).await?;
            latest
                .results
                .first()
                .and_then(|event| event["timezone"].as_str())
                .unwrap_or("UTC")
                .to_owned()
        }
    };
    // pretix takes places and UTC, but not abbreviations such as CET.
    let is_offered = |zone: &TimeZone| {
        zone.iana_name()
            .is_some_and(|name| name == "UTC" || name.contains('/') && !name.starts_with("Etc/"))
    };
    TimeZone::get(name.trim()).ok().filter(is_offered).ok_or_else(|| {
        Problem::invalid(format!(
            "timezone: {} is not a zone such as Europe/Berlin.",
            excerpt(&name)
        ))
    })
}
