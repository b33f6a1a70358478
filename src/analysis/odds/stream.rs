//! Chooses the stream of random numbers that a cell is simulated from.

use crate::games::Setup;
use crate::scenario::Label;

/// Cells that differ in their label or in any setting get independent random numbers; a file's name, its title and
/// how it is typed make no difference. The checksum is a published one, so no compiler or machine changes it.
pub fn stream(label: &Label, setup: &Setup) -> u64 {
    let [label, settings] = [label.to_string(), serde_json::json!(setup.choices()).to_string()]
        .map(|text| crc32fast::hash(text.as_bytes()));
    u64::from(label) << 32 | u64::from(settings)
}
