//! A change that belongs to the organizer, and to none of its events.

use serde_json::json;

use super::Example;
use crate::actions::{Call, IfResent, State};
use crate::auth::Agent;
use crate::domain::{Class, Code, Origin, PiiMode, Result, Toolset};
use crate::plan::{Part, Plan, Scope, Step, foresee};
use crate::pretix::Path;

async fn propose(Example { app, .. }: &Example, agent: Agent) -> Result<String> {
    let currency = "EUR".to_owned().try_into().unwrap();
    let scope = Scope::Organizer { organizer: "Hafen".to_owned(), currency };
    let step = Step::delete("Delete it".into(), &Path::organizer().join("webhooks").key(7));
    let origin = Origin { tool: "tool".to_owned(), toolset: Toolset::Events, class: Class::Write };
    let plan = Plan::from(Part::new(scope, "A change.".into()).step(step)).made_by(&origin);
    let actions = &app.services.actions;
    let plan = foresee(&actions.reader, plan).await;
    let call = Call {
        agent,
        tool: "tool",
        event: String::new(),
        arguments: Some(json!({})),
        digest: String::new(),
        reason: None,
        request_id: None,
        if_resent: IfResent::RunsAgain,
    };
    actions.submit(call, async { plan }, tokio::time::Instant::now() + crate::clock::HOUR).await
}

#[tokio::test]
async fn it_waits_unpriced_and_only_for_operators_of_all_events() {
    let example = Example::start().await;
    let store = example.app.store();
    let action = store.get(&propose(&example, Agent::stdio()).await.unwrap()).await.unwrap();
    let preview = store.plan(&action).await.unwrap().preview(PiiMode::Full);
    assert!(preview.contains("Organizer: Hafen\nMoney: an unknown amount"), "{preview}");
    assert_eq!(action.state, State::Pending);
    assert_eq!(*action.events, ["*"]);
    assert!("*".parse::<crate::domain::EventSlug>().is_err());
}

#[tokio::test]
async fn an_agent_that_is_confined_to_some_events_cannot_propose_it() {
    let mut agent = Agent::stdio();
    agent.limits.events.push("gala".parse().unwrap());
    let refusal = propose(&Example::start().await, agent).await.unwrap_err();
    assert_eq!(refusal.code, Code::NotAllowed);
}
