//! The real work of a stretch of code, which compilers keep however they compute its addresses.

use std::ops::{Index, Range};

use warpwave_schema::record::{Class, Isa};

use super::code::Code;

/// What work is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    GlobalBytesLoaded,
    GlobalBytesStored,
    SharedBytesLoaded,
    SharedBytesStored,
    Flops,
    Transcendentals,
    Barriers,
    Atomics,
    MatrixOrTexture,
}

impl Unit {
    pub const ALL: [Self; 9] = [
        Self::GlobalBytesLoaded,
        Self::GlobalBytesStored,
        Self::SharedBytesLoaded,
        Self::SharedBytesStored,
        Self::Flops,
        Self::Transcendentals,
        Self::Barriers,
        Self::Atomics,
        Self::MatrixOrTexture,
    ];
}

/// An amount of each [`Unit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Work([u32; Unit::ALL.len()]);

impl Index<Unit> for Work {
    type Output = u32;

    fn index(&self, unit: Unit) -> &u32 {
        &self.0[unit as usize]
    }
}

/// How two amounts of work compare.
#[derive(Clone, Copy)]
pub(super) struct Proportion {
    /// The ratio that most units agree on.
    pub ratio: f64,
    /// By how many those units outnumber the ones that only one side has.
    pub lead: i32,
}

impl Work {
    pub fn from_fn(amount: impl Fn(Unit) -> u32) -> Self {
        Self(Unit::ALL.map(amount))
    }

    /// The work of some instructions of a function, without runtime code.
    pub fn of(code: &Code, instructions: Range<usize>) -> Self {
        let mut work = Self::default();
        for operation in code.outline.operations[instructions].iter().filter(|operation| !operation.is_runtime) {
            let bytes = operation.meaning.bytes;
            let (unit, amount) = match operation.meaning.class {
                Class::LoadGlobal | Class::LoadGeneric => (Unit::GlobalBytesLoaded, bytes),
                // AMD loads through the scalar unit what is the same in every lane. NVIDIA's constant loads are
                // mostly kernel parameters, read again in every trip.
                Class::LoadConstant if code.isa() == Isa::Amdgcn => (Unit::GlobalBytesLoaded, bytes),
                Class::StoreGlobal | Class::StoreGeneric => (Unit::GlobalBytesStored, bytes),
                Class::LoadShared => (Unit::SharedBytesLoaded, bytes),
                Class::StoreShared => (Unit::SharedBytesStored, bytes),
                Class::Fp16 | Class::Fp32 | Class::Fp64 => (Unit::Flops, u32::from(operation.meaning.flops)),
                Class::Transcendental => (Unit::Transcendentals, 1),
                Class::Barrier => (Unit::Barriers, 1),
                Class::Atomic => (Unit::Atomics, 1),
                Class::Matrix | Class::LoadTexture => (Unit::MatrixOrTexture, 1),
                _ => continue,
            };
            work.add_to(unit, amount);
            match unit {
                Unit::GlobalBytesLoaded if operation.meaning.is_copy => work.add_to(Unit::SharedBytesStored, amount),
                Unit::GlobalBytesStored if operation.meaning.is_copy => work.add_to(Unit::SharedBytesLoaded, amount),
                _ => {}
            }
        }
        work
    }

    fn add_to(&mut self, unit: Unit, amount: u32) {
        self.0[unit as usize] = self[unit].saturating_add(amount);
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    pub fn add(&mut self, other: &Self) {
        *self = Self::from_fn(|unit| self[unit].saturating_add(other[unit]));
    }

    /// This work over `other`, if more units agree on a ratio than are one-sided.
    pub fn over(&self, other: &Self) -> Option<Proportion> {
        let one_sided = Unit::ALL.into_iter().filter(|&unit| (self[unit] == 0) != (other[unit] == 0)).count();
        let (mut ratio, votes) = self.vote(other, |_| true)?;
        // Each vendor expands a division, even of integers, into its own mix of reciprocals and multiply-adds. Where
        // there may be one, arithmetic decides the ratio only if nothing else can.
        if self[Unit::Transcendentals] > 0 || other[Unit::Transcendentals] > 0 {
            let is_kept = |unit| !matches!(unit, Unit::Flops | Unit::Transcendentals);
            ratio = self.vote(other, is_kept).map_or(ratio, |(ratio, _)| ratio);
        }
        (votes > one_sided).then(|| Proportion { ratio, lead: (votes - one_sided) as i32 })
    }

    /// The ratio that most of the chosen units agree on, and how many do.
    fn vote(&self, other: &Self, is_chosen: impl Fn(Unit) -> bool) -> Option<(f64, usize)> {
        let counts = |unit| is_chosen(unit) && self[unit] > 0 && other[unit] > 0;
        let ratios = Unit::ALL.map(|unit| counts(unit).then(|| f64::from(self[unit]) / f64::from(other[unit])));
        let votes = |one: f64| ratios.iter().flatten().filter(|&&other| (0.8..=1.25).contains(&(other / one))).count();
        // Among equals, a whole ratio is likelier than a broken one, and the smaller is the safer claim.
        let rank = |one: f64| (votes(one), is_whole(one), -one.ln().abs());
        let ratio = ratios.iter().flatten().copied().reduce(|a, b| if rank(b) > rank(a) { b } else { a })?;
        Some((ratio, votes(ratio)))
    }
}

/// Whether a ratio or its inverse is a whole number.
pub(super) fn is_whole(ratio: f64) -> bool {
    let factor = ratio.max(ratio.recip());
    (factor - factor.round()).abs() < 1e-9
}
