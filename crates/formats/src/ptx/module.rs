//! The text between function bodies: module directives, function headers, and whatever surrounds them.

use memchr::{memchr2, memmem};

use super::cursor::Cursor;
use super::listing::{Function, Module, PtxListing, Space};
use super::syntax::{MODULE_DIRECTIVES, is_name_byte};
use super::{body, declaration, demangled};
use crate::limits::FUNCTIONS;
use crate::{Diagnostics, Fault, excerpt};

/// Finds the functions of every PTX module in `text`.
pub fn parse(text: &str) -> PtxListing<'_> {
    let mut functions = Vec::new();
    let diagnostics = scan(text, |item| {
        if let Item::Function(function) = item {
            functions.push(function);
        }
    });
    PtxListing { functions, diagnostics }
}

/// The modules in `text`, with the variables that [`parse`] passes over.
pub fn modules(text: &str) -> Vec<Module<'_>> {
    let mut modules = Vec::new();
    let mut module = Module::default();
    scan(text, |item| match item {
        Item::Version => modules.push(std::mem::take(&mut module)),
        Item::Function(function) => module.functions.push(function),
        Item::Declaration(cursor, space) => _ = declaration::statement(cursor, space, &mut module.variables),
    });
    modules.push(module);
    modules.retain(|module| !module.functions.is_empty());
    modules
}

/// What stands at the top level of a module.
#[expect(clippy::large_enum_variant, reason = "an item is only handed over, and never kept")]
enum Item<'c, 'a> {
    Version,
    Function(Function<'a>),
    /// The cursor is just past the state space. What is left unread is passed over.
    Declaration(&'c mut Cursor<'a>, Space),
}

fn scan<'a>(text: &'a str, mut found: impl FnMut(Item<'_, 'a>)) -> Diagnostics {
    if [".entry", ".func"].iter().all(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_none()) {
        return Diagnostics::default();
    }
    let mut cursor = Cursor::new(text);
    let mut arch = None;
    let mut functions = 0;
    // Where the last `.visible` or the like starts and ends.
    let mut linkage = 0..0;
    while let Some(distance) = memchr2(b'.', b'/', cursor.rest()) {
        cursor.at += distance;
        let start = cursor.at;
        // Neither `a.entry`, `https://` nor `src/*.cu` is PTX.
        let inside_word = text.as_bytes()[..start].last().is_some_and(|&byte| is_name_byte(byte) || byte == b':');
        if (inside_word && start != linkage.end) || cursor.rest()[0] == b'/' {
            cursor.at += usize::from(inside_word || !cursor.comment(false));
            continue;
        }
        match cursor.directive().unwrap_or_default() {
            "version" if cursor.number().is_some() => {
                arch = None;
                found(Item::Version);
            }
            "target" => arch = target(&mut cursor).or(arch),
            "visible" | "weak" | "extern" => {
                cursor.run(|byte| byte.is_ascii_whitespace());
                linkage = start..cursor.at;
            }
            word @ ("entry" | "func") => {
                let start = if linkage.end == start { linkage.start } else { start };
                let mut function = Function { is_kernel: word == "entry", arch, ..Function::default() };
                match header(&mut cursor, &mut function) {
                    Some(Header::Definition) if functions == FUNCTIONS => {
                        cursor.diagnostics.too_many(start, FUNCTIONS, "functions");
                        break;
                    }
                    Some(Header::Definition) => {
                        function.span = start..body::read(&mut cursor, &mut function);
                        functions += 1;
                        found(Item::Function(function));
                    }
                    Some(Header::Prototype) => {}
                    None => report_header(&mut cursor, start, arch.is_some()),
                }
            }
            word => declaration::space(word).into_iter().for_each(|space| found(Item::Declaration(&mut cursor, space))),
        }
    }
    cursor.diagnostics
}

/// The architecture in a list like `sm_80, debug`.
fn target<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    loop {
        let word = cursor.name();
        if word.starts_with("sm_") || word.starts_with("compute_") {
            return Some(word);
        }
        cursor.eat(b',').then_some(())?;
    }
}

enum Header {
    Definition,
    Prototype,
}

/// Reads from after `.entry` or `.func` to just past the `{` or the `;`.
fn header<'a>(cursor: &mut Cursor<'a>, function: &mut Function<'a>) -> Option<Header> {
    if cursor.peek() == Some(b'.') && cursor.rest().starts_with(b".attribute") {
        cursor.pass_attribute();
    }
    if cursor.peek() == Some(b'(') && !cursor.rest().starts_with(b"(anonymous") {
        cursor.eat(b'(');
        function.results = declaration::parameters(cursor)?;
    }
    cursor.peek();
    if let Some(name) = demangled::function(&cursor.text[cursor.at..]) {
        function.symbol = name;
        cursor.at += name.len();
    } else {
        function.symbol = Some(cursor.name()).filter(|name| !name.is_empty())?;
    }
    if cursor.eat(b'(') {
        function.parameters = declaration::parameters(cursor)?;
    }
    loop {
        if cursor.eat(b'{') {
            return Some(Header::Definition);
        }
        if cursor.eat(b';') {
            return Some(Header::Prototype);
        }
        let before = cursor.at;
        let directive = cursor.directive()?;
        if MODULE_DIRECTIVES.contains(&directive) {
            cursor.at = before;
            return None;
        }
        if directive == "pragma" {
            cursor.strings();
            cursor.eat(b';');
        }
        let mut product = Some(1u32);
        let mut block = [1; 3];
        let mut axes = block.iter_mut();
        while let Some(number) = cursor.number() {
            axes.next().into_iter().for_each(|size| *size = number);
            product = product.and_then(|product| product.checked_mul(number));
            cursor.eat(b',');
        }
        if matches!(directive, "maxntid" | "reqntid") {
            function.max_threads = product;
        }
        if directive == "reqntid" {
            function.required_block = Some(block);
        }
    }
}

/// Prose can mention `.entry`, so a broken header counts only if it has parameters or ends a module's text.
fn report_header(cursor: &mut Cursor, start: usize, in_module: bool) {
    let header = &cursor.text[start..cursor.at];
    let has_parameters = header.contains(".param");
    if cursor.peek().is_none() && (has_parameters || in_module) {
        cursor.diagnostics.report(Fault::CutShort, start, || format!("the text ends inside `{}`", excerpt(header)));
    } else if has_parameters {
        cursor.diagnostics.unparsed(start, header);
    }
}
