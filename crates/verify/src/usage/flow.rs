//! Follows parameters and loaded words through moves and sums to their first use.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use warpwave_lane::{Axis, Dst, Format, LaneCode, Src};

use crate::element::Element;

/// What the code does with a word. Of two uses, the later variant says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    /// It is only moved, masked or tested, as a `bool` would be.
    Flag,
    Number,
    /// It is read byte by byte.
    Bytes,
    /// It is the upper half of a 64-bit integer.
    Upper,
    Half,
    Float,
    /// It is the lower half of a double.
    Double,
    /// It is the upper half of an address.
    Address,
}

impl Use {
    pub fn of(format: Format) -> Self {
        match format {
            Format::F16 | Format::BF16 => Self::Half,
            Format::F32 => Self::Float,
            Format::F64 => Self::Double,
        }
    }

    /// The type of a value of at most `room` bytes, from the uses of its first word and of the next.
    pub fn element(first: Option<Self>, next: Option<Self>, room: usize) -> Element {
        match (first, next, room) {
            (_, Some(Self::Address), 8..) => Element::Pointer(None),
            (Some(Self::Double), _, 8..) => Element::Float(Format::F64),
            (_, Some(Self::Upper), 8..) => Element::LONG,
            (Some(Self::Float), _, 4..) => Element::Float(Format::F32),
            (Some(Self::Half), _, 2..) => Element::Float(Format::F16),
            (Some(Self::Number), _, 1) => Element::Integer { bytes: 1, signed: false },
            // Any other value than 0 or 1 in a `bool` is undefined, and the vendors do test different bits.
            (Some(Self::Bytes), ..) | (.., ..2) => Element::Bool,
            (.., 4..) => Element::Word,
            _ => Element::Integer { bytes: 2, signed: true },
        }
    }
}

/// Where the value in a register came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The word at this offset in the parameters.
    Parameter(usize),
    Loaded {
        instruction: u32,
        word: usize,
    },
    /// Arithmetic in this format.
    Computed(Format),
    Literal(i64),
    /// The address of this offset in the parameters.
    Arguments(i64),
    /// The block's position along an axis.
    Block(Axis),
    /// A condition, with a bit for each lane. To use it as a number is to take a vote.
    Lanes,
}

/// A sum or a selection has two origins.
pub(super) type Origins = [Option<Origin>; 2];

/// Which axes of a position the code reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Axes {
    pub x: bool,
    pub y: bool,
    pub z: bool,
}

impl Axes {
    pub fn has(self, axis: usize) -> bool {
        [self.x, self.y, self.z][axis]
    }

    pub(super) fn add(&mut self, axis: Axis) {
        match axis {
            Axis::X => self.x = true,
            Axis::Y => self.y = true,
            Axis::Z => self.z = true,
        }
    }
}

/// A read of one of NVIDIA's constant banks 3 and 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BankRead {
    pub bank: u8,
    pub offset: i64,
    /// Whether a register is added to the offset.
    pub is_indexed: bool,
}

/// What a kernel does with its inputs.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    pub thread_axes: Axes,
    pub block_axes: Axes,
    /// Whether its threads work together through shared memory, barriers or shuffles.
    pub cooperates: bool,
    /// Whether the lanes of a warp exchange values through shuffles or votes.
    pub crosses_lanes: bool,
    /// Whether it uses shared memory, or may do so through a generic address or a call.
    pub uses_shared_memory: bool,
    /// Whether it has a store or an atomic operation on global memory, or a call that may have.
    pub may_write: bool,
    /// Whether it loads through one of AMD's buffer descriptors.
    pub has_descriptors: bool,
    pub has_atomics: bool,
    pub has_floats: bool,
    pub has_doubles: bool,
    pub bank_reads: BTreeSet<BankRead>,
    parameters: BTreeMap<usize, Use>,
    loads: FxHashMap<(u32, usize), Use>,
    /// By instruction, the type that it stores, if that is a float or narrower than a word.
    stores: FxHashMap<u32, Element>,
}

impl Usage {
    pub fn parameter(&self, offset: usize) -> Option<Use> {
        self.parameters.get(&(offset & !3)).copied()
    }

    /// Where the last parameter that it uses ends.
    pub fn parameter_bytes(&self) -> usize {
        self.parameters.last_key_value().map_or(0, |(offset, _)| offset + 4)
    }

    pub fn loaded(&self, instruction: u32, word: usize) -> Option<Use> {
        self.loads.get(&(instruction, word)).copied()
    }

    pub fn stored(&self, instruction: u32) -> Option<Element> {
        self.stores.get(&instruction).copied()
    }
}

/// The state of the pass.
pub(super) struct Flow {
    pub usage: Usage,
    vectors: Vec<Origins>,
    scalars: Vec<Origins>,
}

impl Flow {
    pub fn new(code: &LaneCode) -> Self {
        let file = |count: u16| vec![Origins::default(); count.into()];
        Self { usage: Usage::default(), vectors: file(code.vectors), scalars: file(code.scalars) }
    }

    pub fn get(&self, word: Src) -> Origins {
        match word {
            Src::Vector(number) => self.vectors.get(usize::from(number)).copied().unwrap_or_default(),
            Src::Scalar(number) => self.scalars.get(usize::from(number)).copied().unwrap_or_default(),
            Src::Constant(bits) => only(Origin::Literal((bits as i32).into())),
        }
    }

    pub fn set(&mut self, word: Dst, origins: Origins) {
        let register = match word {
            Dst::Vector(number) => self.vectors.get_mut(usize::from(number)),
            Dst::Scalar(number) => self.scalars.get_mut(usize::from(number)),
            Dst::Nowhere => None,
        };
        register.into_iter().for_each(|register| *register = origins);
    }

    pub fn mark(&mut self, origins: Origins, used: Use) {
        self.usage.has_floats |= matches!(used, Use::Half | Use::Float | Use::Double);
        self.usage.has_doubles |= used == Use::Double;
        for origin in origins.into_iter().flatten() {
            let known = match origin {
                Origin::Parameter(offset) => self.usage.parameters.entry(offset).or_insert(used),
                Origin::Loaded { instruction, word } => self.usage.loads.entry((instruction, word)).or_insert(used),
                Origin::Block(axis) => {
                    self.usage.block_axes.add(axis);
                    continue;
                }
                _ => {
                    self.usage.crosses_lanes |= origin == Origin::Lanes;
                    continue;
                }
            };
            *known = used.max(*known);
        }
    }

    /// Records a store's type, if arithmetic made each of its words in one format or if it has fewer than 4 `bytes`.
    pub fn store(&mut self, instruction: u32, bytes: u32, words: impl Iterator<Item = Origins>) {
        let computed = |origin| if let Some(Origin::Computed(format)) = origin { Some(format) } else { None };
        let mut formats = words.map(|origins| origins.into_iter().find_map(computed));
        let format = formats.next().flatten().filter(|&format| formats.all(|other| other == Some(format)));
        let float = format.map(Element::Float).filter(|float| float.bytes() <= bytes as usize);
        if let Some(element) = float.or((bytes < 4).then_some(Element::Integer { bytes: bytes as u8, signed: false })) {
            self.usage.stores.insert(instruction, element);
        }
    }

    /// Records a store or an atomic operation that says its own format.
    pub fn store_floats(&mut self, instruction: u32, format: Format) {
        self.usage.has_floats = true;
        self.usage.stores.insert(instruction, Element::Float(format));
    }
}

pub(super) fn only(origin: Origin) -> Origins {
    [Some(origin), None]
}

/// The origins of a sum or a selection. A literal that takes part in one is no longer that number.
pub(super) fn join(parts: impl Iterator<Item = Origins>) -> Origins {
    let mut origins = parts.flatten().flatten().filter(|origin| !matches!(origin, Origin::Literal(_)));
    let first = origins.next();
    [first, origins.find(|&origin| Some(origin) != first)]
}
