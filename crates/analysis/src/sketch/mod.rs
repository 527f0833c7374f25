//! What is kept of a row's text so that later passes need no input: fingerprints and excerpts.

mod code_hashes;
mod excerpt;
pub mod format_1;
mod profile;
mod signature;
mod tokens;

use std::ops::Range;

use warpwave_formats::source::Source;
use warpwave_isa::Fingerprint;
use warpwave_schema::record::{Features, Isa, Opcode, Origin, Pair, PairStatus, Sketch, Vendor};
use warpwave_schema::{ByVendor, Cell, ColumnName, Records};
use xxhash_rust::xxh3::xxh3_64;

use code_hashes::{CodeHashes, judged_functions};
pub(crate) use excerpt::excerpts;
pub use excerpt::is_sampled;
pub use profile::Profile;
use signature::{MinHash, chain};
pub use signature::{band, scatter, similarity};
use tokens::Words;

/// A kernel with fewer instructions is trivial: a vector sum has 16.
const TRIVIAL_INSTRUCTIONS: u32 = 20;
/// A definition with fewer tokens only calls something or is a macro's use, so its text says little of the kernel.
const TELLING_TOKENS: usize = 40;

/// The source that a row is judged by.
struct SketchedSource<'a> {
    source: &'a Source<'a>,
    words: Words,
    vendor: Vendor,
}

impl SketchedSource<'_> {
    fn span(&self, pair: &Pair) -> Option<Range<usize>> {
        let definition = if self.vendor == Vendor::Cuda { &pair.cuda_source } else { &pair.hip_source };
        definition.as_ref()?.span_in_cell()
    }
}

/// The sketch of a row, then those of its pairs. `texts` are those of the `cells` that belong in their columns, and `fingerprints` are by
/// `kernel_id`.
pub(crate) fn sketches(
    sources: ByVendor<Option<&Source>>,
    cells: &[Cell; 6],
    texts: [Option<&str>; 6],
    records: &Records,
    fingerprints: &[Fingerprint],
) -> Vec<Sketch> {
    let code = CodeHashes::new(records, fingerprints, |function| function.hash, |_, function| function.hash);
    let users: Vec<&Pair> = records.pairs.iter().filter(|pair| pair.origin == Origin::User).collect();
    let mut program = sources.iter().find_map(|(vendor, &source)| {
        let program = SketchedSource { source: source?, words: Words::new(source?), vendor };
        // A source that only includes its kernels from a private header does not tell programs apart.
        let holds_its_kernels = users.is_empty() || users.iter().any(|pair| program.span(pair).is_some());
        (holds_its_kernels && !program.words.all().is_empty()).then_some(program)
    });
    let row = &records.row;
    let hash_of = |arch: Option<&str>| xxh3_64(arch.unwrap_or("").as_bytes());
    let targets_hash = chain(hash_of(row.sass_arch.as_deref()), hash_of(row.amdgcn_arch.as_deref())) as i64;
    let blank = Sketch { usable: row.usable, targets_hash, ..Sketch::default() };

    let mut whole = Sketch {
        paired: row.paired_kernels > 0,
        build_hash: code.of_build().filter(|_| row.usable),
        name_bits: users.iter().fold(0, |bits, pair| bits | name_bits(pair)),
        ..blank.clone()
    };
    if users.iter().any(|pair| !is_trivial(pair)) {
        whole.cuda_code_hash = code.of_user_kernels(Vendor::Cuda);
        whole.hip_code_hash = code.of_user_kernels(Vendor::Hip);
    }
    match &mut program {
        Some(program) => sketch_source(program, &mut whole),
        None if records.kernels.is_empty() => sketch_cells(cells, &mut whole),
        None => sketch_listings(records, texts, &code, &mut whole),
    }

    let mut out = Vec::with_capacity(records.pairs.len() + 1);
    out.extend(whole.text_hash.is_some().then_some(whole));
    // Instantiations of one template, and kernels made by one macro, share a definition.
    let mut by_definition = rustc_hash::FxHashMap::<Range<usize>, Sketch>::default();
    for pair in &records.pairs {
        let definition = program.as_mut().and_then(|program| {
            let span = program.span(pair)?;
            Some(by_definition.entry(span.clone()).or_insert_with(|| sketch_definition(program, span, &blank)).clone())
        });
        let is_short = definition.as_ref().is_none_or(|definition| definition.size < TELLING_TOKENS);
        let trivial = is_trivial(pair) || (instructions(pair).is_none() && is_short);
        let mut sketch = Sketch {
            pair_id: Some(pair.pair_id),
            paired: pair.status == PairStatus::Paired,
            trivial,
            instructions: instructions(pair),
            name_bits: name_bits(pair),
            ..definition.unwrap_or_else(|| blank.clone())
        };
        sketch.cuda_code_hash = code.of_pair(pair.pair_id, Vendor::Cuda);
        sketch.hip_code_hash = code.of_pair(pair.pair_id, Vendor::Hip);
        if trivial {
            sketch.minhash = None;
        } else if sketch.minhash.is_none() {
            sketch.cuda_code_minhash = code_minhash(records, pair, ColumnName::CudaDevice);
            sketch.hip_code_minhash = code_minhash(records, pair, ColumnName::HipDevice);
        }
        out.push(sketch);
    }
    format_1::add_hashes(&mut out, records, fingerprints);
    out
}

fn sketch_source(program: &mut SketchedSource, sketch: &mut Sketch) {
    let all = program.words.all();
    let digest = program.words.digest(all.clone());
    let (mut whole, mut device) = (MinHash::<128>::new(), MinHash::<64>::new());
    program.words.shingle(all.clone(), &mut whole);
    // Device functions are often a pasted header, so they count only where there is no kernel.
    let functions = || program.source.functions.iter().filter(|function| function.header.is_none());
    let has_kernels = functions().any(|function| function.is_kernel);
    let mut done = 0;
    for function in functions().filter(|it| if has_kernels { it.is_kernel } else { it.is_device }) {
        let run = program.words.within(function.span.start.max(done)..function.span.end);
        done = done.max(function.span.end);
        sketch.device_size += run.len();
        program.words.shingle(run, &mut device);
    }
    sketch.from_source = true;
    sketch.text_hash = Some(xxh3_64(program.source.text.as_bytes()) as i64);
    sketch.token_hash = Some(digest.tokens as i64);
    sketch.shape_hash = Some(digest.shape as i64);
    sketch.size = all.len();
    sketch.minhash = whole.finish();
    sketch.device_minhash = device.finish();
}

fn sketch_definition(program: &mut SketchedSource, span: Range<usize>, blank: &Sketch) -> Sketch {
    let run = program.words.within(span.clone());
    let digest = program.words.digest(run.clone());
    let mut minhash = MinHash::<64>::new();
    if run.len() >= TELLING_TOKENS {
        program.words.shingle(run.clone(), &mut minhash);
    }
    Sketch {
        from_source: true,
        text_hash: program.source.text.get(span).map(|text| xxh3_64(text.as_bytes()) as i64),
        token_hash: Some(digest.tokens as i64),
        shape_hash: Some(digest.shape as i64),
        size: run.len(),
        minhash: minhash.finish(),
        ..blank.clone()
    }
}

/// A row without any code is a copy only of one with the very same cells.
fn sketch_cells(cells: &[Cell; 6], sketch: &mut Sketch) {
    let (mut hash, mut has_text) = (0, false);
    for cell in cells {
        let bytes = match *cell {
            Cell::Text(text) => text.as_bytes(),
            Cell::Bytes(bytes) => bytes,
            Cell::Null | Cell::NoColumn => &[],
            // Nothing is known of what it holds.
            Cell::Unreadable(_) => return,
        };
        has_text |= !bytes.is_empty();
        hash = chain(hash, xxh3_64(bytes));
    }
    let hash = has_text.then_some(hash as i64);
    (sketch.text_hash, sketch.token_hash, sketch.shape_hash) = (hash, hash, hash);
}

/// Judges a row without source by its user functions, or by all of them if it has only a library's.
fn sketch_listings(records: &Records, texts: [Option<&str>; 6], code: &CodeHashes, sketch: &mut Sketch) {
    let is_judged = judged_functions(records);
    sketch.shape_hash = code.of_functions();
    sketch.token_hash = code.of_named_functions();
    let listing = |column: ColumnName| xxh3_64(texts[column as usize].unwrap_or("").as_bytes());
    sketch.text_hash = Some(chain(listing(ColumnName::CudaDevice), listing(ColumnName::HipDevice)) as i64);
    let is_counted = |opcode: &&Opcode| {
        opcode.isa != Isa::Ptx && records.kernels.get(opcode.kernel_id as usize).is_some_and(&is_judged)
    };
    let feature = |opcode: &Opcode| scatter(chain(xxh3_64(opcode.opcode.as_bytes()), opcode.count.into()));
    let features: rustc_hash::FxHashSet<u64> = records.opcodes.iter().filter(is_counted).map(feature).collect();
    let mut minhash = MinHash::<128>::new();
    features.iter().for_each(|&feature| minhash.add(feature));
    sketch.size = features.len();
    // Small kernels have much the same opcodes whatever they compute.
    if records.pairs.iter().any(|pair| !is_trivial(pair)) {
        sketch.minhash = minhash.finish();
    }
}

/// The signature of a kernel's machine code in one device column.
fn code_minhash(records: &Records, pair: &Pair, column: ColumnName) -> Option<Vec<u8>> {
    let kernel = records.kernels.iter().find(|it| it.pair_id == Some(pair.pair_id) && it.column == column)?;
    // Unrelated kernels share the code of `printf` and of a slow division.
    let Features { own_instructions, runtime_instructions, instructions_with_callees, .. } = kernel.features;
    if own_instructions.saturating_sub(runtime_instructions) < instructions_with_callees / 2 {
        return None;
    }
    let first = records.opcodes.partition_point(|opcode| opcode.kernel_id < kernel.kernel_id);
    let own = records.opcodes[first..].iter().take_while(|opcode| opcode.kernel_id == kernel.kernel_id);
    Profile::of(own.map(|used| (&used.opcode, used.class, used.count))).signature()
}

fn instructions(pair: &Pair) -> Option<u32> {
    let amdgcn = pair.amdgcn.as_ref().map(|amdgcn| amdgcn.like_for_like_instructions);
    pair.sass.as_ref().map(|sass| sass.instructions).or(amdgcn)
}

fn is_trivial(pair: &Pair) -> bool {
    pair.origin == Origin::Library || instructions(pair).is_some_and(|count| count < TRIVIAL_INSTRUCTIONS)
}

/// Three bits that stand for a kernel's name without its template arguments and parameters.
fn name_bits(pair: &Pair) -> i64 {
    let mut name = &*pair.name;
    while let Some(inner) = name.strip_prefix("(anonymous namespace)::") {
        name = inner;
    }
    let hash = xxh3_64(name.split(['<', '(']).next().unwrap_or(name).as_bytes());
    // One bit in each third, so that no name's bits are among another's.
    (0..3).fold(0, |bits, third| bits | (1 << (21 * third + (hash >> (16 * third)) % 21)))
}
