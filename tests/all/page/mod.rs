//! The live page, with no browser.

mod answers;
mod edits;
mod serve;
