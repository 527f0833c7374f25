//! Runs the stages over one source and gathers what they find.

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::constants::Constants;
use super::files::Files;
use super::function::{Function, LaneAssumption};
use super::header::{Header, is_private};
use super::launch::Launch;
use super::predefined::{Pass, Platform};
use super::token::{Token, TokenKind};
use super::words::{Words, name_bit};
use super::{body, collapsed, lanes, launch, outline, preprocess};
use crate::limits::{CELL_BYTES, FUNCTIONS, NESTING};
use crate::scan::byte_set;
use crate::{Diagnostics, Fault};

/// A parsed source file.
#[derive(Clone, Debug, Default)]
pub struct Source<'a> {
    /// The text that was parsed.
    pub text: &'a str,
    /// Its tokens as written, directives and skipped branches included. In a source of over 1 MiB, most of a long
    /// table is one literal.
    pub tokens: Vec<Token>,
    /// Its function definitions in order, and then the kernels of its skipped branches.
    pub functions: Vec<Function>,
    /// Its kernel launches, in order.
    pub launches: Vec<Launch>,
    /// The headers that it includes, with their `<>` or quotes.
    pub includes: Vec<&'a str>,
    /// Whether it includes a header that is not the language's or the toolkit's, and so may define anything.
    pub has_private_header: bool,
    /// The path of each header that it was given.
    pub header_paths: Vec<&'a str>,
    /// Whether it lost its line ends, so that where its comments and directives end is an estimate.
    pub one_line: bool,
    /// Its lines.
    pub lines: usize,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

/// Reads `text` as `platform`'s compiler does, for `arch` (`sm_89`, `gfx1100`) if that is known.
///
/// Definitions are those of the device pass; launches are those of either pass.
pub fn parse<'a>(text: &'a str, platform: Platform, arch: Option<&str>) -> Source<'a> {
    parse_with_headers(text, platform, arch, &[])
}

/// The same, reading each of `headers` where it is first included.
///
/// Its tokens and includes are those of `text` alone. A definition or launch in a header names that header.
pub fn parse_with_headers<'a>(
    text: &'a str,
    platform: Platform,
    arch: Option<&str>,
    headers: &[Header<'a>],
) -> Source<'a> {
    let mut source = Source { text, ..Source::default() };
    if text.len() > CELL_BYTES {
        source.diagnostics.report(Fault::Limit, CELL_BYTES, || format!("the source has over {CELL_BYTES} bytes"));
        return source;
    }
    source.header_paths = headers.iter().map(|header| header.path).collect();
    let files = Files::new(text, headers);
    source.lines = if text.is_empty() { 0 } else { files.source.line(text.len() - 1) };
    source.one_line = files.source.one_line;
    source.tokens = files.source.tokens(&mut source.diagnostics);

    let arena = Bump::new();
    let pass = Pass { platform, arch, is_device: true };
    let device = preprocess::run(&files, &mut source.tokens, pass, &arena);
    let words = Words::new(device.words);
    source.has_private_header = device.includes.iter().any(|header| is_private(header));
    source.includes = device.includes;
    (source.functions, source.launches) = read(&files, &words, platform == Platform::Hip);
    if device.depends_on_pass {
        let host = preprocess::run(&files, &mut source.tokens, Pass { is_device: false, ..pass }, &arena);
        // The host's view of a launch is the one that runs.
        let (_, mut launches) = read(&files, &Words::new(host.words), false);
        let place = |launch: &Launch| (launch.header, launch.offset);
        let on_host: FxHashSet<_> = launches.iter().map(place).collect();
        launches.extend(source.launches.into_iter().filter(|launch| !on_host.contains(&place(launch))));
        launches.sort_by_key(place);
        source.launches = launches;
    }
    for branch in device.skipped {
        if source.functions.len() > FUNCTIONS {
            break;
        }
        let (functions, _) = read(&files, &Words::new(branch), false);
        for mut kernel in functions.into_iter().filter(|function| function.is_kernel) {
            kernel.active = false;
            kernel.forget_shared_bytes();
            source.functions.push(kernel);
        }
    }

    if let Some(first) = source.functions.drain(source.functions.len().min(FUNCTIONS)..).next() {
        source.diagnostics.too_many(first.span.start.min(text.len()), FUNCTIONS, "functions");
        if first.header.is_none() && first.active {
            source.tokens.retain(|token| (token.start as usize) < first.span.start);
        }
    }
    if let Some(first) = source.launches.drain(source.launches.len().min(FUNCTIONS)..).next() {
        source.diagnostics.too_many(first.offset.min(text.len()), FUNCTIONS, "launches");
    }
    if source.diagnostics.get(Fault::Limit).is_some() {
        return source;
    }
    let mut report = |fault, offset: u32, message: &str| {
        source.diagnostics.report(fault, text.len().min(offset as usize), || message.into())
    };
    if let Some(offset) = device.over_limit {
        report(Fault::Limit, offset, "macros nest too deep or expand too far; the rest are left unexpanded");
    } else if let Some(bracket) = words.too_deep {
        report(Fault::Limit, bracket.start, &format!("brackets nest over {NESTING} deep; the rest is not read"));
    } else if source.one_line {
        if let Some(offset) = collapsed::first_guess(text) {
            let message = "the source is on one line, so where its `//` comments and directives end is an estimate";
            report(Fault::Ambiguous, offset as u32, message);
        }
    } else if let Some(offset) = device.open_conditional {
        report(Fault::CutShort, offset, "the source ends before this conditional's `#endif`");
    } else if let Some(at) = unfinished(&words, source.has_private_header)
        && files.place(words.all[at].start as usize).header.is_none()
    {
        report(Fault::CutShort, words.all[at].start, "the source ends before this bracket or declaration does");
    }
    source
}

/// The bracket or declaration that the program surely ends inside.
fn unfinished(words: &Words, has_private_header: bool) -> Option<usize> {
    let last = words.all.last()?;
    // A macro from a header can close a bracket or finish a declaration.
    let may_be_macro = matches!(last.text, "}" | ")" | ";")
        || !last.text.contains(char::is_lowercase) && last.kind == TokenKind::Identifier;
    if has_private_header && may_be_macro {
        return None;
    }
    let mut trailing = (0..words.all.len()).rev().take_while(|&at| !matches!(words.text(at), ";" | "}"));
    words.unclosed.or_else(|| trailing.find(|&at| words.is(at, TokenKind::Keyword) && words.parent(at).is_none()))
}

#[derive(Default)]
struct DefinedName {
    definitions: usize,
    /// Whether it is used as a value.
    escapes: bool,
}

fn read(files: &Files, words: &Words, may_have_64_lanes: bool) -> (Vec<Function>, Vec<Launch>) {
    let definitions = outline::definitions(words);
    let constants = Constants::new(words, &definitions);
    let (mut launches, launched): (Vec<_>, Vec<_>) = launch::launches(files, &constants).into_iter().unzip();
    for launch in &mut launches {
        let place = files.place(launch.offset);
        (launch.header, launch.offset, launch.line) = (place.header, place.offset, place.line);
    }
    let mut names: FxHashMap<&str, DefinedName> = FxHashMap::with_capacity_and_hasher(definitions.len(), FxBuildHasher);
    for definition in &definitions {
        names.entry(words.text(definition.name)).or_default().definitions += 1;
    }
    let name_bits = names.keys().fold(0, |bits, name| bits | name_bit(name));
    let mut initials = byte_set(b"_");
    names.keys().filter_map(|name| name.bytes().next()).for_each(|initial| initials[usize::from(initial)] = true);
    let mut launched: Vec<usize> = launched.into_iter().flatten().collect();
    launched.sort_unstable();
    let (mut shares_elsewhere, mut next) = (false, 0);
    for at in words.starting_with(0..words.all.len(), &initials) {
        let word = &words.all[at];
        if word.kind == TokenKind::Identifier && name_bit(word.text) & name_bits != 0 {
            if let Some(name) = names.get_mut(word.text) {
                name.escapes |= launched.binary_search(&at).is_err() && is_value(words, at);
            }
        } else if word.kind == TokenKind::Keyword && body::is_static_shared(words, at) {
            next += definitions[next..].iter().take_while(|definition| words.partner(definition.body) < at).count();
            shares_elsewhere |= !definitions.get(next).is_some_and(|around| around.is_kernel && around.body < at);
        }
    }
    let function = |definition: &outline::Definition| {
        let name = &names[words.text(definition.name)];
        let mut function = Function::read(&constants, definition, name.definitions > 1);
        let place = files.place(words.all[definition.name].start as usize);
        (function.header, function.line) = (place.header, place.line);
        // What comes before its name may be the end of another file.
        if files.place(function.span.start).header != place.header {
            function.span.start = words.all[definition.name].start as usize;
        }
        function.first_line = files.place(function.span.start).line;
        function.span = files.local(function.span);
        function.escapes = name.escapes;
        if shares_elsewhere {
            function.forget_shared_bytes();
        }
        function
    };
    let mut functions: Vec<Function> = definitions.iter().map(function).collect();
    if may_have_64_lanes && functions.iter().any(|function| function.body.warp_intrinsics > 0) {
        let habits = functions.iter_mut().zip(lanes::habits(&constants, &definitions));
        for (kernel, habit) in habits.filter(|(function, _)| function.is_kernel) {
            kernel.lane_assumption = habit.map(|(habit, word)| {
                let place = files.place(words.all[word].start as usize);
                let file = place.header.map_or(String::new(), |header| format!(" of {}", files.header_path(header)));
                LaneAssumption { habit, place: place.line.map(|line| format!("line {line}{file}")) }
            });
        }
    }
    (functions, launches)
}

/// Whether the function name at `at` is neither being declared nor handed to the runtime to ask about it.
fn is_value(words: &Words, at: usize) -> bool {
    let after = if words.text(at + 1) == "<" { words.closing_angle(at + 1, words.all.len()).unwrap_or(at) } else { at };
    let callee = words.parent(at).map_or("", |open| words.before(open));
    let asks = ["cudaFunc", "cudaOccupancy", "hipFunc", "hipOccupancy"].iter().any(|family| callee.starts_with(family));
    let is_declared = words.text(after + 1) == "(" || words.text(after + 1) == ")" && words.text(after + 2) == "(";
    !asks && !is_declared && !matches!(words.before(at), "." | "->")
}
