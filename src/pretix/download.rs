//! The file that one of pretix's exporters makes.

use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use reqwest::header::CONTENT_DISPOSITION;
use reqwest::{Method, Response};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout;

use super::complaint::complaint;
use super::http::{read_reply, root_cause};
use super::permission::refusal;
use super::reader::unavailable;
use super::{Path, Reader};
use crate::domain::{EventSlug, Problem, Result, Text, say};
use crate::metrics::METRICS;

/// For the head of the answer, and then for each piece. A large file may take any time in all.
const SILENCE: Duration = Duration::from_secs(30);

/// The two ids under which pretix keeps a run of an exporter.
#[derive(Clone, Serialize, Deserialize)]
pub struct ExportJob {
    task: String,
    file: String,
}

pub enum Download {
    Ready(Box<File>),
    Running,
    Empty,
    /// With pretix's reason, if it gives one.
    Failed(Option<Text>),
    Gone,
}

/// Its content has not been read yet.
pub struct File {
    /// Plain ASCII without quotes or slashes.
    pub name: String,
    pub bytes: Option<u64>,
    response: Response,
}

impl ExportJob {
    /// Takes only the ids from pretix's link, so the token never goes to a host that it names.
    pub fn of(answer: &Value) -> Option<Self> {
        let (_, ids) = answer["download"].as_str()?.rsplit_once("/download/")?;
        let (task, file) = ids.trim_end_matches('/').split_once('/')?;
        let is_uuid =
            |id: &str| id.len() == 36 && id.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
        (is_uuid(task) && is_uuid(file)).then(|| Self { task: task.into(), file: file.into() })
    }
}

impl Path {
    /// The exporter that a request to this path runs.
    pub fn exporter(&self) -> Option<&str> {
        match self.below_event()?[..] {
            ["exporters", exporter, "run"] => Some(exporter),
            _ => None,
        }
    }
}

impl Reader {
    /// pretix gives a file only to the token that asked for it.
    pub fn token_digest(&self) -> &str {
        &self.http.token_digest
    }

    pub async fn download(
        &self,
        event: &EventSlug,
        exporter: &str,
        job: &ExportJob,
    ) -> Result<Download> {
        if let Some(left) = self.http.throttle.time_left() {
            return Err(unavailable(say!(limiting_for_seconds, seconds = left.as_secs())));
        }
        let path = Path::event(event).join("exporters").key(exporter);
        let path = path.join("download").key(&job.task).key(&job.file);
        let started = Instant::now();
        let response = in_time(self.http.request(Method::GET, &path).send()).await;
        let status = response.as_ref().ok().map(|response| response.status().as_u16());
        METRICS.count_pretix(status, started.elapsed());
        let response = response?;
        // A gateway's sign-in page also comes with 200, but not as an attachment.
        let disposition = response.headers().get(CONTENT_DISPOSITION);
        if let Some(disposition) = disposition.filter(|_| status == Some(200)) {
            let name = safe_name(
                &format!("{event}_{exporter}"),
                &String::from_utf8_lossy(disposition.as_bytes()),
            );
            return Ok(match response.content_length() {
                Some(0) => Download::Empty,
                bytes => Download::Ready(Box::new(File { name, bytes, response })),
            });
        }
        let reply = in_time(read_reply(response)).await?;
        self.http.throttle.count();
        self.http.throttle.heed(reply.status.as_u16(), reply.retry_after);
        match (reply.status.as_u16(), &reply.json) {
            (409, Some(_)) => Ok(Download::Running),
            (410, Some(body)) => Ok(failure(&body["message"])),
            (404, Some(_)) => Ok(Download::Gone),
            (401, Some(_)) => Err(Problem::bad_token()),
            (403, Some(_)) => Err(refusal(None)),
            _ => Err(unavailable(reply.oddity())),
        }
    }
}

impl File {
    /// Ends with an error if pretix breaks off, so that half a file cannot pass for a whole one.
    pub fn into_stream(self) -> impl Stream<Item = Result<Vec<u8>>> {
        stream::try_unfold(self.response, |mut response| async move {
            Ok(in_time(response.chunk()).await?.map(|piece| (piece.into(), response)))
        })
    }
}

async fn in_time<T>(work: impl Future<Output = reqwest::Result<T>>) -> Result<T> {
    let done = timeout(SILENCE, work).await.map_err(|_| unavailable(say!(pretix_too_slow)))?;
    done.map_err(|error| unavailable(root_cause(&error.without_url())))
}

/// pretix words the message in the event's language, and has no code for an empty export.
fn failure(message: &Value) -> Download {
    let says = |words: &[&str]| {
        message.as_str().is_some_and(|text| words.iter().any(|words| text.contains(words)))
    };
    if says(&["not contain any data", "keine Daten"]) {
        return Download::Empty;
    }
    let cause = complaint(message);
    Download::Failed((!cause.is_empty() && !says(&["Unknown file ID"])).then_some(cause))
}

/// Only the extension is pretix's, whose names can be as vague as `export.xlsx`.
fn safe_name(stem: &str, disposition: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    let stem = stem.replace(|c: char| !is_plain(c) && c != '-', "_");
    let extension = disposition.trim_end_matches('"').rsplit_once('.').map(|(_, end)| end);
    let extension =
        extension.filter(|end| (1..=8).contains(&end.len()) && end.chars().all(is_plain));
    format!("{stem}.{}", extension.unwrap_or("bin"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_plain() {
        for (stem, disposition, name) in [
            ("gala.27_orderlist", "attachment; filename=\"export.xlsx\"", "gala_27_orderlist.xlsx"),
            ("a/\"ü", "attachment; filename=\"a.b\"; c=\"d\"", "a___.bin"),
            ("a", "attachment", "a.bin"),
        ] {
            assert_eq!(safe_name(stem, disposition), name);
        }
    }
}
