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

pub fn render(gate: &Gate) -> String {
    Suite { findings: findings(gate) }.to_string() + "\n"
}
