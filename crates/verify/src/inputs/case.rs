//! One launch with all of its inputs, small enough to be changed and tried again.

use warpwave_machine::Region;
use warpwave_schema::record::InputKind;

use super::arguments::Parameters;
use super::buffer::Buffers;
use super::shape::{Portion, Position};
use super::values::{Floats, Integers};
use crate::element::Element;
use crate::policy::SIZES;

/// What both kernels are given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    /// Which of the pair's launch sites it follows.
    pub site: usize,
    /// The grid's extents along the axes that the site leaves open.
    pub open_grid: Position,
    /// Blocks that are added past the end of the source's grid, to see where each kernel stops working.
    pub spare_blocks: Position,
    /// The threads that run.
    pub portion: Portion,
    /// The bits of each field of the parameters.
    pub arguments: Vec<u64>,
    pub values: Values,
}

/// What the buffers hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Values {
    pub seed: u64,
    pub floats: Floats,
    pub integers: Integers,
    /// The buffers whose integers are `wide` instead.
    pub full_range: Vec<Region>,
    pub wide: Integers,
    /// Values that take the place of half the elements, each with its two neighbours.
    pub planted: Vec<Planted>,
}

/// A value that a comparison asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Planted {
    /// The buffer that it belongs in, or `None` for all.
    pub region: Option<Region>,
    pub is_float: bool,
    pub value: f64,
}

impl Values {
    pub fn new(seed: u64, floats: Floats, integers: Integers) -> Self {
        Self { seed, floats, integers, full_range: Vec::new(), wide: Integers::FullRange, planted: Vec::new() }
    }

    /// What they are, in words.
    pub fn describe(&self, buffers: &Buffers) -> String {
        let mut text = format!("floats {}, integers {}", self.floats, self.integers);
        for buffer in self.full_range.iter().filter_map(|&region| buffers.get(region)) {
            text += &format!(", integers {} in {}", self.wide, buffer.name);
        }
        if !self.planted.is_empty() {
            let show = |it: &Planted| if it.is_float { format!("{:?}", it.value as f32) } else { it.value.to_string() };
            let values: Vec<_> = self.planted.iter().map(show).collect();
            text += &format!(", and values at and next to {}", values.join(", "));
        }
        text
    }
}

impl Case {
    /// The least usual thing about it.
    pub fn kind(&self, parameters: &Parameters) -> InputKind {
        let of_argument = |(index, &bits): (usize, &u64)| match parameters.fields[index].element {
            Element::Pointer(Some(_)) if bits == 0 => InputKind::NullPointer,
            Element::Pointer(Some(region)) if bits != region.address() => InputKind::AliasedPointers,
            Element::Float(format) if format.is_nan(bits) => InputKind::Nan,
            Element::Float(format) if format.value(bits).abs() >= *SIZES[0].start() as f64 => InputKind::LargeValues,
            Element::Pointer(_) | Element::Bool | Element::Float(_) => InputKind::Ordinary,
            integer => match integer.value(bits) {
                ..0.0 => InputKind::NegativeArgument,
                value if value >= *SIZES[SIZES.len() - 1].start() as f64 => InputKind::FullRangeIntegers,
                value if value >= *SIZES[0].start() as f64 => InputKind::LargeSize,
                _ => InputKind::Ordinary,
            },
        };
        let values = &self.values;
        let marks = [
            (!values.full_range.is_empty(), InputKind::FullRangeIntegers),
            (!values.planted.is_empty(), InputKind::ComparedValues),
            (
                self.open_grid.iter().chain(&self.spare_blocks).any(|&blocks| blocks > Self::USUAL_BLOCKS),
                InputKind::LargeSize,
            ),
        ];
        let marked = marks.into_iter().filter_map(|(holds, kind)| holds.then_some(kind));
        self.arguments.iter().enumerate().map(of_argument).chain(marked).fold(values.floats.kind(), InputKind::max)
    }

    /// The most blocks along an open axis of a grid that is not meant to be large.
    const USUAL_BLOCKS: u32 = 4;
}
