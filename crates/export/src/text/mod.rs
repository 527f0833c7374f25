//! One kernel's text, cut out of its cell and cleaned.

mod amdgcn;
mod sass;
mod source;
mod standalone;
mod symbols;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;
use warpwave_formats::source::Platform;
use warpwave_isa::Printer;

use crate::options::{Cleaning, Options};
use crate::reason::Reason;
use crate::task::Language;
pub(crate) use symbols::Symbols;

/// A cell, which is parsed only if its kernels' places in the index do not suffice.
pub(super) struct Cutter<'a> {
    text: &'a str,
    language: Language,
    arch: Option<&'a str>,
    options: &'a Options,
    parsed: OnceCell<ParsedCell<'a>>,
}

enum ParsedCell<'a> {
    Sass(sass::SassCutter<'a>),
    Amdgcn(amdgcn::AmdgcnCutter<'a>),
    Source(source::SourceCutter<'a>),
}

impl<'a> Cutter<'a> {
    /// For a `text` that has been repaired. `arch` decides the conditionals of a source.
    pub fn new(text: &'a str, language: Language, arch: Option<&'a str>, options: &'a Options) -> Self {
        Self { text, language, arch, options, parsed: OnceCell::new() }
    }

    fn parsed(&self) -> &ParsedCell<'a> {
        self.parsed.get_or_init(|| match self.language {
            Language::Sass => ParsedCell::Sass(sass::SassCutter::new(self.text)),
            Language::Amdgcn => ParsedCell::Amdgcn(amdgcn::AmdgcnCutter::new(self.text)),
            Language::Cuda => ParsedCell::Source(source::SourceCutter::new(self.text, Platform::Cuda, self.arch)),
            Language::Hip => ParsedCell::Source(source::SourceCutter::new(self.text, Platform::Hip, self.arch)),
        })
    }

    /// The text of the kernel `symbol` at `span`.
    pub fn cut(&self, span: &Range<usize>, symbol: &str) -> Result<String, Reason> {
        if let Some(text) = self.cut_unparsed(span, symbol) {
            return Ok(text);
        }
        let text = match self.parsed() {
            ParsedCell::Amdgcn(listing) if self.options.standalone => {
                return listing.cut_standalone(span, self.options.cleaning);
            }
            ParsedCell::Amdgcn(listing) => listing.cut(span, self.options),
            ParsedCell::Sass(listing) => listing.cut(span, self.options),
            ParsedCell::Source(source) => source.cut(span, self.options),
        };
        text.ok_or(Reason::Misplaced)
    }

    /// The same, if it is just the lines at `span`, and the first of those names the kernel.
    fn cut_unparsed(&self, span: &Range<usize>, symbol: &str) -> Option<String> {
        let Options { cleaning, keep_helpers, keep_descriptor, standalone, .. } = *self.options;
        let without_encoding = match self.language {
            _ if keep_helpers || standalone || cleaning == Cleaning::Body => return None,
            Language::Sass => sass::without_encoding,
            Language::Amdgcn if !keep_descriptor => amdgcn::without_encoding,
            _ => return None,
        };
        let lines =
            self.text.get(span.clone()).filter(|text| text.lines().next().is_some_and(|it| it.contains(symbol)))?;
        let mut out = String::new();
        push_lines(&mut out, lines, cleaning, without_encoding);
        Some(out)
    }

    /// The symbols in `text`, which was cut for the kernel `symbol` at `span`.
    pub fn symbols(&self, span: &Range<usize>, symbol: &str, text: &str) -> Symbols {
        match self.parsed.get() {
            Some(ParsedCell::Source(source)) => source.symbols(span, self.options),
            _ => Symbols::of_listing(text, symbol),
        }
    }
}

/// The functions that `kernel` calls, directly or not, in listing order; none unless they were asked for.
fn helpers(kernel: usize, options: &Options, callees: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let (mut seen, mut found) = (FxHashSet::from_iter([kernel]), vec![kernel]);
    let mut next = 0;
    while options.keep_helpers && next < found.len() {
        found.extend(callees(found[next]).into_iter().filter(|&callee| seen.insert(callee)));
        next += 1;
    }
    found.swap_remove(0);
    found.sort_unstable();
    found
}

/// A function of a SASS or AMDGCN listing.
trait ListedFunction {
    /// A line, as the parts on either side of its encoding.
    const WITHOUT_ENCODING: fn(&str) -> [&str; 2];

    fn symbol(&self) -> &str;
    fn span(&self) -> Range<usize>;
    /// Adds its instructions alone.
    fn print(&self, printer: &mut Printer);
}

/// The text of `kernel` and then of its helpers, which are among the `functions` of the listing `text`.
fn cut<F: ListedFunction>(
    text: &str,
    functions: &[F],
    kernel: usize,
    options: &Options,
    callees: impl Fn(usize) -> Vec<usize>,
) -> String {
    let functions = [kernel].into_iter().chain(helpers(kernel, options, callees)).map(|index| &functions[index]);
    if options.cleaning != Cleaning::Body {
        let mut out = String::new();
        functions.for_each(|one| push_lines(&mut out, &text[one.span()], options.cleaning, F::WITHOUT_ENCODING));
        return out;
    }
    let mut printer = Printer::default();
    for (place, function) in functions.enumerate() {
        if place > 0 {
            printer.symbol(function.symbol());
        }
        function.print(&mut printer);
    }
    printer.finish()
}

/// Appends lines of a listing: as they are, or each without its encoding and with single spaces.
fn push_lines(out: &mut String, text: &str, cleaning: Cleaning, without_encoding: fn(&str) -> [&str; 2]) {
    if cleaning == Cleaning::Raw {
        return out.extend([text, "\n"]);
    }
    out.reserve(text.len() / 2);
    for line in warpwave_formats::lines(text) {
        let before = out.len();
        for part in without_encoding(line).into_iter().filter(|part| !part.is_empty()) {
            warpwave_formats::push_words(out, part);
        }
        if out.len() > before {
            out.pop();
            out.push('\n');
        }
    }
}
