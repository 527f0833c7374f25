//! Tensor-core products and their tiles.

use warpwave_lane::Width::Word;
use warpwave_lane::{Action, Dst, Format, Integer, MatrixElement, MatrixProduct};

use super::memory::address_value;
use super::{Lowered, Lowering};
use crate::matrix::{load_tiles, store_tiles, transposed};
use crate::sass::signature::Kind;
use crate::sass::{modifiers, widths};

/// The types of a product's matrices.
struct Elements {
    a: MatrixElement,
    b: MatrixElement,
    sum: MatrixElement,
}

/// `d = a * b + c`, as PTX's `mma`.
fn multiply(it: &mut Lowering<'_, '_>, elements: Elements, saturates: bool) -> Lowered {
    let shape = it.require(widths::matrix_shape)?;
    let mut listed_words = Vec::new();
    let result = it.result()?;
    let mut firsts = Vec::new();
    while let Some(Kind::Fragment(words)) = it.kind() {
        listed_words.push(u16::from(words));
        firsts.push(it.value()?);
    }
    let (Some(a), Some(b)) = (shape.a(firsts[0], elements.a), shape.b(firsts[1], elements.b)) else {
        return it.refuse();
    };
    let c = shape.c(firsts[2], elements.sum);
    it.ensure(listed_words == [a.words(), b.words(), c.words()] && !matches!(result, Dst::Scalar(_)))?;
    it.emit.push(Action::Matrix(Box::new(MatrixProduct { result, a, b, c, saturates })));
    Ok(())
}

fn float_sum(it: &mut Lowering<'_, '_>) -> Lowered<MatrixElement> {
    let (name, format) = it.one_of(&[("F32", ("F32", Format::F32)), ("F16", ("F16", Format::F16))])?;
    it.ignore(&[name]);
    Ok(MatrixElement::Float(format))
}

pub(in crate::sass) fn of_halves(it: &mut Lowering<'_, '_>) -> Lowered {
    let sum = float_sum(it)?;
    let stated = it.one_of(&[("BF16", MatrixElement::Float(Format::BF16)), ("TF32", MatrixElement::Tf32)]);
    let factor = stated.unwrap_or(MatrixElement::Float(Format::F16));
    multiply(it, Elements { a: factor, b: factor, sum }, false)
}

pub(in crate::sass) fn of_doubles(it: &mut Lowering<'_, '_>) -> Lowered {
    let double = MatrixElement::Float(Format::F64);
    multiply(it, Elements { a: double, b: double, sum: double }, false)
}

pub(in crate::sass) fn of_integers(it: &mut Lowering<'_, '_>) -> Lowered {
    let narrow = |modifier: &str| modifiers::integer(modifier).filter(|it| it.bits() <= 8).map(MatrixElement::Integer);
    let elements =
        Elements { a: it.require(narrow)?, b: it.require(narrow)?, sum: MatrixElement::Integer(Integer::S32) };
    let saturates = it.has("SAT");
    multiply(it, elements, saturates)
}

pub(in crate::sass) fn of_float8(it: &mut Lowering<'_, '_>) -> Lowered {
    let narrow = |modifier: &str| modifiers::float8(modifier).map(MatrixElement::Float8);
    let elements = Elements { sum: float_sum(it)?, a: it.require(narrow)?, b: it.require(narrow)? };
    multiply(it, elements, false)
}

/// Takes `.16.M88` or `.16.MT88` and the count of tiles, and says whether they are transposed.
fn transposes(it: &mut Lowering<'_, '_>) -> Lowered<bool> {
    it.ignore(&["16", "2", "4"]);
    it.one_of(&[("M88", false), ("MT88", true)])
}

fn tiles(it: &Lowering<'_, '_>) -> std::ops::Range<u16> {
    0..it.kind().and_then(Kind::words).unwrap_or(1).into()
}

/// `LDSM`, as PTX's `ldmatrix`.
pub(in crate::sass) fn load(it: &mut Lowering<'_, '_>) -> Lowered {
    let transposes = transposes(it)?;
    let tiles = tiles(it);
    let first = it.result()?;
    let address = it.address(Word)?;
    let rows = address_value(it.emit, address);
    load_tiles(it.emit, &tiles.map(|tile| first.word(tile)).collect::<Vec<_>>(), rows, transposes);
    Ok(())
}

/// `STSM`, as PTX's `stmatrix`.
pub(in crate::sass) fn store(it: &mut Lowering<'_, '_>) -> Lowered {
    let transposes = transposes(it)?;
    let address = it.address(Word)?;
    let tiles = tiles(it);
    let first = it.value()?;
    let rows = address_value(it.emit, address);
    store_tiles(it.emit, &tiles.map(|tile| first.word(tile)).collect::<Vec<_>>(), rows, transposes);
    Ok(())
}

/// `MOVM.16.MT88`, as PTX's `movmatrix`.
pub(in crate::sass) fn transpose(it: &mut Lowering<'_, '_>) -> Lowered {
    let transposes = transposes(it)?;
    let result = it.result()?;
    let tile = it.value()?;
    let turned = transposed(it.emit, tile);
    it.emit.assign(result, turned, Word);
    it.ensure(transposes)
}
