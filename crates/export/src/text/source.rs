//! A kernel's definition in CUDA or HIP source.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::source::{self, Platform, Token};

use super::{Cleaning, Options, Symbols};

pub(super) struct SourceCutter<'a> {
    parsed: source::Source<'a>,
    /// Every overload of each device function.
    by_name: FxHashMap<String, Vec<usize>>,
    by_start: FxHashMap<usize, usize>,
}

impl<'a> SourceCutter<'a> {
    pub fn new(text: &'a str, platform: Platform, arch: Option<&str>) -> Self {
        let parsed = source::parse(text, platform, arch);
        let (mut by_name, mut by_start) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (index, function) in parsed.functions.iter().enumerate() {
            // A kernel is not known as one if its `__global__` comes from a macro in a header.
            by_start.insert(function.span.start, index);
            if !function.is_kernel && function.active {
                by_name.entry(function.name.clone()).or_default().push(index);
            }
        }
        Self { parsed, by_name, by_start }
    }

    /// The kernel, after the helpers that it needs.
    pub fn cut(&self, span: &Range<usize>, options: &Options) -> Option<String> {
        let kernel = *self.by_start.get(&span.start)?;
        let helpers = if options.keep_helpers { self.helpers(kernel) } else { Vec::new() };
        let mut spans: Vec<_> = helpers.into_iter().map(|helper| &self.parsed.functions[helper].span).collect();
        // One macro use can make several, and a lambda lies inside the function that defines it.
        spans.dedup_by(|next, last| last.contains(&next.start));
        spans.retain(|helper| !span.contains(&helper.start));
        let texts: Option<Vec<_>> =
            spans.into_iter().chain([span]).map(|span| self.clean(span, options.cleaning)).collect();
        Some(texts?.join("\n\n") + "\n")
    }

    fn tokens(&self, span: &Range<usize>) -> &[Token] {
        let before = |offset| self.parsed.tokens.partition_point(|token| (token.start as usize) < offset);
        &self.parsed.tokens[before(span.start)..before(span.end)]
    }

    /// The functions that the kernel at `span` calls. They are undefined unless its helpers are kept.
    pub fn symbols(&self, span: &Range<usize>, options: &Options) -> Symbols {
        let Some(&kernel) = self.by_start.get(&span.start) else { return Symbols::default() };
        let is_outside = |&callee: &usize| !span.contains(&self.parsed.functions[callee].span.start);
        let called = self.calls(kernel).filter(|(_, overloads)| overloads.iter().any(is_outside));
        let own_name = &self.parsed.functions[kernel].name;
        let used: BTreeSet<String> =
            called.map(|(name, _)| name).filter(|name| name != own_name).map(Into::into).collect();
        Symbols { undefined: if options.keep_helpers { BTreeSet::new() } else { used.clone() }, used }
    }

    /// Each use of a function's name within `caller`, with the overloads of that name.
    fn calls(&self, caller: usize) -> impl Iterator<Item = (&str, &Vec<usize>)> {
        let words = self.tokens(&self.parsed.functions[caller].span).iter().filter(|token| token.active);
        words.map(|token| token.text(self.parsed.text)).filter_map(|name| Some((name, self.by_name.get(name)?)))
    }

    /// The functions that `kernel` calls, directly or not, in order. A name is followed once, however many use it.
    fn helpers(&self, kernel: usize) -> Vec<usize> {
        let (mut followed, mut waiting, mut found) = (FxHashSet::default(), vec![kernel], Vec::new());
        while let Some(caller) = waiting.pop() {
            for (_, overloads) in self.calls(caller).filter(|(name, _)| followed.insert(*name)) {
                waiting.extend(overloads);
                found.extend(overloads);
            }
        }
        found.sort_unstable();
        found
    }

    fn clean(&self, span: &Range<usize>, cleaning: Cleaning) -> Option<String> {
        let text = self.parsed.text.get(span.clone())?;
        Some(match cleaning {
            Cleaning::Raw => text.into(),
            Cleaning::NoEncodings => text.replace("\r\n", "\n"),
            Cleaning::Body => self.without_comments(span),
        })
    }

    /// Between tokens there are only comments and white space. What stays of them is a space or an indented line end.
    fn without_comments(&self, span: &Range<usize>) -> String {
        let (mut out, mut done) = (String::new(), span.start);
        for token in self.tokens(span) {
            let gap = &self.parsed.text[done..token.start as usize];
            match gap.rsplit_once('\n') {
                Some((before, last)) => {
                    let indent = &last[..last.len() - last.trim_ascii_start().len()];
                    out.extend([if before.trim_end_matches('\r').ends_with('\\') { " \\\n" } else { "\n" }, indent]);
                }
                None if gap.is_empty() => {}
                None => out.push(' '),
            }
            out.push_str(token.text(self.parsed.text));
            done = token.end as usize;
        }
        out
    }
}
