//! Interns an ISA's mnemonics, so that a thread classifies each once and counts it without hashing it again.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::thread::LocalKey;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::class::Class;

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

/// A mnemonic of up to 32 bytes as numbers, which hash and compare without a loop. They overlap in a shorter one.
#[derive(Clone, Copy, Eq)]
struct Packed {
    words: [u64; 4],
    length: usize,
}

impl Packed {
    #[inline(always)]
    fn new(mnemonic: &[u8]) -> Option<Self> {
        let length = mnemonic.len();
        let mut words = [0; 4];
        match length {
            1..8 => {
                let byte = |at: usize| u64::from(mnemonic[at.min(length - 1)]) << (8 * at);
                words[0] = (0..7).fold(0, |word, at| word | byte(at));
            }
            8..=32 => {
                for (word, start) in words.iter_mut().zip([0, 8, 16, 24]) {
                    *word = u64::from_le_bytes(*mnemonic[start.min(length - 8)..].first_chunk()?);
                }
            }
            _ => return None,
        }
        Some(Self { words, length })
    }
}

impl PartialEq for Packed {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words.iter().zip(other.words).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0 && self.length == other.length
    }
}

impl Hash for Packed {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// The mnemonics seen so far, each with the facts `F` that follow from it alone.
pub struct Mnemonics<F> {
    known: FxHashMap<Packed, (u32, F)>,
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
        match Packed::new(mnemonic.as_bytes()).and_then(|packed| self.known.get(&packed)) {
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
        self.known.extend(Packed::new(mnemonic.as_bytes()).map(|packed| (packed, (id, facts))));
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
