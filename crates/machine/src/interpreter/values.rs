//! What a function is given and what it gives, for the `N` lanes that it computes at once: 32, or one for a scalar.

use std::array::from_fn;

use warpwave_lane::{Format, Rounding};

use crate::lanes::{lanes_of, mask_of_first};

/// A source's words. One of a single word has zeros as its upper one.
#[derive(Clone, Copy)]
pub(super) struct Words<'v, const N: usize> {
    pub lower: &'v [u32; N],
    pub upper: &'v [u32; N],
    /// Whether all lanes are known to hold the same.
    pub is_alike: bool,
}

impl<const N: usize> Words<'_, N> {
    #[inline(always)]
    pub fn pair(&self, lane: usize) -> u64 {
        u64::from(self.lower[lane]) | (u64::from(self.upper[lane]) << 32)
    }

    #[inline(always)]
    pub fn pairs(&self) -> [u64; N] {
        from_fn(|lane| self.pair(lane))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Arguments<'v, const N: usize> {
    pub a: Words<'v, N>,
    pub b: Words<'v, N>,
    pub c: Words<'v, N>,
    pub condition: u32,
    /// The lanes whose result will be used.
    pub lanes: u32,
    pub rounding: Rounding,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Output<const N: usize> {
    pub lower: [u32; N],
    pub upper: [u32; N],
    /// The flag, if the function has one of its own and it is wanted.
    pub flags: Option<u32>,
}

impl<const N: usize> Output<N> {
    pub const ZERO: Self = Self { lower: [0; N], upper: [0; N], flags: None };

    #[inline(always)]
    pub fn set_pairs(&mut self, pairs: &[u64; N]) {
        self.lower = from_fn(|lane| pairs[lane] as u32);
        self.upper = from_fn(|lane| (pairs[lane] >> 32) as u32);
    }

    #[inline(always)]
    pub fn set_flags(&mut self, holds: impl FnMut(usize) -> bool) {
        self.flags = Some(mask_of_first::<N>(holds));
    }

    /// A function of words, in a loop that the compiler vectorises.
    #[inline(always)]
    pub fn words(&mut self, given: &Arguments<'_, N>, function: impl Fn(u32, u32, u32) -> u32) {
        let mut lower = [0; N];
        for (lane, result) in lower.iter_mut().enumerate() {
            *result = function(given.a.lower[lane], given.b.lower[lane], given.c.lower[lane]);
        }
        self.lower = lower;
    }

    /// A cheap function of pairs.
    #[inline(always)]
    pub fn pairs(&mut self, given: &Arguments<'_, N>, function: impl Fn(u64, u64, u64) -> u64) {
        let mut pairs = [0; N];
        for (lane, result) in pairs.iter_mut().enumerate() {
            *result = function(given.a.pair(lane), given.b.pair(lane), given.c.pair(lane));
        }
        self.set_pairs(&pairs);
    }

    /// A function of pairs that does not vectorise, in the lanes that run.
    #[inline(never)]
    pub fn in_running(&mut self, given: &Arguments<'_, N>, function: impl Fn(u64, u64, u64) -> u64) {
        for lane in lanes_of(given.lanes).map(|lane| lane % N) {
            self.set_pair(lane, function(given.a.pair(lane), given.b.pair(lane), given.c.pair(lane)));
        }
    }

    #[inline(always)]
    pub fn set_pair(&mut self, lane: usize, pair: u64) {
        self.lower[lane] = pair as u32;
        self.upper[lane] = (pair >> 32) as u32;
    }

    /// A costly function, in the lanes that run, and only once for neighbours with the same sources.
    #[inline(never)]
    pub fn by_lane(&mut self, given: &Arguments<'_, N>, function: impl Fn(u64, u64, u64) -> u64) {
        let mut last = None;
        for lane in lanes_of(given.lanes).map(|lane| lane % N) {
            let sources = (given.a.pair(lane), given.b.pair(lane), given.c.pair(lane));
            let (a, b, c) = sources;
            let result = match last {
                Some((same, result)) if same == sources => result,
                _ => function(a, b, c),
            };
            last = Some((sources, result));
            self.set_pair(lane, result);
        }
    }

    /// The same, for sources that are all numbers of `format`.
    #[inline(always)]
    pub fn floats(&mut self, given: &Arguments<'_, N>, format: Format, function: impl Fn(u64, u64, u64) -> u64) {
        let mask = format.mask();
        self.by_lane(given, |a, b, c| function(a & mask, b & mask, c & mask));
    }
}

/// Replaces the number of `format` in each lane.
#[inline(always)]
pub(super) fn map_floats<const N: usize>(
    format: Format,
    lower: &mut [u32; N],
    upper: &mut [u32; N],
    change: impl Fn(u64) -> u64,
) {
    for (lower, upper) in lower.iter_mut().zip(upper) {
        let value = change((u64::from(*lower) | (u64::from(*upper) << 32)) & format.mask());
        *lower = value as u32;
        *upper = (value >> 32) as u32;
    }
}
