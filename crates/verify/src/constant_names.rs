//! Which variables a source declares `__constant__`. AMD's listing does not tell them from `__device__` ones.

use warpwave_formats::source::{Source, TokenKind};

/// Their names, or `None` if a header or a macro may declare more.
pub(super) fn constant_names(source: &Source) -> Option<Vec<String>> {
    let mut names = Vec::new();
    let mut is_declaring = false;
    let mut is_initialiser = false;
    let mut depth = 0usize;
    let tokens: Vec<_> = source.tokens.iter().filter(|token| token.active).collect();
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", |next| next.text(source.text));
        match token.text(source.text) {
            "__constant__" => {
                let line = source.text[..token.start as usize].rsplit('\n').next().unwrap_or_default();
                if line.trim_start().starts_with('#') {
                    return None;
                }
                is_declaring = true;
                is_initialiser = false;
                depth = 0;
            }
            _ if !is_declaring => {}
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ";" => is_declaring = false,
            "=" => is_initialiser = true,
            "," => is_initialiser = false,
            name if token.kind == TokenKind::Identifier
                && !is_initialiser
                && matches!(next, "[" | "=" | "," | ";" | "{") =>
            {
                names.push(name.to_owned());
            }
            _ => {}
        }
    }
    (!source.has_private_header).then_some(names)
}
