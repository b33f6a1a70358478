//! What reports and charts say.

mod charts;
mod reading;
mod text_stays_text;
mod truthful;
mod writing;
