//! The results of `check` as JUnit XML.

use askama::Template;

use super::view::gate::{Finding, Severity, findings};
use crate::analysis::Gate;
use crate::words::printable;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite {
    findings: Vec<Finding>,
}

impl Suite {
    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// One character of what a CI runner could take for a command is written as a reference.
pub fn render(gate: &Gate) -> String {
    Suite { findings: findings(gate) }.to_string().replace("##[", "#&#35;[") + "\n"
}
