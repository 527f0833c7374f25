use std::collections::BTreeMap;

use super::*;

const RECORD: &str = "export.json";
const OLD: [&str; 3] = [CARD, "train/a", "gone/deep/b"];
const NEW: [&str; 3] = [CARD, "train/a", "test/c"];

/// A folder with the old output and a file of the user's, and the new output on its stage.
fn staged(path: &Path) -> Stage {
    let folder = Folder(path.into());
    let stage = Stage::of_command(&folder, "export");
    for (place, names, text) in [(&folder, OLD, "old"), (&stage.files(), NEW, "new")] {
        for path in names.into_iter().chain([RECORD]).map(|name| place.join(name)) {
            make_parent(&path).and_then(|()| fs::write(path, text)).unwrap();
        }
    }
    fs::write(folder.join("train/mine"), "mine").unwrap();
    stage
}

fn contents(folder: &Folder) -> BTreeMap<&'static str, String> {
    let names = OLD.into_iter().chain(NEW).chain([RECORD, "train/mine"]);
    names.filter_map(|name| Some((name, fs::read_to_string(folder.join(name)).ok()?))).collect()
}

fn whole(names: [&'static str; 3], text: &str) -> BTreeMap<&'static str, String> {
    let ours = names.into_iter().chain([RECORD]).map(|name| (name, text.to_owned()));
    ours.chain([("train/mine", "mine".to_owned())]).collect()
}

#[test]
fn a_kill_after_any_rename_leaves_nothing_that_looks_whole_and_loses_nothing() {
    let (old, new) = (OLD.map(String::from), NEW.map(String::from));
    for done in 0.. {
        let scratch = tempfile::tempdir().unwrap();
        let stage = staged(scratch.path());
        let renames = stage.prepare(RECORD, &old, &new).unwrap();
        renames[..done].iter().for_each(|Rename { from, to }| stage.rename(from, to).unwrap());

        let found = contents(&stage.folder);
        let has_all =
            |names: [&str; 3], text: &str| names[1..].iter().all(|name| found.get(name).is_some_and(|own| own == text));
        let is_marked = found.get(CARD).is_some_and(|card| card == UNFINISHED_CARD);
        assert!(is_marked || has_all(OLD, "old") || has_all(NEW, "new"), "{done}: {found:?}");
        assert_eq!(found.contains_key(RECORD), done == 0 || done == renames.len());

        stage.discard().and_then(|()| stage.recover()).unwrap();
        if done == renames.len() {
            return assert_eq!(contents(&stage.folder), whole(NEW, "new"));
        }
        assert_eq!(contents(&stage.folder), whole(OLD, "old"), "{done}");
        assert!(!stage.folder.join("test").exists());
        stage.commit(RECORD, &old, &new).and_then(|()| stage.discard()).unwrap();
        assert_eq!(contents(&stage.folder), whole(NEW, "new"), "{done}");
        assert_eq!(stage.folder.list("").unwrap(), [CARD, RECORD, "test", "train"]);
    }
}

#[test]
fn a_rename_that_fails_leaves_the_old_output() {
    let scratch = tempfile::tempdir().unwrap();
    let stage = staged(scratch.path());
    fs::write(stage.folder.join("test"), "no folder").unwrap();
    stage.commit(RECORD, &OLD.map(String::from), &NEW.map(String::from)).unwrap_err();
    assert_eq!(contents(&stage.folder), whole(OLD, "old"));
    assert!(!stage.is_half_committed());
}

#[test]
fn recovery_overwrites_no_file_that_was_written_since() {
    let scratch = tempfile::tempdir().unwrap();
    let stage = staged(scratch.path());
    let renames = stage.prepare(RECORD, &OLD.map(String::from), &NEW.map(String::from)).unwrap();
    stage.rename(&renames[0].from, &renames[0].to).unwrap();
    fs::write(stage.folder.join(RECORD), "mine").unwrap();
    assert!(stage.recover().unwrap_err().to_string().contains("in the way"));
    fs::remove_file(stage.folder.join(RECORD)).and_then(|()| stage.recover().map_err(io::Error::other)).unwrap();
    assert_eq!(contents(&stage.folder), whole(OLD, "old"));
}
