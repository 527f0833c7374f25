//! What a function's body uses: shared memory, barriers, atomics, warp intrinsics and inline assembly.

use std::ops::Range;

use super::constants::Constants;
use super::expression::Formula;
use super::literal::integer;
use super::token::TokenKind;
use super::types::Layout;
use super::words::Words;
use crate::limits::NESTING;
use crate::scan::byte_set;

/// Counts over a body after macro expansion, without the functions that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// `__shared__` declarations.
    pub shared_declarations: u32,
    /// Block barriers.
    pub barriers: u32,
    /// Atomic calls.
    pub atomics: u32,
    /// Shuffles, votes and other warp intrinsics.
    pub warp_intrinsics: u32,
    /// Inline assembly statements.
    pub inline_asm: u32,
    /// Places that assume a warp of 32 lanes.
    pub hard_coded_warp_sizes: u32,
}

#[rustfmt::skip]
const WARP_INTRINSICS: &[&str] = &[
    "shfl", "shfl_up", "shfl_down", "shfl_xor", "ballot", "any", "all", "uni", "match_any", "match_all", "reduce_add",
    "reduce_min", "reduce_max", "reduce_and", "reduce_or", "reduce_xor", "activemask", "syncwarp", "lane_id",
];
#[rustfmt::skip]
const ATOMICS: &[&str] = &["Add", "Sub", "Exch", "Min", "Max", "Inc", "Dec", "CAS", "And", "Or", "Xor", "AddNoRet"];

fn is_warp_intrinsic(name: &str, is_member: bool) -> bool {
    match name.strip_prefix("__") {
        Some(name) => WARP_INTRINSICS.contains(&name.strip_suffix("_sync").unwrap_or(name)),
        // Members of a cooperative group; `any` and `all` are too common as names.
        None => is_member && (name.starts_with("shfl") || name == "ballot"),
    }
}

fn is_atomic(name: &str) -> bool {
    let name = name.strip_suffix("_block").or(name.strip_suffix("_system")).unwrap_or(name);
    let operation = ["atomic", "unsafeAtomic", "safeAtomic"].iter().find_map(|prefix| name.strip_prefix(prefix));
    operation.is_some_and(|operation| ATOMICS.contains(&operation))
        || ["atomic_", "atom_", "__hip_atomic_", "__nv_atomic_", "fetch_"].iter().any(|prefix| name.starts_with(prefix))
            && ["add", "sub", "xchg", "min", "max", "inc", "dec", "and", "or"].iter().any(|end| name.ends_with(end))
}

/// Whether the call of `sync` at `at` is on the block's cooperative group.
fn syncs_block(constants: &Constants, at: usize) -> bool {
    let words = constants.words;
    let group = match words.before(at) {
        "." if words.text(at - 2) == ")" => words.partner(at - 2).wrapping_sub(1),
        "." => at - 2,
        _ => at + 2,
    };
    let is_block = |at| matches!(words.text(at), "this_thread_block" | "thread_block");
    is_block(group)
        || constants.uses.before(group).take(NESTING).any(|earlier| {
            is_block(earlier.wrapping_sub(1))
                || words.text(earlier + 1) == "=" && (is_block(earlier + 2) || is_block(earlier + 4))
        })
}

/// Whether the operand that ends at `last` is a thread's index or a block's size.
pub(super) fn counts_threads(words: &Words, last: usize) -> bool {
    let first = if words.before(last) == "." { last.saturating_sub(2) } else { words.partner(last).min(last) };
    (first..=last).take(16).map(|at| words.text(at)).any(|word| {
        matches!(word, "blockDim" | "tx") || ["thread", "tid", "lane"].iter().any(|stem| word.starts_with(stem))
    })
}

/// Whether the number at `at` stands for the 32 lanes of a warp.
fn assumes_warp_size(words: &Words, at: usize, value: i64) -> bool {
    let callee = words.parent(at).map_or("", |open| words.before(open));
    let (before, left) = (words.before(at), at.wrapping_sub(2));
    match (value, before) {
        (0xffff_ffff, "(") | (32, ",") if is_warp_intrinsic(callee, false) => value != 32 || words.text(at + 1) == ")",
        (32, "<") if matches!(words.text(left), "tiled_partition" | "thread_block_tile") => true,
        (32, "%" | "/" | "<") | (31, "&") => at >= 2 && counts_threads(words, left),
        (5, ">") => at >= 3 && words.text(left) == ">" && counts_threads(words, left - 1),
        (32, "=") => ["warp", "Warp", "WARP"].iter().any(|stem| words.text(left).contains(stem)),
        // The loop of a shuffle reduction starts at half a warp, or stops at a whole one.
        (16, "=") if callee == "for" => shuffles_in_loop(words, at),
        _ => false,
    }
}

fn shuffles_in_loop(words: &Words, at: usize) -> bool {
    let body = words.parent(at).map_or(at, |open| words.partner(open) + 1);
    let is_block = words.text(body) == "{";
    let end = if is_block { words.partner(body) } else { words.all.len() };
    let mut statement = (body..end).take(NESTING).map(|at| words.text(at)).take_while(|&word| is_block || word != ";");
    statement.any(|word| word.starts_with("__shfl"))
}

/// What the numbers and names that are counted start with.
static INITIALS: [bool; 256] = byte_set(b"0123456789_abfsuH");

pub(super) fn count(constants: &Constants, range: Range<usize>) -> Body {
    let words = constants.words;
    let mut body = Body::default();
    for at in words.starting_with(range, &INITIALS) {
        let word = &words.all[at];
        match (word.kind, word.text) {
            (TokenKind::Punctuation | TokenKind::Literal, _) => {}
            (TokenKind::Number, number) => {
                let Some(value) = integer(number).filter(|value| matches!(value, 5 | 16 | 31 | 32 | 0xffff_ffff))
                else {
                    continue;
                };
                let in_loop = value == 32 && words.parent(at).is_some_and(|open| words.before(open) == "for");
                let assumes = assumes_warp_size(words, at, value) || in_loop && shuffles_in_loop(words, at);
                body.hard_coded_warp_sizes += u32::from(assumes);
            }
            (_, "__shared__" | "__local" | "HIP_DYNAMIC_SHARED") => body.shared_declarations += 1,
            (_, "asm" | "__asm__" | "__asm") => body.inline_asm += 1,
            (TokenKind::Identifier, name) if words.text(at + 1) == "(" => {
                let is_barrier = name.starts_with("__syncthreads")
                    || name == "barrier" && words.text(at + 2).starts_with("CLK_")
                    || name == "sync" && at >= 2 && syncs_block(constants, at);
                body.barriers += u32::from(is_barrier);
                body.atomics += u32::from(is_atomic(name));
                body.warp_intrinsics += u32::from(is_warp_intrinsic(name, words.before(at) == "."));
            }
            _ => {}
        }
    }
    body
}

/// Whether the word at `at` starts the declaration of shared memory whose size is fixed at compile time.
pub(super) fn is_static_shared(words: &Words, at: usize) -> bool {
    let is_extern = || {
        let is_specifier = |&at: &usize| !matches!(words.text(at), ";" | "{" | "}" | "");
        let before = (1..16).map(|back| at.wrapping_sub(back)).take_while(is_specifier);
        before.chain((at..at + 4).take_while(is_specifier)).any(|at| words.text(at) == "extern")
    };
    words.text(at) == "__shared__" && !is_extern()
}

/// The bytes that the `__shared__` variables of a body take, each at its alignment.
pub(super) fn shared_bytes(constants: &Constants, body: Range<usize>) -> Option<Formula> {
    let words = constants.words;
    let (mut total, mut terms) = (Formula::Integer(0), 0);
    for at in words.starting_with(body.clone(), &const { byte_set(b"_") }).filter(|&at| is_static_shared(words, at)) {
        let end = words.level(at..body.end).take(NESTING).find(|&at| words.text(at) == ";")?;
        let start = (at.saturating_sub(16)..at).rfind(|&at| matches!(words.text(at), ";" | "{" | "}"))? + 1;
        let mut element = None;
        for item in words.items(start..end) {
            terms += words.level(item.clone()).count();
            let name = words.level(item.clone()).find(|&at| words.text(at) == "[").unwrap_or(item.end) - 1;
            let stars = (item.start..name).rev().take_while(|&at| words.text(at) == "*").count();
            let base = element.get_or_insert(item.start..name - stars).clone();
            // An alignment attribute, or too many variables to be worth a formula.
            if terms > NESTING || base.clone().any(|at| words.text(at) == "(") {
                return None;
            }
            let pointer = Layout { size: Formula::Integer(8), align: Formula::Integer(8) };
            let Layout { mut size, align } = if stars > 0 { pointer } else { constants.layout(base)? };
            for open in words.level(name + 1..item.end) {
                size = Formula::binary("*", size, constants.formula(words.inside(open))?)?;
            }
            total = Formula::binary("+", Formula::binary("round", total, align)?, size)?;
        }
    }
    Some(total)
}
