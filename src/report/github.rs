//! The results of `check` as GitHub Actions' workflow commands, which become annotations.

use super::view::gate::{Severity, findings, summary};
use crate::analysis::Gate;
use crate::words::{inert, printable};

fn data(text: &str) -> String {
    inert(&printable(text)).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn render(gate: &Gate) -> String {
    let mut out = String::new();
    for finding in findings(gate) {
        let command = match finding.severity {
            Severity::Pass => continue,
            Severity::Notice => "notice",
            Severity::Failure | Severity::Error => "error",
        };
        let place =
            finding.place.map(|(file, line)| format!("file={},line={line},", property(file.trim_start_matches("./"))));
        let message = data(&format!("{}: {}", finding.subject, finding.message));
        out += &format!("::{command} {}title={}::{message}\n", place.unwrap_or_default(), property(&finding.name));
    }
    out + &summary(gate) + "\n"
}
