//! Reads a reply's AMDGCN as LLVM's assembler and ROCm's loader would.
//!
//! The parser of listings forgives much, since people paste them from anywhere. A prediction must be one that the GPU
//! would run, so it is read a second time, strictly. Where the two readings disagree, it is not `same`.

mod descriptor;
mod directive;
mod era;
mod loader;
mod metadata;
mod reader;
mod section;
mod statement;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::amdgcn::Function;

pub(super) use loader::{Launched, Loaded, Written};

use super::Outcome;
use descriptor::Descriptor;
use metadata::KernelEntry;

/// Something that keeps a prediction from being `same`.
#[derive(Clone, Debug)]
pub(super) struct Flaw {
    /// `invalid` if the assembler refuses it, `differs` if the GPU does, and `unknown` if it cannot be judged.
    pub outcome: Outcome,
    pub cause: &'static str,
    /// The directive, field or key at fault.
    subject: String,
    pub message: String,
    /// Where it is in the text.
    pub offset: Option<usize>,
}

impl Flaw {
    pub fn new(outcome: Outcome, cause: &'static str, message: String) -> Self {
        Self { outcome, cause, subject: String::new(), message, offset: None }
    }

    pub fn at(self, offset: usize) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// The gravest of some flaws, and of those the first.
    pub fn worst(flaws: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mildness =
            |flaw: &Self| [Outcome::Invalid, Outcome::Differs].iter().take_while(|it| **it != flaw.outcome).count();
        flaws.into_iter().min_by_key(|flaw| (mildness(flaw), flaw.offset.unwrap_or(usize::MAX)))
    }
}

/// What the strict reading finds in the reference. Its tools took all that, so a prediction may have it too: a newer
/// LLVM's fields, a disassembler's headings, or metadata that lost its indentation.
#[derive(Default)]
pub(super) struct Excuses(FxHashSet<(&'static str, String)>);

/// A text as the assembler sees it.
#[derive(Default)]
pub(super) struct Assembly {
    /// The worst flaw of each function and its descriptor. Under `None` is that of the text around them.
    flaws: FxHashMap<Option<String>, Flaw>,
    symbols: FxHashMap<String, Definition>,
    exported: FxHashSet<String>,
    descriptors: FxHashMap<String, Located<Descriptor>>,
    /// The metadata's entries for each name, if there is metadata that could be read.
    entries: Option<FxHashMap<String, Vec<KernelEntry>>>,
    has_metadata: bool,
    /// Whether it is a whole file, and not some kernels that were cut out of one. Only those may borrow what they lack.
    is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Definition {
    Value,
    Address { is_in_code: bool, alignment: u32 },
}

/// Something that the text puts in a section.
struct Located<T> {
    value: T,
    alignment: u32,
}

/// A text with the functions that the parser of listings found in it.
pub(super) struct Listing<'a> {
    pub text: &'a str,
    /// In the order of the text.
    pub functions: Vec<&'a Function<'a>>,
    /// The architecture that it is to be assembled for.
    pub arch: Option<&'a str>,
}

impl Assembly {
    pub fn of_reference(listing: &Listing) -> (Self, Excuses) {
        let mut excuses = Excuses::default();
        let assembly = reader::read(listing, &mut |_, flaw| excuses.0.extend([(flaw.cause, flaw.subject)]));
        (assembly, excuses)
    }

    pub fn of_prediction(listing: &Listing, excuses: &Excuses) -> Self {
        let mut flaws = FxHashMap::default();
        let mut report = |owner: Option<&str>, flaw: Flaw| {
            if !excuses.0.contains(&(flaw.cause, flaw.subject.clone())) {
                let owner = owner.map(String::from);
                let known = flaws.remove(&owner);
                flaws.extend(Flaw::worst(known.into_iter().chain([flaw])).map(|worst| (owner, worst)));
            }
        };
        let assembly = reader::read(listing, &mut report);
        Self { flaws, ..assembly }
    }

    /// The flaws in the text of these functions, and in the text that belongs to no function.
    pub fn flaws<'s>(&self, functions: impl Iterator<Item = &'s str>) -> Vec<Flaw> {
        let owners = functions.map(|symbol| Some(symbol.to_owned())).chain([None]);
        owners.filter_map(|owner| self.flaws.get(&owner).cloned()).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn defines(&self, symbol: &str) -> bool {
        self.symbols.contains_key(symbol)
    }
}
