//! What users can write.

mod features;
mod games_in_files;
mod house_rules;
mod notation;
