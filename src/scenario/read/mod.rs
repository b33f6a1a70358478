//! From bytes to a tree of keys and values that remember their places. All forgiveness of typing is here.

mod audience;
pub mod coerce;
mod decode;
mod files;
mod key;
mod layer;
mod node;
mod unknown_keys;
mod walk;

pub use audience::{Audience, attempt_key, built_in_names};
pub use coerce::{free_value, read_fields};
pub use decode::{decode, read_text};
pub use files::{Files, Folder, plain};
pub use key::{Assignment, Key};
pub use layer::{Check, Layer, Rule, belongs_on_top, code, is_another_programs};
pub use node::{Entry, Item, Map, Node, section};
pub use unknown_keys::unknown_keys;
pub use walk::scenario_files;
