//! What an export is asked to do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use warpwave_analysis::checks;
use warpwave_call::{Error, Result};
use warpwave_schema::record::{Origin, Severity};
use warpwave_schema::{ByVendor, words};

use crate::task::Task;

words! {
    /// How much of a kernel's text is kept.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Cleaning {
        /// The kernel's bytes in its cell.
        Raw = "raw",
        /// Without hexadecimal encodings, blank lines and alignment. Source stays as it is, with `\n` line ends.
        #[default]
        NoEncodings = "no-encodings",
        /// Instructions alone, with canonical labels. Source loses its comments.
        Body = "body",
    }
}

words! {
    /// How examples are stored.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Format {
        /// Parquet with `input` and `output` columns.
        #[default]
        Parquet = "parquet",
        /// JSON Lines with `messages`, fenced as in CASS's prompts.
        Chat = "chat",
        /// Parquet with those messages as `prompt` and `completion`, for TRL's trainers.
        Trl = "trl",
        /// Parquet with `prompt`, `data_source`, `reward_model` and `extra_info`, for verl.
        Verl = "verl",
        /// JSON Lines of chat requests, for the batch interface of vLLM or OpenAI.
        Batch = "batch",
    }
}

/// What an export is asked to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// What to translate.
    pub task: Task,
    /// How much of the text to keep.
    #[serde(rename = "clean")]
    pub cleaning: Cleaning,
    /// Add the AMD kernel descriptor.
    pub keep_descriptor: bool,
    /// Add the functions that the kernel calls.
    pub keep_helpers: bool,
    /// Give AMDGCN its target, descriptor, metadata, callees and data, so that it assembles and links by itself.
    pub standalone: bool,
    /// Leave out examples that use a function or variable that they do not define.
    pub drop_outside_symbols: bool,
    /// Leave out examples whose output uses a function or variable that their input does not name.
    pub drop_unseen_symbols: bool,
    /// Leave out examples whose output is the same text as their input.
    pub drop_equal_sides: bool,
    /// Leave out examples whose output cannot be run, so that no translation could be judged against it.
    pub drop_unjudgeable: bool,
    /// Take only pairs whose verdict is `same`, from an index that was made with `verify`.
    pub verified: bool,
    /// Cut a kernel that has too many tokens or lines into aligned pieces, instead of leaving it out.
    pub pieces: bool,
    /// How to store the examples.
    pub format: Format,
    /// The model that the requests of a batch name.
    pub model: Option<String>,
    /// Splits anew, and keeps the rows that share a value of this carried column in one split.
    pub split_by: Option<String>,
    /// Splits anew, with these shares of train, validation and test in any unit. If unset, an input's own splits are
    /// kept, and an input without any is split 90, 5, 5.
    pub split: Option<[f64; 3]>,
    /// Decides the split.
    pub seed: u64,
    /// Keep duplicate rows and kernels.
    pub keep_duplicates: bool,
    /// Indexes, such as a benchmark's, whose rows and kernels must be left out.
    pub against: Vec<PathBuf>,
    /// Take only kernels of this origin: `user` or `library`.
    pub origin: Option<String>,
    /// Checks or severities whose findings drop their kernel, or their row if they name none.
    pub drop_findings: Vec<String>,
    /// Architectures to take. A vendor of which none is named is not restricted.
    pub arch: Vec<String>,
    /// The fewest instructions on either side.
    pub min_instructions: Option<u32>,
    /// The most instructions on either side.
    pub max_instructions: Option<u32>,
    /// The most lines of either side's cleaned text.
    pub max_lines: Option<usize>,
    /// A `tokenizer.json`, a folder that has one, or a model's name on the Hub.
    pub tokenizer: Option<String>,
    /// The most tokens of input and output together.
    pub max_tokens: Option<usize>,
    /// Where to look for inputs that have moved since they were indexed.
    #[serde(skip_serializing)]
    pub inputs: Vec<PathBuf>,
}

/// How each vendor's architectures start.
pub(crate) const ARCH_PREFIXES: ByVendor<&str> = ByVendor { nvidia: "sm_", amd: "gfx" };

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        let is_finding =
            |name: &str| Severity::from_word(name).is_some() || checks::ALL.iter().any(|check| check.name == name);
        let is_arch = |name: &str| ARCH_PREFIXES.iter().any(|(_, prefix)| name.starts_with(prefix));
        let are_shares =
            |shares: [f64; 3]| shares.iter().all(|&it| it >= 0.0) && shares.iter().sum::<f64>().is_normal();
        let task = self.task;
        let fault = if !self.split.is_none_or(are_shares) {
            "a split is three shares, none negative and not all 0, such as 90,5,5".into()
        } else if (self.format == Format::Batch) != self.model.is_some() {
            "--format batch and --model go together: each request of a batch names its model".into()
        } else if self.max_tokens.is_some() && self.tokenizer.is_none() {
            "a token budget needs a tokenizer: a tokenizer.json, or a model's name on the Hub".into()
        } else if self.keep_descriptor && task.is_source() {
            format!("the descriptor is part of AMDGCN, which {task} does not export")
        } else if self.standalone && task.is_source() {
            format!("--standalone is for AMDGCN, which {task} does not export")
        } else if self.pieces && task.is_source() {
            format!("--pieces is for machine code, which {task} does not export")
        } else if self.pieces && self.standalone {
            "a piece of a kernel cannot stand alone; give --pieces or --standalone".into()
        } else if self.pieces && self.max_tokens.or(self.max_lines).is_none() {
            "--pieces needs a budget to cut to: --max-tokens or --max-lines".into()
        } else if self.min_instructions.zip(self.max_instructions).is_some_and(|(least, most)| least > most) {
            "the fewest instructions asked for are more than the most".into()
        } else if let Some(origin) = self.origin.as_ref().filter(|origin| Origin::from_word(origin).is_none()) {
            format!("{origin:?} is no origin; kernels are `user` or `library`")
        } else if let Some(arch) = self.arch.iter().find(|arch| !is_arch(arch)) {
            format!("{arch:?} is no architecture; they are written like sm_89 and gfx1100")
        } else if let Some(name) = self.drop_findings.iter().find(|name| !is_finding(name)) {
            format!("{name:?} is no check and no severity; docs/checks.md lists the checks")
        } else {
            return Ok(());
        };
        Err(Error::Usage(fault))
    }
}
