//! `--overwrite` removes only what warpwave wrote, and an input that changes ends the job.

use warpwave_index::{Control, Error, Options, Source};

use super::{corpus, run, small_rows};
use crate::harness::{Sandbox, write_parquet};

#[test]
fn the_users_files_and_the_jobs_own_input_stay() {
    let sandbox = corpus(3);
    run(&sandbox, "index in -o out --instructions").succeeds();
    write_parquet(&sandbox.path("out/kernels/part-mine.parquet"), &small_rows(1));
    let mine = ["out/rows/note.md", "out/rows/part-1.parquet", "out/loops/old/a.txt", "out/notes.md"];
    mine.iter().for_each(|name| sandbox.write(name, "mine"));
    let done = run(&sandbox, "index out/kernels/part-mine.parquet -o out --overwrite").succeeds();
    assert!(done.stdout.starts_with("rows      1,"), "{}", done.stdout);
    assert!(mine.iter().chain(&["out/kernels/part-mine.parquet"]).all(|name| sandbox.path(name).exists()));
    assert!(!sandbox.path("out/instructions").exists());
    assert!(!sandbox.path("out/rows/part-0000001-0000000000.parquet").exists());
    run(&sandbox, "report out").succeeds();
}

#[test]
fn a_wrong_call_keeps_the_old_index() {
    let sandbox = corpus(1);
    run(&sandbox, "index in -o out").succeeds();
    let own_part = "out/rows/part-0000000-0000000000.parquet --column cuda_device=input";
    for (call, code, words) in [
        ("in --against out", 2, "--against"),
        ("in --against nowhere", 1, "nowhere"),
        ("in --column cuda_device=typo", 1, "typo"),
        ("in absent.parquet", 1, "absent.parquet"),
        (own_part, 2, "is an input"),
    ] {
        run(&sandbox, &format!("index {call} -o out --overwrite")).fails(code, &[words]);
        run(&sandbox, "report out").succeeds();
    }
}

#[test]
fn the_report_changes_with_the_tables() {
    let sandbox = corpus(1);
    run(&sandbox, "index in -o out").succeeds();
    let mut options = Options::default();
    options.overwrite = true;
    options.limit = Some(1);
    let control = &mut Control::default();
    let plan = warpwave_index::plan(&[Source::Demo], &sandbox.path("out"), &options, control).unwrap();
    warpwave_index::run(&plan, 0..plan.pieces(), control).unwrap();
    assert_eq!(crate::harness::json(&sandbox.path("out/report.json"))["summary"]["rows"], 2);
    warpwave_index::finish(&sandbox.path("out"), control).unwrap();
    assert_eq!(crate::harness::json(&sandbox.path("out/report.json"))["summary"]["rows"], 1);
}

#[test]
fn a_job_of_format_1_is_not_resumed_but_can_be_overwritten() {
    let sandbox = corpus(1);
    run(&sandbox, "index in -o out").succeeds();
    sandbox.write("out/.warpwave/plan.json", r#"{"tool_version": "0.1.0"}"#);
    run(&sandbox, "index in -o out").fails(1, &["earlier version", "--overwrite"]);
    run(&sandbox, "merge out").succeeds();
    run(&sandbox, "index in -o out --overwrite").succeeds();
}

#[test]
fn an_input_that_changes_or_goes_is_an_error_and_is_never_skipped() {
    for change in [
        |path: &std::path::Path| std::fs::write(path, "{\"cuda_device\": \"\"}\n"),
        |path: &std::path::Path| std::fs::remove_file(path),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.jsonl", "{\"cuda_device\": \"\"}\n".repeat(3));
        sandbox.write("b.jsonl", "{\"cuda_device\": \"\"}\n".repeat(3));
        let sources = ["a.jsonl", "b.jsonl"].map(|name| Source::Path(sandbox.path(name)));
        let mut options = Options::default();
        options.skip_unreadable = true;
        let control = &mut Control::default();
        let plan = warpwave_index::plan(&sources, &sandbox.path("out"), &options, control).unwrap();
        change(&sandbox.path("b.jsonl")).unwrap();
        assert!(matches!(warpwave_index::run(&plan, 0..plan.pieces(), control), Err(Error::InputChanged { .. })));
    }
}

#[test]
fn the_old_index_stays_until_the_new_is_whole() {
    let sandbox = corpus(3);
    run(&sandbox, "index in/00.parquet -o out").succeeds();
    let before = std::fs::read(sandbox.path("out/manifest.json")).unwrap();
    // Its footer is whole, so the fault shows only once the job is under way.
    let mut damaged = std::fs::read(sandbox.path("in/02.parquet")).unwrap();
    damaged[4..40].fill(0xff);
    sandbox.write("in/02.parquet", damaged);
    run(&sandbox, "index in -o out --overwrite --threads 1").fails(1, &["02.parquet"]);
    assert_eq!(std::fs::read(sandbox.path("out/manifest.json")).unwrap(), before);
    run(&sandbox, "report out --min rows=2 --max rows=2").succeeds();

    // The new job is resumed, whether or not the call still says --overwrite.
    run(&sandbox, "index in -o out --skip-unreadable").succeeds();
    run(&sandbox, "report out --min rows=4 --max rows=4").succeeds();
    assert!(!sandbox.path("out/.warpwave/stage").exists());

    // Nor does another try at the same job cost the index.
    run(&sandbox, "index in -o out").fails(1, &["02.parquet"]);
    run(&sandbox, "report out --min rows=4 --max rows=4").succeeds();
}

#[test]
fn a_reader_brings_back_the_index_that_a_killed_job_moved_aside() {
    let sandbox = corpus(1);
    run(&sandbox, "index in -o out").succeeds();
    let [old, new] = ["old", "files"].map(|folder| format!(".warpwave/stage/{folder}/manifest.json"));
    let journal = serde_json::json!([{ "from": "manifest.json", "to": old }, { "from": new, "to": "manifest.json" }]);
    sandbox.write("out/.warpwave/stage/journal.json", journal.to_string());
    [&old, &new].into_iter().for_each(|name| sandbox.write(&format!("out/{name}"), "{}"));
    std::fs::rename(sandbox.path("out/manifest.json"), sandbox.path("out").join(old)).unwrap();
    run(&sandbox, "report out --min rows=2").succeeds();
}
