//! The results of `check` as GitHub Actions' workflow commands, which become annotations.

use indexmap::IndexMap;

use crate::analysis::{Drift, Gate};
use crate::report::view::gate::drift::stories;
use crate::report::view::gate::findings::{Finding, Severity, of_checks};
use crate::report::view::gate::summary;
use crate::words::{counted, inert, printable};

fn data(text: &str) -> String {
    inert(&printable(text)).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// One for each file, with its cause and the effects that matter.
fn drift_findings(gate: &Gate, drift: &Drift) -> Vec<Finding> {
    let mut files: IndexMap<&str, (Severity, Vec<String>)> =
        stories(drift).into_iter().map(|(path, story)| (path, (Severity::Failure, vec![story]))).collect();
    for (keys, severity, what) in [(&drift.gone, Severity::Failure, "gone"), (&drift.new, Severity::Notice, "new")] {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        keys.iter().for_each(|key| *counts.entry(&key.path).or_default() += 1);
        for (path, count) in counts {
            files.entry(path).or_insert((severity, Vec::new())).1.push(format!("{} {what}", counted(count, "result")));
        }
    }
    let finding = |(path, (severity, parts)): (&str, (_, Vec<String>))| Finding {
        severity,
        subject: path.into(),
        name: if severity == Severity::Failure { "The odds have drifted" } else { "Not in the baseline" }.into(),
        message: parts.join("; "),
        place: gate.files.get(path).map(|file| (file.clone(), 1)),
    };
    files.into_iter().map(finding).collect()
}

/// GitHub keeps ten errors of a step, so a check has one annotation for all its results, and drift one for each file.
/// `locate` gives a file's path in the repository.
pub fn render(gate: &Gate, locate: &dyn Fn(&str) -> String) -> String {
    let mut groups: IndexMap<_, (Finding, usize)> = IndexMap::new();
    for finding in of_checks(gate).into_iter().chain(gate.drift.iter().flat_map(|drift| drift_findings(gate, drift))) {
        let command = match finding.severity {
            Severity::Pass => continue,
            Severity::Notice => "notice",
            Severity::Failure | Severity::Error => "error",
        };
        // Errors, and findings with no place, each say something of their own.
        let own = (finding.severity == Severity::Error || finding.place.is_none()).then_some(groups.len());
        groups.entry((command, finding.name.clone(), finding.place.clone(), own)).or_insert((finding, 0)).1 += 1;
    }
    let mut out = String::new();
    for ((command, ..), (finding, count)) in groups {
        let place = finding.place.map(|(file, line)| format!("file={},line={line},", property(&locate(&file))));
        let more = if count > 1 { format!("; and {}", counted(count - 1, "more result")) } else { String::new() };
        let message = data(&format!("{}: {}{more}", finding.subject, finding.message));
        out += &format!("::{command} {}title={}::{message}\n", place.unwrap_or_default(), property(&finding.name));
    }
    out + &summary(gate) + "\n"
}
