//! The answer to `tools/list`. It is long, and a stateless client asks for it often, so over HTTP
//! rmcp answers with an empty list and a ready-made one is put in its place.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::CONTENT_LENGTH;
use axum::response::Response;
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::Value;

use crate::domain::{Class, Limits, Problem, Result};
use crate::tools::{self, Services};

const LIST_START: &str = "\"tools\":[";
const MOST_LISTS: usize = 8;

pub fn definition(tool: &tools::Tool, services: &Services) -> Tool {
    let schema = |schema: &Value| Arc::new(schema.as_object().cloned().unwrap_or_default());
    let annotations = ToolAnnotations::new()
        .read_only(tool.origin.class == Class::Read)
        .destructive(tool.destructive)
        .idempotent(tool.idempotent)
        .open_world(tool.open_world);
    Tool::new(tool.name, tool.describe(&services.thresholds), schema(&tool.input_schema))
        .with_raw_output_schema(schema(&tool.output_schema))
        .with_annotations(annotations)
}

/// The JSON between the brackets, by the names in it.
#[derive(Default)]
pub struct ToolLists(Mutex<HashMap<Vec<&'static str>, Bytes>>);

impl ToolLists {
    pub fn get(&self, services: &Services, agent: &Limits) -> Result<Bytes> {
        let exposed = || tools::exposed(&services.actions.policy, agent);
        let names = Vec::from_iter(exposed().map(|tool| tool.name));
        let mut lists = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(list) = lists.get(&names) {
            return Ok(list.clone());
        }
        let each = exposed().map(|tool| serde_json::to_string(&definition(tool, services)));
        let list = Bytes::from(each.collect::<Result<Vec<_>, _>>()?.join(","));
        if lists.len() >= MOST_LISTS {
            lists.clear();
        }
        lists.insert(names, list.clone());
        Ok(list)
    }
}

pub async fn insert(list: Bytes, response: Response) -> Result<Response> {
    let (mut parts, body) = response.into_parts();
    let mut start = to_bytes(body, usize::MAX).await.map_err(Problem::internal)?;
    // The request's id cannot imitate it: quotes in that are escaped.
    let place = str::from_utf8(&start).ok().and_then(|json| json.find(LIST_START));
    let place = place.ok_or_else(|| Problem::internal("rmcp's answer has no list of tools"))?;
    parts.headers.insert(CONTENT_LENGTH, (start.len() + list.len()).into());
    let end = start.split_off(place + LIST_START.len());
    let pieces = futures_util::stream::iter([start, list, end].map(Ok::<_, Infallible>));
    Ok(Response::from_parts(parts, Body::from_stream(pieces)))
}
