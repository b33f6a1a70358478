//! Every chart of our own scenarios, as a browser shows it.

use serde_json::{Value as Json, json};

use super::driver::*;

/// Finds the words of a chart that touch other words, leave the chart, or have a grid line through them.
const CLASHES: &str = r##"[...document.querySelectorAll("figure svg")].flatMap((svg) => {
  // A letter's box has room above and below it that holds no ink.
  const inked = ({ left, right, top, bottom, width, height }) => {
    const spare = Math.min(width, height, 14) * 0.2;
    return { left: left + 1, right: right - 1, top: top + spare, bottom: bottom - spare };
  };
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top <= b.bottom && b.top <= a.bottom;
  const whole = svg.getBoundingClientRect();
  const grid = [...svg.querySelectorAll('[stroke="#DDDDDD"]')].map((line) => line.getBoundingClientRect());
  const patches = [...svg.querySelectorAll('rect[fill="#FFFFFF"]')].slice(1).map((patch) => patch.getBoundingClientRect());
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim());
  const boxes = texts.map((text) => inked(text.getBoundingClientRect()));
  const clashes = (box, at) =>
    box.left < whole.left || box.right > whole.right || box.top < whole.top || box.bottom > whole.bottom ||
    boxes.slice(0, at).some((other) => meet(box, other)) ||
    (grid.some((line) => meet(box, line)) && !patches.some((patch) => meet(box, patch)));
  return texts.filter((_, at) => clashes(boxes[at], at)).map((text) => `${texts[0].textContent}: ${text.textContent}`);
})"##;

/// The least contrast with the page of any word, or of any line but the grid's.
const LEAST_CONTRAST: &str = r##"(() => {
  const light = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((part) => (part / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const paper = light(getComputedStyle(document.body).backgroundColor);
  const all = (selector, part) => [...document.querySelectorAll(selector)].map((each) => light(getComputedStyle(each)[part]));
  const lines = all("figure polyline", "stroke");
  const words = all('figure text:not([fill="#FFFFFF"], [fill="#000000"])', "fill");
  return Math.min(...new Set([...lines, ...words].map((own) => Math.max(own / paper, paper / own))));
})()"##;

const SMALLEST_TEXT: &str = r#"[...document.querySelectorAll("figure text")]
  .reduce((least, text) => Math.min(least, parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d || least), 99)"#;

#[test]
#[ignore = "needs Chromium"]
fn every_chart_can_be_read_on_a_phone_and_in_the_dark() {
    let browser = Browser::showing(Transport::Server);
    browser.folder.run("report scenarios --out out --exact").ok();
    browser.open_file("out/index.html");
    browser.script("document.querySelectorAll('details').forEach(fold => fold.open = true)");
    assert!(browser.script("document.querySelectorAll('figure').length").as_u64().unwrap() > 100);
    assert_eq!(browser.script(CLASHES), Json::Array(Vec::new()));

    for scheme in ["light", "dark"] {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        browser.tell_chromium("Emulation.setEmulatedMedia", json!({ "features": features }));
        let least = browser.script(LEAST_CONTRAST).as_f64().unwrap();
        assert!(least > 2.0, "{scheme}: {least}");
    }

    let phone = json!({ "width": 320, "height": 640, "deviceScaleFactor": 2, "mobile": true });
    browser.tell_chromium("Emulation.setDeviceMetricsOverride", phone);
    let smallest = browser.script(SMALLEST_TEXT).as_f64().unwrap();
    assert!((10.0..12.0).contains(&smallest), "{smallest} px");
    assert_eq!(browser.script("document.documentElement.scrollWidth"), 320);
}
