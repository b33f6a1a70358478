//! The live page in a real browser: `web/build && cargo test -- --ignored`, with `chromedriver` on the path.

mod charts;
mod driver;
mod keeping;
mod print;
mod showing;

use driver::{Browser, Transport};

/// A browser takes seconds to start, so each transport has one, and each check a fresh page in it.
fn all_hold_for(transport: Transport) {
    let mut browser = Browser::showing(transport);
    for check in showing::CHECKS.iter().chain(keeping::CHECKS) {
        browser.visit(&browser.url);
        check(&browser);
    }
    keeping::a_stopped_server_loses_nothing(&mut browser);
}

#[test]
#[ignore = "needs a browser"]
fn the_page_works_from_the_server() {
    all_hold_for(Transport::Server);
}

#[test]
#[ignore = "needs a browser"]
fn the_page_works_as_one_file() {
    all_hold_for(Transport::OneFile);
}
