//! A tool's answer or its refusal, as the protocol carries it.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use crate::domain::Problem;

pub fn tool_result(result: Result<Value, Problem>) -> CallToolResult {
    match result {
        Ok(result) => CallToolResult::structured(result),
        // Clients hide an error whose structured content does not fit the output schema.
        Err(problem) => CallToolResult::error(vec![ContentBlock::text(problem.for_agent())]),
    }
}
