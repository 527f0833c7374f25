//! `warpwave serve`, without a browser. `tests/browser` has the page's tests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::harness::{Sandbox, demo_rows};

struct Server {
    child: Child,
    address: String,
    secret: String,
}

impl Server {
    fn start(sandbox: &Sandbox, options: &[&str]) -> Self {
        Self::of(sandbox.command(["serve", "out", "--port", "0"].iter().chain(options)))
    }

    fn of(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (address, secret) = url.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap();
        Self { child, address: address.into(), secret: secret.into() }
    }

    /// The status and the body.
    fn send(&self, request: &str, host: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET /{}{path}", self.secret), &self.address)
    }

    fn list(&self, name: &str, query: Value) -> Value {
        let (status, body) =
            self.get(&format!("/api/list/{name}?{}", utf8_percent_encode(&query.to_string(), NON_ALPHANUMERIC)));
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_answers_only_reads_of_the_index_on_loopback() {
    let sandbox = Sandbox::indexed(&demo_rows()[..2]);
    let written = || sandbox.path("out").metadata().unwrap().modified().unwrap();
    let before = written();
    let server = Server::start(&sandbox, &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.get("/").0, 200);
    assert_eq!(server.send(&format!("GET /{}/", server.secret), "elsewhere.invalid").0, 403);
    assert_eq!(server.send(&format!("POST /{}/", server.secret), &server.address).0, 405);
    for path in ["/manifest.json", "/../in.parquet", "/api/list/../../in.parquet", "/api/cell/0/filename/0"] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert_eq!(server.get("/api/pair/77/0").0, 400);
    assert_eq!(written(), before);
}

#[test]
fn only_the_secret_of_this_start_opens_it() {
    let sandbox = Sandbox::indexed(&demo_rows()[..1]);
    let (server, other) = (Server::start(&sandbox, &[]), Server::start(&sandbox, &[]));
    for start in [String::new(), format!("/{}", other.secret), format!("/{}", &server.secret[1..])] {
        for path in ["/", "/api/pair/0/0", "/api/list/rows?%7B%7D", "/nowhere"] {
            assert_eq!(server.send(&format!("GET {start}{path}"), &server.address).0, 403, "{start}{path}");
        }
    }
    assert_eq!([server.get("").0, server.get("/api/pair/0/0").0], [307, 200]);
}

#[cfg(unix)]
#[test]
fn more_idle_clients_than_it_has_descriptors_do_not_stop_it() {
    let sandbox = Sandbox::indexed(&demo_rows()[..1]);
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -n 40 && exec \"$0\" serve \"$1\" --port 0", env!("CARGO_BIN_EXE_warpwave")]);
    command.arg(sandbox.path("out"));
    let server = Server::of(command);
    let endless =
        format!("GET /{}/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\nab", server.secret, 1u64 << 62);
    let connect = |sent: &&str| {
        let mut client = TcpStream::connect(&server.address).unwrap();
        client.write_all(sent.as_bytes()).unwrap();
        client
    };
    let _clients: Vec<_> = [endless.as_str(), "", "GET / HT"].iter().cycle().take(90).map(connect).collect();
    assert_eq!(server.get("/").0, 200);
    assert_eq!(server.get("/api/pair/0/0").0, 200);
}

#[test]
fn a_list_is_searched_and_sorted_over_the_whole_index() {
    let sandbox = Sandbox::indexed(&demo_rows());
    let (server, pairs) = (Server::start(&sandbox, &[]), sandbox.table("pairs"));
    assert_eq!(server.list("pairs", json!({ "search": "MAGNITUDE", "limit": 2 }))["total"], 7);
    let gap = |pair: &Value| Some(pair["amdgcn_instructions"].as_i64()? - pair["sass_instructions"].as_i64()?);
    let widest = server.list("pairs", json!({ "sort": "-instructions_gap", "limit": 1 }));
    assert_eq!(
        widest["columns"]["instructions_gap"],
        json!([pairs.iter().filter_map(gap).max_by_key(|gap| gap.abs())])
    );
}

#[test]
fn moved_inputs_are_named_and_the_tables_stay() {
    let sandbox = Sandbox::indexed(&demo_rows()[..1]);
    std::fs::rename(sandbox.path("in.parquet"), sandbox.path("moved.parquet")).unwrap();
    let server = Server::start(&sandbox, &[]);
    assert!(server.get("/").1.contains("has moved or gone"));
    assert_eq!(server.get("/api/pair/0/0").0, 410);
    assert_eq!(server.list("rows", json!({ "limit": 5 }))["total"], 1);

    let code: Value =
        serde_json::from_str(&Server::start(&sandbox, &["--inputs", "moved.parquet"]).get("/api/pair/0/0").1).unwrap();
    assert!(code["links"].as_array().unwrap().len() >= 4, "{code}");
}
