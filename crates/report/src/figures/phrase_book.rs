//! What each SASS opcode becomes on AMD, from the links between instructions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{Alignment, LinkBasis};
use warpwave_store::{Index, PairKey};

use crate::wording::clip;

const OPCODES_LISTED: usize = 40;
const PHRASES_LISTED: usize = 3;

#[derive(Serialize)]
pub struct PhraseBook {
    links: u64,
    /// The SASS opcodes that have a link.
    opcodes: usize,
    entries: Vec<PhraseEntry>,
}

impl PhraseBook {
    pub(super) fn example_rows(&self) -> impl Iterator<Item = i64> {
        self.entries.iter().flat_map(|entry| &entry.becomes).map(|phrase| phrase.example.row_id)
    }
}

#[derive(Serialize)]
struct PhraseEntry {
    sass: String,
    links: u64,
    becomes: Vec<Phrase>,
}

#[derive(Serialize)]
struct Phrase {
    amdgcn: String,
    links: u64,
    example: PhraseExample,
}

/// The first link with the strongest evidence.
#[derive(Serialize)]
struct PhraseExample {
    row_id: i64,
    pair_id: u32,
    sass_index: u32,
    sass: String,
    amdgcn: String,
    #[serde(skip)]
    basis: LinkBasis,
}

projection! {
    struct LinkedOpcodes from Alignment {
        key: PairKey => "",
        sass_index: u32,
        basis: LinkBasis,
        sass_opcode: CompactString,
        amdgcn_opcode: CompactString,
        sass_text: String,
        amdgcn_text: String,
    }
}

/// By SASS opcode and AMDGCN opcode.
type Phrases = BTreeMap<(CompactString, CompactString), Phrase>;

fn add(phrases: &mut Phrases, opcodes: (CompactString, CompactString), new: Phrase) {
    let Some(known) = phrases.get_mut(&opcodes) else { return drop(phrases.insert(opcodes, new)) };
    known.links += new.links;
    if new.example.basis < known.example.basis {
        known.example = new.example;
    }
}

/// `None` without `--align`.
pub fn read(index: &Index) -> Result<Option<PhraseBook>> {
    if !index.has::<Alignment>() {
        return Ok(None);
    }
    let count = |phrases: &mut Phrases, link: LinkedOpcodes| {
        let LinkedOpcodes {
            key: PairKey { row_id, pair_id },
            sass_index,
            basis,
            sass_text: sass,
            amdgcn_text: amdgcn,
            ..
        } = link;
        let example = PhraseExample { row_id, pair_id, sass_index, sass, amdgcn, basis };
        add(phrases, (link.sass_opcode, link.amdgcn_opcode), Phrase { amdgcn: String::new(), links: 1, example });
    };
    let merge = |all: &mut Phrases, later: Phrases| later.into_iter().for_each(|(opcodes, new)| add(all, opcodes, new));
    let mut by_opcode: BTreeMap<CompactString, Vec<Phrase>> = BTreeMap::new();
    for ((sass, amdgcn), Phrase { links, example, .. }) in index.fold(count, merge)? {
        let example = PhraseExample { sass: clip(&example.sass), amdgcn: clip(&example.amdgcn), ..example };
        by_opcode.entry(sass).or_default().push(Phrase { amdgcn: clip(&amdgcn), links, example });
    }
    let entry = |(sass, mut becomes): (CompactString, Vec<Phrase>)| {
        let links = becomes.iter().map(|phrase| phrase.links).sum();
        becomes.sort_by_key(|phrase| Reverse(phrase.links));
        becomes.truncate(PHRASES_LISTED);
        PhraseEntry { sass: clip(&sass), links, becomes }
    };
    let mut entries: Vec<PhraseEntry> = by_opcode.into_iter().map(entry).collect();
    let (links, opcodes) = (entries.iter().map(|entry| entry.links).sum(), entries.len());
    entries.sort_by_key(|entry| Reverse(entry.links));
    entries.truncate(OPCODES_LISTED);
    Ok(Some(PhraseBook { links, opcodes, entries }))
}
