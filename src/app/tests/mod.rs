//! The whole server against a recording of a real pretix, with the clock set to its time.

mod german;
mod organizer;
mod planners;
mod replay;
mod reports;
mod retention;

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use self::replay::RECORDING;
use super::App;
use crate::actions::{Decider, Verdict};
use crate::audit::Actor;
use crate::auth::Agent;
use crate::config::{Config, Source};
use crate::domain::Result;
use crate::toolkit::Tool;
use crate::toolkit::call::call;
use crate::{clock, tools};

/// A server on which every change waits for approval.
struct Example {
    app: App,
    _folder: TempDir,
}

impl Example {
    async fn start() -> Self {
        clock::set(RECORDING.now.into());
        let folder = TempDir::new().unwrap();
        let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let (url, database, policy) = (replay::serve().await, file("db"), file("policy"));
        std::fs::write(&policy, "[[rule]]\nname = \"Alle\"\nthen = \"ask\"\n").unwrap();
        let mut settings = vec![
            ("PRETIX_BASE_URL", url.as_str()),
            ("PRETIX_API_TOKEN", "recorded"),
            ("PRETIX_ORGANIZER", "hafen"),
            ("MCP_CAPABILITIES", "read,write,write:high-risk"),
            ("STATE_DB", &database),
            ("POLICY_FILE", &policy),
        ];
        settings.extend(RECORDING.settings.iter().map(|(key, value)| (&**key, &**value)));
        let app = App::open(Config::read(&Source::of(&settings)).unwrap()).await.unwrap();
        tokio::spawn(app.runner(CancellationToken::new()).unwrap().run());
        Self { app, _folder: folder }
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let (services, (tool, arguments)) =
            (Arc::clone(&self.app.services), tools::resolve(tool, arguments)?);
        call(services, Agent::stdio(), tool, arguments, CancellationToken::new()).await
    }

    /// Makes the recorded call of that tool.
    async fn typical(&self, tool: &str) -> Value {
        let recorded = RECORDING.calls.get(tool);
        let mut arguments = recorded.expect("add a call to dev/recording/calls.py").clone();
        if tool == "undo_action" {
            let proposal = self.call("update_product", arguments).await.unwrap();
            arguments = self.run(&proposal).await;
        }
        if tool == "undo_checkin" {
            let scan = RECORDING.calls["check_in_attendee"].clone();
            self.run(&self.call("check_in_attendee", scan).await.unwrap()).await;
        }
        self.call(tool, arguments).await.unwrap_or_else(|problem| panic!("{tool}: {problem}"))
    }

    /// Returns the arguments that name the action.
    async fn run(&self, proposal: &Value) -> Value {
        let (store, id) = (self.app.store(), id_of(proposal));
        let digest = store.get(id).await.unwrap().plan_digest;
        let shell = Decider { actor: Actor::Shell, used_passkey: false };
        store.decide(id, &digest, Verdict::Approve, shell, "").await.unwrap();
        let action = json!({"pending_action_id": id});
        let result = self.call("execute_pending_action", action.clone()).await.unwrap();
        assert_eq!(result["status"], "executed");
        action
    }

    /// An agent may have only so many open actions.
    async fn withdraw(&self, proposal: &Value) {
        let action = json!({"pending_action_id": id_of(proposal)});
        self.call("withdraw_pending_action", action).await.unwrap();
    }
}

fn id_of(proposal: &Value) -> &str {
    proposal["pending_action_id"].as_str().unwrap()
}

/// The two that undo something come last, because the changes before them alter the shop.
fn planners() -> Vec<&'static Tool> {
    let mut all = Vec::from_iter(tools::all().iter().filter(|tool| tool.makes_plans()));
    all.sort_by_key(|tool| ["undo_checkin", "undo_action"].iter().position(|it| *it == tool.name));
    all
}
