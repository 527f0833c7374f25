//! A comment at the end of a listing that says how one of its kernels must be launched.
//!
//! SASS does not hold a block size, and no listing holds dynamic shared memory. Where a cubin, the PTX beside a
//! listing or Triton's cache states them, they are added to the listing in this form.

use std::fmt;

const MARK: &str = "// launch ";

/// `// launch add_kernel threads=128 shared_bytes=4096`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchNote<'a> {
    /// The kernel's symbol.
    pub symbol: &'a str,
    /// The threads that each block must have.
    pub threads: u32,
    /// Its bytes of dynamic shared memory, where they are known.
    pub shared_bytes: Option<u32>,
}

impl<'a> LaunchNote<'a> {
    /// The notes that a listing ends with, the last first.
    pub fn all_in(listing: &'a str) -> impl Iterator<Item = Self> {
        listing.trim_ascii_end().rsplit('\n').map_while(Self::parse)
    }

    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.strip_prefix(MARK)?.split_ascii_whitespace();
        let symbol = words.next()?;
        let mut number = |key| words.next()?.strip_prefix(key)?.parse().ok();
        Some(Self { symbol, threads: number("threads=")?, shared_bytes: number("shared_bytes=") })
    }
}

impl fmt::Display for LaunchNote<'_> {
    /// Writes it as a whole line.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{MARK}{} threads={}", self.symbol, self.threads)?;
        self.shared_bytes.map_or(Ok(()), |bytes| write!(out, " shared_bytes={bytes}"))?;
        writeln!(out)
    }
}
