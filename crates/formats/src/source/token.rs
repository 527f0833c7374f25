//! The tokens of a source.

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name.
    Identifier,
    /// A C++ keyword, or a CUDA qualifier such as `__global__`.
    Keyword,
    /// A number.
    Number,
    /// A string or character literal, or the `<header>` of an `#include`.
    Literal,
    /// An operator or separator. `<<` and `>>` are two each, so that `<<<` and `<< <` are the same.
    Punctuation,
}

/// One token. Comments and line continuations make none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Byte offset of its start.
    pub start: u32,
    /// Byte offset just past it.
    pub end: u32,
    /// False in a conditional branch that this platform's compiler skips, and in the conditions themselves.
    pub active: bool,
    pub(super) starts_line: bool,
    /// Whether a line continuation runs through it.
    pub(super) spliced: bool,
}

impl Token {
    /// Its text, given the text that was parsed.
    #[inline]
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start as usize..self.end as usize]
    }

    /// The same as bytes, which are quicker to cut out.
    #[inline]
    pub fn bytes<'a>(&self, source: &'a str) -> &'a [u8] {
        &source.as_bytes()[self.start as usize..self.end as usize]
    }
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "alignas", "alignof", "asm", "auto", "bool", "break", "case", "catch", "char", "class", "const", "const_cast",
    "constexpr", "continue", "decltype", "default", "delete", "do", "double", "dynamic_cast", "else", "enum", "explicit",
    "extern", "false", "float", "for", "friend", "goto", "if", "inline", "int", "long", "mutable", "namespace", "new",
    "noexcept", "nullptr", "operator", "private", "protected", "public", "register", "reinterpret_cast", "return", "short",
    "signed", "sizeof", "static", "static_assert", "static_cast", "struct", "switch", "template", "this", "throw", "true",
    "try", "typedef", "typename", "union", "unsigned", "using", "virtual", "void", "volatile", "while", "__global__",
    "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__restrict__", "__restrict",
    "__forceinline__", "__noinline__", "__inline__", "__launch_bounds__", "__attribute__", "__grid_constant__", "__kernel",
];
const SLOTS: usize = 2048;

/// The slot of a word that is not empty. No two keywords have the same.
#[inline]
const fn slot(word: &[u8]) -> usize {
    let (first, inner, last) = (word[0] as usize, word[word.len() / 3] as usize, word[word.len() - 1] as usize);
    (first * 3 + inner * 4 + last * 29 + word.len()) % SLOTS
}

/// By slot, a keyword's place in [`KEYWORDS`].
static PLACES: [Option<u8>; SLOTS] = {
    let (mut places, mut place) = ([None; SLOTS], 0);
    while place < KEYWORDS.len() {
        let taken = places[slot(KEYWORDS[place].as_bytes())].replace(place as u8);
        assert!(taken.is_none(), "two keywords have one slot; change the factors in `slot`");
        place += 1;
    }
    places
};

#[inline]
pub(super) fn word_kind(word: &(impl AsRef<[u8]> + ?Sized)) -> TokenKind {
    let word = word.as_ref();
    let place = if word.is_empty() { None } else { PLACES[slot(word)] };
    if place.is_some_and(|place| KEYWORDS[usize::from(place)].as_bytes() == word) {
        TokenKind::Keyword
    } else {
        TokenKind::Identifier
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || byte >= 0x80
}
