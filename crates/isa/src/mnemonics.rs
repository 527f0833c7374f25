//! Interns an ISA's mnemonics, so that a thread classifies each once and counts it without hashing it again.

use std::cell::Cell;
use std::thread::LocalKey;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::class::Class;
use crate::short_text::ShortText;

/// A table whose mnemonics have more bytes than any ISA's is dropped after use.
const KEPT_BYTES: usize = 256 << 10;

/// How often one function uses one opcode.
#[derive(Clone, Debug)]
pub struct OpcodeCount {
    /// The mnemonic without its modifiers or encoding suffix.
    pub opcode: CompactString,
    /// The class of most of its uses.
    pub class: Class,
    /// Its uses.
    pub count: u32,
    /// By how many uses `class` leads the others, for a running majority vote.
    lead: u32,
}

/// The mnemonics seen so far, each with the facts `F` that follow from it alone.
pub struct Mnemonics<F> {
    known: FxHashMap<ShortText, (u32, F)>,
    bytes: usize,
    opcode_ids: FxHashMap<CompactString, u32>,
    counts: Vec<OpcodeCount>,
    /// The opcodes that the current function uses.
    used: Vec<u32>,
}

/// Where a thread keeps its mnemonics between functions.
pub type PerThread<F> = Cell<Option<Mnemonics<F>>>;

impl<F: Copy> Mnemonics<F> {
    /// Runs `work` with this thread's mnemonics. If `work` panics, its half-made counts go with it.
    pub fn with<T>(kept: &'static LocalKey<PerThread<F>>, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut table = kept.take().unwrap_or_else(|| Self {
            known: FxHashMap::default(),
            bytes: 0,
            opcode_ids: FxHashMap::default(),
            counts: Vec::new(),
            used: Vec::new(),
        });
        let result = work(&mut table);
        kept.set((table.bytes <= KEPT_BYTES).then_some(table));
        result
    }

    /// The opcode's number and the mnemonic's facts. `learn` gives the opcode and the facts of a new mnemonic.
    #[inline]
    pub fn look_up<'a>(&mut self, mnemonic: &str, learn: impl FnOnce() -> (&'a str, F)) -> (u32, F) {
        match ShortText::new(mnemonic).and_then(|short| self.known.get(&short)) {
            Some(&known) => known,
            None => self.add(mnemonic, learn()),
        }
    }

    #[cold]
    fn add(&mut self, mnemonic: &str, (opcode, facts): (&str, F)) -> (u32, F) {
        let id = *self.opcode_ids.entry(opcode.into()).or_insert_with(|| {
            self.counts.push(OpcodeCount { opcode: opcode.into(), class: Class::Unclassified, count: 0, lead: 0 });
            self.counts.len() as u32 - 1
        });
        self.bytes += mnemonic.len();
        self.known.extend(ShortText::new(mnemonic).map(|short| (short, (id, facts))));
        (id, facts)
    }

    /// Counts one use of an opcode, as an instruction of this class.
    #[inline]
    pub fn count(&mut self, id: u32, class: Class) {
        let entry = &mut self.counts[id as usize];
        if entry.count == 0 {
            self.used.push(id);
        }
        entry.count += 1;
        if entry.lead == 0 {
            entry.class = class;
        }
        entry.lead = if entry.class == class { entry.lead + 1 } else { entry.lead - 1 };
    }

    /// The current function's counts in order of first use; the next function starts from none.
    pub fn take_counts(&mut self) -> Vec<OpcodeCount> {
        let take = |id: u32| {
            let entry = &mut self.counts[id as usize];
            let counted = entry.clone();
            (entry.count, entry.lead) = (0, 0);
            counted
        };
        self.used.drain(..).map(take).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mnemonics_of_any_length_that_differ_in_one_byte_have_their_own_facts() {
        thread_local!(static KEPT: PerThread<usize> = const { PerThread::new(None) });
        let spelled =
            |length: usize| (0..=length).map(move |at| format!("{:A<at$}B{:A<length$}", "", "")[..length].to_owned());
        let all: Vec<String> = (0..40).flat_map(spelled).collect();
        Mnemonics::with(&KEPT, |mnemonics| {
            for (number, mnemonic) in all.iter().enumerate().cycle().take(2 * all.len()) {
                assert_eq!(mnemonics.look_up(mnemonic, || (mnemonic, number)).1, number, "{mnemonic}");
            }
        });
    }
}
