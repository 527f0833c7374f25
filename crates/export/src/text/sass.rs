//! A SASS kernel's text.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_formats::sass::{self, Function};
use warpwave_isa::Printer;
use warpwave_isa::flow::Reference;
use warpwave_nvidia::sass::control_flow;

use super::{ListedFunction, Options, cut};

pub(super) struct SassCutter<'a> {
    text: &'a str,
    functions: Vec<Function<'a>>,
    by_symbol: FxHashMap<(Reference<'a>, Option<String>), usize>,
}

impl ListedFunction for Function<'_> {
    const WITHOUT_ENCODING: fn(&str) -> [&str; 2] = without_encoding;

    fn symbol(&self) -> &str {
        self.symbol
    }

    fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    fn print(&self, printer: &mut Printer) {
        printer.sass(self, &control_flow(self));
    }
}

impl<'a> SassCutter<'a> {
    pub fn new(text: &'a str) -> Self {
        let functions = sass::parse(text).functions;
        let helpers = functions.iter().enumerate().filter(|(_, function)| !function.is_kernel);
        let by_symbol = helpers.map(|(index, helper)| (key(Reference::Symbol(helper.symbol), helper), index)).collect();
        Self { text, functions, by_symbol }
    }

    pub fn cut(&self, span: &Range<usize>, options: &Options) -> Option<String> {
        let kernel = self.functions.binary_search_by_key(&span.start, |function| function.span.start).ok()?;
        Some(cut(self.text, &self.functions, kernel, options, |caller| self.callees(caller)))
    }

    /// Separately compiled functions, which only nvdisasm names in a call.
    fn callees(&self, caller: usize) -> Vec<usize> {
        let caller = &self.functions[caller];
        let listed = |name| self.by_symbol.get(&key(name, caller)).copied();
        control_flow(caller).references.into_iter().filter_map(listed).collect()
    }
}

fn key<'a>(symbol: Reference<'a>, beside: &Function) -> (Reference<'a>, Option<String>) {
    (symbol, beside.arch.as_deref().map(str::to_owned))
}

/// The line around its `/* 0x000fe40000000f00 */`. After an instruction there is one, or two in a pasted listing.
pub(super) fn without_encoding(line: &str) -> [&str; 2] {
    before_lone_encoding(line).map_or_else(|| around_encodings(line), |before| [before, ""])
}

/// What stands before the encoding, on a line as cuobjdump writes it. Nearly all lines are such.
fn before_lone_encoding(line: &str) -> Option<&str> {
    const BLANKS: [u8; 8] = [b' '; 8];
    const ENCODING_BYTES: usize = "/* 0x000fe40000000f00 */".len();
    let (mut before, [b'/', b'*', b' ', b'0', b'x', .., b'*', b'/']) =
        line.as_bytes().split_last_chunk::<ENCODING_BYTES>()?
    else {
        return None;
    };
    while let Some((rest, &BLANKS)) = before.split_last_chunk() {
        before = rest;
    }
    let before = before.trim_ascii_end();
    matches!(before, [] | [.., b';']).then(|| &line[..before.len()])
}

fn around_encodings(line: &str) -> [&str; 2] {
    let bytes = line.as_bytes();
    let starting = |start: usize, text: &'static str| {
        let places = memchr::memchr_iter(text.as_bytes()[0], &bytes[start..]).map(move |at| start + at);
        places.filter(move |&at| bytes[at..].starts_with(text.as_bytes()))
    };
    let around = |open| {
        let mut opens = starting(0, open);
        let first = opens.next()?;
        let close = starting(opens.next_back().unwrap_or(first), "*/").next()?;
        Some([&line[..first], &line[close + "*/".len()..]])
    };
    around("/* 0x").or_else(|| around("/*0x")).unwrap_or([line, ""])
}
