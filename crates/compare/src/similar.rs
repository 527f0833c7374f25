//! The kernels whose machine code is most like one's, whatever their names and registers.
//!
//! One pass over `opcodes` compares every kernel's [`Profile`] with the query's, and only the best are held.

use std::collections::BTreeMap;

use compact_str::CompactString;
use warpwave_analysis::Inspection;
use warpwave_analysis::sketch::Profile;
use warpwave_call::{Error, Result};
use warpwave_schema::record::{Class, Isa, Kernel, Opcode};
use warpwave_schema::{columns, projection};
use warpwave_store::{Index, PairKey};

/// The kernel to look for: a profile for each instruction set that it has.
pub struct Query {
    profiles: BTreeMap<Isa, Profile>,
    /// Its own record, which is no result.
    own: Option<PairKey>,
}

columns! {
    /// A kernel that is like the query.
    pub struct Neighbour {
        /// Its row.
        pub row_id: i64,
        /// That row's `filename`.
        pub filename: Option<String>,
        /// Its record in `pairs`.
        pub pair_id: u32,
        /// Its demangled, vendor-neutral name.
        pub name: String,
        /// From 0 to 1: the mean of the two below, or the one that there is.
        pub similarity: f64,
        /// How alike the SASS is, from 0 to 1; null unless both have some.
        pub sass_similarity: Option<f64>,
        /// The same for AMDGCN.
        pub amdgcn_similarity: Option<f64>,
    }
}

projection! {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct FunctionKey {
        row_id: i64,
        kernel_id: u32,
    }

    struct ProfiledFunction from Kernel {
        key: FunctionKey => "",
        filename: Option<String>,
        pair_id: Option<u32>,
        name: String,
        isa: Isa,
    }

    struct Used from Opcode {
        function: FunctionKey => "",
        opcode: CompactString,
        class: Class,
        count: u32,
    }
}

impl Query {
    /// A kernel of the index.
    pub fn of_pair(index: &Index, key: PairKey) -> Result<Self> {
        let functions = index.records_of_row::<ProfiledFunction>(key.row_id)?;
        let opcodes = index.records_of_row::<Used>(key.row_id)?;
        let own = functions.iter().filter(|function| function.pair_id == Some(key.pair_id));
        let profile = |function: &ProfiledFunction| {
            let used = opcodes.iter().filter(|used| used.function == function.key);
            (function.isa, Profile::of(used.map(|used| (&used.opcode, used.class, used.count))))
        };
        Ok(Self { profiles: own.map(profile).collect(), own: Some(key) })
    }

    /// The kernel of a listing whose name or symbol has `wanted` in it, or its only kernel.
    pub fn of_listing(listing: &Inspection, wanted: Option<&str>) -> Result<Self> {
        let mut kernels: Vec<&Kernel> =
            listing.functions.iter().filter(|it| it.is_kernel && it.isa != Isa::Ptx).collect();
        let names: Vec<&str> = kernels.iter().map(|kernel| &*kernel.name).collect();
        if let Some(wanted) = wanted {
            let has_exact = kernels.iter().any(|it| *it.name == *wanted || *it.symbol == *wanted);
            let fits = |text: &str| if has_exact { text == wanted } else { text.contains(wanted) };
            kernels.retain(|kernel| fits(&kernel.name) || fits(&kernel.symbol));
        }
        // A listing for several architectures has each kernel once for each.
        let Some(kernel) = kernels.last().filter(|last| kernels.iter().all(|it| it.symbol == last.symbol)) else {
            return Err(Error::Usage(match names[..] {
                [] => "the listing has no SASS or AMDGCN kernel".into(),
                _ => format!("say with --kernel which of the listing's kernels to look for: {}", names.join(", ")),
            }));
        };
        let used = listing.opcodes.iter().filter(|used| used.kernel_id == kernel.kernel_id);
        let profile = Profile::of(used.map(|used| (&used.opcode, used.class, used.count)));
        Ok(Self { profiles: [(kernel.isa, profile)].into(), own: None })
    }

    /// Compares only the code of one instruction set.
    pub fn only(mut self, isa: Isa) -> Self {
        self.profiles.retain(|&own, _| own == isa);
        self
    }

    /// The `count` nearest kernels of an index, the nearest first.
    pub fn nearest(&self, index: &Index, count: usize) -> Result<Vec<Neighbour>> {
        if self.profiles.is_empty() {
            return Err(Error::Usage("the kernel has no machine code of that kind to compare".into()));
        }
        let mut opcodes = index.records::<Used>()?.peekable();
        let (mut best, mut row): (Vec<Neighbour>, Vec<Neighbour>) = (Vec::new(), Vec::new());
        for function in index.records::<ProfiledFunction>()? {
            let ProfiledFunction { key, filename, pair_id, name, isa } = function?;
            let mut used = Vec::new();
            while let Some(next) = opcodes.next_if(|next| !next.as_ref().is_ok_and(|next| next.function > key)) {
                used.push(next?);
            }
            if row.last().is_some_and(|last| last.row_id != key.row_id) {
                keep_nearest(&mut best, &mut row, count);
            }
            let pair_id = pair_id.filter(|&pair_id| self.own != Some(PairKey { row_id: key.row_id, pair_id }));
            let Some((pair_id, query)) = pair_id.zip(self.profiles.get(&isa)) else { continue };
            let place = row.iter().rposition(|known| known.pair_id == pair_id).unwrap_or_else(|| {
                let (sass_similarity, amdgcn_similarity) = (None, None);
                let row_id = key.row_id;
                row.push(Neighbour {
                    row_id,
                    filename,
                    pair_id,
                    name,
                    similarity: 0.0,
                    sass_similarity,
                    amdgcn_similarity,
                });
                row.len() - 1
            });
            let profile = Profile::of(used.iter().map(|used| (&used.opcode, used.class, used.count)));
            row[place].add(isa, query.similarity(&profile));
        }
        keep_nearest(&mut best, &mut row, count);
        Ok(best)
    }
}

impl Neighbour {
    fn add(&mut self, isa: Isa, similarity: f64) {
        let side = if isa == Isa::Amdgcn { &mut self.amdgcn_similarity } else { &mut self.sass_similarity };
        *side = Some(similarity);
        let both = self.sass_similarity.zip(self.amdgcn_similarity);
        self.similarity = both.map_or(similarity, |(sass, amdgcn)| (sass + amdgcn) / 2.0);
    }
}

/// Moves a row's kernels into `best`, which is sorted, as far as they belong there. Of equals, the earlier stays first.
fn keep_nearest(best: &mut Vec<Neighbour>, row: &mut Vec<Neighbour>, count: usize) {
    for neighbour in row.drain(..) {
        let place = best.partition_point(|known| known.similarity >= neighbour.similarity);
        if place < count {
            best.insert(place, neighbour);
            best.truncate(count);
        }
    }
}
