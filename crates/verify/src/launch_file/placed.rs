//! A launch in the machine's terms: a region for each buffer, and the bytes of the arguments.

use std::collections::{BTreeMap, HashMap};

use warpwave_machine::{Contents, Memory, PAGE_BYTES, Region};

use super::buffer::{Buffer, StoredPointer, copy};
use super::number::{Number, NumberType};
use super::{Argument, LaunchError, LaunchFile, Passed};

const POINTER_BYTES: usize = size_of::<u64>();
/// CUDA's limit on a kernel's parameters.
const MOST_ARGUMENT_BYTES: usize = 32_764;

/// What a listing says of one parameter of its kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Formal {
    /// Its first byte in the block of arguments.
    pub offset: Option<usize>,
    /// Its size.
    pub bytes: Option<usize>,
    /// What its offset is a multiple of, where that is more than its fields need.
    pub alignment: Option<usize>,
    /// What kind of value it is.
    pub takes: Takes,
}

/// The kind of value that a parameter takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Takes {
    /// A number of this type.
    Number(NumberType),
    /// The address of numbers of this type, or of something else.
    Pointer(Option<NumberType>),
    /// A struct, or something of which the listing does not give the type.
    #[default]
    Unknown,
}

/// A launch whose buffers have addresses. Buffer `n` of [`LaunchFile::all_buffers`] is `Region(n)`.
pub struct Placed<'a> {
    /// The buffers, by region.
    pub buffers: Vec<&'a Buffer>,
    /// The block of arguments.
    pub arguments: Vec<u8>,
    regions: HashMap<&'a str, Region>,
    /// For each region, the addresses that it holds, by their offset.
    addresses: Vec<BTreeMap<i64, u64>>,
}

/// The bytes of one argument or field.
struct Image {
    bytes: Vec<u8>,
    alignment: usize,
}

impl Image {
    fn of(number: Number) -> Self {
        Self { bytes: number.to_bytes().collect(), alignment: number.kind.bytes() }
    }

    fn of_address(address: u64) -> Self {
        Self::of(Number { kind: NumberType::Uint64, bits: address })
    }

    /// Adds a field at `offset`, or else where C puts it.
    fn push(&mut self, field: &Self, offset: Option<usize>) -> Result<(), String> {
        let offset = offset.unwrap_or(self.bytes.len().next_multiple_of(field.alignment));
        if offset < self.bytes.len() {
            return Err(format!("it would start at byte {offset}, inside what comes before it"));
        }
        if offset + field.bytes.len() > MOST_ARGUMENT_BYTES {
            return Err(format!("a kernel takes at most {MOST_ARGUMENT_BYTES} bytes of arguments"));
        }
        self.bytes.resize(offset, 0);
        self.bytes.extend(&field.bytes);
        self.alignment = self.alignment.max(field.alignment);
        Ok(())
    }

    fn empty() -> Self {
        Self { bytes: Vec::new(), alignment: 1 }
    }
}

impl<'a> Placed<'a> {
    /// Holds the arguments to `formals`, if the listing gives the kernel's parameters. Arguments that all have an
    /// `offset` are taken as they are.
    pub fn new(launch: &'a LaunchFile, formals: Option<&[Formal]>) -> Result<Self, LaunchError> {
        let buffers = launch.all_buffers();
        if buffers.len() > u16::MAX.into() {
            return Err(LaunchError(format!("a launch can have at most {} buffers", u16::MAX)));
        }
        let mut regions = HashMap::new();
        for (region, buffer) in (0..=u16::MAX).map(Region).zip(&buffers) {
            if let Some(name) = buffer.name.as_deref()
                && regions.insert(name, region).is_some()
            {
                return Err(LaunchError(format!("two buffers are named {name:?}")));
            }
        }
        let mut placed = Self { buffers, arguments: Vec::new(), regions, addresses: Vec::new() };
        let addresses = |buffer: &&Buffer| {
            let address = |it: &StoredPointer| Ok((it.at_byte, placed.address(&it.to, it.plus_bytes)?));
            buffer.pointers.iter().map(address).collect::<Result<_, String>>()
        };
        placed.addresses = placed.buffers.iter().map(addresses).collect::<Result<_, _>>().map_err(LaunchError)?;
        let is_laid_out = !launch.arguments.is_empty() && launch.arguments.iter().all(|it| it.offset.is_some());
        placed.arguments = placed.lay_out(&launch.arguments, formals.filter(|_| !is_laid_out))?;
        Ok(placed)
    }

    /// The region of the buffer or variable with this name.
    pub fn region(&self, name: &str) -> Option<Region> {
        self.regions.get(name).copied()
    }

    /// Global memory as it is before the launch.
    pub fn memory(&self) -> Memory<'_> {
        let mut memory = Memory::new(self);
        for buffer in &self.buffers {
            memory.add_region(buffer.extent());
        }
        memory
    }

    /// Gives the buffers of `launch`, a copy of the one that was placed, the values that a run left in `memory`.
    pub fn read_back(&self, memory: &Memory, launch: &mut LaunchFile) {
        let mut buffers = launch.all_buffers_mut();
        for page in memory.written() {
            if let Some(buffer) = buffers.get_mut(usize::from(page.region.0)) {
                buffer.write(page.offset, page.bytes);
            }
        }
        // An address that is still there stays a pointer by name, since its number means nothing outside this run.
        for ((buffer, addresses), region) in buffers.into_iter().zip(&self.addresses).zip((0..=u16::MAX).map(Region)) {
            for pointer in std::mem::take(&mut buffer.pointers) {
                let mut held = [0; POINTER_BYTES];
                memory.read(region, pointer.at_byte, &mut held);
                if held == addresses[&pointer.at_byte].to_le_bytes() {
                    buffer.write(pointer.at_byte, &[0; POINTER_BYTES]);
                    buffer.pointers.push(pointer);
                }
            }
        }
    }

    fn address(&self, name: &str, plus_bytes: i64) -> Result<u64, String> {
        let region =
            self.region(name).ok_or_else(|| format!("a pointer leads to {name:?}, but no buffer has that `name`"))?;
        Ok(region.address().wrapping_add_signed(plus_bytes))
    }

    fn lay_out(&self, arguments: &[Argument], formals: Option<&[Formal]>) -> Result<Vec<u8>, LaunchError> {
        if let Some(formals) = formals.filter(|formals| formals.len() != arguments.len()) {
            let counts = format!("takes {} arguments, and the launch gives {}", formals.len(), arguments.len());
            return Err(LaunchError(format!("the kernel {counts}")));
        }
        let mut block = Image::empty();
        let mut regions = (0..=u16::MAX).map(Region);
        for (index, argument) in arguments.iter().enumerate() {
            let formal = formals.map_or(Formal::default(), |formals| formals[index]);
            let offset = argument.offset.map(|offset| offset as usize).or(formal.offset);
            let added = self.image(&argument.passed, formal, &mut regions).and_then(|image| block.push(&image, offset));
            added.map_err(|cause| LaunchError(format!("argument {}: {cause}", index + 1)))?;
        }
        Ok(block.bytes)
    }

    /// `regions` gives those of the buffers that are still to come.
    fn image(
        &self,
        passed: &Passed,
        formal: Formal,
        regions: &mut dyn Iterator<Item = Region>,
    ) -> Result<Image, String> {
        let mut image = match (passed, formal.takes) {
            (Passed::Number(_) | Passed::Untyped(_), Takes::Pointer(_)) => {
                return Err("the kernel takes a pointer here; give a buffer, or a null pointer".into());
            }
            (Passed::Buffer(buffer), Takes::Pointer(Some(kind))) if is_mistaken_for(buffer.element, kind) => {
                return Err(format!("the kernel takes a buffer of {kind} here, not of {}", buffer.element));
            }
            (Passed::Buffer(_) | Passed::Pointer(_), Takes::Number(kind)) if kind.bytes() != POINTER_BYTES => {
                return Err(format!("the kernel takes one {kind} here; give a `value`"));
            }
            // Signed and unsigned integers have the same bits, but an integer is not the float of the same value.
            (Passed::Number(number), Takes::Number(kind))
                if kind.bytes() != number.kind.bytes() || kind.format() != number.kind.format() =>
            {
                return Err(format!("the kernel takes {kind} here, not {}", number.kind));
            }
            (Passed::Number(number), _) => Image::of(*number),
            (Passed::Untyped(literal), Takes::Number(kind)) => Image::of(Number::from_literal(kind, *literal)?),
            (Passed::Untyped(_), _) => return Err("the listing does not say what type it has; give one".into()),
            (Passed::Buffer(_), _) => Image::of_address(regions.next().map_or(0, Region::address)),
            (Passed::Pointer(None), _) => Image::of_address(0),
            (Passed::Pointer(Some(pointee)), _) => Image::of_address(self.address(&pointee.name, pointee.plus_bytes)?),
            (Passed::Struct(fields), _) => {
                let mut image = Image::empty();
                for field in fields {
                    let offset = field.offset.map(|offset| offset as usize);
                    image.push(&self.image(&field.passed, Formal::default(), regions)?, offset)?;
                }
                image
            }
        };
        let given = image.bytes.len();
        // A struct may leave out its padding and its last fields, and an empty one still takes a byte.
        let is_struct = matches!(passed, Passed::Struct(_));
        match formal.bytes {
            Some(bytes) if given > bytes || given < bytes && !is_struct => {
                return Err(format!("the kernel takes {bytes} bytes here, not {given}"));
            }
            Some(bytes) => image.bytes.resize(bytes.min(MOST_ARGUMENT_BYTES + 1), 0),
            None => image.bytes.resize(given.max(1).next_multiple_of(image.alignment), 0),
        }
        image.alignment = formal.alignment.unwrap_or(image.alignment);
        Ok(image)
    }
}

/// Whether a buffer has a type that NumPy makes by default, or other floats, in place of the wanted ones. Narrower or
/// equal integers may well hold the bits of another type, and a `char*` can point to anything.
fn is_mistaken_for(given: NumberType, wanted: NumberType) -> bool {
    let are_other_floats = given.format().zip(wanted.format()).is_some_and(|(given, wanted)| given != wanted);
    are_other_floats || wanted.bytes() > 1 && given.bytes() > wanted.bytes()
}

impl Contents for Placed<'_> {
    fn fill(&self, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let Some(buffer) = self.buffers.get(usize::from(region.0)) else { return };
        buffer.read(offset, page);
        let near = offset - POINTER_BYTES as i64..offset + PAGE_BYTES as i64;
        for (&at, address) in self.addresses[usize::from(region.0)].range(near) {
            copy(at, &address.to_le_bytes(), offset, page);
        }
    }
}
