//! A loopback stand-in for the Hub, with one data set, `acme/kernels`.
//!
//! Parquet files redirect to a second server, as the Hub's large files do to their storage. `test_loopback_hub.py`
//! checks it against the real `huggingface_hub` client.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

pub const REPO: &str = "acme/kernels";
/// Entries per page of a listing. The Hub's pages have 1,000.
const PAGE: usize = 2;

pub type Files = BTreeMap<String, Vec<u8>>;
type Headers = Vec<(&'static str, String)>;

#[derive(Default)]
pub struct State {
    commits: BTreeMap<String, Files>,
    refs: BTreeMap<String, String>,
    /// The token that opens the data set, if it is gated.
    pub gate: Option<String>,
    /// Each answers, once, the next request whose method and address contain its text.
    pub faults: Vec<(&'static str, Answer)>,
    /// Whether later pages of a listing are on the storage server.
    pub pages_elsewhere: bool,
    /// The most bytes that one answer to a range has.
    pub cut_after: Option<usize>,
    /// Whether a download from the start breaks off there too.
    pub cuts_first_answer: bool,
    pub ignores_ranges: bool,
    pub log: Vec<Seen>,
}

#[derive(Clone, Debug)]
pub struct Seen {
    /// Its method and its address.
    pub request: String,
    pub on_storage: bool,
    pub authorization: Option<String>,
    pub range: Option<String>,
    pub at: Instant,
}

pub struct Answer {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

impl Answer {
    fn send(self, mut stream: &TcpStream, with_body: bool) -> io::Result<()> {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (status, length) = (self.status, self.body.len());
        let head = format!("HTTP/1.1 {status} -\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n");
        stream.write_all(head.as_bytes())?;
        stream.write_all(if with_body { &self.body } else { &[] })
    }
}

struct Request {
    method: String,
    address: String,
    /// By their names in lower case.
    headers: BTreeMap<String, String>,
    form: String,
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Self> {
        let (mut reader, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head)? > 0 {}
        let mut room = [httparse::EMPTY_HEADER; 64];
        let mut parsed = httparse::Request::new(&mut room);
        if parsed.parse(head.as_bytes()).map_err(io::Error::other)?.is_partial() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let entry = |it: &httparse::Header| (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into_owned());
        let headers: BTreeMap<_, _> = parsed.headers.iter().map(entry).collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let form = io::read_to_string(reader.take(length))?;
        Ok(Self { method: parsed.method.unwrap().into(), address: parsed.path.unwrap().into(), headers, form })
    }
}

pub struct Hub {
    pub endpoint: String,
    pub state: Arc<Mutex<State>>,
}

impl Hub {
    /// Serves until the process ends.
    pub fn start() -> Self {
        let servers = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let hosts = servers.each_ref().map(|server| format!("http://{}", server.local_addr().unwrap()));
        let state = Arc::new(Mutex::new(State::default()));
        for (server, on_storage) in servers.into_iter().zip([false, true]) {
            let (state, hosts) = (state.clone(), hosts.clone());
            std::thread::spawn(move || {
                for stream in server.incoming().flatten() {
                    let (state, hosts) = (state.clone(), hosts.clone());
                    std::thread::spawn(move || {
                        let request = Request::read(&stream)?;
                        let answer = state.lock().unwrap().answer(&request, on_storage, &hosts);
                        answer.send(&stream, request.method != "HEAD")
                    });
                }
            });
        }
        let [endpoint, _] = hosts;
        Self { endpoint, state }
    }

    /// Points a branch at a new commit, and returns it.
    pub fn push(&self, branch: &str, files: Files) -> String {
        let (commit, mut state) = (name_of(&files), self.state.lock().unwrap());
        state.commits.insert(commit.clone(), files);
        state.refs.insert(branch.into(), commit.clone());
        commit
    }
}

/// A name in the form of git's.
fn name_of(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish()).repeat(3)[..40].into()
}

fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn refusal(status: u16, code: &str) -> Answer {
    Answer { status, headers: vec![("X-Error-Code", code.into())], body: json!({"error": code}).to_string().into() }
}

fn found(mut headers: Headers, value: Value) -> Answer {
    headers.push(("Content-Type", "application/json".into()));
    Answer { status: 200, headers, body: value.to_string().into() }
}

impl State {
    fn answer(&mut self, request: &Request, on_storage: bool, [hub, storage]: &[String; 2]) -> Answer {
        let Request { method, address, headers, form } = request;
        let (authorization, range) = (headers.get("authorization").cloned(), headers.get("range").cloned());
        let line = format!("{method} {address}");
        self.log.push(Seen {
            request: line.clone(),
            on_storage,
            authorization: authorization.clone(),
            range: range.clone(),
            at: Instant::now(),
        });
        if let Some(place) = self.faults.iter().position(|(text, _)| line.contains(text)) {
            return self.faults.remove(place).1;
        }
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let parts: Vec<&str> = path.trim_start_matches("/api").split('/').skip(1).collect();
        let (action, revision, file) = match parts[..] {
            ["datasets", owner, name, ..] if format!("{owner}/{name}") != REPO => return refusal(401, "RepoNotFound"),
            ["datasets", _, _] => ("revision", "main".into(), String::new()),
            ["datasets", _, _, action, revision, ref file @ ..] => {
                (action, decoded(revision), decoded(&file.join("/")))
            }
            _ => return refusal(404, "NotFound"),
        };
        let commit = self.refs.get(&revision).unwrap_or(&revision);
        let Some(files) = self.commits.get(commit) else { return refusal(404, "RevisionNotFound") };
        let is_admitted = self.gate.as_ref().is_none_or(|token| authorization == Some(format!("Bearer {token}")));
        match (action, files.get(&file)) {
            ("revision", _) => {
                let siblings: Vec<_> = files.keys().map(|path| json!({"rfilename": path})).collect();
                found(vec![], json!({"id": REPO, "sha": commit, "siblings": siblings}))
            }
            ("tree", _) => {
                let is_recursive = query.to_lowercase().contains("recursive=true");
                let start = query.split_once("cursor=").map_or(0, |(_, cursor)| cursor.parse().unwrap());
                let host = if self.pages_elsewhere { storage } else { hub };
                let next = format!("<{host}{path}?recursive={is_recursive}&cursor={}>; rel=\"next\"", start + PAGE);
                let folder = if file.is_empty() { file } else { format!("{file}/") };
                let is_listed =
                    |path: &str| path.strip_prefix(&folder).is_some_and(|it| is_recursive || !it.contains('/'));
                let nodes = nodes(files, is_listed);
                if nodes.is_empty() {
                    return refusal(404, "EntryNotFound");
                }
                let headers = if start + PAGE < nodes.len() { vec![("Link", next)] } else { vec![] };
                found(headers, nodes.into_iter().skip(start).take(PAGE).collect())
            }
            ("paths-info", _) => {
                let asked: Vec<_> = form.split('&').filter_map(|it| it.strip_prefix("paths=")).map(decoded).collect();
                found(vec![], nodes(files, |path| asked.iter().any(|asked| asked == path)).into())
            }
            ("resolve", _) if !is_admitted => refusal(if authorization.is_some() { 403 } else { 401 }, "GatedRepo"),
            ("resolve", Some(bytes)) if file.ends_with(".parquet") => {
                let file = utf8_percent_encode(&file, NON_ALPHANUMERIC);
                let headers = vec![
                    ("Location", format!("{storage}/datasets/{REPO}/signed/{commit}/{file}?signature=s")),
                    ("X-Repo-Commit", commit.clone()),
                    ("X-Linked-Etag", format!("\"{}\"", sha256(bytes))),
                    ("X-Linked-Size", bytes.len().to_string()),
                ];
                Answer { status: 302, headers, body: vec![] }
            }
            ("resolve" | "signed", Some(bytes)) => {
                let mut headers = vec![("X-Repo-Commit", commit.clone()), ("ETag", format!("\"{}\"", name_of(bytes)))];
                let range = range.filter(|_| !self.ignores_ranges);
                let start = range.and_then(|range| range.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
                let start = start.or((self.cuts_first_answer && on_storage).then_some(0));
                let Some(start) = start else { return Answer { status: 200, headers, body: bytes.clone() } };
                let end = bytes.len().min(self.cut_after.map_or(usize::MAX, |most| start + most));
                headers.push(("Content-Range", format!("bytes {start}-{}/{}", end - 1, bytes.len())));
                Answer { status: 206, headers, body: bytes[start..end].into() }
            }
            _ => refusal(404, "EntryNotFound"),
        }
    }
}

fn nodes(files: &Files, is_wanted: impl Fn(&str) -> bool) -> Vec<Value> {
    let mut nodes = BTreeMap::new();
    for (path, bytes) in files {
        for folder in path.match_indices('/').map(|(slash, _)| &path[..slash]) {
            nodes.insert(folder, json!({"type": "directory", "path": folder, "size": 0, "oid": name_of(&folder)}));
        }
        nodes.insert(path, json!({"type": "file", "path": path, "size": bytes.len(), "oid": name_of(bytes)}));
    }
    nodes.retain(|path, _| is_wanted(path));
    nodes.into_values().collect()
}
