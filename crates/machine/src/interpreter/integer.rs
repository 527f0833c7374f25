//! Integer arithmetic. Words have loops that the compiler vectorises.

use std::array::from_fn;

use warpwave_lane::{Integer, Relation, Width};

use super::values::{Arguments, Output, Words};
use crate::lanes::{has, mask_of_first, select};
use crate::trace::Orders;

#[inline(never)]
pub(super) fn add<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match width {
        Width::Word => output.words(given, |a, b, c| a.wrapping_add(b).wrapping_add(c)),
        Width::Pair => output.pairs(given, |a, b, c| a.wrapping_add(b).wrapping_add(c)),
    }
}

#[inline(never)]
pub(super) fn subtract<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match width {
        Width::Word => output.words(given, |a, b, _| a.wrapping_sub(b)),
        Width::Pair => output.pairs(given, |a, b, _| a.wrapping_sub(b)),
    }
}

/// `a + b`, plus one in the lanes of `carry`.
#[inline(always)]
fn sum<const N: usize>(a: &[u32; N], b: &[u32; N], carry: u32) -> [u32; N] {
    match carry {
        0 => from_fn(|lane| a[lane].wrapping_add(b[lane])),
        _ => from_fn(|lane| a[lane].wrapping_add(b[lane]).wrapping_add(has(carry, lane).into())),
    }
}

/// Its top bit says whether `a + b`, with or without a carry in, carried out to give `sum`.
#[inline(always)]
fn carry_of(a: u32, b: u32, sum: u32) -> u32 {
    (a & b) | ((a | b) & !sum)
}

/// The lanes in which that is so.
#[inline(always)]
fn carries<const N: usize>(a: &[u32; N], b: &[u32; N], sum: &[u32; N]) -> u32 {
    mask_of_first::<N>(|lane| (carry_of(a[lane], b[lane], sum[lane]) as i32) < 0)
}

#[inline(always)]
fn add_words<const N: usize>(
    width: Width,
    is_flag_wanted: bool,
    [a, b]: [Words<'_, N>; 2],
    carry: u32,
    output: &mut Output<N>,
) {
    output.lower = sum(a.lower, b.lower, carry);
    if width == Width::Pair {
        let carry = |lane: usize| carry_of(a.lower[lane], b.lower[lane], output.lower[lane]) >> 31;
        output.upper = from_fn(|lane| a.upper[lane].wrapping_add(b.upper[lane]).wrapping_add(carry(lane)));
    }
    output.flags = Some(match width {
        _ if !is_flag_wanted => 0,
        Width::Word => carries(a.lower, b.lower, &output.lower),
        Width::Pair => carries(a.upper, b.upper, &output.upper),
    });
}

#[inline(never)]
pub(super) fn add_carry<const N: usize>(
    width: Width,
    is_flag_wanted: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    add_words(width, is_flag_wanted, [given.a, given.b], given.condition, output);
}

/// To subtract is to add the inverted bits and one, and a borrow is the lack of a carry.
#[inline(never)]
pub(super) fn subtract_borrow<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let lower = &given.b.lower.map(|bits| !bits);
    let upper = &given.b.upper.map(|bits| !bits);
    add_words(width, true, [given.a, Words { lower, upper, ..given.b }], !given.condition, output);
    output.flags = output.flags.map(|carries| !carries);
}

#[inline(never)]
pub(super) fn shift_add<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    let count = given.b.lower[0];
    match width {
        Width::Word if given.b.is_alike => output.words(given, |a, _, c| a.wrapping_shl(count).wrapping_add(c)),
        Width::Word => output.words(given, |a, b, c| a.wrapping_shl(b).wrapping_add(c)),
        Width::Pair if given.b.is_alike => output.pairs(given, |a, _, c| a.wrapping_shl(count).wrapping_add(c)),
        Width::Pair => output.pairs(given, |a, b, c| a.wrapping_shl(b as u32).wrapping_add(c)),
    }
}

#[inline(never)]
pub(super) fn multiply_add<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match width {
        Width::Word => output.words(given, |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        Width::Pair => output.pairs(given, |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
    }
}

/// The whole product of two words.
#[inline(always)]
fn product<const N: usize>(is_signed: bool, a: &[u32; N], b: &[u32; N]) -> Output<N> {
    let mut product = Output::ZERO;
    product.set_pairs(&from_fn(|lane| u64::from(a[lane]) * u64::from(b[lane])));
    if is_signed {
        // Read as unsigned, a negative factor is 2^32 too large.
        let if_negative = |factor: u32, other: u32| (factor as i32 >> 31) as u32 & other;
        let excess = |lane: usize| if_negative(a[lane], b[lane]).wrapping_add(if_negative(b[lane], a[lane]));
        product.upper = from_fn(|lane| product.upper[lane].wrapping_sub(excess(lane)));
    }
    product
}

#[inline(never)]
pub(super) fn multiply_wide<const N: usize>(
    is_signed: bool,
    is_flag_wanted: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let Output { lower, upper, .. } = &product(is_signed, given.a.lower, given.b.lower);
    let product = Words { lower, upper, is_alike: false };
    add_words(Width::Pair, is_flag_wanted, [product, given.c], given.condition, output);
}

#[inline(never)]
pub(super) fn multiply_high<const N: usize>(kind: Integer, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match kind.bits() {
        32 => output.lower = product(kind.is_signed, given.a.lower, given.b.lower).upper,
        bits => output.by_lane(given, |a, b, _| (kind.value(a).wrapping_mul(kind.value(b)) >> bits) as u64),
    }
}

#[inline(never)]
pub(super) fn divide<const N: usize>(kind: Integer, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.by_lane(given, |a, b, _| kind.value(kind.value(a).checked_div(kind.value(b)).unwrap_or(-1) as u64) as u64);
}

#[inline(never)]
pub(super) fn remainder<const N: usize>(kind: Integer, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.by_lane(given, |a, b, _| kind.value(a).checked_rem(kind.value(b)).unwrap_or(kind.value(a)) as u64);
}

/// Words that order as signed ones just as the numbers of `kind` in them, or in their upper words, do.
#[inline(always)]
fn ranks<const N: usize>(kind: Integer, words: &[u32; N]) -> [i32; N] {
    let unused = 32_u32.saturating_sub(kind.bits());
    let flip = u32::from(!kind.is_signed) << 31;
    from_fn(|lane| ((words[lane] << unused) ^ flip) as i32)
}

/// How `a` stands to `b`.
#[inline(always)]
pub(super) fn orders<const N: usize>(kind: Integer, given: &Arguments<'_, N>) -> Orders {
    let lower =
        orders_of_words(if kind.width() == Width::Word { kind } else { Integer::U32 }, given.a.lower, given.b.lower);
    if kind.width() == Width::Word {
        return lower;
    }
    let Orders { less, equal, greater } = orders_of_words(kind, given.a.upper, given.b.upper);
    Orders { less: less | (equal & lower.less), equal: equal & lower.equal, greater: greater | (equal & lower.greater) }
}

#[inline(never)]
fn orders_of_words<const N: usize>(kind: Integer, a: &[u32; N], b: &[u32; N]) -> Orders {
    let a = ranks(kind, a);
    let b = ranks(kind, b);
    let less = mask_of_first::<N>(|lane| a[lane] < b[lane]);
    let equal = mask_of_first::<N>(|lane| a[lane] == b[lane]);
    Orders { less, equal, greater: !(less | equal) }
}

#[inline(never)]
pub(super) fn extreme<const N: usize>(
    kind: Integer,
    takes_least: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    let is_less = orders(kind, given).less;
    let takes_a = if takes_least { is_less } else { !is_less };
    output.lower = select(takes_a, given.a.lower, given.b.lower);
    match kind.bits() {
        64 => output.upper = select(takes_a, given.a.upper, given.b.upper),
        32 => {}
        _ => output.lower = output.lower.map(|bits| kind.value(bits.into()) as u32),
    }
    output.flags = Some(is_less);
}

#[inline(never)]
pub(super) fn absolute<const N: usize>(width: Width, given: &Arguments<'_, N>, output: &mut Output<N>) {
    match width {
        Width::Word => output.words(given, |a, _, _| (a as i32).unsigned_abs()),
        Width::Pair => output.pairs(given, |a, _, _| (a as i64).unsigned_abs()),
    }
}

/// The lanes in which two words stand in a relation. It holds for one order or for all but one, so one test is enough.
#[inline(always)]
fn words_in<const N: usize>(relation: Relation, is_signed: bool, a: &[u32; N], b: &[u32; N]) -> u32 {
    let [less, equal, greater] = [Relation::LESS, Relation::EQUAL, Relation::GREATER].map(|order| relation.has(order));
    let flip = u32::from(!is_signed) << 31;
    let below =
        |a: &[u32; N], b: &[u32; N]| mask_of_first::<N>(|lane| ((a[lane] ^ flip) as i32) < (b[lane] ^ flip) as i32);
    let (lanes, holds) = match (less == equal, equal == greater) {
        (true, true) => (u32::MAX, equal),
        (false, false) => (mask_of_first::<N>(|lane| a[lane] == b[lane]), equal),
        (false, true) => (below(a, b), less),
        (true, false) => (below(b, a), greater),
    };
    if holds { lanes } else { !lanes }
}

#[inline(never)]
pub(super) fn compare<const N: usize>(
    kind: Integer,
    relation: Relation,
    is_chained: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    if kind.bits() == 32 && !is_chained {
        output.flags = Some(words_in(relation, kind.is_signed, given.a.lower, given.b.lower));
        return;
    }
    let Orders { less, equal, greater } = orders(kind, given);
    let when = |order: Relation| u32::from(relation.has(order)).wrapping_neg();
    let when_equal = if is_chained { given.condition } else { when(Relation::EQUAL) };
    output.flags = Some((less & when(Relation::LESS)) | (equal & when_equal) | (greater & when(Relation::GREATER)));
}

#[inline(never)]
pub(super) fn convert<const N: usize>(
    from: Integer,
    to: Integer,
    saturates: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    if saturates {
        return output.by_lane(given, |a, _, _| to.clamp(from.value(a)));
    }
    output.lower = *given.a.lower;
    output.upper = *given.a.upper;
    for kind in [from, to].into_iter().filter(|kind| kind.bits() <= 32) {
        let unused = 32 - kind.bits();
        if kind.is_signed {
            output.lower = output.lower.map(|bits| ((bits << unused) as i32 >> unused) as u32);
            output.upper = output.lower.map(|bits| (bits as i32 >> 31) as u32);
        } else {
            output.lower = output.lower.map(|bits| (bits << unused) >> unused);
            output.upper = [0; N];
        }
    }
}

#[inline(never)]
pub(super) fn dot<const N: usize>(
    [left, right]: [Integer; 2],
    sum: Integer,
    saturates: bool,
    given: &Arguments<'_, N>,
    output: &mut Output<N>,
) {
    output.by_lane(given, |a, b, c| {
        let product = |at: u32| left.value(a >> (at * left.bits())) * right.value(b >> (at * right.bits()));
        let total = sum.value(c) + (0..32 / left.bits()).map(product).sum::<i128>();
        if saturates { sum.clamp(total) } else { total as u64 }
    });
}

#[inline(never)]
pub(super) fn distance<const N: usize>(element: Integer, sums: bool, given: &Arguments<'_, N>, output: &mut Output<N>) {
    output.by_lane(given, |a, b, c| {
        let distance = |at: u32| element.value(a >> at).abs_diff(element.value(b >> at)) as u64;
        let places = (0..32).step_by(element.bits() as usize);
        if sums { places.map(distance).sum::<u64>() + c } else { places.map(|at| distance(at) << at).sum() }
    });
}
