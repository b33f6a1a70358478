//! Tests of craftodds as its users meet it: through the library's API, the command and the page.

mod browser;
mod commands;
mod docs;
mod engines;
mod language;
mod layering;
mod page;
mod play;
mod programs;
mod reports;
mod scenarios;
mod support;
