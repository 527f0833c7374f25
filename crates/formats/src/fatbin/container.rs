//! Walks the containers and their entries, and decompresses each.

use std::borrow::Cow;

use super::cubin;
use super::entry::{Compression, Entry, Fatbin, Kind};
use super::field::integer;
use crate::{Fault, limits};

const MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();
const CONTAINER_HEADER_BYTES: usize = 16;
pub(super) const ENTRY_HEADER_BYTES: usize = 48;

/// The kind of entry that `--concat` makes: several images, compressed as one.
const KIND_CONCATENATED: u64 = 0x100;
/// The fixed part of the header of each of them.
const MEMBER_HEADER_BYTES: usize = 64;

const FLAG_ZLIB: u64 = 0x1000;
const FLAG_LZ4: u64 = 0x2000;
const FLAG_ZSTD: u64 = 0x8000;
const FLAG_ARCH_SPECIFIC: u64 = 0x10_0000;
const FLAG_FAMILY_SPECIFIC: u64 = 0x20_0000;

/// Reads the containers in `bytes`, which may follow one another.
pub fn parse(bytes: &[u8]) -> Fatbin {
    let mut reader = Reader { fatbin: Fatbin::default(), budget: limits::DECOMPRESSED_BYTES };
    let mut at = 0;
    while at < bytes.len() {
        match reader.container(bytes, at) {
            Ok(end) => at = end + bytes[end..].iter().take_while(|&&byte| byte == 0).count(),
            Err((fault, message)) => {
                reader.fatbin.diagnostics.report(fault, at, || message);
                break;
            }
        }
    }
    reader.fatbin
}

/// A container with one cubin as its only entry; `None` if the cubin has no whole header.
pub fn around_cubin(cubin: &[u8]) -> Option<Vec<u8>> {
    const KIND_CUBIN: u64 = 2;
    let (arch, is_arch_specific) = cubin::target(cubin)?;
    let payload_bytes = cubin.len().next_multiple_of(8);
    let mut bytes = vec![0; CONTAINER_HEADER_BYTES + MEMBER_HEADER_BYTES];
    let mut set =
        |at: usize, width: usize, value: u64| bytes[at..at + width].copy_from_slice(&value.to_le_bytes()[..width]);
    set(0, 4, u32::from_le_bytes(MAGIC).into());
    set(4, 2, 1);
    set(6, 2, CONTAINER_HEADER_BYTES as u64);
    set(8, 8, (MEMBER_HEADER_BYTES + payload_bytes) as u64);
    let entry = CONTAINER_HEADER_BYTES;
    set(entry, 2, KIND_CUBIN);
    set(entry + 4, 4, MEMBER_HEADER_BYTES as u64);
    set(entry + 8, 8, payload_bytes as u64);
    set(entry + 28, 4, arch);
    set(entry + 40, 8, if is_arch_specific { FLAG_ARCH_SPECIFIC } else { 0 });
    bytes.extend(cubin);
    bytes.resize(entry + MEMBER_HEADER_BYTES + payload_bytes, 0);
    Some(bytes)
}

type Trouble = (Fault, String);

struct Reader {
    fatbin: Fatbin,
    budget: usize,
}

fn advance(at: usize, bytes: u64) -> usize {
    at.saturating_add(usize::try_from(bytes).unwrap_or(usize::MAX))
}

fn cut_short(place: &str) -> Trouble {
    (Fault::CutShort, format!("the fatbin ends inside {place}"))
}

impl Reader {
    /// Reads the container at `start` and returns where it ends.
    fn container(&mut self, bytes: &[u8], start: usize) -> Result<usize, Trouble> {
        if !bytes[start..].iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
            return Err((Fault::Unparsed, "the data does not start with a fatbin's magic number".into()));
        }
        let field = |at, width| integer(bytes, start + at, width).ok_or_else(|| cut_short("its header"));
        let mut at = start + (field(6, 2)? as usize).max(CONTAINER_HEADER_BYTES);
        let end = advance(at, field(8, 8)?);
        while at < end {
            at = self.entry(&bytes[..end.min(bytes.len())], at)?;
        }
        if at > bytes.len() { Err(cut_short("its header")) } else { Ok(at) }
    }

    /// Reads the entry at `start` and returns where it ends.
    fn entry(&mut self, bytes: &[u8], start: usize) -> Result<usize, Trouble> {
        let field = |at, width| integer(bytes, start + at, width).ok_or_else(|| cut_short("an entry's header"));
        let (header_bytes, padded_bytes) = (field(4, 4)?, field(8, 8)?);
        if header_bytes < ENTRY_HEADER_BYTES as u64 {
            return Err((Fault::Unparsed, format!("a fatbin entry's header claims only {header_bytes} bytes")));
        }
        let payload_start = advance(start, header_bytes);
        let payload = bytes.get(payload_start..advance(payload_start, padded_bytes));
        let payload = payload.ok_or_else(|| cut_short("an entry"))?;
        let header = &bytes[start..payload_start];
        let entry = Self::describe(header)?;
        if field(0, 2)? != KIND_CONCATENATED {
            self.add(entry, payload, start);
        } else if let Err((fault, cause)) = self.members(&entry, header, payload, start) {
            self.fatbin.diagnostics.report(fault, start, || format!("the fatbin's concatenated entry {cause}"));
        }
        Ok(payload_start + payload.len())
    }

    /// Reads the images of a concatenated entry. Its header points to a count and then their own headers, each of
    /// which gives the image's offset where an entry's gives its own size.
    fn members(&mut self, whole: &Entry, header: &[u8], payload: &[u8], start: usize) -> Result<(), Trouble> {
        let damaged = || (Fault::Unparsed, String::from("has a damaged table of images"));
        let images = self.decompress(whole, payload)?;
        let table = advance(0, integer(header, 20, 4).ok_or_else(damaged)?);
        let (mut at, mut unread) = (table + 8, images.len());
        for _ in 0..integer(header, table, 4).ok_or_else(damaged)? {
            let member = header.get(at..).ok_or_else(damaged)?;
            let field = |at, width| integer(member, at, width).map(|value| advance(0, value)).ok_or_else(damaged);
            let image = images.get(field(4, 4)?..field(4, 4)?.saturating_add(field(8, 8)?)).ok_or_else(damaged)?;
            // Images that overlapped could hold far more than was decompressed.
            unread = unread.checked_sub(image.len()).ok_or_else(damaged)?;
            let entry = Self::describe(member)?;
            self.add(entry, image, start);
            // A name and a command line may follow the fixed part, each as an offset and a length, ended by a zero.
            let string_end = |at| Ok::<_, Trouble>(field(at, 4)? + field(at + 4, 4)? + 1);
            let command_end = if field(20, 4)? == 0 { 0 } else { string_end(field(20, 4)?)? };
            at += MEMBER_HEADER_BYTES.max(string_end(32)?).max(command_end).next_multiple_of(8);
        }
        Ok(())
    }

    /// What an entry's header says, without its content.
    fn describe(header: &[u8]) -> Result<Entry, Trouble> {
        let field = |at, width| integer(header, at, width).ok_or_else(|| cut_short("an entry's header"));
        let (padded_bytes, flags) = (field(8, 8)?, field(40, 8)?);
        let compression = match flags {
            _ if flags & FLAG_ZSTD != 0 => Compression::Zstd,
            _ if flags & FLAG_LZ4 != 0 => Compression::Lz4,
            _ if flags & FLAG_ZLIB != 0 => Compression::Zlib,
            _ => Compression::None,
        };
        let suffix = match flags {
            _ if flags & FLAG_ARCH_SPECIFIC != 0 => "a",
            _ if flags & FLAG_FAMILY_SPECIFIC != 0 => "f",
            _ => "",
        };
        let is_compressed = compression != Compression::None;
        let entry = Entry {
            kind: match field(0, 2)? {
                1 => Kind::Ptx,
                2 => Kind::Cubin,
                _ => Kind::Other,
            },
            arch: format!("sm_{}{suffix}", field(28, 4)?),
            stored_bytes: if is_compressed { field(16, 4)? } else { padded_bytes },
            bytes: if is_compressed { field(56, 8)? } else { padded_bytes },
            compression,
            ptx: None,
            kernels: Vec::new(),
            data: Default::default(),
        };
        Ok(entry)
    }

    fn add(&mut self, mut entry: Entry, payload: &[u8], start: usize) {
        if let Err((fault, cause)) = self.content(&mut entry, payload) {
            self.fatbin.diagnostics.report(fault, start, || format!("the fatbin's {} entry {cause}", entry.arch));
        }
        self.fatbin.entries.push(entry);
    }

    fn content(&mut self, entry: &mut Entry, payload: &[u8]) -> Result<(), Trouble> {
        match entry.kind {
            Kind::Ptx => {
                let image = self.decompress(entry, payload)?;
                let text = &image[..memchr::memchr(0, &image).unwrap_or(image.len())];
                entry.ptx = Some(String::from_utf8_lossy(text).into_owned());
            }
            Kind::Cubin => {
                let read = cubin::read(&self.decompress(entry, payload)?, &mut self.budget);
                (entry.kernels, entry.data) =
                    read.map_err(|cause| (Fault::Unparsed, format!("is no readable cubin: {cause}")))?;
            }
            Kind::Other => {}
        }
        Ok(())
    }

    fn decompress<'a>(&mut self, entry: &Entry, payload: &'a [u8]) -> Result<Cow<'a, [u8]>, Trouble> {
        let damaged = |cause: String| (Fault::Unparsed, format!("cannot be decompressed: {cause}"));
        // The decoders need the exact length: the padding after it is no part of the stream.
        let stored =
            payload.get(..advance(0, entry.stored_bytes)).ok_or_else(|| damaged("its sizes disagree".into()))?;
        if entry.compression == Compression::None {
            return Ok(Cow::Borrowed(stored));
        }
        let size = advance(0, entry.bytes);
        self.budget = self.budget.checked_sub(size).ok_or_else(|| {
            (Fault::Limit, format!("would pass the limit of {} MiB decompressed", limits::DECOMPRESSED_BYTES >> 20))
        })?;
        let image = match entry.compression {
            Compression::Lz4 => lz4_flex::block::decompress(stored, size).map_err(|error| error.to_string()),
            Compression::Zstd => zstd::bulk::decompress(stored, size).map_err(|error| error.to_string()),
            _ => Err("zlib entries are not supported".into()),
        };
        match image.map_err(damaged)? {
            image if image.len() == size => Ok(Cow::Owned(image)),
            image => Err(damaged(format!("it holds {} bytes and claims {size}", image.len()))),
        }
    }
}
