//! Times a change on the live page in Chromium, from the key to the new odds: as one file, and from `serve`.
//! It needs `web/build` to have run, and `chromedriver`.
#![allow(dead_code)]

#[path = "../tests/all/browser/driver.rs"]
mod driver;
#[path = "../tests/all/support.rs"]
mod support;

use driver::{Browser, Transport};
use serde_json::json;

/// The median milliseconds of thirty changes, each to a value that the last didn't have.
const TIMING: &str = "
    const [box, answer] = [document.querySelector('[role=spinbutton][value]:not([value=\"\"])'), document.getElementById('answer')];
    const [first, times] = [Number(box.value), []];
    for (let round = 0; round < 30; round++) {
        const start = performance.now();
        box.value = first + round % 2;
        box.dispatchEvent(new Event('input', { bubbles: true }));
        await new Promise((done) => new MutationObserver(() => answer.ariaBusy == 'false' && done()).observe(answer, { attributes: true }));
        times.push(performance.now() - start);
        if (!answer.querySelector('.lead')) throw new Error(document.body.innerText);
        await new Promise((done) => setTimeout(done, 60));
    }
    return times.sort((a, b) => a - b)[15];";

fn main() {
    let browsers = [Transport::Server, Transport::OneFile].map(Browser::showing);
    println!("| Workload | `serve`, ms | One file, ms | Times as long |\n| --- | --: | --: | --: |");
    for workload in ["shadowrun", "exalted", "asmythe", "mythmaster", "burning-wheel"] {
        let text = std::fs::read_to_string(support::in_project(&format!("benches/workloads/{workload}.toml"))).unwrap();
        let [served, alone] = browsers.each_ref().map(|browser| {
            browser.load(&text);
            let script = format!("return (async () => {{ {TIMING} }})()");
            browser.send("/execute/sync", json!({ "script": script, "args": [] })).as_f64().unwrap()
        });
        println!("| {workload} | {served:.1} | {alone:.1} | {:.2} |", alone / served);
    }
}
