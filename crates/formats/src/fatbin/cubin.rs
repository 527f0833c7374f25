//! The resources that a cubin states, in its symbols, section headers and `.nv.info` attributes.

use object::LittleEndian as LE;
use object::elf::{FileHeader32, FileHeader64, SHT_SYMTAB, STT_FUNC};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use rustc_hash::FxHashMap;

use super::data::{Cubin, Data, Outcome};
use super::entry::KernelResources;
use super::field::integer;

const STO_CUDA_ENTRY: u8 = 0x10;

/// An attribute of this format has a payload; the others are their four header bytes.
const EIFMT_SVAL: u8 = 4;
const EIATTR_REQNTID: u8 = 0x10;
const EIATTR_MIN_STACK_SIZE: u8 = 0x12;
const EIATTR_KPARAM_INFO: u8 = 0x17;
const EIATTR_REGCOUNT: u8 = 0x2f;
/// Replaces `EIATTR_KPARAM_INFO` in kernels with more than 4 KB of parameters.
const EIATTR_KPARAM_INFO_V2: u8 = 0x45;

/// The number of a cubin's architecture, and whether it ends in `a`. Both are in the header's `e_flags`, which version 8
/// of the ABI lays out anew.
pub(super) fn target(image: &[u8]) -> Option<(u64, bool)> {
    let flags = integer(image, if image.get(4) == Some(&1) { 36 } else { 48 }, 4)?;
    Some(match image[8] {
        ..8 => (flags & 0xff, flags & 0x800 != 0),
        _ => ((flags >> 8) & 0xff, flags & 0x8 != 0),
    })
}

/// The kernels and the data in `image`. Sections and names can overlap, so all that is read counts against `budget`.
pub(super) fn read(image: &[u8], budget: &mut usize) -> Outcome<(Vec<KernelResources>, Data)> {
    match image.get(4) {
        Some(1) => read_elf::<FileHeader32<LE>>(image, budget),
        _ => read_elf::<FileHeader64<LE>>(image, budget),
    }
}

fn read_elf<Elf: FileHeader<Endian = LE>>(image: &[u8], budget: &mut usize) -> Outcome<(Vec<KernelResources>, Data)> {
    let mut spend = |bytes: &[u8]| -> Outcome<()> {
        *budget = budget.checked_sub(bytes.len()).ok_or("its sections and names pass the size limit")?;
        Ok(())
    };
    let sections = Elf::parse(image)?.sections(LE, image)?;
    let mut by_name = FxHashMap::default();
    for section in sections.iter() {
        let name = sections.section_name(LE, section)?;
        spend(name)?;
        by_name.insert(name, section);
    }
    let section = |prefix: &str, symbol: &[u8]| by_name.get(&[prefix.as_bytes(), symbol].concat()[..]).copied();
    let info = |prefix, symbol: &[u8]| section(prefix, symbol).map_or(Ok(&[][..]), |section| section.data(LE, image));

    // The file's own attributes are pairs of a symbol's index and a value.
    let mut stated = FxHashMap::default();
    for (attribute, payload) in attributes(info(".nv.info", b"")?) {
        if let (Some(symbol), Some(value)) = (integer(payload, 0, 4), integer(payload, 4, 4)) {
            stated.insert((attribute, symbol as usize), value as u32);
        }
    }

    let symbols = sections.symbols(LE, image, SHT_SYMTAB)?;
    let mut kernels = Vec::new();
    for (index, symbol) in symbols.enumerate() {
        if symbol.st_type() != STT_FUNC || symbol.st_other().0 & STO_CUDA_ENTRY == 0 {
            continue;
        }
        let Some(code) = symbols.symbol_section(LE, symbol, index)? else { continue };
        let name = symbols.symbol_name(LE, symbol)?;
        let own_info = info(".nv.info.", name)?;
        spend(name)?;
        spend(own_info)?;
        let mut parameters: Vec<_> = attributes(own_info).filter_map(parameter).collect();
        parameters.sort_unstable();
        // Before `EIATTR_REGCOUNT`, the count was only in the top byte of the code section's `sh_info`.
        let in_header = sections.section(code)?.sh_info(LE) >> 24;
        let shared_bytes: u64 = section(".nv.shared.", name).map_or(0, |shared| shared.sh_size(LE).into());
        kernels.push(KernelResources {
            symbol: String::from_utf8_lossy(name).into_owned(),
            registers: stated.get(&(EIATTR_REGCOUNT, index.0)).copied().unwrap_or(in_header),
            shared_bytes: u32::try_from(shared_bytes)?,
            stack_bytes: Some(stated.get(&(EIATTR_MIN_STACK_SIZE, index.0)).copied().unwrap_or(0))
                .filter(|&bytes| bytes != u32::MAX),
            required_threads: attributes(own_info).find_map(required_threads),
            parameter_sizes: parameters.iter().map(|parameter| parameter.size).collect(),
            parameter_bytes: parameters.last().map_or(0, |last| last.offset + last.size),
        });
    }
    Ok((kernels, Cubin { image, sections, symbols, budget }.data()?))
}

/// The attributes that have a payload.
fn attributes(mut info: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        loop {
            let (&[format, attribute, low, high], rest) = info.split_first_chunk()?;
            info = rest;
            if format == EIFMT_SVAL {
                let payload;
                (payload, info) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
                return Some((attribute, payload));
            }
        }
    })
}

/// The product of the three extents of `.reqntid`.
fn required_threads((attribute, payload): (u8, &[u8])) -> Option<u32> {
    let extents = payload.as_chunks().0.iter().map(|&extent| u32::from_le_bytes(extent));
    (attribute == EIATTR_REQNTID).then(|| extents.fold(1, u32::saturating_mul))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Parameter {
    ordinal: u32,
    offset: u32,
    size: u32,
}

fn parameter((attribute, payload): (u8, &[u8])) -> Option<Parameter> {
    let size = match attribute {
        EIATTR_KPARAM_INFO => integer(payload, 8, 4)? >> 18,
        EIATTR_KPARAM_INFO_V2 => integer(payload, 8, 2)?,
        _ => return None,
    };
    Some(Parameter {
        ordinal: integer(payload, 4, 2)? as u32,
        offset: integer(payload, 6, 2)? as u32,
        size: size as u32,
    })
}
