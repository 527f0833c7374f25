//! The rows and kernels that predictions are for, as the index's tables know them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use warpwave_call::Result;
use warpwave_export::{ExampleId, Task};
use warpwave_formats::excerpt;
use warpwave_schema::record::{Pair, PairStatus};
use warpwave_schema::{ByVendor, projection};
use warpwave_store::{Index, IndexedRow, PairKey};

use crate::judge::{Target, Wanted};

/// How a prediction names what it is for.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Key {
    /// Its row.
    pub row_id: Option<i64>,
    /// Its row's `filename`, which without a `row_id` must be unique.
    pub filename: Option<String>,
    /// Its kernel; without one, it is for all of the row's.
    pub pair_id: Option<u32>,
    /// Its example's `example_id`, which says all that, and shows whether the index has the same kernel there.
    pub example_id: Option<String>,
}

pub(crate) const PIECE: &str = "it is for a piece of a kernel, which cannot be run; score whole kernels";
pub(crate) const OTHER_INDEX: &str =
    "was exported from an index of other inputs, or of the same in another order; give the index that was exported";

impl Key {
    fn example(&self) -> Option<ExampleId> {
        ExampleId::parse(self.example_id.as_deref()?)
    }

    /// The task that its `example_id` names.
    pub(crate) fn task(&self) -> Option<Task> {
        Some(self.example()?.task)
    }
}

/// A record of `pairs`.
pub(crate) struct ReferenceKernel {
    pub pair_id: u32,
    pub name: String,
    is_paired: bool,
    /// As its examples' ids have it.
    digest: u32,
    pub sides: ByVendor<Wanted>,
}

struct ReferenceRow {
    filename: Option<String>,
    kernels: Vec<ReferenceKernel>,
}

#[derive(Default)]
pub(crate) struct References {
    rows: FxHashMap<i64, ReferenceRow>,
    by_filename: FxHashMap<String, Vec<i64>>,
}

projection! {
    struct Named from IndexedRow {
        row_id: i64,
        filename: Option<String>,
    }

    struct Side {
        symbol: Option<String>,
        source_start: Option<usize>,
        source_header: Option<String>,
    }

    struct ReferencePair from Pair {
        row_id: i64,
        pair_id: u32,
        name: String,
        status: PairStatus,
        nvidia: Side => "cuda_",
        amd: Side => "hip_",
        sass_code_hash: Option<i64>,
        amdgcn_code_hash: Option<i64>,
    }
}

impl References {
    /// The rows that `keys` may name, and those of `ids`.
    pub fn read<'k>(index: &Index, keys: impl Iterator<Item = &'k Key>, mut ids: FxHashSet<i64>) -> Result<Self> {
        let mut filenames = FxHashSet::default();
        for key in keys {
            ids.extend(key.row_id.or_else(|| Some(key.example()?.key.row_id)));
            filenames.extend(key.filename.as_deref().filter(|_| key.row_id.is_none()));
        }
        Self::read_where(index, |row| {
            ids.contains(&row.row_id) || row.filename.as_deref().is_some_and(|name| filenames.contains(name))
        })
    }

    pub fn read_all(index: &Index) -> Result<Self> {
        Self::read_where(index, |_| true)
    }

    fn read_where(index: &Index, is_wanted: impl Fn(&Named) -> bool) -> Result<Self> {
        let mut references = Self::default();
        for row in index.records::<Named>()? {
            let row = row?;
            if is_wanted(&row) {
                if let Some(filename) = &row.filename {
                    references.by_filename.entry(filename.clone()).or_default().push(row.row_id);
                }
                references.rows.insert(row.row_id, ReferenceRow { filename: row.filename, kernels: Vec::new() });
            }
        }
        for pair in index.records::<ReferencePair>()? {
            let ReferencePair { row_id, pair_id, name, status, nvidia, amd, sass_code_hash, amdgcn_code_hash } = pair?;
            if let Some(row) = references.rows.get_mut(&row_id) {
                let sides = ByVendor { nvidia, amd }.map(|side| Wanted {
                    symbol: side.symbol,
                    source_start: side.source_start.filter(|_| side.source_header.is_none()),
                });
                let digest = ExampleId::digest(&name, ByVendor { nvidia: sass_code_hash, amd: amdgcn_code_hash });
                row.kernels.push(ReferenceKernel {
                    pair_id,
                    name,
                    digest,
                    is_paired: status == PairStatus::Paired,
                    sides,
                });
            }
        }
        Ok(references)
    }

    /// The `row_id` and any `pair_id` that a key names, or why it names no row or kernel.
    pub fn find(&self, key: &Key) -> Result<(i64, Option<u32>), String> {
        let example = match (key.example(), &key.example_id) {
            (Some(example), _) if self.kernel(example.key).is_none_or(|kernel| kernel.digest != example.digest) => {
                return Err(format!("its example {OTHER_INDEX}"));
            }
            (Some(ExampleId { piece: Some(_), .. }), _) => return Err(PIECE.into()),
            (None, Some(id)) if key.row_id.is_none() && key.filename.is_none() => {
                return Err(format!("`{}` is no example_id that an export wrote", excerpt(id)));
            }
            (example, _) => example.map(|example| example.key),
        };
        let pair_id = key.pair_id.or(example.map(|it| it.pair_id));
        let row_id = match (key.row_id.or(example.map(|it| it.row_id)), &key.filename) {
            (Some(row_id), _) => row_id,
            (None, Some(name)) => match self.by_filename.get(name).map_or(&[][..], Vec::as_slice) {
                [] => return Err(format!("no row of the index has the filename `{}`", excerpt(name))),
                &[row_id] => row_id,
                all @ [first, second, ..] => {
                    return Err(format!(
                        "the filename `{}` is ambiguous: {} rows have it, such as {first} and {second}; give a row_id",
                        excerpt(name),
                        all.len()
                    ));
                }
            },
            (None, None) => {
                return Err(
                    "it has neither a row_id nor a filename; copy one, or the example_id, from its example".into()
                );
            }
        };
        let row = self.rows.get(&row_id).ok_or_else(|| format!("the index has no row with the row_id {row_id}"))?;
        if let Some((given, own)) = key.filename.as_ref().zip(row.filename.as_ref()).filter(|(a, b)| a != b) {
            let given = excerpt(given);
            let own = excerpt(own);
            return Err(format!("row {row_id} is `{own}`, and not `{given}`; give the index that was exported"));
        }
        match pair_id.filter(|&pair_id| row.kernels.iter().all(|kernel| kernel.pair_id != pair_id)) {
            Some(pair_id) => Err(format!("row {row_id} has no kernel with the pair_id {pair_id}")),
            None => Ok((row_id, pair_id)),
        }
    }

    pub fn has(&self, row_id: i64) -> bool {
        self.rows.contains_key(&row_id)
    }

    fn kernel(&self, key: PairKey) -> Option<&ReferenceKernel> {
        self.rows.get(&key.row_id)?.kernels.get(key.pair_id as usize)
    }

    pub fn name_of(&self, key: PairKey) -> Option<&str> {
        Some(&self.kernel(key)?.name)
    }

    pub fn is_paired(&self, key: PairKey) -> bool {
        self.kernel(key).is_some_and(|kernel| kernel.is_paired)
    }

    pub fn filename(&self, row_id: i64) -> Option<&str> {
        self.rows.get(&row_id)?.filename.as_deref()
    }

    /// The kernel with this `pair_id`. Without one: the row's paired kernels, or if none is paired, all of the target's.
    pub fn kernels(&self, row_id: i64, pair_id: Option<u32>, target: Target) -> Vec<&ReferenceKernel> {
        let all = self.rows.get(&row_id).into_iter().flat_map(|row| &row.kernels);
        if pair_id.is_some() {
            return all.filter(|kernel| Some(kernel.pair_id) == pair_id).collect();
        }
        let present = all.filter(|kernel| match &kernel.sides[target.vendor] {
            side if target.is_source => side.source_start.is_some(),
            side => side.symbol.is_some(),
        });
        let has_paired = present.clone().any(|kernel| kernel.is_paired);
        present.filter(|kernel| kernel.is_paired || !has_paired).collect()
    }
}
