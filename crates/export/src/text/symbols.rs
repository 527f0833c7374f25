//! The symbols that a listing's text uses, and those that it defines.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// What the linker puts in place of `name@...` in AMDGCN.
const RELOCATIONS: [&str; 3] = ["@rel", "@abs", "@gotpcrel"];
/// nvdisasm writes `(name), 32@lo(name) and 32@hi(name).
const QUOTES: [&str; 3] = ["`(", "@lo(", "@hi("];
const ADDRESS_DIRECTIVES: [&str; 2] = [".quad", ".long"];

/// The functions and variables that one side of an example uses.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Symbols {
    pub used: BTreeSet<String>,
    /// Those of them that it does not define.
    pub undefined: BTreeSet<String>,
}

impl Symbols {
    /// Those of a SASS or AMDGCN text, apart from its kernel's own symbol.
    pub fn of_listing(text: &str, kernel: &str) -> Self {
        static SIGNS: LazyLock<Vec<Finder>> =
            LazyLock::new(|| RELOCATIONS.iter().chain(&QUOTES).chain(&ADDRESS_DIRECTIVES).map(Finder::new).collect());
        // Few lines use a symbol, and they are quicker to find in the whole text than line by line.
        let signs = SIGNS.iter().flat_map(|sign| lines_with(sign, text));
        let statements = signs.map(statement);
        let used: BTreeSet<&str> = statements.flat_map(addressed).filter(|&name| name != kernel).collect();
        let defined: BTreeSet<&str> = match used.is_empty() {
            true => BTreeSet::new(),
            false => warpwave_formats::lines(text).map(statement).filter_map(defines).collect(),
        };
        let undefined = used.difference(&defined).map(|&name| name.into()).collect();
        Self { used: used.into_iter().map(Into::into).collect(), undefined }
    }
}

/// The lines that hold `sign`, each once.
fn lines_with<'a>(sign: &Finder, mut text: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let start = text[..sign.find(text.as_bytes())?].rfind('\n').map_or(0, |end| end + 1);
        let line;
        (line, text) = text[start..].split_once('\n').unwrap_or((&text[start..], ""));
        Some(line)
    })
}

pub(super) fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// Each word of `text` that could be a symbol, with the text that follows it. An unusual symbol is written in quotes.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let all = std::iter::from_fn(move || {
        let from = &text[text.find(|c| is_name(c) || c == '"')?..];
        let (word, rest) = match from.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => from.split_at(from.find(|c| !is_name(c)).unwrap_or(from.len())),
        };
        text = rest;
        Some((word, rest))
    });
    all.filter(|(word, _)| !word.starts_with(|c: char| c.is_ascii_digit()))
}

/// A line without its margins and its `;` comment. A string may hold a `;`, so its line stays whole.
pub(super) fn statement(line: &str) -> &str {
    let line = line.trim_ascii();
    let is_string = [".asci", ".string"].iter().any(|start| line.starts_with(start));
    if is_string { line } else { line.split(';').next().unwrap_or_default().trim_ascii_end() }
}

/// The symbols whose addresses a statement takes.
pub(super) fn addressed<'a>(statement: &'a str) -> Vec<&'a str> {
    if let Some(values) = ADDRESS_DIRECTIVES.iter().find_map(|directive| statement.strip_prefix(directive)) {
        let value = |value: &'a str| words(value.split('@').next().unwrap_or_default());
        return values.split(',').flat_map(value).map(|(word, _)| word).collect();
    }
    if statement.starts_with('.') || !statement.contains(['@', '`']) {
        return Vec::new();
    }
    let is_relocated = |rest: &str| RELOCATIONS.iter().any(|kind| rest.starts_with(kind));
    let amdgcn = words(statement).filter(|(_, rest)| is_relocated(rest));
    let quoted = QUOTES.into_iter().filter_map(|open| words(statement.split_once(open)?.1).next());
    amdgcn.chain(quoted.filter(|(word, _)| !word.starts_with(".L"))).map(|(word, _)| word).collect()
}

/// The symbol that a statement defines: by a label, an assignment, or a directive that reserves memory.
pub(super) fn defines(statement: &str) -> Option<&str> {
    let (first, rest) = words(statement).next()?;
    if matches!(first, ".set" | ".equ" | ".equiv" | ".comm" | ".lcomm" | ".amdgpu_lds") {
        return words(rest).next().map(|(symbol, _)| symbol);
    }
    (rest.starts_with(':') || rest.trim_ascii_start().starts_with('=')).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lists(text: &str) -> [String; 2] {
        let Symbols { used, undefined } = Symbols::of_listing(text, "k");
        [used, undefined].map(|names| Vec::from_iter(names).join(" "))
    }

    #[test]
    fn amdgcn_uses_what_it_relocates_and_points_to() {
        let text = "k: ; @k\ns_add_u32 s0, s0, table@rel32@lo+4\ns_add_u32 s0, s0, \"größe\"@gotpcrel32@lo+4\n\
                    .type table,@object\ntable:\n.quad f+8\n.quad 0x10\n.asciz \"mail@relay\"\n";
        assert_eq!(lists(text), ["f größe table", "f größe"]);
    }

    #[test]
    fn sass_uses_what_nvdisasm_names() {
        let text = "@P0 BRA `(.L_x_1) ;\nMOV R4, 32@lo(counter) ;\nCALL.REL.NOINC `($k$div) ;\n$k$div:\n\
                    RET.REL.NODEC R4 `(k) ;\n";
        assert_eq!(lists(text), ["$k$div counter", "counter"]);
    }
}
