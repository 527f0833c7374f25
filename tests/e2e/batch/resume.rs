//! The same command, after a kill, Ctrl-C, a full disk or a bad file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{assert_same, column, corpus, run, small_rows};
use crate::harness::{self, Sandbox, write_parquet};

fn files(sandbox: &Sandbox, folder: &str) -> Vec<PathBuf> {
    sandbox.path(folder).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// When each part of `rows` that has a receipt was written.
fn finished_parts(sandbox: &Sandbox) -> BTreeMap<PathBuf, SystemTime> {
    let part = |receipt: PathBuf| {
        let input: usize = receipt.file_name()?.to_str()?.strip_suffix("-0.json")?.parse().ok()?;
        let path = sandbox.path(format!("out/rows/part-{input:07}-0000000000.parquet"));
        Some((path.clone(), path.metadata().unwrap().modified().unwrap()))
    };
    files(sandbox, "out/.warpwave/receipts").into_iter().filter_map(part).collect()
}

/// Starts a job, and returns once `out` has this many parts of `table`, or the job has ended.
fn start(sandbox: &Sandbox, threads: usize, table: &str, parts: usize) -> Child {
    let mut command = sandbox.command(["index", "in", "-o", "out", "--threads", &threads.to_string()]);
    let mut job = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while files(sandbox, &format!("out/{table}")).len() < parts && job.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    job
}

#[track_caller]
fn assert_resumes(sandbox: &Sandbox) {
    let kept = finished_parts(sandbox);
    run(sandbox, "index in -o out --threads 2 --memory 64M").succeeds();
    assert!(kept.iter().all(|(part, time)| part.metadata().unwrap().modified().unwrap() == *time));
    run(sandbox, "index in -o plain").succeeds();
    assert_same(&sandbox.path("plain"), &sandbox.path("out"), &[]);
    assert!(sandbox.path("out/report.html").exists() && files(sandbox, "out/.warpwave/scratch").is_empty());
}

#[test]
fn a_run_killed_at_random_points_ends_as_a_plain_run_does() {
    const FILES: usize = 12;
    let (sandbox, mut random) = (corpus(FILES), fastrand::Rng::with_seed(6));
    let (mut parts, mut cut_short) = (0, 0);
    while parts < FILES {
        let mut job = start(&sandbox, random.usize(1..4), ["rows", "pairs", "sketches"][random.usize(..3)], parts);
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        job.kill().unwrap();
        job.wait().unwrap();
        cut_short += usize::from(!sandbox.path("out/manifest.json").exists());
        parts += random.usize(1..4);
    }
    assert!(cut_short > 0);
    // Once more, among the corpus-wide passes and the report.
    let mut job = start(&sandbox, 1, "duplicates", 1);
    job.kill().unwrap();
    job.wait().unwrap();
    assert!(sandbox.path("out/report.json").exists() || !sandbox.path("out/manifest.json").exists());
    assert_resumes(&sandbox);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_job_and_says_how_to_go_on() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = corpus(12);
    let job = start(&sandbox, 1, "rows", 1);
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", job.id())]).status().unwrap();
    let ended = job.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(signal_hook::consts::SIGINT));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("same command"));
    run(&sandbox, "report out").fails(1, &["unfinished"]);
    assert_resumes(&sandbox);
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_ends_the_job_and_loses_nothing() {
    let sandbox = corpus(4);
    run(&sandbox, "index in -o out --shard 0/2").succeeds();
    // A limit on file size refuses writes as a full disk does, and needs no privilege.
    let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" index in -o out";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_warpwave")]).current_dir(sandbox.path(""));
    harness::Outcome::of(&mut limited).fails(1, &[".parquet", "make room"]);
    assert_resumes(&sandbox);
}

#[test]
fn a_part_that_was_lost_or_cut_is_made_again() {
    let sandbox = corpus(3);
    run(&sandbox, "index in -o plain").succeeds();
    run(&sandbox, "index in -o out").succeeds();
    std::fs::remove_file(sandbox.path("out/rows/part-0000000-0000000000.parquet")).unwrap();
    sandbox.write("out/rows/part-0000002-0000000000.parquet", "PAR1");
    assert!(run(&sandbox, "index in -o out").succeeds().stderr.contains("2 rows are indexed already"));
    assert_same(&sandbox.path("plain"), &sandbox.path("out"), &[]);
}

#[test]
fn a_part_whose_bytes_have_changed_is_not_read_and_is_made_again() {
    let sandbox = corpus(2);
    run(&sandbox, "index in -o plain").succeeds();
    for is_finished in [true, false] {
        run(&sandbox, "index in -o out").succeeds();
        let part = "out/pairs/part-0000001-0000000000.parquet";
        let mut bytes = std::fs::read(sandbox.path(part)).unwrap();
        bytes[100..200].fill(0);
        sandbox.write(part, bytes);
        for line in ["report out", "export out -o pairs"] {
            run(&sandbox, line).fails(1, &["part-0000001", "checksum", "warpwave index"]);
        }
        if !is_finished {
            std::fs::remove_file(sandbox.path("out/manifest.json")).unwrap();
        }
        assert!(run(&sandbox, "index in -o out").succeeds().stderr.contains("2 rows are indexed already"));
        assert_same(&sandbox.path("plain"), &sandbox.path("out"), &[]);
    }
    let listed = harness::json(&sandbox.path("out/manifest.json"))["files"].take();
    assert!(listed["duplicates/part-corpus.parquet"].is_string() && listed["overlaps/part-corpus.parquet"].is_string());
}

#[test]
fn other_inputs_and_options_are_never_mixed_in() {
    let sandbox = corpus(2);
    run(&sandbox, "index in -o out --shard 0/2").succeeds();
    let kept = finished_parts(&sandbox);
    for option in ["--instructions", "--limit 3", "--column hip_host=cuda_host"] {
        run(&sandbox, &format!("index in -o out {option}"))
            .fails(1, &[option.split(' ').next().unwrap(), "--overwrite"]);
    }
    run(&sandbox, "index in/00.parquet -o out").fails(1, &["inputs differ"]);
    write_parquet(&sandbox.path("in/00.parquet"), &small_rows(3));
    run(&sandbox, "index in -o out --shard 1/2").fails(1, &["00.parquet has changed"]);
    assert_eq!(finished_parts(&sandbox), kept);
}

#[test]
fn unreadable_files_are_named_and_can_be_skipped() {
    let sandbox = corpus(4);
    // Its footer is whole, so the fault shows only once the job is under way.
    let mut damaged = std::fs::read(sandbox.path("in/01.parquet")).unwrap();
    damaged[4..40].fill(0xff);
    sandbox.write("in/01.parquet", damaged);
    sandbox.write("in/02.parquet", "");
    run(&sandbox, "index in -o out").fails(1, &["02.parquet", "empty", "--skip-unreadable"]);
    run(&sandbox, "index in/01.parquet -o other").fails(1, &["01.parquet", "damaged"]);
    run(&sandbox, "index in/01.parquet -o other --skip-unreadable").fails(1, &["no other input"]);
    run(&sandbox, "index in/01.parquet -o unused").fails(1, &["damaged"]);
    run(&sandbox, "index in/00.parquet -o unused").succeeds();

    let done = run(&sandbox, "index in -o out --skip-unreadable").succeeds();
    assert!(done.stderr.contains("01.parquet") && done.stdout.contains("2 unreadable files"));
    assert_eq!(column(&sandbox, "input"), json!(["00.parquet", "00.parquet", "03.parquet", "03.parquet"]));
    let inputs = &harness::json(&sandbox.path("out/manifest.json"))["inputs"];
    assert_eq!([0, 1, 2, 3].map(|input| inputs[input]["skipped"].is_string()), [false, true, true, false]);
}
