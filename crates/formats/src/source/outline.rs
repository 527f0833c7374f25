//! Finds function definitions, and the namespaces and classes around them.

use std::ops::Range;

use super::token::TokenKind;
use super::words::Words;
use crate::limits::FUNCTIONS;

/// A function definition, as indices into the words.
pub(super) struct Definition {
    /// The first word, of the template head if it has one.
    pub start: usize,
    pub name: usize,
    /// The named namespaces around it and before its name, each followed by `::`.
    pub scope: String,
    /// The inside of `template < >`.
    pub template: Option<Range<usize>>,
    /// The inside of the `< >` after an explicit specialisation's name.
    pub arguments: Range<usize>,
    /// The `(` of its parameters.
    pub parameters: usize,
    /// The `{` of its body.
    pub body: usize,
    pub is_kernel: bool,
    pub is_device: bool,
    /// Whether it is `extern "C"`, or inside such a block.
    pub has_c_linkage: bool,
}

/// Bytes of scope kept per definition, which bounds memory where very long names nest.
const SCOPE_BYTES: usize = 1024;

/// Words whose parentheses are no parameter list.
fn is_attribute(word: &str) -> bool {
    matches!(word, "__maxnreg__" | "__cluster_dims__" | "__declspec" | "__align__" | "requires" | "_Pragma")
}

/// At most one more than the limit, so that the caller sees it passed.
pub(super) fn definitions(words: &Words) -> Vec<Definition> {
    let mut found = Vec::new();
    let mut scope = String::new();
    // For each open namespace or class, the length of `scope` and the linkage outside it.
    let (mut outer, mut has_c_linkage) = (Vec::new(), false);
    let (mut at, mut start) = (0, 0);
    while at < words.all.len() && found.len() <= FUNCTIONS {
        match words.text(at) {
            "(" | "[" => at = words.partner(at),
            ";" => start = at + 1,
            ":" if matches!(words.before(at), "public" | "private" | "protected") => start = at + 1,
            "}" => {
                let length;
                (length, has_c_linkage) = outer.pop().unwrap_or_default();
                scope.truncate(length);
                start = at + 1;
            }
            "{" => {
                let keyword = |wanted: &[&str]| words.level(start..at).find(|&at| wanted.contains(&words.text(at)));
                if let Some(namespace) = keyword(&["namespace"]) {
                    outer.push((scope.len(), has_c_linkage));
                    let names = words.level(namespace..at).filter(|&at| words.is(at, TokenKind::Identifier));
                    for name in names.map(|at| words.text(at)) {
                        if scope.len() + name.len() < SCOPE_BYTES {
                            scope.extend([name, "::"]);
                        }
                    }
                } else if let Some(definition) = definition(words, start..at, &scope, has_c_linkage) {
                    found.push(definition);
                    at = words.partner(at);
                } else if words.is(at.wrapping_sub(1), TokenKind::Literal)
                    || keyword(&["struct", "class", "union"]).is_some() && keyword(&["enum"]).is_none()
                {
                    outer.push((scope.len(), has_c_linkage));
                    has_c_linkage |= words.before(at) == "\"C\"";
                } else {
                    at = words.partner(at);
                }
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    found
}

/// The definition whose words before the body are `head`, if that is a function's.
fn definition(words: &Words, head: Range<usize>, scope: &str, mut has_c_linkage: bool) -> Option<Definition> {
    let (mut is_kernel, mut is_device) = (false, false);
    let (mut start, mut template, mut declarator) = (head.start, None, None);
    let (mut skip_to, mut is_initialiser) = (0, false);
    for at in words.level(head.clone()) {
        match words.text(at) {
            _ if at < skip_to => {}
            "template" if words.text(at + 1) == "<" => {
                // A bare `N < 4` in the head leaves its angle brackets unbalanced.
                let close = words.closing_angle(at + 1, head.end).unwrap_or(at + 2);
                start = if template.is_none() { at } else { start };
                (template, skip_to) = (Some(at + 2..close), close);
            }
            "__global__" | "__kernel" => {
                // What came before was no code, but the tail of a comment in one-line source.
                start = if is_initialiser && template.is_none() { at } else { start };
                (is_kernel, is_initialiser) = (true, false);
            }
            "kernel" if matches!(words.text(at + 1), "void" | "__attribute__") => is_kernel = true,
            "__device__" => is_device = true,
            "\"C\"" => has_c_linkage = true,
            "__attribute__" => {
                for attribute in words.level(words.inside(at + 2)).map(|at| words.text(at)) {
                    is_kernel |= attribute == "global";
                    is_device |= attribute == "device";
                }
            }
            "operator" => {
                let open = (at + 2..head.end).find(|&at| words.text(at) == "(")?;
                declarator = Some((at, at..at, open));
                break;
            }
            "(" => declarator = named_before(words, at).map(|(name, arguments)| (name, arguments, at)).or(declarator),
            "->" | ":" | "requires" if declarator.is_some() => break,
            "=" if template.is_none() => is_initialiser = true,
            "struct" | "class" | "union" | "enum" => declarator = None,
            _ => {}
        }
    }
    let (name, arguments, parameters) = declarator.filter(|_| !is_initialiser)?;
    let mut first = name;
    while words.before(first) == "::" && words.is(first.wrapping_sub(2), TokenKind::Identifier) {
        first -= 2;
    }
    let scope = [scope].into_iter().chain((first..name).map(|at| words.text(at))).collect();
    Some(Definition {
        start,
        name,
        scope,
        template,
        arguments,
        parameters,
        body: head.end,
        is_kernel,
        is_device,
        has_c_linkage,
    })
}

/// The name before the `(` at `open`, and the template arguments between the two.
fn named_before(words: &Words, open: usize) -> Option<(usize, Range<usize>)> {
    let last = open.checked_sub(1)?;
    let (name, arguments) = match words.text(last) {
        ">" => words.opening_angle(last).and_then(|open| Some((open.checked_sub(1)?, open + 1..last)))?,
        ")" if words.partner(last) + 2 == last => (last - 1, last..last),
        _ => (last, last..last),
    };
    (words.is(name, TokenKind::Identifier) && !is_attribute(words.text(name))).then_some((name, arguments))
}
