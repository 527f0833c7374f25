//! What a predicted kernel may take from the reference: the functions and data that the reference's own kernel uses.

use rustc_hash::FxHashSet;
use warpwave_features::device::Code;
use warpwave_formats::excerpt;

use super::find::Names;
use super::text::{Text, statements};
use crate::judge::Outcome;
use crate::judge::assembly::{Assembly, Flaw};

/// A text with its strict reading, and one of its kernels with all that this calls.
#[derive(Clone, Copy)]
pub(super) struct Reach<'c, 'a> {
    pub text: &'c Text<'a>,
    pub assembly: &'c Assembly,
    pub code: &'c [&'c Code<'c>],
}

impl<'c> Reach<'c, '_> {
    /// The symbols whose addresses its code takes, and those that lie in the data at these addresses.
    fn symbols(self) -> Vec<&'c str> {
        let relocated = |(_, operands): (&str, &'c str)| {
            let before = operands.split_once('@')?.0.trim_end_matches('"');
            before.rsplit([' ', '\t', ',', '(', '"']).next()
        };
        let mut symbols: Vec<&str> = self.code.iter().flat_map(|code| statements(code)).filter_map(relocated).collect();
        let mut known: FxHashSet<&str> = FxHashSet::default();
        symbols.retain(|symbol| known.insert(symbol));
        let mut done = 0;
        while let Some(&symbol) = symbols.get(done) {
            done += 1;
            let pointers = self.text.objects().get(symbol).into_iter().flat_map(|object| &object.pointers);
            symbols.extend(pointers.map(|pointer| pointer.symbol).filter(|symbol| known.insert(symbol)));
        }
        symbols
    }

    /// Whether the text defines `symbol` in a way that the machine cannot load.
    fn hides(self, symbol: &str) -> bool {
        self.assembly.defines(symbol)
            && self.text.function(symbol).is_none()
            && !self.text.objects().contains_key(symbol)
    }
}

/// The first symbol that `own` cannot be linked with.
pub(super) fn flaw(own: Reach, reference: Reach, kernels: &Names) -> Option<Flaw> {
    let lent: FxHashSet<&str> = reference.symbols().into_iter().collect();
    own.symbols().into_iter().find_map(|symbol| {
        let is_table = reference.text.objects().get(symbol).is_some_and(|object| !object.pointers.is_empty());
        let is_code = reference.text.function(symbol).is_some() || kernels.original(symbol).is_some() || is_table;
        let (outcome, cause, complaint) = if is_code && !lent.contains(symbol) && !own.assembly.defines(symbol) {
            (Outcome::Differs, "cannot be linked", "is the reference's code, which its kernel does not call")
        } else if own.assembly.is_whole() && !own.assembly.defines(symbol) && reference.assembly.defines(symbol) {
            (Outcome::Differs, "cannot be linked", "is not defined")
        } else if own.hides(symbol) && !(lent.contains(symbol) && reference.hides(symbol)) {
            (Outcome::Unknown, "symbol not understood", "is neither a function nor data that warpwave can read")
        } else {
            return None;
        };
        Some(Flaw::new(outcome, cause, format!("`{}` {complaint}", excerpt(symbol))))
    })
}
