//! Which kernels to export, as far as the tables can tell.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_call::{Error, Result};
use warpwave_schema::record::{Conclusion, Finding, Origin, Pair, PairStatus, Severity, Vendor, Verdict};
use warpwave_schema::{ByVendor, projection};
use warpwave_store::{Index, PairKey};

use crate::copies::{self, Copies, Item};
use crate::example_id::ExampleId;
use crate::options::{ARCH_PREFIXES, Options};
use crate::reason::Reason;
use crate::split::Splits;
use crate::task::{Language, Sides, Task};

/// A paired kernel whose text is to be fetched.
pub(crate) struct ChosenKernel {
    pub key: PairKey,
    pub filename: Option<String>,
    pub name: String,
    /// For its [`ExampleId`].
    pub digest: u32,
    pub origin: Origin,
    pub symbols: ByVendor<Option<String>>,
    pub archs: ByVendor<Option<String>>,
    pub spans: Sides<Range<usize>>,
    pub trial: JudgingTrial,
}

/// Whether an example's output is run against itself, to see if a translation could be judged against it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JudgingTrial {
    Skipped,
    Due,
    /// The index's verdict shows that it could.
    Passed,
}

projection! {
    struct ByteSpan {
        start: usize,
        end: usize,
    }

    struct ListingPlace {
        arch: Option<String>,
        instructions: Option<u32>,
        span: Option<ByteSpan> => "span_",
    }

    struct SelectablePair from Pair {
        key: PairKey => "",
        status: PairStatus,
        origin: Origin,
        usable: bool,
        cuda_symbol: Option<String>,
        hip_symbol: Option<String>,
        cuda_source: Option<ByteSpan> => "cuda_source_",
        hip_source: Option<ByteSpan> => "hip_source_",
        cuda_source_header: Option<String>,
        hip_source_header: Option<String>,
        sass: ListingPlace => "sass_",
        amdgcn: ListingPlace => "amdgcn_",
    }

    struct ChosenPair from Pair {
        kernel: SelectablePair => "",
        filename: Option<String>,
        name: String,
        sass_code_hash: Option<i64>,
        amdgcn_code_hash: Option<i64>,
    }

    struct KernelVerdict from Verdict {
        key: PairKey => "",
        verdict: Conclusion,
    }

    struct SymbolFinding from Finding {
        row_id: i64,
        check: String,
        severity: Severity,
        symbol: Option<String>,
    }
}

impl SelectablePair {
    fn spans(&self, task: Task) -> Option<Sides<Range<usize>>> {
        task.languages().map(|language| self.span(language)).both()
    }

    /// Where its text is in that language's cell.
    fn span(&self, language: Language) -> Option<Range<usize>> {
        let span = match language {
            Language::Sass => &self.sass.span,
            Language::Amdgcn => &self.amdgcn.span,
            Language::Cuda if self.cuda_source_header.is_some() => &None,
            Language::Hip if self.hip_source_header.is_some() => &None,
            Language::Cuda => &self.cuda_source,
            Language::Hip => &self.hip_source,
        };
        span.as_ref().map(|span| span.start..span.end)
    }
}

/// The kernels that pass every filter that needs no text, each list in the order of `pairs`.
#[derive(Default)]
pub(crate) struct Chosen {
    /// Those in a split that the input holds out.
    pub held_out: Vec<PairKey>,
    pub others: Vec<PairKey>,
}

/// `dropped` hears of the kernels that are not chosen.
pub(crate) fn chosen(
    index: &Index,
    copies: &Copies,
    splits: &Splits,
    options: &Options,
    mut dropped: impl FnMut(Reason, u64),
) -> Result<Chosen> {
    let filter = KernelFilter::new(index, copies, splits, options)?;
    // A held-out split loses nothing for what another split has, so each is thinned by itself.
    let mut by_held_out_split: BTreeMap<Option<usize>, Vec<PairKey>> = BTreeMap::new();
    // A file is exported with all its kernels, so one that must stay out keeps it out.
    let mut spoiled_files = FxHashMap::default();
    let mut ruled_out = FxHashSet::default();
    for kernel in index.records::<SelectablePair>()? {
        let kernel = kernel?;
        if kernel.status == PairStatus::SourceOnly {
            continue;
        }
        match filter.fault(&kernel) {
            None => by_held_out_split.entry(splits.held_out(kernel.key.row_id)).or_default().push(kernel.key),
            Some(reason) => {
                if options.task.is_whole_file() && !matches!(reason, Reason::Unpaired | Reason::Origin | Reason::NoText)
                {
                    spoiled_files.entry(kernel.key.row_id).or_insert(reason);
                }
                // For any other reason, its copies are out too.
                if !options.task.is_whole_file()
                    && matches!(reason, Reason::Finding | Reason::Unverified | Reason::Instructions)
                {
                    ruled_out.insert(Item::Kernel(kernel.key));
                }
                dropped(reason, 1);
            }
        }
    }
    let mut chosen = Chosen::default();
    for (split, mut keys) in by_held_out_split {
        keys.retain(|key| spoiled_files.get(&key.row_id).inspect(|&&reason| dropped(reason, 1)).is_none());
        if !options.keep_duplicates {
            dropped(Reason::DuplicateRow, thin_rows(&mut keys, copies, &ruled_out));
        }
        if !options.keep_duplicates && !options.task.is_whole_file() {
            dropped(Reason::DuplicateKernel, copies.thin(&mut keys, |&key| Item::Kernel(key)));
        }
        match split {
            Some(_) => chosen.held_out.extend(keys),
            None => chosen.others = keys,
        }
    }
    chosen.held_out.sort_unstable();
    Ok(chosen)
}

/// Removes the kernels of rows that are copies, and returns how many. A kernel stays if the one that stands for it is
/// `ruled_out` and no other copy is left, since the row that is kept then lacks it.
fn thin_rows(keys: &mut Vec<PairKey>, copies: &Copies, ruled_out: &FxHashSet<Item>) -> u64 {
    let stand_in = |key: &PairKey| copies.stand_in(Item::Kernel(*key));
    let is_orphan = |key: &&PairKey| !ruled_out.is_empty() && ruled_out.contains(&stand_in(key));
    let orphans: Vec<PairKey> = keys.iter().filter(is_orphan).copied().collect();
    let before = keys.len();
    copies.thin(keys, |key| Item::Row(key.row_id));
    let mut replaced: FxHashSet<Item> = keys.iter().filter(is_orphan).map(stand_in).collect();
    keys.extend(orphans.into_iter().filter(|key| replaced.insert(stand_in(key))));
    keys.sort_unstable();
    (before - keys.len()) as u64
}

/// Reads `pairs` again for what the chosen `keys` need, so that only the keys are held all at once.
pub(crate) fn candidates(
    index: &Index,
    keys: &[PairKey],
    task: Task,
) -> Result<impl Iterator<Item = Result<ChosenKernel>>> {
    let mut keys = keys.iter().peekable();
    let mut candidate = move |ChosenPair { kernel, filename, name, sass_code_hash, amdgcn_code_hash }| {
        keys.next_if_eq(&&kernel.key)?;
        Some(ChosenKernel {
            spans: kernel.spans(task)?,
            digest: ExampleId::digest(&name, ByVendor { nvidia: sass_code_hash, amd: amdgcn_code_hash }),
            trial: JudgingTrial::Skipped,
            key: kernel.key,
            filename,
            name,
            origin: kernel.origin,
            symbols: ByVendor { nvidia: kernel.cuda_symbol, amd: kernel.hip_symbol },
            archs: ByVendor { nvidia: kernel.sass.arch, amd: kernel.amdgcn.arch },
        })
    };
    Ok(index.records::<ChosenPair>()?.filter_map(move |kernel| kernel.map(&mut candidate).transpose()))
}

struct KernelFilter<'a> {
    options: &'a Options,
    copies: &'a Copies,
    /// What stands for each row or kernel that a benchmark has, so that no copy of it gets through.
    overlapping: FxHashSet<Item>,
    copying_held_out: FxHashSet<Item>,
    /// The symbols that each row's ruled-out findings name; none for a finding about the whole row.
    flagged: FxHashMap<i64, FxHashSet<Option<String>>>,
    /// The pairs whose verdict is `same`, if only those are wanted.
    verified: Option<FxHashSet<PairKey>>,
}

fn verified(index: &Index) -> Result<FxHashSet<PairKey>> {
    if !index.has::<Verdict>() {
        return Err(Error::Usage("the index has no verdicts; make it with `index --verify`".into()));
    }
    Ok(verdicts(index)?.into_iter().filter(|(_, verdict)| *verdict == Conclusion::Same).map(|(key, _)| key).collect())
}

/// None without `--verify`.
pub(crate) fn verdicts(index: &Index) -> Result<FxHashMap<PairKey, Conclusion>> {
    index.records::<KernelVerdict>()?.map(|concluded| concluded.map(|it| (it.key, it.verdict))).collect()
}

impl<'a> KernelFilter<'a> {
    fn new(index: &Index, copies: &'a Copies, splits: &Splits, options: &'a Options) -> Result<Self> {
        let mut filter = Self {
            options,
            copies,
            overlapping: FxHashSet::default(),
            copying_held_out: match splits.shares {
                Some(_) => FxHashSet::default(),
                None => copies::of_held_out(index, |row_id| splits.held_out(row_id).is_some())?,
            },
            flagged: FxHashMap::default(),
            verified: options.verified.then(|| verified(index)).transpose()?,
        };
        for benchmark in &options.against {
            for warpwave_duplicates::Overlap { row_id, pair_id, .. } in
                warpwave_duplicates::overlap(index, &Index::open(benchmark)?)?
            {
                let item = pair_id.map_or(Item::Row(row_id), |pair_id| Item::Kernel(PairKey { row_id, pair_id }));
                filter.overlapping.insert(copies.stand_in(item));
            }
        }
        if options.drop_findings.is_empty() {
            return Ok(filter);
        }
        for finding in index.records::<SymbolFinding>()? {
            let SymbolFinding { row_id, check, severity, symbol } = finding?;
            if options.drop_findings.iter().any(|name| *name == check || name == severity.as_str()) {
                filter.flagged.entry(row_id).or_default().insert(symbol);
            }
        }
        Ok(filter)
    }

    /// Why a kernel is left out, if it is.
    fn fault(&self, kernel: &SelectablePair) -> Option<Reason> {
        let (options, SelectablePair { key, sass, amdgcn, .. }) = (self.options, kernel);
        let (key, archs) = (*key, ByVendor { nvidia: &sass.arch, amd: &amdgcn.arch });
        let allowed = options.min_instructions.unwrap_or(0)..=options.max_instructions.unwrap_or(u32::MAX);

        let items = [Item::Row(key.row_id), Item::Kernel(key)];
        let overlaps = |item| !self.overlapping.is_empty() && self.overlapping.contains(&self.copies.stand_in(item));
        let is_flagged = |flagged: &FxHashSet<_>| {
            [&kernel.cuda_symbol, &kernel.hip_symbol, &None].iter().any(|&it| flagged.contains(it))
        };
        let is_unwanted = |vendor: Vendor| {
            options.arch.iter().any(|wanted| wanted.starts_with(ARCH_PREFIXES[vendor]))
                && !archs[vendor].as_ref().is_some_and(|arch| options.arch.contains(arch))
        };
        let faults = [
            (Reason::RowError, !kernel.usable),
            (Reason::Unpaired, kernel.status != PairStatus::Paired),
            (Reason::Benchmark, items.into_iter().any(overlaps)),
            (Reason::CopiesHeldOut, items.iter().any(|item| self.copying_held_out.contains(item))),
            (Reason::Finding, self.flagged.get(&key.row_id).is_some_and(is_flagged)),
            (Reason::Unverified, self.verified.as_ref().is_some_and(|same| !same.contains(&key))),
            (Reason::Origin, options.origin.as_ref().is_some_and(|wanted| wanted != kernel.origin.as_str())),
            (Reason::Architecture, Vendor::ALL.into_iter().any(is_unwanted)),
            (
                Reason::Instructions,
                [sass.instructions, amdgcn.instructions].iter().flatten().any(|it| !allowed.contains(it)),
            ),
            (Reason::NoText, kernel.spans(options.task).is_none()),
        ];
        faults.into_iter().find_map(|(reason, applies)| applies.then_some(reason))
    }
}
