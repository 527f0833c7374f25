//! Interns a listing's mnemonics, so that each is classified once and counted without hashing it again.

use rustc_hash::FxHashMap;

use crate::record::Class;

/// How often one function uses one opcode.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpcodeCount<'a> {
    pub opcode: &'a str,
    /// The class of most of its uses.
    pub class: Class,
    pub count: u32,
    /// By how many uses `class` leads the others, for a running majority vote.
    lead: u32,
}

/// The mnemonics seen so far, each with the facts `F` that follow from it alone.
pub(super) struct Vocabulary<'a, F> {
    mnemonics: FxHashMap<&'a str, (u32, F)>,
    opcode_ids: FxHashMap<&'a str, u32>,
    counts: Vec<OpcodeCount<'a>>,
    /// The opcodes that the current function uses.
    used: Vec<u32>,
}

impl<'a, F: Copy> Vocabulary<'a, F> {
    pub fn new() -> Self {
        const USUAL: usize = 112;
        Self {
            mnemonics: FxHashMap::with_capacity_and_hasher(USUAL, Default::default()),
            opcode_ids: FxHashMap::with_capacity_and_hasher(USUAL, Default::default()),
            counts: Vec::with_capacity(USUAL),
            used: Vec::with_capacity(USUAL),
        }
    }

    /// The opcode's number and the mnemonic's facts. `learn` gives the opcode and the facts of a new mnemonic.
    #[inline]
    pub fn look_up(&mut self, mnemonic: &'a str, learn: impl FnOnce() -> (&'a str, F)) -> (u32, F) {
        if let Some(&known) = self.mnemonics.get(mnemonic) {
            return known;
        }
        let (opcode, facts) = learn();
        let id = *self.opcode_ids.entry(opcode).or_insert_with(|| {
            self.counts.push(OpcodeCount { opcode, class: Class::Unclassified, count: 0, lead: 0 });
            self.counts.len() as u32 - 1
        });
        self.mnemonics.insert(mnemonic, (id, facts));
        (id, facts)
    }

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
    pub fn take_counts(&mut self) -> Vec<OpcodeCount<'a>> {
        let take = |id: u32| {
            let entry = &mut self.counts[id as usize];
            std::mem::replace(entry, OpcodeCount { count: 0, lead: 0, ..*entry })
        };
        self.used.drain(..).map(take).collect()
    }
}
