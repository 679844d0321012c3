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

use super::handler::tool_result;
use crate::actions::State;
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
            return Some(CreateTaskResult::new(self.task_of(&call).await.ok()?.1).into());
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
        let mut call = self.find(id).await.map_err(protocol_error)?;
        call.follow(Instant::now() + POLL_PATIENCE).await.map_err(protocol_error)?;
        let (was_offered, task) = self.task_of(&call).await.map_err(protocol_error)?;
        let payload = match page_request(&call).filter(|_| self.opens_pages && !was_offered) {
            Some(input_requests) => TaskPayload::InputRequired { input_requests },
            None if call.is_open() => TaskPayload::Working,
            None if call.action.state == State::Withdrawn => TaskPayload::Cancelled,
            None => {
                let result = json!(tool_result(call.result().await));
                TaskPayload::Completed { result: result.as_object().cloned().unwrap_or_default() }
            }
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
        if !call.is_open() {
            return Ok(());
        }
        match call.withdraw().await {
            Err(problem) if problem.code != Code::Conflict => Err(protocol_error(problem)),
            _ => Ok(()),
        }
    }

    /// With whether the page has been offered.
    async fn task_of(&self, call: &OpenCall) -> Result<(bool, Task)> {
        let action = &call.action;
        let (was_offered, changed_at) = self.services.actions.store.as_task(&action.id).await?;
        let (made, changed) = (action.created_at.rfc3339(), changed_at.rfc3339());
        let task = Task::new(&action.id, TaskStatus::Working, made, changed);
        Ok((was_offered, task.with_status_message(call.status()).with_poll_interval_ms(POLL_MS)))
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
