//! One of AMD's code objects: its metadata, its symbols, and the addresses that the linker fills in.

use std::collections::BTreeMap;
use std::io;

use object::read::elf::SectionHeader;
use object::{
    LittleEndian, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation, RelocationTarget, SectionKind,
    SymbolKind,
};
use serde_json::Value;

use super::{Elf, damaged};

/// An ELF file of AMDGCN.
pub(super) struct CodeObject {
    pub image: Vec<u8>,
    /// Such as `gfx90a`.
    pub arch: String,
    /// Such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
    pub target: String,
    pub metadata: Value,
}

/// A place in a code object. Before linking, each section has addresses of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SectionAddress {
    pub section: usize,
    pub address: u64,
}

/// A function or a variable.
pub(super) struct DefinedSymbol<'a> {
    pub name: String,
    pub section_name: &'a str,
    pub size: u64,
    /// Empty for a variable that starts as zeros.
    pub bytes: &'a [u8],
    pub is_function: bool,
    pub is_writable: bool,
}

/// An address that the linker or the loader fills in.
pub(super) enum Link {
    /// So many bytes past a symbol that the object defines.
    Defined { symbol: SectionAddress, addend: i64 },
    /// The same for one that it does not.
    Outside { name: String, addend: i64 },
}

/// The symbols and the relocations of a code object.
pub(super) struct SymbolTable<'a> {
    pub symbols: BTreeMap<SectionAddress, DefinedSymbol<'a>>,
    /// By the place that is filled in, each with whether it leads to the symbol's entry in the global offset table.
    pub links: BTreeMap<SectionAddress, (Link, bool)>,
    elf: Elf<'a>,
}

const NOTE_OWNER: &[u8] = b"AMDGPU";
/// `R_AMDGPU_GOTPCREL32_LO` and `_HI`.
const OFFSET_TABLE_RELOCATIONS: [u32; 2] = [8, 9];

impl CodeObject {
    pub fn new(image: Vec<u8>) -> io::Result<Self> {
        let metadata = read_metadata(&Elf::parse(&image).map_err(damaged)?)?;
        let target = metadata["amdhsa.target"].as_str().unwrap_or_default().to_owned();
        let Some(processor) = target.find("gfx").and_then(|at| target[at..].split(':').next()) else {
            return Err(io::Error::other("it has no metadata of code object version 4 or later; build it again"));
        };
        Ok(Self { arch: processor.into(), target, metadata, image })
    }

    pub fn symbol_table(&self) -> io::Result<SymbolTable<'_>> {
        let elf = Elf::parse(&self.image).map_err(damaged)?;
        let mut table = SymbolTable { symbols: BTreeMap::new(), links: BTreeMap::new(), elf };
        table.read_symbols().map_err(damaged)?;
        table.read_links();
        Ok(table)
    }
}

fn read_metadata(elf: &Elf) -> io::Result<Value> {
    for section in elf.sections() {
        let Some(mut notes) = section.elf_section_header().notes(LittleEndian, elf.data()).map_err(damaged)? else {
            continue;
        };
        while let Some(note) = notes.next().map_err(damaged)? {
            if note.name() == NOTE_OWNER {
                return rmp_serde::from_slice(note.desc()).map_err(damaged);
            }
        }
    }
    Ok(Value::Null)
}

impl SymbolTable<'_> {
    fn read_symbols(&mut self) -> object::Result<()> {
        // A stripped file has only the dynamic ones.
        for symbol in self.elf.symbols().chain(self.elf.dynamic_symbols()) {
            let is_function = symbol.kind() == SymbolKind::Text;
            let Some(index) = symbol.section_index().filter(|_| is_function || symbol.kind() == SymbolKind::Data)
            else {
                continue;
            };
            let section = self.elf.section_by_index(index)?;
            let defined = DefinedSymbol {
                name: symbol.name()?.into(),
                section_name: section.name()?,
                size: symbol.size(),
                bytes: section.data_range(symbol.address(), symbol.size())?.unwrap_or_default(),
                is_function,
                is_writable: matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData)
                    && !section.name()?.starts_with(".data.rel.ro"),
            };
            self.symbols.entry(SectionAddress { section: index.0, address: symbol.address() }).or_insert(defined);
        }
        Ok(())
    }

    fn read_links(&mut self) {
        let mut links = BTreeMap::new();
        let is_linked = self.elf.kind() != ObjectKind::Relocatable;
        let mut add = |place: Option<SectionAddress>, relocation: Relocation| {
            let is_indirect = matches!(relocation.flags(), object::RelocationFlags::Elf { r_type } if OFFSET_TABLE_RELOCATIONS.contains(&r_type.0));
            links.extend(place.zip(self.link(&relocation, is_linked).map(|link| (link, is_indirect))));
        };
        if is_linked {
            for (address, relocation) in self.elf.dynamic_relocations().into_iter().flatten() {
                add(self.place_of(address), relocation);
            }
        } else {
            for section in self.elf.sections() {
                for (address, relocation) in section.relocations() {
                    add(Some(SectionAddress { section: section.index().0, address }), relocation);
                }
            }
        }
        self.links = links;
    }

    fn link(&self, relocation: &Relocation, is_linked: bool) -> Option<Link> {
        let addend = relocation.addend();
        let RelocationTarget::Symbol(index) = relocation.target() else {
            return self.link_to(self.place_of(addend as u64)?);
        };
        let table = if is_linked { self.elf.dynamic_symbol_table() } else { self.elf.symbol_table() };
        let symbol = object::ObjectSymbolTable::symbol_by_index(&table?, index).ok()?;
        Some(match symbol.section_index() {
            Some(section) => {
                Link::Defined { symbol: SectionAddress { section: section.0, address: symbol.address() }, addend }
            }
            None => Link::Outside { name: symbol.name().ok()?.into(), addend },
        })
    }

    /// The place of an address in a linked file.
    pub fn place_of(&self, address: u64) -> Option<SectionAddress> {
        let mut loaded = self.elf.sections().filter(|section| section.address() > 0);
        let section =
            loaded.find(|section| address.checked_sub(section.address()).is_some_and(|at| at < section.size()))?;
        Some(SectionAddress { section: section.index().0, address })
    }

    /// A place as an offset into the symbol that holds it.
    pub fn link_to(&self, place: SectionAddress) -> Option<Link> {
        let (&symbol, defined) =
            self.symbols.range(..=place).next_back().filter(|(start, _)| start.section == place.section)?;
        let offset = place.address - symbol.address;
        (offset < defined.size).then_some(Link::Defined { symbol, addend: offset as i64 })
    }
}
