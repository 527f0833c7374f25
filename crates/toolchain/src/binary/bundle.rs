//! clang's offload bundles, which hold a code object for each target. Their layout is in clang's manual.

use std::io::{self, Read};

use super::code_object::CodeObject;
use super::{ELF_MAGIC, MOST_BYTES, damaged};

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const METHOD_ZLIB: u64 = 0;

pub(super) fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(COMPRESSED_MAGIC)
}

/// The code objects of bundles that follow one another, as they do in a library, with zeros between them.
pub(super) fn code_objects(mut bytes: &[u8]) -> io::Result<Vec<CodeObject>> {
    let mut objects = Vec::new();
    let mut room = MOST_BYTES;
    while is_bundle(bytes) {
        if bytes.starts_with(COMPRESSED_MAGIC) {
            let bundle = decompress(&mut bytes, room)?;
            read_bundle(&bundle, &mut objects, &mut room)?;
        } else {
            bytes = &bytes[read_bundle(bytes, &mut objects, &mut room)?..];
        }
        bytes = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
    }
    if objects.is_empty() {
        return Err(io::Error::other("its bundle has no machine code; with -fgpu-rdc, give the linked file"));
    }
    Ok(objects)
}

fn take<'a>(bytes: &mut &'a [u8], length: u64) -> io::Result<&'a [u8]> {
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    bytes.split_off(..length).ok_or_else(|| damaged("its bundle is cut short"))
}

fn integer(bytes: &mut &[u8], width: u64) -> io::Result<u64> {
    Ok(take(bytes, width)?.iter().rfold(0, |bits, &byte| (bits << 8) | u64::from(byte)))
}

/// Adds the bundle's code objects, and returns where it ends.
fn read_bundle(bundle: &[u8], objects: &mut Vec<CodeObject>, room: &mut u64) -> io::Result<usize> {
    let mut header = bundle.strip_prefix(MAGIC).ok_or_else(|| damaged("it holds no bundle"))?;
    let first = objects.len();
    let mut end = 0;
    for _ in 0..integer(&mut header, 8)? {
        let offset = integer(&mut header, 8)?;
        let size = integer(&mut header, 8)?;
        let target_length = integer(&mut header, 8)?;
        take(&mut header, target_length)?;
        let mut rest = bundle;
        take(&mut rest, offset)?;
        let image = take(&mut rest, size)?;
        end = end.max(bundle.len() - rest.len());
        *room =
            room.checked_sub(size).ok_or_else(|| io::Error::other("its code objects pass the limit on a binary"))?;
        if image.starts_with(ELF_MAGIC) {
            let object = CodeObject::new(image.into())?;
            // One processor can have a code object for each setting of `xnack`.
            if objects[first..].iter().all(|earlier| earlier.arch != object.arch) {
                objects.push(object);
            }
        }
    }
    Ok(end.max(bundle.len() - header.len()))
}

/// Takes one compressed bundle off the start of `bytes`.
fn decompress(bytes: &mut &[u8], most_bytes: u64) -> io::Result<Vec<u8>> {
    take(bytes, COMPRESSED_MAGIC.len() as u64)?;
    let version = integer(bytes, 2)?;
    let method = integer(bytes, 2)?;
    // The sizes, and a hash. Each stream marks its own end.
    let rest_of_header = match version {
        1 => 12,
        2 => 16,
        3 => 24,
        _ => return Err(io::Error::other(format!("its bundle is compressed in the unknown version {version}"))),
    };
    take(bytes, rest_of_header)?;
    let mut bundle = Vec::new();
    match method {
        METHOD_ZLIB => flate2::bufread::ZlibDecoder::new(bytes).take(most_bytes).read_to_end(&mut bundle),
        _ => zstd::Decoder::with_buffer(bytes)?.single_frame().take(most_bytes).read_to_end(&mut bundle),
    }
    .map_err(damaged)?;
    Ok(bundle)
}
