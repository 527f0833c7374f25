//! The classes that instructions of every vendor are sorted into.

macro_rules! classes {
    ($(#[doc = $doc:literal] $variant:ident = $word:literal,)*) => {
        $crate::word_enum! {
            /// What an instruction does, whatever its vendor.
            pub enum Class { $(#[doc = $doc] $variant = $word,)* }
        }

        impl Class {
            /// What the class covers.
            pub const fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => $doc.trim_ascii(),)*
                }
            }
        }
    };
}

classes! {
    /// Integer and bit arithmetic.
    Integer = "integer",
    /// Arithmetic on floats of 16 bits or fewer.
    Fp16 = "fp16",
    /// Single-precision arithmetic.
    Fp32 = "fp32",
    /// Double-precision arithmetic.
    Fp64 = "fp64",
    /// Reciprocals, roots, logarithms, exponentials and sines.
    Transcendental = "transcendental",
    /// Conversions and roundings.
    Conversion = "conversion",
    /// Matrix-core operations.
    Matrix = "matrix",
    /// Register moves, immediates and special-register reads.
    Move = "move",
    /// Comparisons, selections, and logic on predicates or exec masks.
    CompareSelect = "compare_select",
    /// Branches, exits and reconvergence.
    Branch = "branch",
    /// Calls and returns.
    Call = "call",
    /// Barriers and memory fences.
    Barrier = "barrier",
    /// Shuffles, votes and lane reads.
    CrossLane = "cross_lane",
    /// Atomics and reductions to memory.
    Atomic = "atomic",
    /// Waits, delays, no-ops and cache hints.
    WaitHint = "wait_hint",
    /// Loads from global memory.
    LoadGlobal = "load_global",
    /// Stores to global memory.
    StoreGlobal = "store_global",
    /// Loads from shared memory (LDS).
    LoadShared = "load_shared",
    /// Stores to shared memory (LDS).
    StoreShared = "store_shared",
    /// Loads from local (scratch) memory.
    LoadLocal = "load_local",
    /// Stores to local (scratch) memory.
    StoreLocal = "store_local",
    /// Loads from constant memory or kernel arguments, and scalar loads.
    LoadConstant = "load_constant",
    /// Loads from generic (flat) addresses.
    LoadGeneric = "load_generic",
    /// Stores to generic (flat) addresses.
    StoreGeneric = "store_generic",
    /// Loads from textures and surfaces.
    LoadTexture = "load_texture",
    /// Stores to textures and surfaces.
    StoreTexture = "store_texture",
    /// Instructions that the taxonomy does not know.
    Unclassified = "unclassified",
}
