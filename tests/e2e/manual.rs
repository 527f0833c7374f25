//! The manual's links lead somewhere, and its commands print what it shows.

use std::path::{Path, PathBuf};

use crate::harness::{Outcome, Sandbox, data};

fn pages() -> Vec<PathBuf> {
    let files = ["..", "../docs", "."].into_iter().flat_map(|folder| data(folder).read_dir().unwrap());
    let mut pages: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    pages
}

fn read(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap()
}

/// The text of each fenced block of one language.
pub fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The anchors that GitHub makes of a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-' || letter == '_').collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn links(page: &Path) -> Vec<String> {
    let target = |rest: &str| rest.split(')').next().unwrap().to_owned();
    prose(page).split("](").skip(1).map(target).filter(|link| !link.starts_with("https://")).collect()
}

#[test]
fn every_link_and_anchor_exists() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|own| own == anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_path_of_the_repository_that_a_page_names_exists() {
    let folders = ["scripts/", "data/corpus/", "data/ports/", "crates/", "tests/", ".ci/", ".github/"];
    let mut missing = Vec::new();
    // The changelog names what is gone.
    for page in pages().into_iter().filter(|page| !page.ends_with("CHANGELOG.md")) {
        let text = read(&page);
        let paths = text.split([' ', '\n', '`']).filter(|word| folders.iter().any(|folder| word.starts_with(folder)));
        // A scorer takes a corpus without its ending.
        let exists = |path: &&str| ["", ".parquet"].iter().any(|ending| data(&format!("../{path}{ending}")).exists());
        missing.extend(paths.filter(|path| !exists(path)).map(|path| format!("{}: {path}", page.display())));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn the_contents_list_every_page() {
    let listed = links(&data("../docs/README.md"));
    for page in pages().iter().filter(|page| page.parent().unwrap().ends_with("docs") && !page.ends_with("README.md")) {
        assert!(listed.iter().any(|link| page.ends_with(link)), "{page:?}");
    }
}

/// Runs the commands of a page's `console` blocks, and returns how many there were.
///
/// `...` stands for lines that are left out, and `…` for the rest of a line.
#[cfg(unix)]
pub fn follow(page: &str, mut run: impl FnMut(&str) -> Outcome) -> usize {
    let steps: Vec<&str> = blocks(page, "console").flat_map(|block| block.split("$ ").skip(1)).collect();
    for step in &steps {
        let (command, shown) = step.split_once('\n').unwrap();
        let outcome = run(command);
        let printed = outcome.stdout + &outcome.stderr;
        let mut lines = printed.lines();
        for line in shown.lines().filter(|line| !["", "..."].contains(line)) {
            let is_it =
                |own: &str| line.strip_suffix('…').map_or(own.trim_end() == line, |start| own.starts_with(start));
            assert!(lines.any(is_it), "{line:?} is not in what `{command}` prints:\n{printed}");
        }
        let is_failure = shown.lines().any(|line| line.starts_with("error:"));
        assert_eq!(outcome.code, Some(is_failure.into()), "{command}\n{printed}");
    }
    steps.len()
}

/// A shell's command line, in which `warpwave` is the built command.
#[cfg(unix)]
pub fn shell(sandbox: &Sandbox, line: &str) -> std::process::Command {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("warpwave() {{ \"$0\" \"$@\"; }}; {line}"), env!("CARGO_BIN_EXE_warpwave")]);
    shell.current_dir(sandbox.path("")).env("COLUMNS", "120");
    shell
}

#[cfg(unix)]
#[test]
fn each_command_prints_what_its_page_shows() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(data(""), sandbox.path("data")).unwrap();
    sandbox.run(["index", "--demo", "--verify", "-o", "out"]).succeeds();
    // The tutorial needs compilers, and has a test of its own.
    let pages = pages().into_iter().filter(|page| !page.ends_with("tutorial.md"));
    let commands: usize = pages.map(|page| follow(&read(&page), |line| Outcome::of(&mut shell(&sandbox, line)))).sum();
    assert!(commands >= 20, "{commands}");
}
