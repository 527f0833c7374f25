//! What a fatbin holds.

use super::data::Data;
use crate::diagnostic::Diagnostics;

/// The entries of one or more containers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fatbin {
    /// In the order stored.
    pub entries: Vec<Entry>,
    /// What could not be read. Offsets count the fatbin's bytes.
    pub diagnostics: Diagnostics,
}

/// One image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What it is.
    pub kind: Kind,
    /// Such as `sm_90a`.
    pub arch: String,
    /// Its size in the container.
    pub stored_bytes: u64,
    /// Its size once decompressed, as the container states it.
    pub bytes: u64,
    /// How it is stored.
    pub compression: Compression,
    /// The text of a PTX entry that could be read.
    pub ptx: Option<String>,
    /// The kernels of a cubin that could be read.
    pub kernels: Vec<KernelResources>,
    /// The constant banks and variables of a cubin that could be read.
    pub data: Data,
}

/// What an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// PTX text.
    Ptx,
    /// An ELF file of machine code.
    Cubin,
    /// Something else, such as the NVVM IR of link-time optimisation. It is listed and not read.
    Other,
}

/// How an entry is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// As it is.
    None,
    /// One LZ4 block.
    Lz4,
    /// A Zstandard frame.
    Zstd,
    /// zlib, which early toolkits used. It is not read.
    Zlib,
}

/// A kernel's resources, as `cuobjdump -res-usage` prints them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelResources {
    /// Its symbol.
    pub symbol: String,
    /// `REG`.
    pub registers: u32,
    /// `SHARED`. From sm_90 on, it includes the 1,024 bytes that the system reserves.
    pub shared_bytes: u32,
    /// `STACK`, callees included; none where recursion makes it `UNKNOWN`.
    pub stack_bytes: Option<u32>,
    /// The threads that each block must have, by `.reqntid`.
    pub required_threads: Option<u32>,
    /// Bytes of each parameter, in order.
    pub parameter_sizes: Vec<u32>,
    /// Bytes of the parameter block, padding included.
    pub parameter_bytes: u32,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl std::fmt::Display for Compression {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}
