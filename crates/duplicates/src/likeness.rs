//! When two sketches count as copies, and the keys under which copies meet.

use warpwave_analysis::sketch::{band, scatter, similarity};
use warpwave_schema::record::Vendor;
use warpwave_store::corpus::Likeness;

use super::member::{Flag, Hash, Traits};
use super::partitions::Entry;

/// How much alike two signatures must be.
struct Nearness {
    /// The similarity that is enough,
    threshold: f64,
    /// from this size on. Shorter code is mostly idiom, and similar to much that it was not copied from.
    telling_size: u32,
    /// Under the same kernel names, this many differing features are an edit of a line or two, in however short a text,
    small_edit: f64,
    /// provided that this much is left.
    floor: f64,
}

const ROWS: Nearness = Nearness { threshold: 0.7, telling_size: 120, small_edit: 48.0, floor: 0.5 };
const KERNELS_OF_ROWS: Nearness = Nearness { threshold: 0.6, telling_size: 64, small_edit: 30.0, floor: 0.25 };
const KERNELS: Nearness = Nearness { threshold: 0.8, telling_size: 120, small_edit: 30.0, floor: 0.5 };
/// Unrelated kernels have more opcodes in common than tokens, so machine code must be more alike.
const CODE_THRESHOLD: f64 = 0.92;
const NAMESAKES_CODE_THRESHOLD: f64 = 0.8;

/// Keys that copies share exactly: the shape, and the machine code of either side.
pub(super) const EXACT_KEYS: usize = 3;
const BANDS: usize = 32;
const DEVICE_BANDS: usize = 16;
/// The exact keys, the kernels' names, and the bands of both signatures.
pub(super) const KEYS: usize = EXACT_KEYS + 1 + BANDS + DEVICE_BANDS;

/// How two rows or kernels are alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub kind: Likeness,
    pub similarity: f64,
}

impl Link {
    /// Orders links closest first.
    pub(super) fn distance(&self) -> (Likeness, u64) {
        (self.kind, (1.0 - self.similarity).to_bits())
    }

    /// The link between two members of the compared classes, which have these text hashes.
    pub(super) fn between_texts(self, a: Hash, b: Hash) -> Self {
        let is_exact = self.kind == Likeness::Reformatted && a == b;
        Self { kind: if is_exact { Likeness::Exact } else { self.kind }, ..self }
    }
}

/// Whether the sketches are of whole rows or of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Rows,
    Kernels,
}

impl Level {
    /// How `a` and `b` are alike, if they are. Text hashes are not looked at, so the closest is `Reformatted`.
    pub(super) fn compare(self, a: &Traits, b: &Traits) -> Option<Link> {
        match self {
            Self::Rows => compare_rows(a, b),
            Self::Kernels => compare_kernels(a, b),
        }
    }
}

/// A sketch's value for one of the [`KEYS`]. Only sketches that agree in some key are ever compared.
pub(super) fn key(traits: &Traits, number: usize) -> Option<i64> {
    let (first, second) = traits.signatures();
    match number {
        0 => traits.shape_hash.map(Into::into),
        1 => traits.cuda_code_hash.map(Into::into),
        2 => traits.hip_code_hash.map(Into::into),
        EXACT_KEYS => Some(traits.name_bits),
        _ if number <= EXACT_KEYS + BANDS => band(first, number - EXACT_KEYS - 1).map(Into::into),
        _ => band(second, number - EXACT_KEYS - 1 - BANDS).map(Into::into),
    }
}

/// A member's entry under each key that it has.
///
/// The next key orders a crowded bucket, so that neighbours are the likeliest copies.
pub(super) fn entries(member: u32, traits: &Traits) -> impl Iterator<Item = Entry> + use<> {
    let keys: [Option<i64>; KEYS] = std::array::from_fn(|number| key(traits, number));
    (0..KEYS).filter_map(move |number| {
        let next = (number + 1) % KEYS;
        let next_key = keys[next].unwrap_or(0);
        // A band has 32 bits. Of any other key, the upper 32 keep its order.
        let rank = if next > EXACT_KEYS { next_key as u32 } else { (next_key >> 32) as u32 ^ (1 << 31) };
        Some(Entry { key: scatter(scatter(keys[number]? as u64) ^ number as u64), rank, member })
    })
}

pub(super) fn same_code_on_both_sides(a: &Traits, b: &Traits) -> bool {
    (a.cuda_code_hash, a.hip_code_hash) == (b.cuda_code_hash, b.hip_code_hash)
}

fn same_code_on_a_side(a: &Traits, b: &Traits) -> bool {
    same(a.cuda_code_hash, b.cuda_code_hash) || same(a.hip_code_hash, b.hip_code_hash)
}

/// Whether one has all the other's kernel names, as a copy does after a kernel was added or removed.
fn names_agree(a: &Traits, b: &Traits) -> bool {
    let shared = a.name_bits & b.name_bits;
    a.name_bits == b.name_bits || (shared != 0 && [a.name_bits, b.name_bits].contains(&shared))
}

fn same(a: Hash, b: Hash) -> bool {
    a.is_some() && a == b
}

fn differ(a: Hash, b: Hash) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

fn identical(kind: Likeness) -> Option<Link> {
    Some(Link { kind, similarity: 1.0 })
}

fn compare_rows(a: &Traits, b: &Traits) -> Option<Link> {
    let unless_built_apart =
        |kind| identical(if differ(a.build_hash, b.build_hash) { Likeness::Variant } else { kind });
    if same(a.token_hash, b.token_hash) {
        return unless_built_apart(Likeness::Reformatted);
    }
    // Sources that share their kernels can still be different programs; without a source, the kernels are all there is.
    let both_have_source = a.is(Flag::FromSource) && b.is(Flag::FromSource);
    if same(a.shape_hash, b.shape_hash) || (!both_have_source && same_code_on_a_side(a, b)) {
        return unless_built_apart(Likeness::Renamed);
    }
    let link = near(a, b, &ROWS)?;
    // Boilerplate can be most of a file, so the kernels must agree too.
    let device_agrees = match (a.device_minhash(), b.device_minhash()) {
        (Some(ours), Some(theirs)) => {
            ours == theirs
                || KERNELS_OF_ROWS.holds(similarity(ours, theirs), [a.device_size, b.device_size], names_agree(a, b))
        }
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    device_agrees.then_some(link)
}

fn compare_kernels(a: &Traits, b: &Traits) -> Option<Link> {
    let is_compiled = |traits: &Traits| traits.cuda_code_hash.or(traits.hip_code_hash).is_some();
    let same_tokens = same(a.token_hash, b.token_hash);
    let same_code = match (is_compiled(a) || is_compiled(b), a.is(Flag::Trivial) || b.is(Flag::Trivial)) {
        (false, _) => same_tokens,
        (true, true) => same_code_on_both_sides(a, b) && a.is(Flag::Trivial) == b.is(Flag::Trivial),
        (true, false) => same_code_on_a_side(a, b),
    };
    let same_text = same_tokens || (!a.is(Flag::FromSource) && !b.is(Flag::FromSource) && a.name_bits == b.name_bits);
    let same_shape = a.minhash().and(b.minhash()).is_some() && a.shape_hash == b.shape_hash;
    let is_built_apart = differ(a.cuda_code_hash, b.cuda_code_hash) || differ(a.hip_code_hash, b.hip_code_hash);
    if is_built_apart && (same_shape || (same_code && same_text)) {
        identical(Likeness::Variant)
    } else if same_code {
        identical(if same_text { Likeness::Reformatted } else { Likeness::Renamed })
    } else if same_shape {
        // No side has code in both, so nothing says that they would compile alike.
        identical(Likeness::Near)
    } else {
        near(a, b, &KERNELS).or_else(|| near_in_code(a, b))
    }
}

fn near(a: &Traits, b: &Traits, nearness: &Nearness) -> Option<Link> {
    let similarity = similarity(a.minhash()?, b.minhash()?);
    let is_near = nearness.holds(similarity, [a.size, b.size], names_agree(a, b));
    let link = Link { kind: Likeness::Near, similarity };
    (is_near && a.is(Flag::FromSource) == b.is(Flag::FromSource)).then_some(link)
}

/// For kernels without source. They must be alike on every side that both have.
fn near_in_code(a: &Traits, b: &Traits) -> Option<Link> {
    let (ours, theirs) = (a.code_minhashes(), b.code_minhashes());
    let sides = Vendor::ALL.into_iter().filter_map(|vendor| Some(similarity(ours[vendor]?, theirs[vendor]?)));
    let similarity = sides.min_by(f64::total_cmp)?;
    let threshold = if a.name_bits == b.name_bits { NAMESAKES_CODE_THRESHOLD } else { CODE_THRESHOLD };
    (similarity >= threshold).then_some(Link { kind: Likeness::Near, similarity })
}

impl Nearness {
    fn holds(&self, similarity: f64, sizes: [u32; 2], same_names: bool) -> bool {
        if same_names {
            let differing = (1.0 - similarity) / (1.0 + similarity) * (f64::from(sizes[0]) + f64::from(sizes[1]));
            similarity >= self.threshold || (similarity >= self.floor && differing <= self.small_edit)
        } else {
            similarity >= self.threshold && sizes[0].min(sizes[1]) >= self.telling_size
        }
    }
}
