//! The results of `check` as JUnit XML.

use askama::Template;

use crate::analysis::Gate;
use crate::report::view::gate::findings::{Finding, Severity, of_checks, of_drift};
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
/// `locate` gives a file's path in the repository.
pub fn render(gate: &Gate, locate: &dyn Fn(&str) -> String) -> String {
    let (mut findings, mut taken) = ([of_checks(gate), of_drift(gate)].concat(), foldhash::HashMap::default());
    for finding in &mut findings {
        finding.place.iter_mut().for_each(|(file, _)| *file = locate(file));
        // GitLab drops all but one of the tests that share a name.
        let key = [&finding.subject, &finding.name].map(|text| printable(text).into_owned());
        if let count @ 2.. = *taken.entry(key).and_modify(|count| *count += 1).or_insert(1) {
            finding.name += &format!(" [{count}]");
        }
    }
    Suite { findings }.to_string().replace("##[", "#&#35;[") + "\n"
}
