//! The tables of a plan. An action's page shows the start of a long one, and links to the whole.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;

use super::Site;
use super::frame::Frame;
use super::page::{Page, render};
use super::session::Session;
use crate::actions::Action;
use crate::domain::{Problem, Text, say};
use crate::plan::{Part, Plan, Table};

const FIRST_ROWS: usize = 20;

pub struct TableView<'a> {
    pub whole: &'a Table,
    pub rows: &'a [Vec<Text>],
    /// Where all rows are, if these are only the first.
    pub link: Option<String>,
}

impl<'a> TableView<'a> {
    pub fn all_of(action: &Action, index: usize, part: &'a Part) -> Vec<Self> {
        let view = |(number, whole): (usize, &'a Table)| match whole.rows.get(..FIRST_ROWS) {
            Some(rows) if whole.rows.len() > Table::LONG => {
                let link = format!("/actions/{}/{index}/tables/{number}", action.id);
                Self { whole, rows, link: Some(link) }
            }
            _ => Self { whole, rows: &whole.rows, link: None },
        };
        part.tables.iter().enumerate().map(view).collect()
    }

    pub fn extent(&self) -> Text {
        say!(some_of_the_rows, shown = self.rows.len(), all = self.whole.rows.len())
    }
}

#[derive(Template)]
#[template(path = "long_table.html")]
struct LongTable<'a> {
    frame: Frame,
    action: &'a Action,
    plan: &'a Plan,
    table: TableView<'a>,
    page: usize,
    pages: usize,
}

#[derive(Deserialize)]
pub struct Paging {
    pub page: Option<usize>,
}

pub async fn show(
    State(site): State<Site>,
    session: Session,
    Path((id, index, number)): Path<(String, usize, usize)>,
    Query(paging): Query<Paging>,
) -> Page {
    let action = &site.store().get(&id).await?;
    session.role_on(action)?;
    let plan = &site.store().plan_or_none(action).await?;
    let whole = plan.parts.get(index).and_then(|part| part.tables.get(number));
    let whole = whole.ok_or_else(|| Problem::not_found(say!(no_such_page)))?;
    let pages = whole.rows.len().div_ceil(Table::LONG).max(1);
    let page = paging.page.unwrap_or(1).clamp(1, pages);
    let rows = whole.rows.chunks(Table::LONG).nth(page - 1).unwrap_or_default();
    let (frame, table) =
        (Frame::new(&site, &session, "").await?, TableView { whole, rows, link: None });
    Ok(render(StatusCode::OK, &LongTable { frame, action, plan, table, page, pages }))
}
