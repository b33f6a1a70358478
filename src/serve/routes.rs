//! The page's addresses. `POST /form` keeps the form and the text in step, and `POST /answer` finds the odds.

use std::net::IpAddr;
use std::sync::Arc;

use askama::Template;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::{Deserialize, Serialize};

use super::answers::Asking;
use super::draft::{Draft, Shown};
use super::edit::Edit;
use super::form::Form;
use super::guard::guard;
use super::library::{Entry, Library};
use super::work::{heavy, light};
use crate::games::GAMES;
use crate::limits;
use crate::problem::{Error, Result};
use crate::report::html::STYLE;

type Shared = State<Arc<Library>>;

pub fn routes(library: Arc<Library>, listening: IpAddr) -> Router {
    let asset =
        |kind: &'static str, text: &'static str| get(move || async move { ([(header::CONTENT_TYPE, kind)], text) });
    Router::new()
        .route("/", get(page))
        .route("/report.css", asset("text/css", STYLE))
        .route("/page.css", asset("text/css", include_str!("assets/page.css")))
        .route("/page.js", asset("text/javascript", include_str!("assets/page.js")))
        .route("/form", post(form))
        .route("/answer", post(answer))
        .layer(DefaultBodyLimit::max(limits::PAGE_BYTES))
        .layer(middleware::from_fn_with_state(listening, guard))
        .with_state(library)
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, Json(self.problems().iter().map(Shown::from).collect::<Vec<_>>()))
            .into_response()
    }
}

#[derive(Template)]
#[template(path = "live.html")]
struct Page {
    scenarios: Vec<Entry>,
}

async fn page(State(library): Shared) -> Result<Html<String>> {
    let scenarios = light(move || Ok(library.refresh())).await?;
    Ok(Html(Page { scenarios }.to_string()))
}

/// An attempt or a file to open, or else the browser's text with any change made in the form.
#[derive(Deserialize)]
#[serde(untagged)]
enum Editing {
    Open { open: String },
    Edit { draft: Draft, edit: Option<Edit> },
}

#[derive(Serialize)]
struct Edited {
    draft: Draft,
    attempt: Option<String>,
    title: Option<String>,
    /// None if the text is too broken to make one from.
    form: Option<String>,
    problems: Vec<Shown>,
}

fn edit(editing: Editing, library: &Library) -> Result<Edited> {
    let draft = match editing {
        Editing::Open { open } => library.open(&open)?,
        Editing::Edit { draft, edit: None } => draft,
        Editing::Edit { draft, edit: Some(edit) } => draft.edited(&edit, &draft.load(library)?, library)?,
    };
    let shown = |problems: &[crate::problem::Problem]| problems.iter().map(Shown::from).collect();
    let scenario = match draft.load(library) {
        Ok(scenario) => scenario,
        Err(error) => {
            return Ok(Edited { draft, attempt: None, title: None, form: None, problems: shown(error.problems()) });
        }
    };
    // In a sweep, that the rules refuse the first cell is no slip.
    let built = scenario.cells[0].build();
    let error = built.as_ref().err().filter(|error| scenario.cells.len() == 1 || !error.is_refusal());
    let (problems, characters) = (error.map_or(&[][..], Error::problems), library.characters());
    let sheet = built.as_ref().ok().map(|(_, procedure)| &procedure.sheet);
    let form = Form::new(&scenario, sheet, problems, &characters, draft.character(library)).to_string();
    Ok(Edited {
        draft,
        attempt: Some(scenario.attempt.name.clone()),
        title: Some(scenario.title),
        form: Some(form),
        problems: shown(problems),
    })
}

async fn form(State(library): Shared, Json(editing): Json<Editing>) -> Result<Json<Edited>> {
    light(move || edit(editing, &library)).await.map(Json)
}

async fn answer(State(library): Shared, Json(asking): Json<Asking>) -> Result<String> {
    heavy(move |leash| asking.answer(&library, leash)).await
}
