//! Waiting for a person with the protocol's own means: tasks, and asking the client to open a page.
//!
//! The client only ever gets the page's address. What its user answers there approves nothing.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolResponse, CreateTaskResult, DetailedTask, ElicitRequest, ElicitRequestParams,
    InputRequest, InputRequests, InputRequiredResult, InputResponses, ProtocolVersion, Task,
    TaskPayload, TaskStatus,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::result::tool_result;
use crate::actions::{State, TaskRecord};
use crate::auth::Agent;
use crate::domain::{Code, Problem, Result};
use crate::toolkit::Services;
use crate::toolkit::call::WORK_TIME;
use crate::tools::OpenCall;

/// The name of our one request to the client.
const PAGE: &str = "approval_page";
const POLL_MS: u64 = 2000;
/// A poll waits this long for a change, so that a quick action needs no further one.
const POLL_PATIENCE: Duration = Duration::from_millis(500);
/// The official clients give up after ten rounds.
const MOST_ROUNDS: u8 = 8;

pub struct Waiter<'a> {
    services: &'a Arc<Services>,
    agent: Agent,
    takes_tasks: bool,
    opens_pages: bool,
}

impl<'a> Waiter<'a> {
    pub fn new(
        services: &'a Arc<Services>,
        agent: Agent,
        request: &RequestContext<RoleServer>,
    ) -> Self {
        let is_recent =
            |version: ProtocolVersion| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str();
        let declared = request
            .client_capabilities()
            .filter(|_| request.protocol_version().is_some_and(is_recent));
        let declared = declared.unwrap_or_default();
        Self {
            services,
            agent,
            takes_tasks: declared.supports_tasks(),
            opens_pages: declared.elicitation.is_some_and(|modes| modes.url.is_some()),
        }
    }

    async fn find(&self, id: &str) -> Result<OpenCall> {
        OpenCall::find(self.services, self.agent.clone(), id).await
    }

    /// In place of the `result` of a write that has not ended, if the client can wait by itself.
    pub async fn take_over(&self, result: &Value) -> Option<CallToolResponse> {
        if !self.takes_tasks && !self.opens_pages || result.get("status").is_none() {
            return None;
        }
        let call = self.find(result["pending_action_id"].as_str()?).await.ok();
        let call = call.filter(OpenCall::is_open)?;
        if self.takes_tasks {
            let (record, task) = self.task_of(&call).await.ok()?;
            // Its id has been that of a task which has ended.
            return (!record.has_ended).then(|| CreateTaskResult::new(task).into());
        }
        let state = format!("{} 1", call.action.id);
        Some(InputRequiredResult::new(Some(page_request(&call)?), Some(state)).into())
    }

    /// The client repeats its call with `state`, which it could have made up: it opens no more than
    /// `execute_pending_action` does.
    pub async fn resume(
        &self,
        state: &str,
        answers: Option<&InputResponses>,
    ) -> Result<CallToolResponse> {
        let parts =
            state.split_once(' ').and_then(|(id, round)| Some((id, round.parse::<u8>().ok()?)));
        let (id, round) =
            parts.ok_or_else(|| Problem::invalid("requestState: is not from this server."))?;
        let mut call = self.find(id).await?;
        let answer = answers.and_then(|answers| answers.get(PAGE));
        if answer.is_none_or(|answer| answer["action"] == "accept") {
            call.follow(Instant::now() + WORK_TIME).await?;
            let is_moving = call.is_open() && call.action.state != State::Approved;
            if is_moving && round < MOST_ROUNDS {
                let state = format!("{id} {}", round + 1);
                return Ok(InputRequiredResult::from_request_state(state).into());
            }
        }
        Ok(tool_result(call.result().await).into())
    }

    pub async fn poll(&self, id: &str) -> Result<DetailedTask, ErrorData> {
        self.detail(id).await.map_err(protocol_error)
    }

    async fn detail(&self, id: &str) -> Result<DetailedTask> {
        let (store, mut call) = (&self.services.actions.store, self.find(id).await?);
        if !store.task_record(&call.action.id).await?.has_ended {
            call.follow(Instant::now() + POLL_PATIENCE).await?;
        }
        let (record, task) = self.task_of(&call).await?;
        let asking = page_request(&call).filter(|_| self.opens_pages && !record.was_page_offered);
        let payload = if call.is_open() && !record.has_ended {
            asking.map_or(TaskPayload::Working, |input_requests| TaskPayload::InputRequired {
                input_requests,
            })
        } else if call.action.state == State::Withdrawn && !record.has_ended {
            TaskPayload::Cancelled
        } else {
            // An approval for later can be taken back, and the action then waits again.
            if call.action.state.is_waiting() && !record.has_ended {
                store.mark_task_ended(&call.action.id).await?;
            }
            let result = json!(tool_result(call.result().await));
            TaskPayload::Completed { result: result.as_object().cloned().unwrap_or_default() }
        };
        Ok(DetailedTask::new(task, payload))
    }

    /// Whatever the user has answered, someone can still decide on the page.
    pub async fn take_answers(&self, id: &str, answers: &InputResponses) -> Result<(), ErrorData> {
        let call = self.find(id).await.map_err(protocol_error)?;
        if answers.contains_key(PAGE) {
            let store = &self.services.actions.store;
            store.mark_page_offered(&call.action.id).await.map_err(protocol_error)?;
        }
        Ok(())
    }

    pub async fn cancel(&self, id: &str) -> Result<(), ErrorData> {
        let call = self.find(id).await.map_err(protocol_error)?;
        let (record, _) = self.task_of(&call).await.map_err(protocol_error)?;
        if record.has_ended || !call.is_open() && !call.action.state.is_waiting() {
            return Ok(());
        }
        match call.withdraw().await {
            Err(problem) if problem.code != Code::Conflict => Err(protocol_error(problem)),
            _ => Ok(()),
        }
    }

    async fn task_of(&self, call: &OpenCall) -> Result<(TaskRecord, Task)> {
        let action = &call.action;
        let record = self.services.actions.store.task_record(&action.id).await?;
        let (made, changed) = (action.created_at.rfc3339(), record.changed_at.rfc3339());
        let task = Task::new(&action.id, TaskStatus::Working, made, changed);
        Ok((record, task.with_status_message(call.status()).with_poll_interval_ms(POLL_MS)))
    }
}

fn page_request(call: &OpenCall) -> Option<InputRequests> {
    let request = ElicitRequest::new(ElicitRequestParams::UrlElicitationParams {
        meta: None,
        url: call.approval_url()?,
        message: call.status(),
        elicitation_id: String::new(),
    });
    Some([(PAGE.to_owned(), InputRequest::Elicitation(request))].into())
}

fn protocol_error(problem: Problem) -> ErrorData {
    match problem.code {
        Code::Internal => ErrorData::internal_error(problem.to_string(), None),
        _ => ErrorData::invalid_params(problem.to_string(), None),
    }
}
