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
pub fn meant_by<'a>(given: &str, known: &'a [String]) -> Option<&'a str> {
    let name = given.to_ascii_uppercase().replace(['-', '.', ' '], "_");
    let section = name.strip_prefix("PRETIX_").map(first_word);
    if known.iter().any(|setting| setting == given)
        || section.is_some_and(|section| PRETIX_SECTIONS.contains(&section))
    {
        return None;
    }
    let distance = |setting: &str| strsim::damerau_levenshtein(&name, setting);
    let is_near = |setting: &&str| match setting.len() {
        _ if SAFEGUARDS.contains(setting) && resembles_safeguard(&name, setting) => true,
        LONG_NAME.. => distance(setting) <= 2,
        _ if is_ours(&name) && is_ours(setting) => distance(setting) <= 1,
        _ => is_slip(&name, setting) && sorted(first_word(&name)) == sorted(first_word(setting)),
    };
    known.iter().map(String::as_str).filter(is_near).min_by_key(|setting| distance(setting))
}

/// Whatever its prefix, its underscores and its word for an allowlist.
fn resembles_safeguard(name: &str, setting: &str) -> bool {
    let [own, theirs] = [name, setting].map(|name| {
        let stem = name.trim_start_matches("PRETIX_").trim_start_matches("MCP_").replace('_', "");
        let subject = ["ALLOWLIST", "WHITELIST", "ALLOWED"]
            .iter()
            .fold(stem.clone(), |rest, word| rest.replace(word, ""));
        (subject != stem, subject)
    });
    match (own, theirs) {
        ((true, own), (true, _)) if own.is_empty() => {
            is_ours(name) && first_word(name) == first_word(setting)
        }
        // Other programs read ALLOWED_TOOLS.
        ((true, own), (true, theirs)) => {
            (is_ours(name) || name.ends_with("LIST") || theirs == "EVENT") && is_slip(&own, &theirs)
        }
        ((false, own), (false, theirs)) => is_slip(&own, &theirs),
        _ => false,
    }
}

fn is_ours(name: &str) -> bool {
    matches!(first_word(name), "PRETIX" | "MCP")
}

/// One letter too many, too few or out of place. Another letter often makes another word.
fn is_slip(name: &str, setting: &str) -> bool {
    strsim::damerau_levenshtein(name, setting) <= 1
        && (name.len() != setting.len() || sorted(name) == sorted(setting))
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
    use crate::config::KNOWN;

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
            ("POLCY_FILE", "POLICY_FILE"),
            ("POLICYFILE", "POLICY_FILE"),
            ("AUDITLOG", "AUDIT_LOG"),
            ("PIIMODE", "PII_MODE"),
            ("PI_MODE", "PII_MODE"),
            ("STATEDB", "STATE_DB"),
            ("PRETIX_EVENTS_ALLOWED", "PRETIX_EVENT_ALLOWLIST"),
            ("PRETIX_ALLOWLIST", "PRETIX_EVENT_ALLOWLIST"),
            ("MCP_EVENTS_ALLOW_LIST", "PRETIX_EVENT_ALLOWLIST"),
            ("MCP_ALLOWED_TOOLS", "MCP_TOOL_ALLOWLIST"),
            ("POLICY_FILES", "POLICY_FILE"),
        ] {
            assert_eq!(meant_by(given, &KNOWN), Some(meant), "{given}");
        }
    }

    #[test]
    fn the_variables_of_pretix_and_of_other_programs_are_left_alone() {
        let others = "PATH HOME TCP_PORT APP_HOST GCP_HOST EMAIL_FROM LOGLEVEL STATE_DIR \
                      SMTP_USER SMTP_URI PUBLIC_URI PID_MODE API_MODE ALLOWED_TOOLS ALLOWLIST \
                      ALLOWED_HOSTS PUBLIC_IP MCP_TIMEOUT PRETIX_PORT PRETIX_MCP_PORT \
                      PRETIX_MCP_SERVICE_HOST PRETIX_MAIL_FROM PRETIX_PRETIX_URL \
                      PRETIX_DATABASE_HOST PRETIX_CONFIG_FILE POSTGRES_PASSWORD";
        for name in others.split_whitespace().chain(KNOWN.iter().map(String::as_str)) {
            assert_eq!(meant_by(name, &KNOWN), None, "{name}");
        }
    }
}
