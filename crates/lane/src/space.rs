//! The kinds of memory, and where two of them lie among generic addresses.

/// The generic address of shared memory's first byte. Its lower word is zero.
pub const SHARED_WINDOW: u64 = 1 << 40;
/// The generic address of local memory's first byte. Its lower word is zero.
pub const LOCAL_WINDOW: u64 = 2 << 40;

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// The buffers and variables that all blocks share.
    Global,
    /// A block's shared memory, which AMD calls LDS.
    Shared,
    /// A thread's local memory, which AMD calls scratch.
    Local,
    /// The arguments, the constant banks and a listing's own tables.
    Constant,
    /// Any of these, as the address says. AMD calls it flat.
    Generic,
}
