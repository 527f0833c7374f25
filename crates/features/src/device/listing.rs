//! The device code in one text.

use std::cell::OnceCell;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use warpwave_formats::{Diagnostics, Kind, LaunchNote, amdgcn, count_lines, ptx, sass};

use super::callees;
use super::code::{Body, Code, RequiredLaunch, Symbols};

/// The device code in one text.
#[derive(Debug, Default)]
pub struct DeviceCode<'a> {
    /// Its kernels and device functions, in order.
    pub codes: Vec<Code<'a>>,
    /// The architecture that it names, also when it has no function.
    pub arch: Option<CompactString>,
    /// The compiler that it names.
    pub compiler: Option<&'a str>,
    /// Its number of lines.
    pub lines: usize,
    /// Whether its functions are instructions alone, as in cuobjdump's SASS.
    pub is_bare: bool,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

impl<'a> DeviceCode<'a> {
    /// Parses and measures `text`, unless `kind` is no device code.
    pub fn read(text: &'a str, kind: Kind, symbols: &mut Symbols<'a>) -> Option<Self> {
        let mut listing = match kind {
            Kind::Amdgcn => Self::of_amdgcn(amdgcn::parse(text), text, symbols),
            Kind::Sass => Self::of_sass(text, false, symbols),
            Kind::Ptx if text.contains("code for sm_") => Self::of_sass(text, true, symbols),
            Kind::Ptx => Self::default().with_ptx(text, symbols),
            _ => return None,
        };
        listing.finish(text);
        Some(listing)
    }

    /// The same for AMDGCN, whose assembler macros are expanded into `expansion` if it has any.
    pub fn read_expanded(text: &'a str, expansion: &'a OnceCell<String>, symbols: &mut Symbols<'a>) -> Self {
        let parsed = amdgcn::parse_expanded(text, expansion);
        let mut listing = Self::of_amdgcn(parsed, expansion.get().map_or(text, String::as_str), symbols);
        listing.finish(text);
        listing
    }

    /// Adds what follows from the other functions, and from the notes at the end of the text.
    fn finish(&mut self, text: &str) {
        callees::add(&mut self.codes);
        // The last note on a kernel comes first, and counts.
        let mut notes = FxHashMap::default();
        for LaunchNote { symbol, threads, shared_bytes } in LaunchNote::all_in(text) {
            notes.entry(symbol).or_insert(RequiredLaunch { threads, shared_bytes });
        }
        let bound = |code: &Code| match &code.body {
            Body::Ptx(function, _) => Some((code.symbol.clone(), function.max_threads?)),
            _ => None,
        };
        let bounds: FxHashMap<_, _> = self.codes.iter().filter_map(bound).collect();
        for code in &mut self.codes {
            code.required_launch = notes.get(&*code.symbol).copied();
            code.ptx_threads = bounds.get(&code.symbol).copied();
        }
    }

    fn of_amdgcn(parsed: amdgcn::AmdgcnListing<'a>, text: &str, symbols: &mut Symbols<'a>) -> Self {
        Self {
            codes: parsed.functions.into_iter().map(|function| Code::of_amdgcn(function, text, symbols)).collect(),
            arch: parsed.arch.map(Into::into),
            compiler: parsed.compiler,
            lines: parsed.lines,
            is_bare: false,
            diagnostics: parsed.diagnostics,
        }
    }

    /// cuobjdump can print PTX between the SASS.
    fn of_sass(text: &'a str, starts_with_ptx: bool, symbols: &mut Symbols<'a>) -> Self {
        let parsed = sass::parse(text);
        let has_ptx = starts_with_ptx || parsed.has_ptx;
        let mut listing = Self {
            codes: parsed.functions.into_iter().map(|function| Code::of_sass(function, symbols)).collect(),
            arch: parsed.arch.as_deref().map(Into::into),
            compiler: None,
            lines: parsed.lines,
            is_bare: !has_ptx && !parsed.has_comments && parsed.diagnostics.iter().next().is_none(),
            diagnostics: parsed.diagnostics,
        };
        // With `-G` or `-rdc`, device functions are listed apart, and their shared memory counts for their callers.
        let users = || listing.codes.iter().filter(|code| code.shared_use.in_own_code);
        let (in_listing, in_device_function) = (users().next().is_some(), users().any(|code| !code.is_kernel));
        for code in &mut listing.codes {
            code.shared_use.in_listing = in_listing;
            code.shared_use.in_callee &= in_device_function;
        }
        if has_ptx { listing.with_ptx(text, symbols) } else { listing }
    }

    fn with_ptx(mut self, text: &'a str, symbols: &mut Symbols<'a>) -> Self {
        let parsed = ptx::parse(text);
        self.lines = count_lines(text);
        self.diagnostics.merge(parsed.diagnostics);
        self.codes.extend(parsed.functions.into_iter().map(|function| Code::of_ptx(function, symbols)));
        self
    }
}
