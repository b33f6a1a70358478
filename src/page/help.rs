//! The pages of the manual that someone typing a scenario needs, which the page holds so that it works offline.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::report::{Block, Document, html, view};
use crate::scenario::Scenario;

const PAGES: [&str; 2] = [include_str!("../../docs/scenarios.md"), include_str!("../../docs/language.md")];

fn folded(markdown: &str) -> String {
    let (title, body) = markdown.trim_start_matches("# ").split_once('\n').unwrap_or_default();
    // The files that links lead to aren't here.
    let is_link = |event: &Event| matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    let mut html = format!("<details class=\"manual\"><summary>{title}</summary>");
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(body, Options::ENABLE_TABLES).filter(|event| !is_link(event)),
    );
    html + "</details>"
}

pub fn help(scenario: Option<&Scenario>) -> String {
    let attempt = scenario.and_then(|scenario| scenario.cells[0].described().ok());
    let own = attempt.map(|attempt| {
        Block::Details(format!("The inputs, steps and tables of {}", attempt.name), view::explain::attempt(&attempt))
    });
    html::render(&Document(own.into_iter().collect())) + &PAGES.map(folded).concat()
}
