//! A source and its headers under one run of offsets, so that a word's offset tells its file too.

use std::ops::Range;

use super::header::{Header, bare};
use super::token::Token;
use super::{collapsed, lexer};
use crate::Diagnostics;
use crate::limits::CELL_BYTES;

/// One file, split into tokens.
pub(super) struct File<'a> {
    pub text: &'a str,
    /// The offset that its first byte has in the run.
    pub base: u32,
    pub one_line: bool,
    /// The offsets of its line ends: LF, or CR in a file that has no LF.
    line_ends: Vec<u32>,
}

impl<'a> File<'a> {
    fn new(text: &'a str, base: usize) -> Self {
        let end = if text.contains('\n') { b'\n' } else { b'\r' };
        let mut line_ends = Vec::with_capacity(text.len() / 24);
        line_ends.extend(crate::scan::all_positions(text.as_bytes(), end).map(|at| at as u32));
        Self { text, base: base as u32, one_line: collapsed::is_one_line(text), line_ends }
    }

    pub fn tokens(&self, diagnostics: &mut Diagnostics) -> Vec<Token> {
        lexer::lex(self.text, self.one_line, diagnostics)
    }

    /// The 1-based line of an offset into its own text.
    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| (end as usize) < offset) + 1
    }
}

/// Where an offset of the run lies.
pub(super) struct Place {
    /// The index of its header; `None` in the source itself.
    pub header: Option<usize>,
    /// The offset into that file.
    pub offset: usize,
    /// `None` in a file that lost its line ends.
    pub line: Option<u32>,
}

pub(super) struct Files<'a, 'h> {
    pub source: File<'a>,
    headers: &'h [Header<'a>],
    /// One for each header, as far as the size limit allows.
    included: Vec<File<'a>>,
}

impl<'a, 'h> Files<'a, 'h> {
    pub fn new(text: &'a str, headers: &'h [Header<'a>]) -> Self {
        let (mut included, mut base) = (Vec::new(), text.len() + 1);
        for header in headers {
            if base + header.text.len() > CELL_BYTES {
                break;
            }
            included.push(File::new(header.text, base));
            base += header.text.len() + 1;
        }
        Self { source: File::new(text, 0), headers, included }
    }

    /// The header that an `#include` names, with its `<>` or quotes.
    pub fn included(&self, name: &str) -> Option<&File<'a>> {
        self.included.get(self.headers.iter().position(|header| header.name == bare(name))?)
    }

    pub fn header_path(&self, header: usize) -> &'a str {
        self.headers[header].path
    }

    fn file_at(&self, offset: usize) -> (Option<usize>, &File<'a>) {
        let header = self.included.partition_point(|file| file.base as usize <= offset).checked_sub(1);
        (header, header.map_or(&self.source, |index| &self.included[index]))
    }

    pub fn place(&self, offset: usize) -> Place {
        let (header, file) = self.file_at(offset);
        let offset = offset - file.base as usize;
        Place { header, offset, line: (!file.one_line).then(|| file.line(offset) as u32) }
    }

    /// `span` as offsets into the file that it starts in, and no further than that file's end.
    pub fn local(&self, span: Range<usize>) -> Range<usize> {
        let file = self.file_at(span.start).1;
        let start = span.start - file.base as usize;
        start..span.end.saturating_sub(file.base as usize).clamp(start, file.text.len().max(start))
    }

    /// The text of `span`, if it lies in one file.
    pub fn text(&self, span: Range<usize>) -> Option<&'a str> {
        let file = self.file_at(span.start).1;
        file.text.get(span.start - file.base as usize..span.end.checked_sub(file.base as usize)?)
    }
}
