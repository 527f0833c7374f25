//! The most that the parsers take on. Below these, time and memory grow linearly with the input.

/// Bytes in one cell or file.
pub const CELL_BYTES: usize = 256 << 20;
/// Functions in one text, and launches in one source. Each takes kilobytes in the tables, however short its text is.
pub const FUNCTIONS: usize = 1 << 16;
/// Tokens in one source, and words that its macros may add. Each takes about 60 bytes while the source is read.
pub(crate) const SOURCE_TOKENS: usize = 1 << 24;
/// Depth of nested brackets, macro expansions, expressions and mangled types.
pub(crate) const NESTING: usize = 256;
/// Bytes that the entries of one cell's fatbins may decompress to, together.
pub(crate) const DECOMPRESSED_BYTES: usize = 256 << 20;
/// Bytes that the assembler macros of one listing may add to it.
pub(crate) const EXPANDED_BYTES: usize = 16 << 20;
/// Bytes in one demangled name.
pub(crate) const DEMANGLED_BYTES: usize = 64 << 10;
