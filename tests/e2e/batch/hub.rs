//! `hf://` inputs, against a loopback server.

#[path = "../../hub/server.rs"]
mod server;

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use self::server::{Answer, Files, Hub, REPO, Seen};
use super::{assert_same, column, run, small_rows};
use crate::harness::{self, Outcome, Sandbox, write_parquet};

const TOKEN: &str = "hf_loopback_secret";
const CARD: &str = "---
configs:
- config_name: default
  data_files:
  - {split: train, path: data/a*}
  - {split: held_out, path: data/b*}
- config_name: by_source
  data_files: split_dataset/**
---";
const PATHS: [&str; 3] = ["data/a #1.parquet", "data/b.parquet", "split_dataset/opencl/c.parquet"];

struct Setting {
    sandbox: Sandbox,
    hub: Hub,
    files: Files,
    commit: String,
}

impl Setting {
    /// A data set with one row in each file, and a copy of it in the folder `clone`.
    fn new() -> Self {
        let (sandbox, hub) = (Sandbox::new(), Hub::start());
        sandbox.write("clone/README.md", CARD);
        for (path, row) in PATHS.iter().zip(small_rows(3)) {
            write_parquet(&sandbox.path("clone").join(path), &[row]);
        }
        let read = |path: &&str| (path.to_string(), std::fs::read(sandbox.path("clone").join(path)).unwrap());
        let files: Files = PATHS.iter().chain(&["README.md"]).map(read).collect();
        Self { commit: hub.push("main", files.clone()), sandbox, hub, files }
    }

    /// Indexes the data set into `out`. `rest` follows the data set's name.
    fn index(&self, rest: &str, environment: &[(&str, &str)]) -> Outcome {
        let mut command = self.sandbox.command(format!("index -o out hf://datasets/{REPO}{rest}").split(' '));
        command.env("HF_ENDPOINT", &self.hub.endpoint).env("NO_PROXY", "127.0.0.1").envs(environment.iter().copied());
        Outcome::of(&mut command)
    }

    fn fault(&self, request: &'static str, status: u16, headers: &[(&'static str, &str)]) {
        let headers = headers.iter().map(|&(name, value)| (name, value.into())).collect();
        self.hub.state.lock().unwrap().faults.push((request, Answer { status, headers, body: vec![] }));
    }

    /// A file of the first commit in the cache.
    fn cached(&self, path: &str) -> PathBuf {
        self.sandbox.path(format!("hf-home/hub/datasets--acme--kernels/snapshots/{}/{path}", self.commit))
    }

    /// The requests since the last call.
    fn requests(&self) -> Vec<Seen> {
        std::mem::take(&mut self.hub.state.lock().unwrap().log)
    }
}

#[test]
fn the_cards_default_config_is_taken_at_a_recorded_commit() {
    let setting = Setting::new();
    let (done, sandbox) = (setting.index("", &[]).succeeds(), &setting.sandbox);
    assert!(done.stderr.contains("taking data/a #1.parquet, data/b.parquet"), "{done:?}");
    assert!(done.stderr.contains("not in config default: split_dataset/opencl/c.parquet"));
    assert_eq!(column(sandbox, "split"), json!(["train", "held_out"]));
    assert_eq!(harness::json(&sandbox.path("out/manifest.json"))["inputs"][1]["commit"], setting.commit);
    run(sandbox, "index clone -o local").succeeds();
    assert_same(&sandbox.path("local"), &sandbox.path("out"), &[]);
}

#[test]
fn configs_splits_paths_globs_and_revisions_choose_files() {
    let setting = Setting::new();
    let converted = [("default/partial-train/0000.parquet".to_owned(), setting.files[PATHS[0]].clone())];
    setting.hub.push("refs/convert/parquet", converted.into());
    for (rest, file, says) in [
        (" --limit 1", PATHS[0], ""),
        (" --config by_source", PATHS[2], ""),
        (" --split held_out", PATHS[1], ""),
        ("/split_dataset/", PATHS[2], ""),
        ("/**/b.*", PATHS[1], ""),
        (&format!("@{}/data/b.parquet", setting.commit), PATHS[1], ""),
        ("@~parquet", "default/partial-train/0000.parquet", "first 5 GB"),
    ] {
        assert!(setting.index(&format!("{rest} --overwrite"), &[]).succeeds().stderr.contains(says));
        assert_eq!(column(&setting.sandbox, "input"), json!([file]), "{rest}");
        if rest.contains("limit") {
            assert!(!setting.requests().iter().any(|seen| seen.request.contains("b.parquet")));
        }
    }
    setting.index(" --config other", &[]).fails(1, &["default, by_source"]);
    setting.index("/nowhere", &[]).fails(1, &["split_dataset/opencl"]);
}

#[test]
fn without_a_card_the_files_and_splits_are_those_of_datasets() {
    let setting = Setting::new();
    let shard = |split| format!("data/{split}-00000-of-00001.parquet");
    let sharded = [shard("test_easy"), shard("test_hard"), "data/all.parquet".into()];
    for (paths, splits, says) in [
        (&sharded[..], json!(["test_easy", "test_hard"]), "would leave them out: data/all.parquet"),
        (&["a/x.parquet".into(), "b/x.parquet".into()], json!(["train", "train"]), "may repeat each other"),
        (&["_a/dev.parquet".into(), "__b/dev.parquet".into()], json!(["validation"]), "taking _a/dev.parquet"),
    ] {
        setting.hub.push("main", paths.iter().map(|path| (path.clone(), setting.files[PATHS[0]].clone())).collect());
        let done = setting.index(" --overwrite", &[]).succeeds();
        assert!(done.stderr.contains(says), "{done:?}");
        assert_eq!(column(&setting.sandbox, "split"), splits);
    }
}

#[test]
fn a_cut_download_goes_on_from_where_it_was_cut() {
    let setting = Setting::new();
    setting.index(" --split train", &[]).succeeds();
    let (whole, third) = (&setting.files[PATHS[0]], setting.files[PATHS[0]].len() / 3 + 1);
    let cached = setting.cached(PATHS[0]);
    let blob = cached.canonicalize().unwrap();
    for (ignores_ranges, starts) in [(false, &[third, 2 * third][..]), (true, &[third])] {
        std::fs::remove_file(&blob).unwrap();
        std::fs::write(blob.with_extension("incomplete"), &whole[..third]).unwrap();
        setting.hub.state.lock().unwrap().cut_after = Some(third);
        setting.hub.state.lock().unwrap().ignores_ranges = ignores_ranges;
        setting.index(" --split train --overwrite", &[]).succeeds();
        let ranges = setting.requests().into_iter().filter(|seen| seen.on_storage).filter_map(|seen| seen.range);
        assert_eq!(Vec::from_iter(ranges), Vec::from_iter(starts.iter().map(|start| format!("bytes={start}-"))));
        assert_eq!(std::fs::read(&cached).unwrap(), *whole);
    }
}

#[test]
fn the_token_opens_a_gated_data_set_and_goes_nowhere_else() {
    let setting = Setting::new();
    setting.hub.state.lock().unwrap().gate = Some(TOKEN.into());
    setting.hub.state.lock().unwrap().pages_elsewhere = true;
    setting.index("", &[("HF_TOKEN", "hf_other")]).fails(1, &["gated", "HF_TOKEN"]);
    setting.sandbox.write("hf-home/token", format!("{TOKEN}\n"));
    let done = setting.index("", &[]).succeeds();
    let requests = setting.requests();
    for kind in ["/tree/", "/signed/"] {
        assert!(requests.iter().any(|seen| seen.on_storage && seen.request.contains(kind)));
    }
    assert!(requests.iter().all(|seen| seen.authorization.is_some() != seen.on_storage), "{requests:#?}");
    let written = ["manifest.json", ".warpwave/plan.json", "report.json", "report.html"]
        .map(|name| std::fs::read_to_string(setting.sandbox.path("out").join(name)).unwrap());
    assert!(!format!("{done:?}{written:?}").contains(TOKEN));
}

#[test]
fn what_is_missing_is_named_without_a_retry() {
    let setting = Setting::new();
    setting.index("-typo", &[]).fails(1, &["acme/kernels-typo", "not found", "private"]);
    setting.index("@v9", &[]).fails(1, &["v9", "no such revision"]);
    assert_eq!(setting.requests().len(), 2);
}

#[test]
fn passing_faults_are_retried_and_a_rate_limit_is_waited_out() {
    let setting = Setting::new();
    setting.fault("cursor=2", 503, &[("RateLimit", "\"api\";r=499;t=290")]);
    setting.fault("/signed/", 502, &[]);
    setting.fault("b%2Eparquet?signature", 429, &[("RateLimit", "\"resolvers\";r=0;t=2")]);
    setting.index("", &[]).succeeds();
    assert_eq!(column(&setting.sandbox, "input"), json!(PATHS[..2]));
    let limited: Vec<_> = setting.requests().into_iter().filter(|seen| seen.request.contains("b%2Eparquet")).collect();
    assert!(limited[1].at - limited[0].at >= Duration::from_secs(2));
}

#[test]
fn a_cut_file_in_the_cache_is_downloaded_again() {
    let setting = Setting::new();
    setting.index("", &[]).succeeds();
    let cached = setting.cached(PATHS[0]);
    std::fs::write(&cached, "Bad Gateway").unwrap();
    setting.index(" --overwrite", &[]).succeeds();
    assert_eq!(std::fs::read(cached).unwrap(), setting.files[PATHS[0]]);
}

#[test]
fn a_resumed_job_keeps_to_its_commit_when_the_branch_has_moved() {
    let mut setting = Setting::new();
    setting.fault("b.parquet", 429, &[("Retry-After", "86400")]);
    setting.index(" --skip-unreadable", &[]).fails(1, &["rate limit", "later"]);
    setting.files.insert(PATHS[1].into(), setting.files[PATHS[2]].clone());
    setting.hub.push("main", setting.files.clone());
    setting.index("", &[]).succeeds();
    run(&setting.sandbox, "index clone -o local").succeeds();
    assert_same(&setting.sandbox.path("local"), &setting.sandbox.path("out"), &[]);
}

#[test]
fn offline_mode_makes_no_request_and_never_takes_part_of_a_config() {
    let (setting, offline) = (Setting::new(), [("HF_HUB_OFFLINE", "1")]);
    setting.index("", &offline).fails(1, &["HF_HUB_OFFLINE"]);
    assert!(setting.requests().is_empty());
    setting.index(" --split train", &[]).succeeds();
    setting.requests();
    setting.index(" --split train --overwrite", &offline).succeeds();
    setting.index(" --overwrite", &offline).fails(1, &["data/b.parquet is not in the cache"]);
    assert!(setting.requests().is_empty());
}

#[test]
fn a_partial_file_of_another_client_is_only_read_and_is_not_trusted() {
    let setting = Setting::new();
    setting.index(" --split train", &[]).succeeds();
    let whole = &setting.files[PATHS[0]];
    let blob = setting.cached(PATHS[0]).canonicalize().unwrap();
    let (theirs, doubled) = (blob.with_extension("incomplete"), [&whole[..100], &whole[..100]].concat());
    std::fs::remove_file(&blob).unwrap();
    std::fs::write(&theirs, &doubled).unwrap();
    setting.index(" --split train --overwrite", &[]).succeeds();
    assert_eq!(std::fs::read(&blob).unwrap(), *whole);
    assert_eq!(std::fs::read(&theirs).unwrap(), doubled);
}

#[cfg(unix)]
#[test]
fn nodes_whose_locks_are_local_each_get_the_whole_file() {
    let setting = Setting::new();
    setting.hub.state.lock().unwrap().cut_after = Some(setting.files[PATHS[0]].len() / 3 + 1);
    setting.hub.state.lock().unwrap().cuts_first_answer = true;
    // Each node has a `.locks` of its own beside the shared folder.
    setting.sandbox.write("hf-home/hub/datasets--acme--kernels/refs/none", "");
    let start = |node: &str| {
        let cache = setting.sandbox.path(node);
        std::fs::create_dir(&cache).unwrap();
        std::os::unix::fs::symlink("../hf-home/hub/datasets--acme--kernels", cache.join("datasets--acme--kernels"))
            .unwrap();
        let mut command =
            setting.sandbox.command(["index", &format!("hf://datasets/{REPO}"), "-q", "-o", &format!("{node}/out")]);
        command.env("HF_ENDPOINT", &setting.hub.endpoint).env("NO_PROXY", "127.0.0.1").env("HF_HUB_CACHE", cache);
        command.stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    assert!(["a", "b", "c"].map(start).iter_mut().all(|node| node.wait().unwrap().success()));
    assert_eq!(std::fs::read(setting.cached(PATHS[0])).unwrap(), setting.files[PATHS[0]]);
    let blobs = setting.sandbox.path("hf-home/hub/datasets--acme--kernels/blobs");
    assert_eq!(blobs.read_dir().unwrap().count(), 3);
}

#[test]
fn the_clients_other_variables_are_followed() {
    let setting = Setting::new();
    setting.index("", &[("TRANSFORMERS_OFFLINE", "1")]).fails(1, &["TRANSFORMERS_OFFLINE"]);
    setting.hub.state.lock().unwrap().gate = Some(TOKEN.into());
    let stored = format!("[oauth-old]\nhf_token = x\nexpires_at = 1\n\n[oauth-work]\nhf_token = {TOKEN}\n");
    setting.sandbox.write("scratch/ann/stored_tokens", stored);
    let with = |profile| {
        let home = [("HF_HOME", "$DISK/${WHO}"), ("DISK", "scratch"), ("WHO", "ann")];
        setting.index("", &[&home[..], &[("HF_TOKEN", "hf_other"), ("HF_PROFILE", profile)]].concat())
    };
    with("none").fails(1, &["HF_PROFILE=none"]);
    with("old").fails(1, &["HF_PROFILE=old", "expired"]);
    with("work").succeeds();
    assert!(setting.sandbox.path("scratch/ann/hub/datasets--acme--kernels").is_dir());
}

/// A SOCKS5 proxy that goes only to this machine's loopback, and counts its connections.
fn socks_proxy() -> (String, Arc<AtomicUsize>) {
    let (listener, count) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (address, counted) = (format!("socks5://{}", listener.local_addr().unwrap()), count.clone());
    let relay = |mut client: TcpStream| {
        let mut from_client = client.try_clone()?;
        let mut take = |length: u8| {
            let mut bytes = vec![0; length.into()];
            from_client.read_exact(&mut bytes).map(|()| bytes)
        };
        let methods = take(2)?[1];
        take(methods)?;
        client.write_all(&[5, 0])?;
        let host_length = if take(4)?[3] == 3 { take(1)?[0] } else { 4 };
        take(host_length)?;
        let port = u16::from_be_bytes(take(2)?.try_into().unwrap());
        let mut server = TcpStream::connect(("127.0.0.1", port))?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let mut to_server = server.try_clone()?;
        std::thread::spawn(move || std::io::copy(&mut from_client, &mut to_server));
        std::io::copy(&mut server, &mut client)?;
        client.shutdown(Shutdown::Both)
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            counted.fetch_add(1, Ordering::Relaxed);
            std::thread::spawn(move || relay(client));
        }
    });
    (address, count)
}

#[test]
fn a_socks_proxy_is_used_unless_no_proxy_names_the_host_and_port() {
    let (setting, (proxy, connections)) = (Setting::new(), socks_proxy());
    let through = |proxy, exempt| setting.index(" --overwrite", &[("http_proxy", proxy), ("no_proxy", exempt)]);
    through("ftp://127.0.0.1", "other.test").fails(1, &["http_proxy"]);
    through(&proxy, "other.test").succeeds();
    assert_eq!(connections.swap(0, Ordering::Relaxed), setting.requests().len());
    let exempt = format!("other.test, {}", setting.hub.endpoint.trim_start_matches("http://"));
    through(&proxy, &exempt).succeeds();
    assert_eq!(connections.load(Ordering::Relaxed), 0);
}

#[test]
fn the_settings_file_outranks_the_card_and_may_name_a_hidden_folder() {
    let mut setting = Setting::new();
    let settings = "configs:\n- config_name: default\n  data_files: .raw/*\n";
    for (path, bytes) in
        [(".huggingface.yaml", settings.into()), (".raw/a.parquet.snappy", setting.files[PATHS[0]].clone())]
    {
        setting.sandbox.write(&format!("clone/{path}"), &bytes);
        setting.files.insert(path.into(), bytes);
    }
    setting.hub.push("main", setting.files.clone());
    for rest in ["", "/.raw --overwrite"] {
        setting.index(rest, &[]).succeeds();
        assert_eq!(column(&setting.sandbox, "input"), json!([".raw/a.parquet.snappy"]));
    }
    run(&setting.sandbox, "index clone -o out --overwrite").succeeds();
    assert_eq!(column(&setting.sandbox, "input"), json!([".raw/a.parquet.snappy"]));
}
