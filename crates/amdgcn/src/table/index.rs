//! A hash table of every name. The compiler builds it, so no run pays for that.

use super::entry::Entry;
use super::notation::{Generations, Type, split};
use super::opcode::{Opcode, Unit};
use super::{FAMILIES, NameRange};

/// Room for the names. If they outgrow it, the crate does not compile.
const MOST_NAMES: usize = 3584;
const MOST_BYTES: usize = 63 << 10;
const LONGEST_NAME: usize = 48;
const BUCKETS: usize = 8192;
const VACANT: u16 = u16::MAX;

pub(super) struct Index {
    opcodes: [Opcode; MOST_NAMES],
    count: usize,
    buckets: [u16; BUCKETS],
    text: [u8; MOST_BYTES],
    bytes: usize,
}

#[allow(long_running_const_eval, reason = "it expands some thousand names")]
pub(super) static INDEX: Index = Index::build();

/// FNV-1a.
const fn bucket(mut name: &[u8]) -> usize {
    let mut hash = 0x811c_9dc5_u32;
    while let [byte, rest @ ..] = name {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        name = rest;
    }
    (hash >> 8) as usize % BUCKETS
}

/// The start of a name, and what its choices so far have said.
#[derive(Clone, Copy)]
struct Partial {
    name: [u8; LONGEST_NAME],
    length: usize,
    opcode: Opcode,
}

impl Partial {
    const fn push(&mut self, text: &[u8]) {
        self.name.split_at_mut(self.length).1.split_at_mut(text.len()).0.copy_from_slice(text);
        self.length += text.len();
    }
}

impl Index {
    const fn build() -> Self {
        let opcodes = [Opcode::BLANK; MOST_NAMES];
        let mut index = Self { opcodes, count: 0, buckets: [VACANT; BUCKETS], text: [0; MOST_BYTES], bytes: 0 };
        let mut family = 0;
        while family < FAMILIES.len() {
            let mut row = 0;
            while row < FAMILIES[family].len() {
                index.add_entry(
                    &FAMILIES[family][row],
                    Opcode { family: family as u8, row: row as u8, ..Opcode::BLANK },
                );
                row += 1;
            }
            family += 1;
        }
        index
    }

    const fn add_entry(&mut self, entry: &Entry, blank: Opcode) {
        let mut rest = Some(entry.names.as_bytes());
        while let Some(names) = rest {
            let (word, more) = split(names, b' ');
            let (generations, pattern) = match split(word, b':') {
                (range, Some(pattern)) => (Generations::read(range), pattern),
                (pattern, None) => (Generations::ALL, pattern),
            };
            let (pattern, short_in) = match split(pattern, b'/') {
                (pattern, Some(range)) => (pattern, Generations::read(range)),
                (pattern, None) => {
                    (pattern, if entry.has_short_encoding { Generations::ALL } else { Generations::NONE })
                }
            };
            let opcode = Opcode { generations, short_in, ..blank };
            self.expand(Partial { name: [0; LONGEST_NAME], length: 0, opcode }, pattern);
            rest = more;
        }
    }

    const fn expand(&mut self, mut partial: Partial, pattern: &[u8]) {
        let mut at = 0;
        while at < pattern.len() && !matches!(pattern[at], b'{' | b'[' | b'<') {
            at += 1;
        }
        let (literal, rest) = pattern.split_at(at);
        partial.push(literal);
        let [open, rest @ ..] = rest else { return self.insert(&partial) };
        // Each closing bracket comes two after its opening one in ASCII.
        let (group, Some(after)) = split(rest, *open + 2) else { panic!("a bracket of the table is not closed") };
        let mut rest = Some(group);
        while let Some(choices) = rest {
            let (choice, more) = split(choices, b',');
            let (spelling, meaning) = split(choice, b'=');
            let mut longer = partial;
            match *open {
                b'<' => {
                    let name = if let Some(name) = meaning { name } else { spelling };
                    longer.opcode.kind = Type::read(name).expect("the table names no type");
                }
                b'[' => longer.opcode.choice = NameRange { start: longer.length as u16, length: spelling.len() as u8 },
                _ => {}
            }
            longer.push(spelling);
            self.expand(longer, after);
            rest = more;
        }
    }

    const fn insert(&mut self, partial: &Partial) {
        let name = partial.name.split_at(partial.length).0;
        let mut opcode = partial.opcode;
        opcode.unit = Unit::of(name).0;
        opcode.name = NameRange { start: self.bytes as u16, length: name.len() as u8 };
        opcode.choice.start += self.bytes as u16;
        self.text.split_at_mut(self.bytes).1.split_at_mut(name.len()).0.copy_from_slice(name);
        self.bytes += name.len();
        let mut at = bucket(name);
        while self.buckets[at] != VACANT {
            at = (at + 1) % BUCKETS;
        }
        self.buckets[at] = self.count as u16;
        self.opcodes[self.count] = opcode;
        self.count += 1;
    }

    pub fn text(&self, range: NameRange) -> &[u8] {
        &self.text[range.start.into()..][..range.length.into()]
    }

    /// The opcodes with this name, in the order of the table.
    pub fn named(&'static self, name: &[u8]) -> impl Iterator<Item = Opcode> + Clone + use<> {
        let numbers = (bucket(name)..).map(|at| self.buckets[at % BUCKETS]).take_while(|&number| number != VACANT);
        let opcodes = numbers.map(|number| self.opcodes[usize::from(number)]);
        let known = opcodes.clone().map(|opcode| self.text(opcode.name)).find(|&known| known == name);
        opcodes.filter(move |opcode| Some(self.text(opcode.name)) == known)
    }

    pub fn all(&self) -> &[Opcode] {
        &self.opcodes[..self.count]
    }
}
