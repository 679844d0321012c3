//! `doctor`: finds what would keep the server from working, and says how to mend it.

use anyhow::{Result, bail};

use super::say;
use crate::app::App;
use crate::auth::{agents, operators};
use crate::channels::Mailer;
use crate::config::{Config, Source};
use crate::domain::{Capability, Code, EventSlug, Limits, say, token};
use crate::pretix::{Event, Path, Reader, permission};

const TESTED_PRETIX: &str = "2026.8";

/// A collection, the permission to read it if one is needed, and the permission to write to it.
const PERMISSIONS: [(&str, Option<&str>, &str); 6] = [
    ("orders", Some("event.orders:read"), "event.orders:write"),
    ("vouchers", Some("event.vouchers:read"), "event.vouchers:write"),
    ("items", None, "event.items:write"),
    ("subevents", None, "event.subevents:write"),
    ("taxrules", None, "event.settings.tax:write"),
    ("checkinlists", None, "event.settings.general:write"),
];

#[derive(Default)]
struct Report {
    problems: usize,
}

impl Report {
    fn fine(&self, finding: &str) -> Result<()> {
        say(format!("ok       {finding}"))
    }

    fn warn(&self, finding: &str, remedy: &str) -> Result<()> {
        say(format!("warning  {finding}\n         {remedy}"))
    }

    fn problem(&mut self, finding: &str, remedy: &str) -> Result<()> {
        self.problems += 1;
        say(format!("PROBLEM  {finding}\n         {remedy}"))
    }
}

pub async fn run(source: &Source) -> Result<()> {
    let mut report = Report::default();
    let scratch =
        std::env::temp_dir().join(format!("pretix-mcp-doctor-{}", token::random_code(12)?));
    match open(source, &scratch, &report).await {
        Ok(app) => {
            report.fine("The settings are valid, and the database opens.")?;
            check_site(&mut report, &app).await?;
            check_agent_names(&report, &app).await?;
            check_pretix(&mut report, &app).await?;
            check_nudges(&mut report, &app).await?;
        }
        Err(error) => {
            report.problem(&format!("{error:#}"), "Correct this setting, then run doctor again.")?
        }
    }
    let _ = std::fs::remove_dir_all(scratch);
    if report.problems > 0 {
        bail!("found {}", say!(count_problem, count = report.problems));
    }
    Ok(())
}

/// It leaves no new database behind, which other commands would then take for the server's.
async fn open(source: &Source, scratch: &std::path::Path, report: &Report) -> Result<App> {
    let mut config = Config::read(source)?;
    let path = std::path::absolute(&config.storage.state_db)?;
    if !path.exists() && path.parent().is_some_and(std::path::Path::is_dir) {
        report.warn(
            &format!("There is no database at {} yet.", path.display()),
            "The first start makes it. If the server has run before, use its folder or set \
             STATE_DB.",
        )?;
        std::fs::create_dir(scratch)?;
        config.storage.state_db = scratch.join("empty.sqlite3");
    }
    App::look_at(config).await
}

async fn check_site(report: &mut Report, app: &App) -> Result<()> {
    let (config, db) = (&app.config, app.store().db());
    if config.general.bearer_token.is_none() && agents::list(db).await?.is_empty() {
        report.warn(
            "No agent has access yet.",
            "Connect one by OAuth, run `pretix-mcp agent add NAME`, or set MCP_BEARER_TOKEN.",
        )?;
    }
    if operators::list(db).await?.iter().all(|(.., has_password)| !has_password) {
        report.warn(
            "No operator can sign in.",
            "Run `pretix-mcp operator add NAME`, or open the link that `serve` prints.",
        )?;
    }
    if !config.http.is_https() && !config.http.bind.ip().is_loopback() {
        report.warn(
            "Tokens and passwords travel unencrypted.",
            "Put a TLS proxy in front, and set PUBLIC_URL to https://….",
        )?;
    }
    if config.http.is_https() && config.http.trusted_proxies.is_empty() {
        let remedy = "Set TRUSTED_PROXIES to its address, or all visitors share one sign-in limit.";
        report.warn("A proxy is in front, but TRUSTED_PROXIES is unset.", remedy)?;
    }
    if app.store().paused_by().await?.is_some() {
        report.warn(
            "Changes are paused.",
            "Run `pretix-mcp resume` once agents may change pretix again.",
        )?;
    }
    if !can_write(config) {
        report.warn(
            "Agents can only read.",
            "To let them propose changes, set MCP_CAPABILITIES=read,write,write:high-risk.",
        )?;
    }
    Ok(())
}

/// A rule for an agent that does not exist binds nobody.
async fn check_agent_names(report: &Report, app: &App) -> Result<()> {
    let (agents, file) = (agents::list(app.store().db()).await?, &app.services.actions.policy.file);
    let known = agents.iter().map(|agent| agent.name.as_str()).chain(agents::RESERVED_NAMES);
    for stranger in file.agents_other_than(&Vec::from_iter(known)) {
        report.warn(
            &format!("POLICY_FILE names the agent {stranger}, which does not exist."),
            "Compare it with `pretix-mcp agent list`; ignore this if it is yet to be added.",
        )?;
    }
    Ok(())
}

async fn check_nudges(report: &mut Report, app: &App) -> Result<()> {
    if let Some(mail) = &app.config.nudges.mail {
        match Mailer::new(mail).check().await {
            Ok(()) => report.fine("The mail server answers.")?,
            Err(failure) => report.problem(
                &format!("No mail can be sent: {}.", failure.cause),
                "Correct SMTP_URL.",
            )?,
        }
    }
    let Some(identifier) = &app.config.mirror.consent_question else { return Ok(()) };
    let reader = &app.services.actions.reader;
    let Ok(slugs) = reader.event_slugs().await else { return Ok(()) };
    for slug in slugs {
        let questions = reader.all(&Path::event(&slug).join("questions")).await.unwrap_or_default();
        if questions
            .iter()
            .any(|question| question["identifier"] == **identifier && question["type"] == "B")
        {
            return report.fine(&format!("Event {slug} asks for consent to nudges."));
        }
    }
    report.warn(
        "No event has the yes/no question in NUDGE_CONSENT_QUESTION.",
        "Give such a question that identifier in pretix, or correct the setting.",
    )
}

async fn check_pretix(report: &mut Report, app: &App) -> Result<()> {
    let (config, reader) = (&app.config, &app.services.actions.reader);
    match reader.version().await {
        Ok(version) => {
            report.fine(&format!("pretix {version} answers, and accepts the token."))?;
            if !version.starts_with(&format!("{TESTED_PRETIX}.")) {
                report.warn(
                    &format!(
                        "This server is tested with pretix {TESTED_PRETIX}, not with {version}."
                    ),
                    "Previews follow that version's rules. An outcome that differs is reported \
                     after the step, so watch the first changes.",
                )?;
            }
        }
        Err(problem) if problem.code == Code::NotAllowed => {
            return report.problem(
                "pretix does not accept the token.",
                "Create a token under Organizer > Teams, and set PRETIX_API_TOKEN.",
            );
        }
        Err(problem) => {
            return report.problem(
                &problem.to_string(),
                "Check PRETIX_BASE_URL, and PRETIX_HOST_HEADER if it is a container name.",
            );
        }
    }
    let Ok(slugs) = reader.event_slugs().await else {
        let finding = format!("The token cannot see the organizer {}.", config.pretix.organizer);
        return report.problem(
            &finding,
            "Set PRETIX_ORGANIZER to the short name of the organizer whose team owns the token.",
        );
    };

    check_event_names(report, app, &slugs).await?;

    match slugs
        .iter()
        .find(|slug| app.services.actions.policy.allows_event(slug, &Limits::default()))
    {
        Some(slug) => {
            check_permissions(report, reader, slug, can_write(config)).await?;
            check_optional_permissions(report, reader, can_write(config)).await
        }
        None => report.warn(
            "There is no event to check the token's permissions on.",
            "Give its team access to an event.",
        ),
    }
}

/// A misspelt name is no error where it is set, since its event may be yet to be created.
async fn check_event_names(report: &mut Report, app: &App, seen: &[EventSlug]) -> Result<()> {
    let mut lists = vec![("PRETIX_EVENT_ALLOWLIST".to_owned(), &app.config.access.ceiling.events)];
    let agents = agents::list(app.store().db()).await?;
    lists
        .extend(agents.iter().map(|agent| (format!("Agent {}", agent.name), &agent.limits.events)));
    let rules = &app.services.actions.policy.file.rules;
    lists.extend(rules.iter().map(|rule| (format!("POLICY_FILE ({})", rule.name), &rule.events)));
    for (owner, named) in lists {
        for missing in named.iter().filter(|slug| !seen.contains(slug)) {
            report.warn(
                &format!("{owner} names the event {missing}, which the token cannot see."),
                "Check its spelling and case, and the team's events; ignore this if it is yet to \
                 be created.",
            )?;
        }
    }
    Ok(())
}

/// A team has the same permissions on all its events, so one tells.
async fn check_permissions(
    report: &mut Report,
    reader: &Reader,
    slug: &EventSlug,
    with_writes: bool,
) -> Result<()> {
    let mut missing = Vec::new();
    for (collection, read, write) in PERMISSIONS {
        let path = Path::event(slug).join(collection);
        if read.is_some() && reader.count(&path).await.is_err() {
            missing.extend(read);
        }
        if with_writes && !reader.may_create(&path).await? {
            missing.push(write);
        }
    }
    if Event::settings(reader, slug).await?.is_null() {
        let finding =
            "The token cannot read event settings, so agents cannot read them or change anything.";
        let remedy =
            "Older versions of pretix show them only to a team that may change event settings.";
        if with_writes { report.problem(finding, remedy)? } else { report.warn(finding, remedy)? }
    }
    if missing.is_empty() {
        let finding = format!("The token has the permissions that it needs (checked on {slug}).");
        // pretix tells these only to a request that writes.
        let unchecked = " Not checked: organizer.events:create, event.settings.payment:write and \
                         event.settings.invoicing:write.";
        return report.fine(&(finding + if with_writes { unchecked } else { "" }));
    }
    report.problem(
        &format!("The token lacks {}.", missing.join(", ")),
        "Grant these to its team under Organizer > Teams.",
    )
}

async fn check_optional_permissions(
    report: &Report,
    reader: &Reader,
    with_writes: bool,
) -> Result<()> {
    for permission in permission::OPTIONAL {
        let mut lacking = permission.lacking(reader).await?;
        lacking.retain(|name| with_writes || *name != permission.write);
        if !lacking.is_empty() {
            report.warn(
                &format!("The token lacks {}.", lacking.join(", ")),
                &format!(
                    "Only the tools for {} need that. To use them, grant it under Organizer > Teams.",
                    permission.serves
                ),
            )?;
        }
    }
    Ok(())
}

fn can_write(config: &Config) -> bool {
    config.access.ceiling.capabilities.iter().any(|capability| *capability != Capability::Read)
}
