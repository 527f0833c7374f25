use serde_json::json;

use super::*;

fn run(folder: &Path, names: &[&str]) -> Result<()> {
    let output = Output::begin(folder, "score", &[])?;
    names.iter().try_for_each(|name| output.write(name, b"ours"))?;
    output.commit(json!({}))
}

fn text(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_second_run_replaces_its_own_files_and_no_others() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    run(folder, &["kept/a", "kept/b", "gone/deep/c"]).unwrap();
    fs::write(folder.join("kept/mine"), "mine").unwrap();
    run(folder, &["kept/a"]).unwrap();
    assert_eq!(Folder(folder.into()).list("").unwrap(), ["kept", "score.json"]);
    assert_eq!(Folder(folder.into()).list("kept").unwrap(), ["a", "mine"]);
}

#[test]
fn nothing_is_removed_if_a_file_of_the_users_would_be_lost() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    run(folder, &["a"]).unwrap();
    fs::write(folder.join("b"), "mine").unwrap();
    for name in ["b", "b/c"] {
        assert!(run(folder, &[name]).unwrap_err().to_string().contains("did not write"));
    }
    let as_input = Output::begin(folder, "score", &[folder.join("a")]);
    assert!(as_input.err().unwrap().to_string().contains("is an input"));
    assert_eq!((text(folder.join("a")), text(folder.join("b"))), ("ours".into(), "mine".into()));

    fs::write(folder.join("a"), "edited").unwrap();
    assert!(run(folder, &["a"]).unwrap_err().to_string().contains("has changed"));
    assert_eq!(text(folder.join("a")), "edited");
}

#[test]
fn a_call_that_fails_leaves_no_folder_and_another_commands_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("out");
    Output::begin(&folder, "score", &[]).unwrap().write("a", b"").unwrap();
    assert!(!folder.exists());
    run(&folder, &["a"]).unwrap();
    assert!(Output::begin(&folder, "export", &[]).err().unwrap().to_string().contains("not empty"));
}

#[test]
fn a_record_cannot_name_a_file_outside_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, outside) = (scratch.path().join("out"), scratch.path().join("mine"));
    fs::create_dir(&folder).unwrap();
    fs::write(&outside, "mine").unwrap();
    let files = Checksums::from([("../mine".into(), checksum::of_file(&outside).unwrap())]);
    fs::write(folder.join("score.json"), record::json(json!({}), &files)).unwrap();
    run(&folder, &["a"]).unwrap();
    assert!(outside.exists());
}
