//! Products of matrices that are spread over a warp, and their loads and stores.

use warpwave_formats::ptx::Space as StateSpace;
use warpwave_lane::IndexBit::{self, Place};
use warpwave_lane::LaneFunction::{Add, MultiplyAdd, MultiplyWide};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{
    Action, Dst, Emitter, Format, Fragment, LaneAddress, MatrixElement, MatrixProduct, Rounding, Space, Src,
};

use super::collective::whole_warp;
use super::moves::{at_bit, joined};
use crate::matrix::{self, MatrixShape, transposed};
use crate::ptx::addresses::state_space;
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::operand::Operand;
use crate::ptx::types::{DataType, Scalar};

/// That of a product of 4-bit integers.
const GREATEST_DEPTH: u32 = 64;

/// The three numbers of `m16n8k16`.
pub fn sides(modifier: &str) -> Option<[u32; 3]> {
    let (rows, rest) = modifier.strip_prefix('m')?.split_once('n')?;
    let (columns, depth) = rest.split_once('k')?;
    Some([rows.parse().ok()?, columns.parse().ok()?, depth.parse().ok()?])
}

/// The `m16n8k16` of a product.
#[derive(Clone, Copy)]
struct ProductSize {
    rows: u32,
    columns: u32,
    depth: u32,
}

impl ProductSize {
    fn named(modifier: &str) -> Option<Self> {
        let [rows, columns, depth] = sides(modifier).filter(|sides| sides.iter().all(|side| side.is_power_of_two()))?;
        (rows >= 8 && columns >= 8 && depth <= GREATEST_DEPTH).then_some(Self { rows, columns, depth })
    }

    /// One of its matrices, as tiles of `mma` that follow each other in the registers.
    fn fragment(self, role: Role, element: MatrixElement) -> Option<Fragment> {
        let tile = MatrixShape { rows: self.rows.min(16), depth: self.depth };
        let (mut fragment, rows, columns) = match role {
            Role::A => (tile.a(Src::ZERO, element)?, self.rows, self.depth),
            Role::B => (tile.b(Src::ZERO, element)?, self.depth, self.columns),
            Role::C => (tile.c(Src::ZERO, element), self.rows, self.columns),
        };
        let mut places = (places(&fragment)..).map(Place);
        for (bits, side) in [(&mut fragment.columns, columns), (&mut fragment.rows, rows)] {
            bits.extend(places.by_ref().take(side.ilog2() as usize - bits.len()));
        }
        Some(fragment)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    A,
    B,
    C,
}

/// How many bits number a lane's elements.
pub fn places(fragment: &Fragment) -> u8 {
    fragment.rows.iter().chain(&fragment.columns).filter(|bit| matches!(bit, Place(_))).count() as u8
}

pub fn element_named(modifier: &str) -> Option<MatrixElement> {
    match DataType::named(modifier).filter(|kind| kind.count == 1)?.element {
        Scalar::Float(format) => Some(MatrixElement::Float(format)),
        Scalar::Tf32 => Some(MatrixElement::Tf32),
        Scalar::Float8(format) => Some(MatrixElement::Float8(format)),
        Scalar::Integer(integer) if integer.bits() <= 32 => Some(MatrixElement::Integer(integer)),
        _ => None,
    }
}

fn register_type(fragment: &Fragment) -> DataType {
    if fragment.element.bits() == 64 { DataType::PAIR } else { DataType::WORD }
}

/// Gathers a list of registers. `wmma` lists the halves of A and B twice or more, and only the first are read.
pub fn read_fragment<'a>(
    it: &mut Lowering<'_, '_, 'a>,
    operand: &Operand<'a>,
    fragment: Fragment,
) -> Outcome<Fragment> {
    let kind = register_type(&fragment);
    let needed = usize::from(fragment.words() / kind.words());
    let registers = it.read_elements(operand, kind, operand.parts().len() as u32)?;
    let registers = registers.get(..needed).ok_or_else(|| it.unknown_operand())?;
    Ok(Fragment { first: joined(it, kind.bits(), registers), ..fragment })
}

fn write_fragment<'a>(it: &mut Lowering<'_, '_, 'a>, operand: &Operand<'a>, fragment: &Fragment) -> Outcome {
    let kind = register_type(fragment);
    let words = (0..fragment.words()).step_by(kind.words().into()).cycle();
    let sinks = it.sinks(operand, operand.parts().len() as u32)?;
    sinks.into_iter().zip(words).try_for_each(|(sink, word)| it.write(sink, fragment.first.word(word), kind))
}

/// Reads the types and the operands `a, b, c`. With only two types, those are D's and C's, and the factors are halves.
fn product<'a>(it: &mut Lowering<'_, '_, 'a>, size: ProductSize, result: &Operand<'a>) -> Outcome {
    let elements: Vec<MatrixElement> = std::iter::from_fn(|| it.choose(element_named)).collect();
    let half = MatrixElement::Float(Format::F16);
    let elements = match elements[..] {
        [d, a, b, c] if d == c => [a, b, c],
        [d, c] if d == c => [half, half, c],
        _ => return Err(it.unknown_modifier()),
    };
    it.pick(&[("rn", Rounding::Nearest)]);
    let saturates = matches!(elements[2], MatrixElement::Integer(_)) && it.has("satfinite");
    let mut read = |role, element| {
        let fragment = size.fragment(role, element).ok_or_else(|| it.unknown_operand())?;
        let operand = it.next()?;
        read_fragment(it, operand, fragment)
    };
    let [a, b, c] = [read(Role::A, elements[0])?, read(Role::B, elements[1])?, read(Role::C, elements[2])?];
    let sum = it.emit.temporary(c.words());
    let d = Fragment { first: sum.src(), ..c.clone() };
    it.emit.push(Action::Matrix(Box::new(MatrixProduct { result: sum, a, b, c, saturates })));
    write_fragment(it, result, &d)
}

pub fn multiply(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    whole_warp(it);
    let size = it.require(|word| ProductSize::named(word).filter(|size| size.rows <= 16 && size.columns == 8))?;
    for layout in ["row", "col"] {
        it.pick_one(&[(layout, ())])?;
    }
    product(it, size, it.result()?)
}

/// `wmma`. PTX leaves open which lane has which element, so a fragment does not depend on how its matrix lay in memory.
pub fn whole(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    whole_warp(it);
    let size = it.require(|word| ProductSize::named(word).filter(|size| size.rows <= 32 && size.columns <= 32))?;
    if it.has("mma") {
        it.ignore(&["row", "col"]);
        let result = it.next()?;
        return product(it, size, result);
    }
    let is_load = it.pick_one(&[("load", true), ("store", false)])?;
    let role = it.pick_one(&[("a", Role::A), ("b", Role::B), ("c", Role::C), ("d", Role::C)])?;
    let is_by_rows = it.pick_one(&[("row", true), ("col", false)])?;
    let element = it.require(|word| element_named(word).filter(|element| element.bits() >= 8))?;
    let fragment = size.fragment(role, element).ok_or_else(|| it.unknown_operand())?;
    let space = it.choose(state_space);
    let loaded = if is_load { Some(it.next()?) } else { None };
    let (space, start) = it.address(space)?;
    let stored = if is_load { None } else { Some(it.next()?) };
    let [major, minor] =
        if is_by_rows { [&fragment.rows, &fragment.columns] } else { [&fragment.columns, &fragment.rows] };
    let stride = if it.left() > 0 { it.word()? } else { Src::from(1 << minor.len()) };

    let bytes = (element.bits() / 8) as u8;
    let mut address_of = |place: u32| {
        let [major, minor] = [major, minor].map(|bits| it.emit.pattern(|lane| index(bits, lane, place)));
        let number = it.emit.compute(MultiplyAdd(Word), &[major, stride, minor]);
        let function = if start.width == Pair { MultiplyWide { is_signed: true } } else { MultiplyAdd(Word) };
        LaneAddress { base: it.emit.compute(function, &[number, u32::from(bytes).into(), start.base]), ..start }
    };
    let addresses: Vec<LaneAddress> = (0..1 << places(&fragment)).map(&mut address_of).collect();
    if let Some(stored) = stored {
        let first = read_fragment(it, stored, fragment)?.first;
        for (address, place) in addresses.into_iter().zip(0..) {
            let value = at_bit(it.emit, first, place * element.bits());
            it.emit.push(Action::Store { space, address, value, bytes, alignment: bytes });
        }
    } else if let Some(loaded) = loaded {
        let elements: Vec<Src> = addresses.into_iter().map(|address| load(it.emit, space, address, bytes)).collect();
        let first = joined(it, element.bits(), &elements);
        write_fragment(it, loaded, &Fragment { first, ..fragment })?;
    }
    Ok(())
}

pub fn load(emit: &mut Emitter, space: Space, address: LaneAddress, bytes: u8) -> Src {
    let result = emit.temporary(bytes.div_ceil(4).into());
    emit.push(Action::Load { result, space, address, bytes, is_signed: false, alignment: bytes, limit: None });
    result.src()
}

/// The row or the column of the element at one place of one lane.
pub fn index(bits: &[IndexBit], lane: u32, place: u32) -> u32 {
    bits.iter().rfold(0, |index, bit| match bit {
        IndexBit::Lane(bit) => 2 * index + ((lane >> bit) & 1),
        Place(bit) => 2 * index + ((place >> bit) & 1),
    })
}

/// What `ldmatrix` and `stmatrix` have in common.
struct Tiles {
    count: u32,
    transposes: bool,
    /// Each lane's address in shared memory.
    rows: Src,
}

fn tiles(it: &mut Lowering<'_, '_, '_>) -> Outcome<Tiles> {
    whole_warp(it);
    it.pick_one(&[("m8n8", ())])?;
    it.ignore(&["b16"]);
    let count = it.pick_one(&[("x1", 1), ("x2", 2), ("x4", 4)])?;
    let space = it.choose(|word| state_space(word).filter(|&space| space == StateSpace::Shared));
    // The lower word of a generic address in shared memory is its offset there.
    let (Space::Shared | Space::Generic, address) = it.address(space)? else { return it.refuse() };
    let rows = it.emit.compute(Add(Word), &[address.base, Src::Constant(address.offset as u64)]);
    Ok(Tiles { count, transposes: it.has("trans"), rows })
}

pub fn load_tiles(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let Tiles { count, transposes, rows } = tiles(it)?;
    let loaded: Vec<Dst> = (0..count).map(|_| it.emit.temporary(1)).collect();
    matrix::load_tiles(it.emit, &loaded, rows, transposes);
    let sinks = it.sinks(it.result()?, count)?;
    sinks.into_iter().zip(loaded).try_for_each(|(sink, tile)| it.write(sink, tile.src(), DataType::WORD))
}

pub fn store_tiles(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let Tiles { count, transposes, rows } = tiles(it)?;
    let source = it.next()?;
    let values = it.read_elements(source, DataType::WORD, count)?;
    matrix::store_tiles(it.emit, &values, rows, transposes);
    Ok(())
}

pub fn transpose(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    whole_warp(it);
    it.ignore(&["m8n8", "trans", "b16"]);
    let tile = it.word()?;
    let value = transposed(it.emit, tile);
    it.give(value, DataType::WORD)
}
