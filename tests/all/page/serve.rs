//! The live page's server, on the loopback address: what it answers, and each of its safety rules.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value as Json, json};

use crate::support::*;

fn post(server: &Server, action: Json) -> String {
    let response = client().post(format!("{}ask", server.url)).send_json(json!({ "action": action }));
    response.unwrap().body_mut().read_to_string().unwrap()
}

fn odds_of(text: &str) -> Json {
    json!({ "answer": { "draft": { "text": text }, "want": { "odds": null } } })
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
fn size_and_work_are_capped() {
    let folder = Folder::new();
    let server = folder.serve(".");
    let (mut stream, host) = connect(&server);
    write!(
        stream,
        "POST /ask HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\nContent-Length: 5242881\r\n\r\n{}",
        " ".repeat(5_242_881)
    )
    .unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");
    assert_says(
        &post(&server, odds_of(&format!("{FIREBALL}[vary]\nmagic = '1..30'\nbody = '1..30'"))),
        &["page's limit of 400 results"],
    );
    // Too much to solve, yet so quick to simulate that a busy machine stays far inside the page's seconds.
    assert_says(&post(&server, odds_of(&custom("repeat 30 { x += d1000; if x % 7 == 0 { x += 1 } }"))), &["simulated"]);
}

#[test]
fn a_heavy_request_does_not_hold_up_a_light_one() {
    let folder = Folder::new();
    let server = folder.serve(".");
    let heavy = custom("repeat 999 { repeat 999 { x = (x * 3 + d2) % 9999 + k } }") + "inputs.k = 0\nvary.k = '1..300'";
    let body = json!({ "action": odds_of(&heavy) }).to_string();
    let (mut stream, host) = connect(&server);
    write!(
        stream,
        "POST /ask HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    (0..3).for_each(|_| assert_says(&post(&server, odds_of(FIREBALL)), &["71.33%"]));
    stream.set_nonblocking(true).unwrap();
    assert_eq!(
        stream.read(&mut [0]).unwrap_err().kind(),
        std::io::ErrorKind::WouldBlock,
        "the heavy one is still being worked on"
    );
}

#[test]
fn nothing_outside_the_folder_is_read_and_nothing_is_written() {
    let folder = Folder::with("secret.toml", format!("title = 'hush'\n{FIREBALL}"));
    folder.write("served/indirect.toml", "extends = '../secret.toml'");
    folder.write("served/keys.toml", "password = 'hush'");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("secret.toml"), folder.path("served/link.toml")).unwrap();
    let (before, server) = (files_in(&folder.path("")), folder.serve("served"));
    let absolute = folder.path("secret.toml").to_string_lossy().into_owned();
    for path in ["../secret.toml", "../absent.toml", "link.toml", "indirect.toml", "keys.toml", &absolute] {
        let draft = json!({ "text": format!("extends = '{path}'") });
        for action in [
            json!({ "open": { "name": path } }),
            json!({ "edit": { "draft": draft } }),
            json!({ "edit": { "draft": { "text": FIREBALL }, "edit": { "character": path } } }),
            json!({ "edit": { "draft": { "text": "extends = 'secret.toml'", "folder": ".." } } }),
        ] {
            let reply = post(&server, action);
            assert!(reply.contains("\"plainly\"") && !reply.contains("hush"), "{path}: {reply}");
        }
    }
    assert!(!post(&server, json!("menu")).contains("hush"));
    assert_eq!(files_in(&folder.path("")), before);
}
