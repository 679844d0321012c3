//! Scanners for the door. No result holds a pairing code.

use crate::plan::Scope;
use crate::pretix::permission::DEVICES;
use crate::toolkit::prelude::*;

/// List the scanners and other devices that are connected to pretix, and whether each has been paired.
#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// Only those that work at this event.
    event: Option<EventSlug>,
}

pub async fn list(cx: Context, args: ListArgs) -> Result<Rows<Device>> {
    let slug = match &args.event {
        Some(slug) => Some(cx.event(slug).await?.slug.clone()),
        None => None,
    };
    let mut devices: Vec<Device> =
        crate::pretix::parse(cx.reader().all(&DEVICES.path()).await?.into())?;
    let sees_all = cx.require_all_events().is_ok();
    devices.retain(|Device { all_events, limit_events, .. }| {
        // A device that also serves other events would tell of them.
        let is_within = !all_events
            && !limit_events.is_empty()
            && limit_events.iter().all(|own| cx.allows_event(own));
        (sees_all || is_within)
            && slug.as_ref().is_none_or(|slug| *all_events || limit_events.contains(slug))
    });
    Ok(cx.slice(devices))
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Offline,
    Online,
    Kiosk,
}

/// Add a scanner for the pretixSCAN app. It works only at the given events, and can only scan. You never
/// see its pairing code: the approver finds it on the approval page once this has run.
#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    /// Such as "Main entrance 1".
    #[schemars(length(max = 190))]
    name: String,
    /// Their slugs.
    #[schemars(length(min = 1, max = 50))]
    events: Vec<EventSlug>,
    /// offline (default) keeps a copy of the orders; online does not; kiosk cannot search for names either.
    mode: Option<Mode>,
}

pub async fn create(cx: Context, args: CreateArgs) -> Result<Part> {
    let mut events: Vec<Event> = Vec::new();
    for slug in &args.events {
        let event = cx.event(slug).await?;
        events.extend(events.iter().all(|known| known.slug != event.slug).then_some(event));
    }
    DEVICES.require(cx.reader()).await?;
    // Whoever approves it must have a say over each of its events.
    let scope: Scope = match &events[..] {
        [only] => only.into(),
        _ => cx.organizer(Currency::euro()).await.map_err(|problem| match problem.code {
            Code::NotAllowed => problem.next("Make one scanner for each event."),
            _ => problem,
        })?,
    };
    let (profile, powers) = match args.mode.unwrap_or_default() {
        Mode::Offline => ("pretixscan", say!(scanner_works_offline)),
        Mode::Online => ("pretixscan_online_noorders", say!(scanner_works_online)),
        Mode::Kiosk => ("pretixscan_online_kiosk", say!(scanner_is_kiosk)),
    };
    let slugs: Vec<String> = events.iter().map(|event| event.slug.to_string()).collect();
    let names = show_list(events.iter().map(|event| event.name().noting(&event.slug)));
    let locale = scope.locale();
    let fields = Fields::new(&locale)
        .label("name", say!(name), Some(args.name.clone()))
        .put("limit_events", say!(scanner_events), slugs, names)
        .put("security_profile", say!(scanner_may), profile, powers)
        .technical("all_events", false);
    let title = say!(add_scanner, name = args.name.trim());
    let step = Step::post(title.clone(), DEVICES.path(), fields)?
        .witnessed_by(Probe::count(&DEVICES.path()))
        .reports(
            Verb::Created,
            "device",
            &["device_id", "name", "limit_events", "security_profile"],
        );
    let part = Part::new(scope, title + ".")
        .step(step)
        .note(say!(pairing_code_is_shown_later))
        .irreversible(say!(scanner_is_final));
    Ok(Part { control_page: None, ..part })
}
