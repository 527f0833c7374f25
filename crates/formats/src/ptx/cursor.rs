//! Words, numbers and comments.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::collapsed;
use super::syntax::is_name_byte;
use crate::{Diagnostics, Fault};

/// A place in the text. It only ever stops next to an ASCII byte or at a character's end.
pub(super) struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    pub diagnostics: Diagnostics,
    /// The last line that held a `//`.
    line: Range<usize>,
    /// Whether that line is a whole listing that lost its line ends.
    line_is_collapsed: bool,
    /// Whether a `*/` may still come, so that many a `/*` without one costs a single search.
    block_comments_close: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            diagnostics: Diagnostics::default(),
            line: 0..0,
            line_is_collapsed: false,
            block_comments_close: true,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next byte that is neither white space nor in a comment; the cursor moves up to it.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.rest() {
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                // Web pages indent with no-break spaces.
                [0xc2, 0xa0, ..] => self.at += 2,
                [b'/', ..] if self.comment(true) => {}
                [byte, ..] => return Some(byte),
                [] => return None,
            }
        }
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Passes the comment that starts here, if one does. In code, one whose end is a guess is reported.
    pub fn comment(&mut self, in_code: bool) -> bool {
        match self.rest() {
            [b'/', b'/', ..] => {
                if self.at >= self.line.end {
                    let start = memchr::memrchr(b'\n', &self.text.as_bytes()[..self.at]).map_or(0, |end| end + 1);
                    self.line = start..self.line_end();
                    self.line_is_collapsed = collapsed::is_collapsed(self.text, self.line.clone());
                }
                let mut comment = &self.text[self.at + 2..self.line.end];
                if self.line_is_collapsed {
                    comment = collapsed::comment(comment);
                    if in_code && !collapsed::is_compilers(comment) {
                        self.diagnostics.report(Fault::Ambiguous, self.at, || {
                            "the PTX is on one line, so a `//` comment was taken to end at the next statement".into()
                        });
                    }
                }
                self.at += 2 + comment.len();
                true
            }
            [b'/', b'*', inside @ ..] if self.block_comments_close => {
                let end = memmem::find(inside, b"*/");
                self.at += end.map_or(0, |end| end + 4);
                self.block_comments_close = end.is_some();
                end.is_some()
            }
            _ => false,
        }
    }

    pub fn line_end(&self) -> usize {
        memchr(b'\n', self.rest()).map_or(self.text.len(), |end| self.at + end)
    }

    /// The run of ASCII bytes that starts right here.
    pub fn run(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| belongs(byte)).count();
        &self.text[start..self.at]
    }

    /// The next identifier; empty if something else comes.
    pub fn name(&mut self) -> &'a str {
        self.peek();
        self.run(is_name_byte)
    }

    /// The next word without its dot, if it starts with one.
    pub fn directive(&mut self) -> Option<&'a str> {
        self.eat(b'.').then(|| self.run(is_name_byte))
    }

    /// The next integer, if one comes and it fits.
    pub fn number(&mut self) -> Option<u32> {
        self.peek().filter(u8::is_ascii_digit)?;
        let digits = self.run(is_name_byte).trim_end_matches('U');
        match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16).ok(),
            [b'0', b'b' | b'B', ..] => u32::from_str_radix(&digits[2..], 2).ok(),
            [b'0', _, ..] => u32::from_str_radix(digits, 8).ok(),
            _ => digits.parse().ok(),
        }
    }

    /// Passes the strings of a `.pragma` or a `.file`, which may hold `;` and `//`.
    pub fn strings(&mut self) {
        while self.eat(b'"') {
            self.at += memchr::memchr2(b'"', b'\n', self.rest()).map_or(self.rest().len(), |end| end + 1);
            self.eat(b',');
        }
    }

    /// Passes what follows `.attribute`, as in `.attribute(.unified(0xAB, 0xCD))`.
    pub fn pass_attribute(&mut self) {
        self.run(|byte| byte.is_ascii() && byte != b')');
        self.run(|byte| byte == b')');
    }

    /// Moves past the statement's `;`. Without one, it stops where a line that does not go on ends.
    pub fn finish_statement(&mut self) -> bool {
        let mut last = b',';
        loop {
            let Some(length) = memchr::memchr3(b';', b'\n', b'/', self.rest()) else {
                self.at = self.text.len();
                return false;
            };
            last = self.rest()[..length].trim_ascii_end().last().copied().unwrap_or(last);
            self.at += length;
            match self.rest()[0] {
                b';' => return self.eat(b';'),
                b'/' => self.at += usize::from(!self.comment(true)),
                _ => {
                    let goes_on = self.peek().is_some_and(|next| {
                        // A brace alone closes a scope; the one that closes a vector has more of the statement after it.
                        let after = self.rest()[1..].trim_ascii_start().first();
                        b",;)]({[|".contains(&next) || (next == b'}' && matches!(after, Some(b',' | b';' | b']')))
                    });
                    if !goes_on && !b",({[=|+".contains(&last) {
                        return false;
                    }
                }
            }
        }
    }
}
