//! The page's addresses: its four files, and `POST /ask` for all that its script wants.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Router, middleware};

use super::guard::guard;
use super::work::{heavy, light};
use crate::limits;
use crate::page::{Page, Request, refusal};
use crate::report::html::STYLE;

/// The script's parts share one scope, and the last of them starts it.
const SCRIPT: &str = concat!(
    include_str!("../page/script/answers.js"),
    include_str!("../page/script/changes.js"),
    include_str!("../page/script/elements.js"),
    include_str!("../page/script/files.js"),
    include_str!("../page/script/form.js"),
    include_str!("../page/script/history.js"),
    include_str!("../page/script/problems.js"),
    include_str!("../page/script/start.js"),
    include_str!("transport.js"),
);

pub fn routes(page: Arc<Page>, listening: IpAddr) -> Router {
    let asset = |kind: &'static str, text: &'static str| get(move || async move { ([(CONTENT_TYPE, kind)], text) });
    Router::new()
        .route("/", asset("text/html; charset=utf-8", include_str!("../page/page.html")))
        .route("/report.css", asset("text/css; charset=utf-8", STYLE))
        .route("/page.css", asset("text/css; charset=utf-8", include_str!("../page/page.css")))
        .route("/page.js", asset("text/javascript; charset=utf-8", SCRIPT))
        .route("/ask", post(ask))
        .layer(DefaultBodyLimit::max(limits::PAGE_BYTES))
        .layer(middleware::from_fn_with_state(listening, guard))
        .with_state(page)
}

async fn ask(State(page): State<Arc<Page>>, body: Bytes) -> impl IntoResponse {
    let reply = match Request::read(&body) {
        Ok(request) if request.is_heavy() => heavy(move |leash| page.reply(request, Some(leash))).await,
        Ok(request) => light(move || page.reply(request, None)).await,
        Err(error) => Err(error),
    };
    ([(CONTENT_TYPE, "application/json")], reply.unwrap_or_else(refusal))
}
