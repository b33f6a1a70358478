//! What the tests share: running the command in a scratch folder, and reading odds.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use craftodds::{Loader, Odds, Options, Results, Scenario};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value as Json;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_craftodds");

/// Twelve dice against seven, with ten to resist.
pub const FIREBALL: &str = "attempt = \"shadowrun/preparation\"\n[inputs]\nmagic = 6\nenchanting = 6\nwillpower = 5\n\
                            tradition_attribute = 5\nspell_drain = 6\ntrigger = \"contact\"\n";
/// Eight dice a day towards 35 successes.
pub const SWORD: &str = "attempt = \"exalted/enchantment\"\n[inputs]\nintelligence = 4\nwits = 3\noccult = 4\n\
                         power = \"moderate\"\nself_made = true\n";

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files below a folder, by their paths from it.
pub fn files_in(folder: &Path) -> std::collections::BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap())).collect()
}

/// The name of every built-in attempt.
pub fn attempts() -> Vec<String> {
    let listed = Folder::new().run("explain").ok();
    let names: Vec<String> =
        listed.split_whitespace().filter(|word| word.contains('/')).map(|word| word.replace('`', "")).collect();
    assert_eq!(names.len(), 18);
    names
}

pub struct Output {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0)
    }

    #[track_caller]
    pub fn json(self) -> Json {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        assert_eq!((self.code, &*self.out), (Some(2), ""), "{}", self.err);
        assert_says(&self.err, words);
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    let flowed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.iter().for_each(|word| assert!(flowed.contains(word), "no {word:?} in:\n{text}"));
}

/// What a page says from one piece of text up to the next that follows, without its marks.
#[track_caller]
pub fn between<'a>(page: &'a str, from: &str, to: &str) -> &'a str {
    let rest = page.split_once(from).unwrap_or_else(|| panic!("no {from:?} in:\n{page}")).1;
    rest.split_once(to).map_or(rest, |(part, _)| part)
}

/// A `[[variant]]` with these inputs.
pub fn variant(name: &str, inputs: &str) -> String {
    format!("\n[[variant]]\nname = '{name}'\ninputs = {{ {inputs} }}\n")
}

/// A scratch folder in which to run the command.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn with_our_scenarios() -> Self {
        let folder = Self::new();
        files_in(&in_project("scenarios"))
            .iter()
            .for_each(|(name, bytes)| folder.write(&format!("scenarios/{name}"), bytes));
        folder
    }

    /// One with an exact report in `out` of these scenarios, which are `a.toml`, `b.toml` and so on.
    #[track_caller]
    pub fn reporting(scenarios: &[&str]) -> Self {
        let folder = Self::new();
        ('a'..).zip(scenarios).for_each(|(name, text)| folder.write(&format!("in/{name}.toml"), text));
        folder.run("report in --out out --exact").ok();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        ["CLICOLOR_FORCE", "GITHUB_WORKSPACE", "CI_PROJECT_DIR"].iter().for_each(|name| _ = command.env_remove(name));
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// Runs it under a shell's `ulimit` settings.
    #[cfg(unix)]
    pub fn run_capped(&self, caps: &str, arguments: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{caps}; exec \"$0\" \"$@\"")).arg(BINARY).args(shlex::split(arguments).unwrap());
        Output::of(shell.current_dir(self.0.path()).env("RAYON_NUM_THREADS", "2"))
    }

    /// Starts `serve` on a free port of the loopback address.
    pub fn serve(&self, folder: &str) -> Server {
        self.serve_on(folder, "0")
    }

    pub fn serve_on(&self, folder: &str, port: &str) -> Server {
        let mut command = self.command(&format!("serve {folder} --port {port} --no-open"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server { _process: Process(child), url }
    }
}

/// It is stopped when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Server {
    _process: Process,
    pub url: String,
}

pub fn client() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

#[track_caller]
pub fn load(text: &str) -> Scenario {
    Loader::default().text(text).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn exact(text: &str) -> Odds {
    load(text).odds(&Options::exact()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn simulating(trials: u64) -> Options {
    Options { trials, ..Options::default() }
}

/// The error that loading or running a scenario gives, which both engines must agree on.
#[track_caller]
pub fn error_of(text: &str) -> String {
    let error =
        |options: Options| Loader::default().text(text).and_then(|scenario| scenario.odds(&options)).expect_err(text);
    assert_eq!(error(Options::exact()), error(simulating(100_000)));
    error(Options::exact()).to_string()
}

pub fn custom(procedure: &str) -> String {
    format!("attempt = \"custom\"\nprocedure = '''\n{procedure}\n'''\n")
}

pub fn with_rule(scenario: &str, timing: &str, step: &str, script: &str) -> String {
    format!("{scenario}\n[[house_rule]]\n{timing} = \"{step}\"\ndo = '''{script}'''\n")
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

/// Holds both engines to an answer: the solver to 1e-9, and the simulator to about six standard errors.
#[track_caller]
pub fn assert_answer(text: &str, question: &str, expected: f64) {
    for options in [Options::exact(), simulating(200_000)] {
        let results = Results::find(&[load(text)], &[question], &options).unwrap_or_else(|error| panic!("{error}"));
        let answer = results.cells[0].odds.as_ref().unwrap().answers[0].estimate().expect(question);
        assert!(
            (answer.value - expected).abs() <= 1e-9 + 3.0 * answer.margin(),
            "{question} is {answer:?}, not {expected}"
        );
    }
}

/// The binomial chance of so many hits.
pub fn hits(dice: i32, chance: f64, hits: i32) -> f64 {
    let ways: f64 = (0..hits).map(|k| f64::from(dice - k) / f64::from(k + 1)).product();
    ways * chance.powi(hits) * (1.0 - chance).powi(dice - hits)
}

/// The mean of something about two opposed Shadowrun pools' hits.
pub fn opposed(ours: i32, theirs: i32, value: impl Fn(i32, i32) -> f64) -> f64 {
    let pairs = (0..=ours).flat_map(|a| (0..=theirs).map(move |b| (a, b)));
    pairs.map(|(a, b)| hits(ours, 1.0 / 3.0, a) * hits(theirs, 1.0 / 3.0, b) * value(a, b)).sum()
}

/// Pearson's test of counts against chances, at a significance level of 1e-7. Rare values are pooled.
#[track_caller]
pub fn assert_fits(what: &str, counts_and_chances: impl IntoIterator<Item = (f64, f64)>, trials: f64) {
    let (mut cells, mut rest) = (Vec::new(), (trials, trials));
    for (count, chance) in counts_and_chances.into_iter().filter(|(_, chance)| chance * trials >= 20.0) {
        cells.push((count, chance * trials));
        rest = (rest.0 - count, rest.1 - chance * trials);
    }
    assert!(
        rest.0 <= rest.1.max(0.0) + 7.0 * rest.1.max(0.0).sqrt() + if rest.1 < 1e-6 { 0.5 } else { 5.0 },
        "{what}: {rest:?} rare"
    );
    cells.extend((rest.1 >= 20.0).then_some(rest));
    let statistic: f64 = cells.iter().map(|(count, expected)| (count - expected).powi(2) / expected).sum();
    let level = ChiSquared::new((cells.len() as f64 - 1.0).max(1.0)).unwrap().sf(statistic);
    assert!(level > 1e-7, "{what}: chi-square is {statistic} over {} cells", cells.len());
}

/// Holds a simulation's outcomes and every metric to the exact ones.
#[track_caller]
pub fn assert_simulation_fits(what: &str, simulated: &Odds, exact: &Odds) {
    let trials = simulated.basis.trials().unwrap() as f64;
    let seen = |name: &str| simulated.outcome(name).map_or(0.0, |chance| chance.value * trials);
    assert_fits(what, exact.outcomes.iter().map(|each| (seen(&each.outcome.name), each.chance.value)), trials);
    for (theirs, ours) in simulated.metrics.iter().zip(&exact.metrics) {
        let seen: std::collections::HashMap<i32, f64> =
            theirs.all.chances().map(|(value, chance)| (value, chance.value * trials)).collect();
        let pairs = ours.all.chances().map(|(value, chance)| (seen.get(&value).copied().unwrap_or(0.0), chance.value));
        assert_fits(&format!("{} of {what}", ours.metric.name), pairs, trials);
    }
}

/// The entry of a JSON list that has this value under a key.
#[track_caller]
pub fn find<'a>(list: &'a Json, key: &str, wanted: &str) -> &'a Json {
    let found = list.as_array().unwrap().iter().find(|entry| entry[key] == wanted);
    found.unwrap_or_else(|| panic!("no {wanted} in {list}"))
}

/// A seeded runner of property tests. `PROPTEST_CASES` asks for a longer run.
pub fn runner(cases: u32) -> TestRunner {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })
}

/// Whether files that are made from the code should be written again instead of compared.
pub fn is_updating() -> bool {
    std::env::var_os("UPDATE").is_some()
}
