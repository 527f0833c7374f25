//! The text between function bodies: module directives, function headers, and whatever surrounds them.

use memchr::{memchr2, memmem};

use super::cursor::Cursor;
use super::listing::{Function, PtxListing};
use super::syntax::{MODULE_DIRECTIVES, is_name_byte};
use super::{body, declaration, demangled};
use crate::limits::FUNCTIONS;
use crate::{Fault, excerpt};

/// Finds the functions of every PTX module in `text`.
pub fn parse(text: &str) -> PtxListing<'_> {
    if [".entry", ".func"].iter().all(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_none()) {
        return PtxListing::default();
    }
    let mut cursor = Cursor::new(text);
    let (mut functions, mut arch) = (Vec::new(), None);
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
            "version" if cursor.number().is_some() => arch = None,
            "target" => arch = target(&mut cursor).or(arch),
            "visible" | "weak" | "extern" => {
                cursor.run(|byte| byte.is_ascii_whitespace());
                linkage = start..cursor.at;
            }
            word @ ("entry" | "func") => {
                let start = if linkage.end == start { linkage.start } else { start };
                let mut function = Function { is_kernel: word == "entry", arch, ..Function::default() };
                match header(&mut cursor, &mut function) {
                    Some(Header::Definition) if functions.len() == FUNCTIONS => {
                        cursor.diagnostics.too_many(start, FUNCTIONS, "functions");
                        break;
                    }
                    Some(Header::Definition) => {
                        function.span = start..body::read(&mut cursor, &mut function);
                        functions.push(function);
                    }
                    Some(Header::Prototype) => {}
                    None => report_header(&mut cursor, start, arch.is_some()),
                }
            }
            _ => {}
        }
    }
    PtxListing { functions, diagnostics: cursor.diagnostics }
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
        // `.attribute(.unified(0xAB, 0xCD))`
        cursor.run(|byte| byte.is_ascii() && byte != b')');
        cursor.run(|byte| byte == b')');
    }
    if cursor.peek() == Some(b'(') && !cursor.rest().starts_with(b"(anonymous") {
        cursor.eat(b'(');
        declaration::parameters(cursor)?;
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
        while let Some(number) = cursor.number() {
            product = product.and_then(|product| product.checked_mul(number));
            cursor.eat(b',');
        }
        if matches!(directive, "maxntid" | "reqntid") {
            function.max_threads = product;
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
