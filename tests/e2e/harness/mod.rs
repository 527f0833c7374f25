//! What every end-to-end test needs: the command, corpora to give it, and its tables as JSON values.

mod corpus;
mod tables;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

pub use corpus::{Row, data, demo_key, demo_row, demo_rows, write_parquet, write_parquet_with};
pub use tables::{json, read_parquet, table};

/// The built command, with nothing in its environment that would lead it to the user's Hub account.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpwave"));
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| ["HF_", "HUGGING", "TRANSFORMERS_"].iter().any(|it| name.starts_with(it))) {
            command.env_remove(name);
        }
    }
    command
}

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts exit status 0.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Asserts an exit status, and that standard error has each of `words`.
    #[track_caller]
    pub fn fails(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        assert!(words.iter().all(|word| self.stderr.contains(word)), "wanted {words:?} in {}", self.stderr);
        self
    }
}

/// A temporary folder in which commands run.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// A sandbox with these rows in `in.parquet`, indexed into `out`.
    #[track_caller]
    pub fn indexed(rows: &[Row]) -> Self {
        let sandbox = Self::new();
        write_parquet(&sandbox.path("in.parquet"), rows);
        sandbox.run(["index", "in.parquet", "-o", "out"]).succeeds();
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folder that it needs.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = command();
        command.current_dir(self.0.path()).env("HF_HOME", self.path("hf-home")).args(arguments);
        command
    }

    pub fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// A table of the index `out`.
    pub fn table(&self, name: &str) -> Vec<serde_json::Value> {
        table(&self.path("out"), name)
    }
}

/// The index of the demo sample, made once for all tests. Do not change it.
pub fn demo_index() -> &'static Path {
    static DEMO: LazyLock<Sandbox> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        sandbox.run(["index", "--demo", "-o", "out"]).succeeds();
        sandbox
    });
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| DEMO.path("out"));
    &PATH
}
