//! Itanium manglings, and what the GPU compilers add to them.

use std::fmt::{self, Write};
use std::thread;

use cpp_demangle::{BorrowedSymbol, DemangleOptions, ParseOptions};

use super::backtracking;
use crate::limits::{DEMANGLED_BYTES, NESTING};

/// `symbol` without the marks of a descriptor, a clone or internal linkage.
pub(super) fn undecorated(symbol: &str) -> &str {
    // nvcc: `__nv_static_<length>__<module id>_<symbol>`.
    let inner = symbol.strip_prefix("__nv_static_").and_then(|rest| {
        let (length, rest) = split_number(rest)?;
        rest.get(1 + length..)?.strip_prefix('_').or_else(|| rest.find("_Z").map(|at| &rest[at..]))
    });
    let symbol = inner.unwrap_or(symbol);
    if symbol.starts_with("_Z") {
        return symbol.split('.').next().unwrap_or(symbol);
    }
    let symbol = symbol.strip_suffix(".kd").unwrap_or(symbol);
    [".intern.", ".static."].iter().find_map(|mark| symbol.find(mark)).map_or(symbol, |at| &symbol[..at])
}

fn split_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse::<u32>().ok()? as usize, rest))
}

/// A name that stops growing at the limit: substitutions can double it at every step.
struct Capped(String);

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

/// The demangler's recursion that any thread's stack holds, optimised or not.
const SHALLOW: usize = 96;
/// Its recursion per level of template arguments, and a generous size for one step of it.
const STEPS_PER_LEVEL: usize = 8;
const STEP_BYTES: usize = 32 << 10;

pub(super) fn demangle(symbol: &str) -> Option<String> {
    if symbol.len() > DEMANGLED_BYTES {
        return None;
    }
    let symbol = &*backtracking::bounded(symbol)?;
    // The rare deep template gets a stack of its own.
    let on_own_stack = || {
        let depth = NESTING * STEPS_PER_LEVEL;
        let stack = thread::Builder::new().stack_size(depth * STEP_BYTES);
        thread::scope(|scope| stack.spawn_scoped(scope, || demangle_within(symbol, depth)).ok()?.join().ok()?)
    };
    demangle_within(symbol, SHALLOW).or_else(|| (symbol.len() > SHALLOW / 2).then(on_own_stack)?)
}

fn demangle_within(symbol: &str, depth: usize) -> Option<String> {
    let depth = depth as u32;

    let parsed = BorrowedSymbol::new_with_options(symbol.as_bytes(), &ParseOptions::default().recursion_limit(depth));
    let mut name = Capped(String::with_capacity(symbol.len() * 3));
    let options = DemangleOptions::new().no_return_type().recursion_limit(depth);
    parsed.ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

/// The scope and base name, which come first in a mangling and so survive whatever follows them.
pub(super) fn qualified_name(symbol: &str) -> String {
    let nested = symbol.strip_prefix("_ZN");
    let mut rest = nested.unwrap_or(&symbol[2..]);
    let mut parts = Vec::new();
    while let Some((length, tail)) = split_number(rest.strip_prefix('L').unwrap_or(rest))
        && let Some((part, tail)) = tail.split_at_checked(length)
        && parts.len() < if nested.is_some() { NESTING } else { 1 }
    {
        parts.push(if part.starts_with("_GLOBAL__N") { "(anonymous namespace)" } else { part });
        rest = tail;
    }
    if parts.is_empty() { symbol.into() } else { parts.join("::") }
}
