//! Telling a misspelt setting from a variable that belongs to something else.

/// pretix reads `PRETIX_<SECTION>_<KEY>`, and may share an environment with this server.
const PRETIX_SECTIONS: [&str; 19] = [
    "CACHE",
    "CELERY",
    "CONFIG",
    "DATABASE",
    "DBREADONLY",
    "DJANGO",
    "ENTROPY",
    "GEOIP",
    "LANGUAGES",
    "LOCALE",
    "MAIL",
    "MEMCACHED",
    "METRICS",
    "PRETIX",
    "REDIS",
    "REPLICA",
    "SENTRY",
    "TOOLS",
    "URLS",
];
/// Without one of these, agents can do more than was meant. So a wrong prefix counts too.
const SAFEGUARDS: [&str; 7] = [
    "AUDIT_LOG",
    "MCP_TOOLSETS",
    "MCP_TOOL_ALLOWLIST",
    "PII_MODE",
    "POLICY_FILE",
    "PRETIX_EVENT_ALLOWLIST",
    "STATE_DB",
];
/// Shorter names lie close to those of other programs, such as `TCP_PORT` to `MCP_PORT`.
const LONG_NAME: usize = 14;

/// The setting that `given` was probably meant to be.
pub fn meant_by<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = given.to_ascii_uppercase().replace(['-', '.', ' '], "_");
    let name = name.replace("WHITELIST", "ALLOWLIST").replace("ALLOWED_EVENTS", "EVENT_ALLOWLIST");
    let section = name.strip_prefix("PRETIX_").map(first_word);
    if known.contains(&given) || section.is_some_and(|section| PRETIX_SECTIONS.contains(&section)) {
        return None;
    }
    let distance = |setting: &str| strsim::damerau_levenshtein(&name, setting);
    let is_near = |setting: &&str| {
        let is_typo = match setting.len() {
            LONG_NAME.. => distance(setting) <= 2,
            _ => distance(setting) <= 1 && sorted(first_word(&name)) == sorted(first_word(setting)),
        };
        is_typo || SAFEGUARDS.contains(setting) && has_other_prefix(&name, setting)
    };
    known.iter().copied().filter(is_near).min_by_key(|setting| distance(setting))
}

fn has_other_prefix(name: &str, setting: &str) -> bool {
    fn stem(name: &str) -> &str {
        name.trim_start_matches("PRETIX_").trim_start_matches("MCP_")
    }
    let is_ours = stem(name) != name || name.ends_with("ALLOWLIST");
    is_ours && strsim::damerau_levenshtein(stem(name), stem(setting)) <= 1
}

fn first_word(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}

fn sorted(word: &str) -> Vec<u8> {
    let mut letters = word.as_bytes().to_vec();
    letters.sort_unstable();
    letters
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::source::KNOWN;

    #[test]
    fn a_near_miss_is_traced_to_its_setting() {
        for (given, meant) in [
            ("PRETIX_EVENTS_ALLOWLIST", "PRETIX_EVENT_ALLOWLIST"),
            ("PRETIX_EVENT_ALLOW_LIST", "PRETIX_EVENT_ALLOWLIST"),
            ("PRETIX_EVENT_WHITELIST", "PRETIX_EVENT_ALLOWLIST"),
            ("PRETIX_ALLOWED_EVENTS", "PRETIX_EVENT_ALLOWLIST"),
            ("pretix_event_allowlist", "PRETIX_EVENT_ALLOWLIST"),
            ("EVENT_ALLOWLIST", "PRETIX_EVENT_ALLOWLIST"),
            ("MCP_EVENTS_ALLOWLIST", "PRETIX_EVENT_ALLOWLIST"),
            ("PRETIX_ORGANISER", "PRETIX_ORGANIZER"),
            ("MCP_TOOLS_ALLOWLIST", "MCP_TOOL_ALLOWLIST"),
            ("MPC_TOOLSETS", "MCP_TOOLSETS"),
            ("MCP_POLICY_FILE", "POLICY_FILE"),
            ("POLICY_FILES", "POLICY_FILE"),
        ] {
            assert_eq!(meant_by(given, KNOWN), Some(meant), "{given}");
        }
    }

    #[test]
    fn the_variables_of_pretix_and_of_other_programs_are_left_alone() {
        let others = "PATH HOME TCP_PORT APP_HOST GCP_HOST EMAIL_FROM LOGLEVEL STATE_DIR SMTP_USER \
            ALLOWED_HOSTS PUBLIC_IP MCP_TIMEOUT PRETIX_PORT PRETIX_MCP_PORT PRETIX_MCP_SERVICE_HOST \
            PRETIX_MAIL_FROM PRETIX_PRETIX_URL PRETIX_DATABASE_HOST PRETIX_CONFIG_FILE POSTGRES_PASSWORD";
        for name in others.split_whitespace().chain(KNOWN.iter().copied()) {
            assert_eq!(meant_by(name, KNOWN), None, "{name}");
        }
    }
}
