//! One action: what it will do, and what has become of it.

use askama::Template;
use axum::extract::{Path, Query, State as Extract};
use axum::http::StatusCode;
use jiff::tz::TimeZone;

use super::frame::Frame;
use super::letters::Letters;
use super::nudges::Samples;
use super::page::{Failure, Page, render};
use super::session::Session;
use super::tables::{Paging, TableView};
use super::{Site, codes, language, picture, wording};
use crate::actions::{
    Action, MAX_COMMENT_CHARS, Made, PartReport, PartState, Place, Progress, State, StepState,
    Successors, export_link,
};
use crate::audit::{Actor, Filter, Record};
use crate::auth::{Role, passkeys};
use crate::domain::{Problem, Text, Time, ToText, say};
use crate::plan::{Part, Plan, Row, Step, Totals};
use crate::pretix::picture::Picture;
use crate::tools;

const PARTS_PER_PAGE: usize = 100;
/// More parts than this are folded to one line each.
const UNFOLDED_PARTS: usize = 4;

#[derive(Template)]
#[template(path = "action.html")]
struct ActionPage<'a> {
    frame: Frame,
    site: &'a Site,
    action: &'a Action,
    plan: &'a Plan,
    totals: Totals<'a>,
    samples: Option<Samples<'a>>,
    letters: Letters,
    /// Those on this page.
    parts: Vec<PartView<'a>>,
    /// Of all pages, those that are not done and will not be, by their state.
    unfinished: Vec<(PartState, Vec<PartReport<'a>>)>,
    /// What a partial action has done.
    applied: Option<Totals<'a>>,
    /// The action that proposes its rest.
    finisher: Option<String>,
    successors: Successors,
    may_edit: bool,
    /// Approving takes a passkey, and the reader has none.
    lacks_passkey: bool,
    /// It did not run, and its call is still stored.
    may_plan_again: bool,
    unknown_steps: Vec<(Place, &'a Part, &'a Step)>,
    may_see_codes: bool,
    done: usize,
    page: usize,
    pages: usize,
    /// The start of the agent's call.
    arguments: Option<String>,
    timeline: Vec<Record>,
    /// Why the last click did nothing, with the comment that was typed.
    refusal: Option<(Text, String)>,
}

impl ActionPage<'_> {
    fn has_my_approval(&self) -> bool {
        self.action.is_approved_by(Actor::Operator(&self.frame.operator))
    }

    fn typed_comment(&self) -> &str {
        self.refusal.as_ref().map_or("", |(_, comment)| comment)
    }

    fn run_at(&self) -> Option<Text> {
        self.action.run_at.map(|at| Time::show(at.timestamp(), &zone_of(self.plan)))
    }

    fn zone(&self) -> String {
        zone_of(self.plan).iana_name().unwrap_or("UTC").to_owned()
    }

    fn tables_about_plan(&self) -> Vec<TableView<'_>> {
        let parts = self.plan.parts.iter().enumerate();
        let all = parts.flat_map(|(index, part)| TableView::all_of(self.action, index, part));
        all.filter(|table| table.whole.is_about_plan).collect()
    }

    fn count_unfinished(&self) -> usize {
        self.unfinished.iter().map(|(_, reports)| reports.len()).sum()
    }

    /// How many of the changes in this state are listed apart.
    fn named(&self, state: &PartState) -> usize {
        if *state == PartState::NeverStarted { 10 } else { PARTS_PER_PAGE }
    }

    fn approvers(&self) -> Text {
        let names = self.action.approvals.iter().map(|approval| wording::actor(&approval.actor));
        names.reduce(|first, second| say!(both, first, second)).unwrap_or_default()
    }

    /// Why it ended or stands still, unless another part of the page says so.
    fn cause(&self) -> Option<&Text> {
        let action = self.action;
        let is_told = |cause: &&Text| {
            cause.to_string() == say!(may_have_run).to_string()
                || !action.differences.is_empty() && action.state == State::Partial
        };
        action.stored_problem().map(|problem| &problem.cause).filter(|cause| !is_told(cause))
    }
}

struct PartView<'a> {
    part: &'a Part,
    /// `None` until the action runs.
    state: Option<PartState>,
    link: Option<String>,
    index: u32,
    tables: Vec<TableView<'a>>,
    has_picture: bool,
    export_url: Option<String>,
    made: Option<Made>,
    steps: Vec<(&'a Step, StepState)>,
}

impl<'a> PartView<'a> {
    fn new(
        site: &Site,
        action: &Action,
        progress: &'a Progress,
        report: PartReport<'a>,
        is_running: bool,
    ) -> Self {
        let PartReport { index, part, state, .. } = report;
        let is_export = part.steps.iter().any(|step| step.request.path.exporter().is_some());
        let is_to_come = is_running && state == PartState::NeverStarted;
        let state_of =
            |step| progress.get((index, step)).map_or(StepState::NotRun, |record| record.state);
        Self {
            part,
            state: (!progress.is_empty() && !is_to_come).then_some(state),
            link: part.control_page.as_ref().map(|page| site.config.pretix.control_url(page)),
            index,
            tables: TableView::all_of(action, index as usize, part),
            has_picture: picture::of(part).is_some(),
            export_url: (is_export && state == PartState::Done)
                .then(|| export_link(&site.config.http.public_url, action, index).1),
            made: Made::by(progress, index, part),
            steps: (0..).zip(&part.steps).map(|(number, step)| (step, state_of(number))).collect(),
        }
    }

    /// The rows that have a "before", each with it, and those that have none.
    fn rows(&self) -> (Vec<(Row, Text)>, Vec<Row>) {
        let (changes, facts): (Vec<Row>, _) =
            self.part.main_rows().into_iter().partition(|row| row.before.is_some());
        (
            changes
                .into_iter()
                .filter_map(|row| row.before.clone().map(|before| (row, before)))
                .collect(),
            facts,
        )
    }

    fn is_long(row: &Row, before: &Text) -> bool {
        [before, &row.after].iter().any(|text| text.for_person(language::of_reader()).len() > 60)
    }

    fn body(step: &Step) -> String {
        match &step.request.body {
            body if body.is_null() => String::new(),
            // The page shows a picture itself, and a seating plan can take megabytes.
            body if Picture::in_body(body).is_some() || body["layout"].is_object() => {
                start_of(body.to_string())
            }
            body => format!("{body:#}"),
        }
    }
}

pub async fn show(
    Extract(site): Extract<Site>,
    session: Session,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
) -> Page {
    page(&site, &session, &id, paging.page.unwrap_or(1), None).await
}

/// A guest list can take a megabyte.
fn start_of(arguments: String) -> String {
    let start: String = arguments.chars().take(2000).collect();
    if start.len() < arguments.len() { start + "…" } else { start }
}

/// The clock on which a person names a time for it.
pub(super) fn zone_of(plan: &Plan) -> TimeZone {
    plan.scopes().first().map_or(TimeZone::UTC, |scope| scope.locale().zone)
}

pub(super) async fn page(
    site: &Site,
    session: &Session,
    id: &str,
    page: usize,
    refusal: Option<(Problem, String)>,
) -> Page {
    let store = site.store();
    let mut frame = Frame::new(site, session, "").await?;
    let action = store.get(id).await?;
    frame.may_decide = session.role_on(&action)? >= Role::Approver;
    let plan = store.plan_or_none(&action).await?;
    let progress = store.progress(&action).await?;
    let mut timeline = store
        .audit
        .records(&Filter { action: action.id.clone(), ..Filter::default() }, 50)
        .await?
        .rows;
    timeline.reverse();
    let pages = plan.parts.len().div_ceil(PARTS_PER_PAGE).max(1);
    let page = page.clamp(1, pages);
    let is_running = action.state == State::Executing;
    let reports = || progress.parts(&plan, is_running);
    let view = |report| PartView::new(site, &action, &progress, report, is_running);
    let states = [
        PartState::HalfDone,
        PartState::Unknown,
        PartState::Failed,
        PartState::Skipped,
        PartState::NeverStarted,
    ];
    // A restored backup does not know how far an action came.
    let is_told = |state: &PartState| {
        !(progress.is_empty()
            || action.may_have_run
            || is_running && *state == PartState::NeverStarted)
    };
    let grouped = states
        .into_iter()
        .filter(is_told)
        .map(|state| (state, Vec::from_iter(reports().filter(|report| report.state == state))));
    let refusal = refusal.map(|(problem, comment)| (Failure::from(problem), comment));
    let status = refusal.as_ref().map_or(StatusCode::OK, |(failure, _)| failure.status);
    let call = store.current_call(&action).await?.filter(|_| frame.may_decide);
    let successors = store.successors_of(&action.id).await?;
    let page = ActionPage {
        may_edit: call.as_ref().is_some_and(|call| {
            !tools::editable_in(&call.arguments, &zone_of(&plan)).is_empty()
                || !tools::orders_in(&plan).is_empty()
        }),
        lacks_passkey: action.needs_passkey
            && passkeys::of(store.db(), session.operator.id).await?.is_empty(),
        may_plan_again: call.is_some()
            && action.did_not_run()
            && !action.may_have_run
            && successors.repeat.is_none(),
        successors,
        site,
        action: &action,
        plan: &plan,
        totals: plan.totals(),
        samples: plan
            .campaign
            .as_ref()
            .map(|campaign| Samples::of(site, &campaign.terms))
            .transpose()?,
        letters: Letters::of(site, &frame, &action, &plan).await?,
        parts: reports().skip((page - 1) * PARTS_PER_PAGE).take(PARTS_PER_PAGE).map(view).collect(),
        unfinished: grouped.filter(|(_, reports)| !reports.is_empty()).collect(),
        applied: (action.state == State::Partial && !action.may_have_run && action.has_plan())
            .then(|| progress.applied(&plan)),
        finisher: store.finisher_of(&action.id).await?,
        unknown_steps: progress.unknown_steps(&plan).collect(),
        may_see_codes: codes::may_see(session, &action),
        done: progress.count_parts(&plan, StepState::Done),
        page,
        pages,
        frame,
        arguments: store.arguments(&action).await?.map(start_of),
        timeline,
        refusal: refusal.map(|(failure, comment)| (failure.message, comment)),
    };
    Ok(render(status, &page))
}
