//! The live page's server, on the loopback address: what it answers, and each of its safety rules.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value as Json, json};

use crate::support::*;

fn post(server: &Server, address: &str, body: Json) -> (u16, String) {
    let mut response = client().post(format!("{}{address}", server.url)).send_json(body).unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

fn ask(server: &Server, text: &str, want: &str) -> (u16, String) {
    post(server, "answer", json!({ "draft": { "text": text }, "want": want }))
}

fn form(server: &Server, body: Json) -> Json {
    serde_json::from_str(&post(server, "form", body).1).unwrap()
}

fn connect(server: &Server) -> (TcpStream, &str) {
    let host = server.url.trim_start_matches("http://").trim_end_matches('/');
    (TcpStream::connect(host).unwrap(), host)
}

/// The status of a request for the page with these headers, in which `HOST` stands for the server's own.
fn status_with(server: &Server, headers: &str) -> String {
    let (mut stream, host) = connect(server);
    write!(stream, "GET / HTTP/1.1\r\n{}\r\nConnection: close\r\n\r\n", headers.replace("HOST", host)).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response[9..12].to_owned()
}

#[test]
fn every_attempt_opens_as_a_working_example() {
    let folder = Folder::new();
    let server = folder.serve(".");
    for attempt in attempts().into_iter().chain(["custom".into()]) {
        let opened = form(&server, json!({ "open": attempt }));
        assert_eq!(opened["problems"], json!([]), "{attempt}");
        for (want, words) in [
            ("odds", "Success: "),
            ("spend", "P(success) is"),
            ("roll", "seed"),
            ("csv", "success,outcome"),
            ("report", "<!doctype html>"),
        ] {
            assert_says(&ask(&server, opened["draft"]["text"].as_str().unwrap(), want).1, &[words]);
        }
    }
    assert!(files_in(&folder.path("")).is_empty(), "the server writes nothing");
}

#[test]
fn a_change_in_the_form_keeps_the_texts_comments_and_spellings() {
    let folder = Folder::new();
    let server = folder.serve(".");
    let text = FIREBALL.replace("magic = 6", "Magic = 6 # born with it");
    let set = |value: &str| {
        form(
            &server,
            json!({ "draft": { "text": text }, "edit": { "set": { "path": "inputs/magic", "value": value } } }),
        )
    };
    assert_eq!(set(" +4 ")["draft"]["text"], text.replace("6 # born", "4 # born"));
    assert_eq!(set("4.0")["problems"], json!([]));
    assert_says(set("4.5")["form"].as_str().unwrap(), &["aria-invalid", "must be a whole number"]);
}

#[test]
fn a_download_needs_no_other_file() {
    let folder = Folder::with_our_scenarios();
    let server = folder.serve("scenarios");
    for path in ["shadowrun/magic-and-reagents.toml", "homebrew/gentle-trigger.toml"] {
        let draft = &form(&server, json!({ "open": path }))["draft"];
        let elsewhere = Folder::with("a.toml", post(&server, "answer", json!({ "draft": draft, "want": "toml" })).1);
        assert_eq!(
            elsewhere.run("run a.toml --trials 999 --format csv").ok(),
            folder.run(&format!("run scenarios/{path} --trials 999 --format csv")).ok()
        );
    }
}

#[test]
fn it_listens_on_loopback_and_refuses_foreign_hosts_and_origins() {
    let folder = Folder::new();
    let server = folder.serve(".");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    for (headers, status) in [
        ("Host: HOST", "200"),
        ("Host: localhost:80", "200"),
        ("Host: HOST\r\nOrigin: http://HOST", "200"),
        ("Host: rebound.example", "403"),
        ("Host: localhost.example", "403"),
        ("Host: HOST\r\nOrigin: http://other.example", "403"),
        ("Host: HOST\r\nOrigin: http://127.0.0.1:1", "403"),
        ("Host: HOST\r\nOrigin: null", "403"),
    ] {
        assert_eq!(status_with(&server, headers), status, "{headers}");
    }
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let folder = Folder::with("secret.toml", format!("title = 'hush'\n{FIREBALL}"));
    folder.write("served/indirect.toml", "extends = '../secret.toml'");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("secret.toml"), folder.path("served/link.toml")).unwrap();
    let server = folder.serve("served");
    let absolute = folder.path("secret.toml").to_string_lossy().into_owned();
    for path in ["../secret.toml", "../absent.toml", "link.toml", "indirect.toml", &absolute] {
        for (status, body) in
            [post(&server, "form", json!({ "open": path })), ask(&server, &format!("extends = '{path}'"), "toml")]
        {
            assert!(
                status == 422 && body.contains("no such scenario file in the folder") && !body.contains("hush"),
                "{path}: {body}"
            );
        }
    }
    assert_eq!(
        post(
            &server,
            "answer",
            json!({ "draft": { "text": "extends = 'secret.toml'", "folder": ".." }, "want": "odds" })
        )
        .0,
        422
    );
    assert!(!client().get(&server.url).call().unwrap().body_mut().read_to_string().unwrap().contains("hush"));
}

#[test]
fn size_and_work_are_capped() {
    let folder = Folder::new();
    let server = folder.serve(".");
    let (mut stream, host) = connect(&server);
    write!(
        stream,
        "POST /form HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\nContent-Length: 262145\r\n\r\n{}",
        " ".repeat(262_145)
    )
    .unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
    assert_says(
        &ask(&server, &format!("{FIREBALL}[vary]\nmagic = '1..30'\nbody = '1..30'"), "odds").1,
        &["page's limit of 400 results"],
    );
    assert_says(
        &ask(&server, &custom("repeat 900 { x += d1000; if x % 7 == 0 { x += 1 } }"), "odds").1,
        &["simulated"],
    );
}

#[test]
fn a_heavy_request_does_not_hold_up_a_light_one() {
    let folder = Folder::new();
    let server = folder.serve(".");
    let heavy = custom("repeat 999 { repeat 999 { x = (x * 3 + d2) % 9999 + k } }") + "inputs.k = 0\nvary.k = '1..300'";
    let body = json!({ "draft": { "text": heavy }, "want": "odds" }).to_string();
    let (mut stream, host) = connect(&server);
    write!(
        stream,
        "POST /answer HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    (0..3).for_each(|_| assert_says(&ask(&server, FIREBALL, "odds").1, &["71.33%"]));
    stream.set_nonblocking(true).unwrap();
    assert_eq!(
        stream.read(&mut [0]).unwrap_err().kind(),
        std::io::ErrorKind::WouldBlock,
        "the heavy one is still being worked on"
    );
}

#[test]
fn users_text_stays_text_on_the_page() {
    let text = format!(
        "title = '<b>x'\n{}purpose = '\"><b>y'",
        "attempt = 'asmythe/artifact'\n[inputs]\nskill_die = 6\ncharges = 1\n"
    );
    let folder = Folder::with("a.toml", &text);
    let server = folder.serve(".");
    let page = client().get(&server.url).call().unwrap().body_mut().read_to_string().unwrap();
    for html in [
        page,
        ask(&server, &text, "odds").1,
        form(&server, json!({ "open": "a.toml" }))["form"].as_str().unwrap().into(),
    ] {
        assert!(!html.contains("<b>") && html.contains("&#60;b&#62;"), "{html}");
    }
}
