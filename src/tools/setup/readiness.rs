use crate::toolkit::prelude::*;
use crate::tools::shared::readiness::{Obstacle, Stops, obstacles};

/// List all that would stop a sale or an entry at an event, each with how to mend it. Call it before
/// publish_event, and again before the doors open.
#[derive(Deserialize, JsonSchema)]
pub struct CheckArgs {
    event: EventSlug,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Readiness {
    /// Nothing but publishing stands in the way.
    ready: bool,
    /// It is live, and out of test mode.
    published: bool,
    problems: Vec<ObstacleView>,
    /// What pretix's API does not show. A person must look at it.
    not_checked: [&'static str; 3],
}

#[derive(Serialize, JsonSchema)]
struct ObstacleView {
    stops: Stops,
    problem: String,
    fix: &'static str,
}

pub async fn check(cx: Context, args: CheckArgs) -> Result<Fitted<Readiness>> {
    let event = cx.event(&args.event).await?;
    event.require_settings()?;
    let found = obstacles(&event).await?;
    let view = |Obstacle { stops, problem, fix }| ObstacleView {
        stops,
        problem: problem.to_string(),
        fix,
    };
    let whole = Readiness {
        ready: found.is_empty(),
        published: event.live && !event.testmode,
        problems: found.into_iter().map(view).collect(),
        not_checked: [
            "Whether a payment method is enabled and works.",
            "Whether the organizer's required event properties are filled in.",
            "Whether pretix's mail arrives.",
        ],
    };
    cx.fit(&whole, &["/problems"])
}
