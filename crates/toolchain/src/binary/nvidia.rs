//! NVIDIA's device code, as a fatbin.

use std::collections::HashSet;
use std::fmt::Write;
use std::io;

use warpwave_formats::LaunchNote;
use warpwave_formats::fatbin::{self, Entry, Kind};

use super::{damaged, has_external_linkage};

pub(super) const FATBIN_MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();
/// As text, a fatbin takes under three times its size, and must fit into a cell.
const MOST_HOST_BYTES: usize = warpwave_formats::limits::CELL_BYTES / 4;

pub(super) struct NvidiaCode {
    fatbin: Vec<u8>,
    /// A cubin that stood by itself, and is the fatbin's only entry.
    lone_cubin: Option<std::ops::Range<usize>>,
    entries: Vec<Entry>,
}

impl NvidiaCode {
    pub fn of_fatbin(bytes: &[u8]) -> io::Result<Self> {
        let parsed = fatbin::parse(bytes);
        let mut entries = parsed.entries;
        entries.retain(|entry| entry.kind != Kind::Other);
        if let Some(trouble) = parsed.diagnostics.iter().find(|it| it.fault != warpwave_formats::Fault::Limit) {
            return Err(damaged(&trouble.message));
        } else if entries.is_empty() {
            return Err(io::Error::other(
                "its fatbin has neither SASS nor PTX; build it without link-time optimisation",
            ));
        }
        Ok(Self { fatbin: bytes.into(), lone_cubin: None, entries })
    }

    pub fn of_cubin(cubin: &[u8]) -> io::Result<Self> {
        let fatbin = fatbin::around_cubin(cubin).ok_or_else(|| damaged("its header is cut short"))?;
        let start = fatbin.len() - cubin.len().next_multiple_of(8);
        Ok(Self { lone_cubin: Some(start..start + cubin.len()), ..Self::of_fatbin(&fatbin)? })
    }

    pub fn has_cubin(&self) -> bool {
        self.entries.iter().any(|entry| entry.kind == Kind::Cubin)
    }

    /// Its cubins, or without any its PTX.
    fn listed(&self) -> impl Iterator<Item = &Entry> {
        let kind = if self.has_cubin() { Kind::Cubin } else { Kind::Ptx };
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    pub fn archs(&self) -> impl Iterator<Item = &str> {
        self.listed().map(|entry| entry.arch.as_str())
    }

    pub fn listing(
        &self,
        arch: &str,
        disassemble: impl Fn(&[u8], &[&str]) -> io::Result<String>,
    ) -> io::Result<String> {
        let entries = || self.listed().filter(|entry| entry.arch == arch);
        if !self.has_cubin() {
            return Ok(entries().filter_map(|entry| entry.ptx.as_deref()).collect());
        }
        let printed = match self.lone_cubin.clone() {
            Some(cubin) => disassemble(&self.fatbin[cubin], &["--dump-sass", "--dump-resource-usage"])?,
            None => disassemble(&self.fatbin, &["--dump-sass", "--dump-resource-usage", "-arch", arch])?,
        };
        let mut listing = without_repeats(&printed);
        for kernel in entries().flat_map(|entry| &entry.kernels) {
            if let Some(threads) = kernel.required_threads {
                listing += &LaunchNote { symbol: &kernel.symbol, threads, shared_bytes: None }.to_string();
            }
        }
        Ok(listing)
    }

    pub fn fits_host_assembly(&self) -> bool {
        self.has_cubin() && self.fatbin.len() <= MOST_HOST_BYTES
    }

    pub fn host_assembly(&self) -> String {
        let mut text = String::from("\t.text\n\t.section .nv_fatbin, \"a\"\n.align 8\nfatbinData:\n");
        for word in self.fatbin.chunks(8) {
            let bits = word.iter().rfold(0, |bits, &byte| (bits << 8) | u64::from(byte));
            let _ = writeln!(text, ".quad {bits:#018x}");
        }
        text + "\t.text\n\t.section\t.note.GNU-stack,\"\",@progbits\n"
    }
}

/// A library has a template's instance once for each object file that uses it.
fn without_repeats(listing: &str) -> String {
    let mut seen = HashSet::new();
    let mut is_repeat = false;
    let is_kept = |line: &&str| {
        let text = line.trim();
        if let Some(symbol) = text.strip_prefix("Function : ") {
            is_repeat = has_external_linkage(symbol) && !seen.insert(symbol.to_owned());
        }
        let is_kept = !is_repeat;
        is_repeat &= !text.starts_with(".....");
        is_kept
    };
    listing.split_inclusive('\n').filter(is_kept).collect()
}
