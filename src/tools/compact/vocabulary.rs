//! Each tool's title, and the words that organisers use for its job.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// A test makes sure that the file can be read.
pub(super) static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("vocabulary.toml")).unwrap_or_default());

#[derive(Default, Deserialize)]
pub(super) struct Vocabulary {
    pub filler: String,
    pub questions: String,
    pub everyday: String,
    pub synonyms: Vec<String>,
    /// By tool: its title, then English and German phrases.
    pub tools: BTreeMap<String, [String; 3]>,
}

pub fn title_of(tool: &str) -> &'static str {
    match tool {
        "find_tools" => "Find tools for a job",
        "get_tool_schemas" => "Read tools' arguments",
        "call_read_tool" => "Read from the shop",
        "call_write_tool" => "Change the shop",
        _ => VOCABULARY.tools.get(tool).map_or("", |[title, ..]| title),
    }
}
