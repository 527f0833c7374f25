//! Gives addresses to the functions and data that a kernel can reach.

use rustc_hash::FxHashMap;
use warpwave_amdgcn::registers::MOST_SYMBOLS;
use warpwave_amdgcn::{Instruction, Link, Relocation, Symbol, Value};
use warpwave_formats::amdgcn::{DataObject, Function};

use crate::block::{LAUNCH_DATA, PROGRAM_DATA};
use crate::launch::Launch;
use crate::memory::UNBOUND_ADDRESS;

/// The address of instruction 0, in a window that no memory has.
const CODE: u64 = 8 << 40;
const MOST_DATA_BYTES: u64 = 1 << 24;

/// The address of a symbol's entry in the global offset table, with which the launch's data begins.
fn slot_address(symbol: usize) -> u64 {
    LAUNCH_DATA + 8 * symbol as u64
}

#[derive(Debug)]
struct Entry {
    name: Box<str>,
    /// Its address unless the launch binds it.
    address: Option<u64>,
    is_variable: bool,
}

/// The symbols that a kernel can reach, and the bytes of those that the machine serves itself.
#[derive(Debug, Default)]
pub(super) struct Image {
    symbols: Vec<Entry>,
    pub data: Vec<u8>,
    /// The offset of each instruction in the code, and that of its end.
    offsets: Vec<u64>,
}

impl Image {
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.symbols.iter().filter(|entry| entry.is_variable).map(|entry| &*entry.name)
    }

    /// Each symbol's address, or zero if it has none.
    pub fn offset_table(&self, launch: &Launch<'_>) -> Vec<u8> {
        let address = |entry: &Entry| {
            let names = [&*entry.name, entry.name.trim_end_matches(".managed")];
            let bound = launch.variables.iter().find(|variable| entry.is_variable && names.contains(&variable.symbol));
            bound.map(|variable| variable.region.address()).or(entry.address).unwrap_or(0)
        };
        self.symbols.iter().flat_map(|entry| address(entry).to_le_bytes()).collect()
    }

    pub fn table_bytes(&self) -> usize {
        8 * self.symbols.len()
    }

    /// How many symbols have their address in a register.
    pub fn symbols(&self) -> u16 {
        self.symbols.len().min(MOST_SYMBOLS.into()) as u16
    }

    pub fn instruction_at(&self, address: u64) -> Option<u32> {
        self.offsets.binary_search(&address.checked_sub(CODE)?).ok().map(|index| index as u32)
    }
}

pub(super) struct Linker<'l, 'a> {
    defined_functions: &'l [Function<'a>],
    defined_objects: &'l [DataObject<'a>],
    /// The kernel, and then the functions that it can reach. They are laid out in this order.
    pub functions: Vec<&'l Function<'a>>,
    /// The objects in the image's data, with their offsets.
    placed: Vec<(usize, &'l DataObject<'a>)>,
    numbers: FxHashMap<&'a str, usize>,
    pub image: Image,
}

impl Link for Linker<'_, '_> {
    fn address(&self, instruction: u32) -> u64 {
        self.image.offsets.get(instruction as usize).map_or(0, |offset| CODE + offset)
    }

    fn relocate(&self, symbol: Symbol<'_>, instruction: u32) -> Option<Relocation> {
        let (kind, word) = symbol.relocation.split_once('@')?;
        let is_upper = matches!(word, "lo" | "hi").then_some(word == "hi")?;
        let number = *self.numbers.get(symbol.name).filter(|&&number| number < MOST_SYMBOLS.into())?;
        // A relative address is counted from the literal itself, which follows the instruction's first word.
        let relative = (symbol.addend as u64).wrapping_sub(self.address(instruction) + 4);
        let (symbol, addend) = match kind {
            "abs32" => (Some(number as u16), symbol.addend as u64),
            "rel32" => (Some(number as u16), relative),
            "gotpcrel32" => (None, relative.wrapping_add(slot_address(number))),
            _ => return None,
        };
        Some(Relocation { symbol, addend, is_upper })
    }
}

impl<'l, 'a> Linker<'l, 'a> {
    /// Finds all that `kernel` can reach.
    pub fn new(kernel: &'l Function<'a>, functions: &'l [Function<'a>], objects: &'l [DataObject<'a>]) -> Self {
        let mut linker = Self {
            defined_functions: functions,
            defined_objects: objects,
            functions: Vec::new(),
            placed: Vec::new(),
            numbers: FxHashMap::default(),
            image: Image { offsets: vec![0], ..Image::default() },
        };
        linker.lay_out(kernel);
        let mut searched = 0;
        while let Some(&function) = linker.functions.get(searched) {
            searched += 1;
            for parsed in function.instructions.iter().filter(|parsed| has_relocation(parsed)) {
                for operand in Instruction::decode(parsed).operands {
                    if let Value::Symbol(symbol) = operand.value {
                        linker.reach(symbol);
                    }
                }
            }
        }
        linker
    }

    /// Gives a function its address. Relocations count on the sizes of the instructions from an `s_getpc_b64` to its
    /// additions, which have one word unless they have a relocation. No other size can be observed.
    fn lay_out(&mut self, function: &'l Function<'a>) -> u64 {
        let start = self.image.offsets.last().copied().unwrap_or(0);
        self.functions.push(function);
        self.image.offsets.extend(function.instructions.iter().scan(start, |end, parsed| {
            *end += if has_relocation(parsed) { 8 } else { 4 };
            Some(*end)
        }));
        CODE + start
    }

    fn reach(&mut self, symbol: Symbol<'a>) {
        let number = self.number(symbol.name);
        if symbol.relocation.starts_with("gotpcrel32") {
            self.image.symbols[number].address.get_or_insert(UNBOUND_ADDRESS);
        }
        self.follow_pointers();
    }

    fn number(&mut self, name: &'a str) -> usize {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let objects = self.defined_objects;
        let function = self.defined_functions.iter().find(|function| function.symbol == name);
        // A managed variable's own symbol is a pointer to its contents, which the runtime sets.
        let managed = objects.iter().find(|object| object.symbol.strip_suffix(".managed") == Some(name));
        let address = if let Some(function) = function {
            Some(self.lay_out(function))
        } else if let Some(contents) = managed {
            let contents = self.number(contents.symbol);
            self.image.symbols[contents].address.get_or_insert(UNBOUND_ADDRESS);
            Some(slot_address(contents))
        } else {
            objects.iter().find(|object| object.symbol == name).and_then(|object| self.place(object))
        };
        let number = self.image.symbols.len();
        let is_variable = function.is_none() && managed.is_none();
        self.image.symbols.push(Entry { name: name.into(), address, is_variable });
        self.numbers.insert(name, number);
        number
    }

    /// Copies an object into the read-only data, if it is constant or holds addresses that only the machine knows.
    fn place(&mut self, object: &'l DataObject<'a>) -> Option<u64> {
        let data = &mut self.image.data;
        let start = data.len().next_multiple_of(256);
        if object.is_writable && object.pointers.is_empty()
            || object.size.saturating_add(start as u64) > MOST_DATA_BYTES
        {
            return None;
        }
        data.resize(start, 0);
        data.extend(&object.bytes);
        data.resize(start + object.size as usize, 0);
        self.placed.push((start, object));
        Some(PROGRAM_DATA + start as u64)
    }

    fn follow_pointers(&mut self) {
        while let Some((start, object)) = self.placed.pop() {
            for pointer in &object.pointers {
                let number = self.number(pointer.symbol);
                let address = self.image.symbols[number].address.unwrap_or(UNBOUND_ADDRESS);
                let bytes = address.wrapping_add_signed(pointer.addend).to_le_bytes();
                self.image.data[start + pointer.offset..][..8].copy_from_slice(&bytes);
            }
        }
    }
}

fn has_relocation(instruction: &warpwave_formats::amdgcn::Instruction<'_>) -> bool {
    instruction.operands.contains('@')
}
