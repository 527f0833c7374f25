//! Carries out a vector load, store or atomic operation, in any space.

use crate::amdgcn::operands::{Type, Uniform};
use crate::amdgcn::waits::RegisterSet;
use crate::amdgcn::wave::{Target, Wave};
use crate::arithmetic::Atomic;
use crate::block::{Access, Block, SHARED_WINDOW};
use crate::hazard::HazardKind;
use crate::lanes::{LANES, Register, each, lanes_of};
use crate::memory::Space;
use crate::memory::host_calls::{host_call_word, is_host_call};
use crate::stop::Stop;

const MOST_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Load,
    Store,
    Atomic(Atomic),
}

/// What one address of an instruction moves. A `2addr` instruction has two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub offset: i64,
    /// The first register that is stored, or that holds an atomic operation's operand.
    pub data: u8,
}

#[derive(Debug)]
pub(in crate::amdgcn) struct Transfer {
    pub(super) kind: Kind,
    pub(super) space: Space,
    pub(super) element: Type,
    /// The vector part of the address, with its words.
    pub(super) address: Option<(u8, u32)>,
    pub(super) base: Uniform,
    pub(super) first: Part,
    pub(super) second: Option<Part>,
    /// The first register of what a compare-and-swap compares with.
    pub(super) compared: u8,
    pub(super) destination: Option<u8>,
    /// For a `d16` instruction, whether it uses the upper half of its register.
    pub(super) upper_half: Option<bool>,
    pub(super) fills: RegisterSet,
}

impl Transfer {
    pub fn has_result(&self) -> bool {
        self.destination.is_some()
    }

    pub fn execute(&self, wave: &mut Wave, block: &mut Block<'_, '_>) -> Result<(), Stop> {
        let words = self.element.words() as usize;
        let (mut reaches_lds, mut reaches_memory) = (false, false);
        for (half, lanes) in wave.active_halves() {
            let mut results = [Register::ZERO; MOST_WORDS];
            let parts = std::iter::once(self.first).chain(self.second);
            for (part, results) in parts.zip(results.chunks_mut(words)) {
                let addresses = &self.addresses(wave, half, lanes, part.offset, block);
                let bytes = self.element.bits() / 8;
                // Only an atomic operation needs an aligned address, and compilers count on that when they merge.
                let alignment = if matches!(self.kind, Kind::Atomic(_)) { bytes } else { 1 };
                self.access(
                    wave,
                    block,
                    &Access { space: self.space, half, lanes, addresses, bytes, alignment },
                    part,
                    results,
                )?;
                if self.space == Space::Generic {
                    let is_shared = |lane: usize| addresses[lane] >> 32 == SHARED_WINDOW >> 32;
                    reaches_lds |= lanes_of(lanes).any(is_shared);
                    reaches_memory |= !lanes_of(lanes).all(is_shared);
                }
            }
            if let Some(first) = self.destination {
                let to = Target { first: first.into(), half, lanes };
                if let Type::Signed(bits @ ..32) = self.element {
                    results[0].lanes =
                        results[0].lanes.map(|value| ((value << (32 - bits)) as i32 >> (32 - bits)) as u32);
                }
                if let Some(is_upper) = self.upper_half {
                    wave.complete_word(to, is_upper, &mut results[0]);
                }
                wave.write_vectors(to, &results[..if self.second.is_some() { 2 * words } else { words }], block);
            }
        }
        // A flat instruction counts in both counters, but only the one of the space that it reaches guards its result.
        let fills = |is_reached: bool| {
            if is_reached || self.space != Space::Generic { self.fills } else { RegisterSet::default() }
        };
        if matches!(self.space, Space::Shared | Space::Generic) {
            wave.outstanding.issue_shared(fills(reaches_lds));
        }
        if self.space != Space::Shared && self.has_result() {
            wave.outstanding.issue_memory(fills(reaches_memory));
        }
        Ok(())
    }

    fn addresses(&self, wave: &Wave, half: u32, lanes: u32, offset: i64, block: &mut Block<'_, '_>) -> [u64; LANES] {
        let base = self.base.read(wave).decisive(block).wrapping_add_signed(offset);
        let word = |word: u32| match self.address {
            Some((first, words)) if word < words => wave.vector(usize::from(first) + word as usize, half),
            _ => &Register::ZERO,
        };
        let (low, high) = (word(0), word(1));
        if (low.undefined | high.undefined) & lanes != 0 {
            block.flag(HazardKind::UnwrittenValue);
        }
        match self.space {
            Space::Shared | Space::Local => each(|lane| low.lanes[lane].wrapping_add(base as u32).into()),
            _ => each(|lane| (u64::from(low.lanes[lane]) | u64::from(high.lanes[lane]) << 32).wrapping_add(base)),
        }
    }

    fn access(
        &self,
        wave: &Wave,
        block: &mut Block<'_, '_>,
        access: &Access<'_>,
        part: Part,
        results: &mut [Register],
    ) -> Result<(), Stop> {
        let register = |first: u8, word: usize| wave.vector(usize::from(first) + word, access.half);
        let first_address = access.addresses[access.lanes.trailing_zeros() as usize % LANES];
        if is_host_call(first_address)? {
            block.note_print();
            for (result, address) in results.iter_mut().zip((first_address..).step_by(4)) {
                *result = Register::splat(host_call_word(address));
            }
            return Ok(());
        }
        match self.kind {
            Kind::Load => block.load(access, results),
            Kind::Store => {
                results.iter_mut().enumerate().for_each(|(word, value)| *value = *register(part.data, word));
                if self.upper_half == Some(true) {
                    results[0].lanes = results[0].lanes.map(|value| value >> 16);
                }
                block.store(access, results)
            }
            Kind::Atomic(atomic) => {
                let words = results.len();
                let is_undefined = (0..words).any(|word| register(part.data, word).undefined & access.lanes != 0);
                if is_undefined && access.space != Space::Shared {
                    block.flag(HazardKind::UnwrittenValue);
                }
                let value = |first: u8, lane: usize| {
                    (0..words)
                        .fold(0, |value, word| value | u64::from(register(first, word).lanes[lane]) << (32 * word))
                };
                let mut update =
                    |lane, old| atomic.apply(old, value(part.data, lane), value(self.compared, lane), 4 * words);
                let is_ordered = self.has_result() || matches!(atomic, Atomic::Exchange | Atomic::CompareSwap);
                results.copy_from_slice(&block.atomic(access, is_ordered, &mut update)?[..words]);
                if let Atomic::FloatAdd(_) = atomic {
                    block.count_flops(access.lanes.into(), 1);
                }
                Ok(())
            }
        }
    }
}
