//! A WebDriver session that shows the live page. It is Chromium's, or with `FIREFOX` set to its path, Firefox's.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    /// `craftodds serve`, with our scenarios in its folder.
    Server,
    /// What `web/build` has written, opened from the disk.
    OneFile,
}

pub struct Browser {
    session: String,
    pub url: String,
    pub folder: Folder,
    pub server: Option<Server>,
    _driver: Process,
}

/// Keys, as WebDriver names them.
pub const BACKSPACE: &str = "\u{E003}";
pub const DOWN: &str = "\u{E015}";
pub const TAB: &str = "\u{E004}";
pub const ENTER: &str = "\u{E007}";

fn capabilities(folder: &Folder) -> Json {
    if let Ok(binary) = std::env::var("FIREFOX") {
        let prefs = json!({ "browser.download.folderList": 2, "browser.download.dir": folder.path("downloads") });
        return json!({ "moz:firefoxOptions": { "binary": binary, "args": ["-headless"], "prefs": prefs } });
    }
    let flags = "--headless --window-size=1300,1000 --disable-gpu --disable-quic --no-first-run --disable-sync \
                 --disable-background-networking --disable-component-update --disable-dev-shm-usage";
    let mut arguments: Vec<&str> = flags.split(' ').collect();
    // Chromium's sandbox won't start as root, as in a container.
    #[cfg(unix)]
    arguments.extend(
        (std::os::unix::fs::MetadataExt::uid(&folder.path("").metadata().unwrap()) == 0).then_some("--no-sandbox"),
    );
    let prefs = json!({ "download.default_directory": folder.path("downloads") });
    json!({ "goog:chromeOptions": { "args": arguments, "prefs": prefs } })
}

fn driver() -> (Process, String) {
    let (program, arguments, said): (_, &[&str], _) = match std::env::var_os("FIREFOX") {
        Some(_) => ("geckodriver", &["--port=0", "--websocket-port=0"], "Listening on 127.0.0.1:"),
        None => ("chromedriver", &["--port=0"], "successfully on port "),
    };
    let mut driver =
        Command::new(program).args(arguments).stdout(Stdio::piped()).spawn().expect("the driver is installed");
    let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port = lines.find_map(|line| Some(line.split_once(said)?.1.trim_end_matches('.').to_owned())).unwrap();
    std::thread::spawn(move || lines.count());
    (Process(driver), port)
}

impl Browser {
    pub fn showing(transport: Transport) -> Self {
        let (folder, (driver, port)) = (Folder::with_our_scenarios(), driver());
        let server = (transport == Transport::Server).then(|| folder.serve("scenarios"));
        let built = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("web").join("craftodds.html");
        assert!(server.is_some() || built.exists(), "run web/build first");
        let url = server.as_ref().map_or_else(|| format!("file://{}", built.display()), |server| server.url.clone());
        let mut browser =
            Self { session: format!("http://127.0.0.1:{port}/session"), url, server, folder, _driver: driver };
        let session = browser.send("", json!({ "capabilities": { "alwaysMatch": capabilities(&browser.folder) } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.visit(&browser.url);
        browser
    }

    #[track_caller]
    pub fn send(&self, command: &str, body: Json) -> Json {
        let mut response = client().post(format!("{}{command}", self.session)).send_json(body).unwrap();
        let mut answer: Json = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{command}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    #[track_caller]
    pub fn script(&self, expression: &str) -> Json {
        self.send("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    #[track_caller]
    pub fn wait_until(&self, is_done: impl Fn() -> bool) {
        let is_done_in_time = (0..2_000).any(|_| is_done() || (std::thread::sleep(Duration::from_millis(15)), false).1);
        assert!(is_done_in_time, "the page shows: {}", self.text("body"));
    }

    #[track_caller]
    pub fn settle(&self) {
        self.wait_until(|| self.script("document.getElementById('answer').ariaBusy") == "false");
    }

    #[track_caller]
    pub fn comes_to_say(&self, selector: &str, words: &str) {
        self.wait_until(|| self.text(selector).contains(words));
        self.settle();
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", json!({ "url": "about:blank" }));
        self.send("/url", json!({ "url": url }));
        self.settle();
    }

    /// Opens a page in the scratch folder.
    pub fn open_file(&self, path: &str) {
        self.send("/url", json!({ "url": format!("file://{}", self.folder.path(path).display()) }));
    }

    /// Sends a command of Chromium's own protocol.
    pub fn tell_chromium(&self, command: &str, parameters: Json) -> Json {
        self.send("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Opens a scenario's text, by a link in the form that the first release made.
    pub fn load(&self, text: &str) {
        self.visit(&format!(
            "{}#{}",
            self.url,
            self.script(&format!("`${{new URLSearchParams({})}}`", json!({ "text": text, "folder": "" })))
                .as_str()
                .unwrap()
        ));
    }

    #[track_caller]
    pub fn find(&self, selector: &str) -> Json {
        let shown = format!("document.querySelector({}).closest(':not(option, optgroup)')", json!(selector));
        self.script(&format!("{shown}.scrollIntoView({{ block: 'center' }})"));
        self.send("/element", json!({ "using": "css selector", "value": selector }))
    }

    /// It doesn't wait for the page to answer.
    #[track_caller]
    pub fn act(&self, selector: &str, action: &str, body: Json) {
        let element = self.find(selector);
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("/element/{id}/{action}"), body);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
        self.settle();
    }

    #[track_caller]
    pub fn choose(&self, menu: &str, option: &str) {
        self.click(&format!("[id='{menu}'] [value='{option}']"));
    }

    #[track_caller]
    pub fn press(&self, id: &str, keys: &str) {
        self.act(&format!("[id='{id}']"), "value", json!({ "text": keys }));
    }

    /// Selects all that the box holds, and types over it.
    #[track_caller]
    pub fn type_in(&self, id: &str, text: &str) {
        self.script(&format!("(box => (box.focus(), box.select()))(document.getElementById('{id}'))"));
        self.press(id, text);
        self.settle();
    }

    pub fn text(&self, selector: &str) -> String {
        self.script(&format!("document.querySelector({}).innerText", json!(selector))).as_str().unwrap().to_owned()
    }

    pub fn value(&self, id: &str) -> String {
        self.script(&format!("document.getElementById('{id}').value")).as_str().unwrap().to_owned()
    }

    pub fn is_shown(&self, id: &str) -> bool {
        self.script(&format!("document.getElementById('{id}').checkVisibility()")) == true
    }

    /// Gives the text of the file that a button saves.
    #[track_caller]
    pub fn download(&self, what: &str, name: &str) -> String {
        let path = self.folder.path(&format!("downloads/{name}"));
        std::fs::remove_file(&path).ok();
        self.click(&format!("[data-download={what}]"));
        self.wait_until(|| path.metadata().is_ok_and(|file| file.len() > 0));
        std::fs::read_to_string(path).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        client().delete(&self.session).call().ok();
    }
}

/// The chance that one Shadowrun pool beats another, as a headline has it.
pub fn percent(ours: i32, theirs: i32) -> String {
    format!("({:.2}%)", 100.0 * opposed(ours, theirs, |ours, theirs| f64::from(ours > theirs)))
}
