//! Tests of craftodds as its users meet it: through the library's API, the command and the page.

mod advice;
mod analyses;
mod answers;
mod browser;
mod cases;
mod check;
mod commands;
mod docs;
mod files;
mod house_rules;
mod language;
mod layering;
mod limits;
mod means;
mod properties;
mod refusals;
mod report;
mod reuse;
mod roll;
mod series;
mod serve;
mod simulation;
mod support;
mod text_stays_text;
mod typing;
mod worked_examples;
