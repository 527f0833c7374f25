//! Whether a source can have made a kernel of some name, however it is read.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use warpwave_formats::source::{Source, TokenKind};

/// Public headers that bring kernels with them, by how they start.
const KERNEL_LIBRARIES: &[&str] = &["thrust/", "cub/", "hipcub/", "rocprim/", "curand", "hiprand", "cuda/"];

/// The names in a source, gathered on first use.
pub struct Vocabulary<'a> {
    source: &'a Source<'a>,
    names: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Vocabulary<'a> {
    /// The names in `source`.
    pub fn of(source: &'a Source<'a>) -> Self {
        Self { source, names: OnceCell::new() }
    }

    /// Whether `name` is written anywhere outside comments and strings, or is made by a macro.
    pub fn has(&self, name: &str) -> bool {
        let source = self.source;
        let gather = || {
            let written = source.tokens.iter().filter(|token| token.kind == TokenKind::Identifier);
            written.map(|token| token.text(source.text)).chain(source.functions.iter().map(|f| &*f.name)).collect()
        };
        // What was taken for a comment in one-line source may be code.
        self.names.get_or_init(gather).contains(name) || source.one_line && source.text.contains(name)
    }

    /// Whether every kernel of the program has to be named in the source itself.
    pub fn is_closed(&self) -> bool {
        let source = self.source;
        let brings_kernels =
            |header: &&str| KERNEL_LIBRARIES.iter().any(|name| header.trim_start_matches(['<', '"']).starts_with(name));
        let may_paste_names = source.one_line && source.text.contains("##");
        !source.has_private_header && !source.includes.iter().any(brings_kernels) && !may_paste_names
    }
}
