//! Both engines and the narrator, against references and against each other.

mod answers;
mod cases;
mod means;
mod properties;
mod refusals;
mod roll;
mod series;
mod simulation;
mod totals;
mod worked_examples;
