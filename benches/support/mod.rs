//! What the benchmarks share: the workloads, the hand-written baseline, and running the command and the page.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use craftodds::{Loader, Scenario};

/// One for each game. `peers/per_die.rs` plays the same five.
pub const WORKLOADS: [&str; 5] = ["shadowrun", "exalted", "asmythe", "mythmaster", "burning-wheel"];

pub fn in_benches(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(path)
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn text_of(workload: &str) -> String {
    std::fs::read_to_string(in_benches(&format!("workloads/{workload}.toml"))).unwrap()
}

pub fn load(workload: &str) -> Scenario {
    Loader::default().sources(&[in_benches(&format!("workloads/{workload}.toml"))]).remove(0).unwrap()
}

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// How long the baseline takes on all cores, by its own clock. It is built apart, tuned to this very processor.
pub fn per_die(workload: &str, trials: u64) -> Duration {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let binary = scratch(&format!("per_die{}", std::env::consts::EXE_SUFFIX));
        let flags = ["--edition", "2021", "-O", "-C", "target-cpu=native", "-o"];
        output_of(Command::new("rustc").args(flags).arg(&binary).arg(in_benches("peers/per_die.rs")));
        binary
    });
    let printed = output_of(Command::new(&*BINARY).args([workload, &trials.to_string()]));
    let each_second: f64 = printed.split(' ').next().unwrap().parse().unwrap();
    Duration::from_secs_f64(trials as f64 / each_second)
}

/// The command, in the workloads' folder, with its arguments split as a shell would.
fn command(arguments: &str) -> Command {
    command_of(Path::new(env!("CARGO_BIN_EXE_craftodds")), arguments)
}

/// The same for any build of it.
pub fn command_of(binary: &Path, arguments: &str) -> Command {
    let mut command = Command::new(binary);
    command.args(shlex::split(arguments).unwrap()).current_dir(in_benches("workloads"));
    command
}

pub fn craftodds(arguments: &str) {
    output_of(command(arguments).stdout(Stdio::null()));
}

/// The live page's server, on a free port of the loopback address.
pub struct Page {
    server: Child,
    url: String,
    client: ureq::Agent,
}

impl Page {
    pub fn start() -> Self {
        let mut command = command("serve --port 0 --no-open");
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, url, client: ureq::Agent::config_builder().proxy(None).build().into() }
    }

    /// Both requests that a change in the browser makes: the form, then the odds and charts.
    pub fn change(&self, scenario: &str) {
        let draft = serde_json::json!({ "text": scenario });
        for action in [
            serde_json::json!({ "edit": { "draft": draft } }),
            serde_json::json!({ "answer": { "draft": draft, "want": { "odds": null } } }),
        ] {
            let reply = self.client.post(format!("{}ask", self.url)).send_json(serde_json::json!({ "action": action }));
            assert!(!reply.unwrap().body_mut().read_to_string().unwrap().contains("\"plainly\""));
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
