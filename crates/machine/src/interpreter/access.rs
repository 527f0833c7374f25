//! Loads, stores and atomic operations.

use warpwave_lane::{Atomic, Dst, Format, Integer, LaneAddress, Space, Src, Width};

use super::{Bits, Interpreter};
use crate::hazard::HazardKind;
use crate::lanes::{LANES, Register, clear, groups, lanes_of, mask_of};
use crate::memory::Access;
use crate::stop::Stop;
use crate::trace::Direction;

/// The most that a lane moves at once, and that a scalar load does.
const MOST_WORDS: usize = 4;
const MOST_SCALAR_WORDS: usize = 16;

/// Where an access goes, and how much it moves.
#[derive(Clone, Copy)]
pub(super) struct Shape<'o> {
    pub space: Space,
    pub address: &'o LaneAddress,
    pub bytes: u32,
    pub alignment: u32,
}

impl Shape<'_> {
    fn words(self) -> usize {
        self.bytes.div_ceil(4) as usize
    }

    fn access(self, half: usize, lanes: u32, addresses: &[u64; LANES]) -> Access<'_> {
        Access { space: self.space, half: half as u32, lanes, addresses, bytes: self.bytes, alignment: self.alignment }
    }
}

/// What an atomic operation does to each word.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub operation: Atomic,
    pub value: Src,
    pub compare: Src,
    pub flushes: bool,
}

/// The little-endian number in up to 4 bytes, extended as `is_signed` says.
fn word_of(bytes: &[u8], is_signed: bool) -> u32 {
    match bytes.first_chunk() {
        Some(word) => u32::from_le_bytes(*word),
        None => {
            let bits = bytes.iter().rfold(0, |word, &byte| (word << 8) | u64::from(byte));
            Integer::new(8 * bytes.len() as u32, is_signed).value(bits) as u32
        }
    }
}

impl Interpreter<'_, '_, '_> {
    /// Each lane's address, which must be defined.
    #[inline(never)]
    fn addresses(&mut self, address: &LaneAddress, half: usize, running: Bits) -> [u64; LANES] {
        let uniform = self.registers.uniform(address.uniform, address.width.words());
        let offset = uniform.bits.wrapping_add_signed(address.offset);
        if uniform.undefined | running.undefined != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let Src::Vector(first) = address.base else { return [self.uniform_address(address); LANES] };
        let lower = self.registers.vector(first, half);
        let is_pair = address.base_width == Width::Pair;
        let upper = if is_pair { self.registers.vector(first + 1, half) } else { &Register::ZERO };
        if u64::from(lower.undefined | upper.undefined) & running.bits != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let base = |lane: usize| u64::from(lower.lanes[lane]) | (u64::from(upper.lanes[lane]) << 32);
        let kept = u64::MAX >> (64 - address.width.bits());
        std::array::from_fn(|lane| (base(lane) << address.shift).wrapping_add(offset) & kept)
    }

    /// An address that all lanes share.
    #[inline]
    fn uniform_address(&mut self, address: &LaneAddress) -> u64 {
        let base = self.registers.uniform(address.base, address.base_width.words());
        let uniform = self.registers.uniform(address.uniform, address.width.words());
        if base.undefined | uniform.undefined != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        let sum = (base.bits << address.shift).wrapping_add(uniform.bits).wrapping_add_signed(address.offset);
        address.width.unsigned().value(sum) as u64
    }

    #[inline(never)]
    pub(super) fn load(
        &mut self,
        result: Dst,
        shape: Shape<'_>,
        is_signed: bool,
        limit: Option<Src>,
        lanes: Bits,
    ) -> Result<(), Stop> {
        if let Dst::Scalar(first) = result {
            return self.load_scalars(first, shape, is_signed, lanes);
        }
        for (half, running) in lanes.halves() {
            let addresses = &self.addresses(shape.address, half, running);
            let access = shape.access(half, running.bits as u32, addresses);
            let limits = limit.map(|limit| self.registers.read(limit, half).lanes.map(|bytes| bytes.min(shape.bytes)));
            let loaded = match result {
                Dst::Vector(first) => self.registers.vectors_mut(first, half, shape.words()),
                _ => &mut [Register::ZERO; MOST_WORDS][..shape.words()],
            };
            if let Some(limits) = &limits {
                clear(loaded, access.lanes);
                for (bytes, lanes) in groups(access.lanes, limits).filter(|&(bytes, _)| bytes > 0) {
                    self.block.load(&Access { bytes, lanes, ..access }, loaded)?;
                }
            } else {
                self.block.load(&access, loaded)?;
            }
            if is_signed && shape.bytes < 4 {
                let unused = 32 - 8 * shape.bytes;
                let extended = loaded[0].lanes.map(|bits| ((bits << unused) as i32 >> unused) as u32);
                loaded[0].merge_lanes(&extended, loaded[0].undefined, access.lanes);
            }
            loaded.iter_mut().for_each(|word| word.undefined |= running.undefined as u32);
        }
        self.wrote(result, shape.words() as u16, lanes);
        Ok(())
    }

    fn load_scalars(&mut self, first: u16, shape: Shape<'_>, is_signed: bool, lanes: Bits) -> Result<(), Stop> {
        let address = self.uniform_address(shape.address);
        if !address.is_multiple_of(shape.alignment.into()) {
            self.block.flag(HazardKind::Misaligned);
        }
        let words = &mut [0; MOST_SCALAR_WORDS][..shape.words()];
        self.block.load_scalar(address & !3, lanes.bits, words)?;
        if shape.bytes < 4 {
            let moved = words[0] >> (8 * (address % 4));
            words[0] = word_of(&moved.to_le_bytes()[..shape.bytes as usize], is_signed);
        }
        for (number, &mut word) in (first..).zip(words) {
            self.registers.set_scalar(number, 1, Bits::new(word.into()));
        }
        self.wrote(Dst::Scalar(first), shape.words() as u16, lanes);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn load_bank(
        &mut self,
        result: Dst,
        bank: u8,
        offset: &LaneAddress,
        bytes: u32,
        is_signed: bool,
        lanes: Bits,
    ) -> Result<(), Stop> {
        let Some(start) = offset.constant().filter(|_| bytes >= 4) else {
            let shape = Shape { space: Space::Constant, address: offset, bytes, alignment: bytes };
            return self.load_indexed(result, bank, shape, is_signed, lanes);
        };
        for word in 0..bytes.div_ceil(4) as u16 {
            let start = start as u32 as usize + 4 * usize::from(word);
            let held = self.block.bank(bank).and_then(|bank| bank.get(start..)?.first_chunk().copied());
            // The launch gives bank 0 whole, so only another can have parts that are not known.
            match held {
                None if bank == 0 => self.block.flag(HazardKind::ConstantOverrun),
                None => return Err(Stop::MissingBank(bank)),
                Some(_) => {}
            }
            self.write_uniform(result.word(word), 1, Bits::new(held.map_or(0, u32::from_le_bytes).into()), lanes);
        }
        Ok(())
    }

    /// Banks belong to NVIDIA, whose warps have one half.
    #[inline(never)]
    fn load_indexed(
        &mut self,
        result: Dst,
        bank: u8,
        shape: Shape<'_>,
        is_signed: bool,
        lanes: Bits,
    ) -> Result<(), Stop> {
        let running = lanes.word(0);
        let offsets = self.addresses(shape.address, 0, running);
        let contents = self.block.bank(bank).ok_or(Stop::MissingBank(bank))?;
        let mut loaded = [Register::ZERO; MOST_WORDS];
        let mut has_overrun = false;
        for (offset, alike) in groups(running.bits as u32, &offsets) {
            let offset = offset as usize;
            let is_known = bank != 0 || !self.block.layout.driver_fields.iter().any(|run| run.contains(&offset));
            let held = contents.get(offset..offset + shape.bytes as usize).filter(|_| is_known);
            has_overrun |= held.is_none();
            for (register, word) in loaded.iter_mut().zip(held.unwrap_or_default().chunks(4)) {
                lanes_of(alike).for_each(|lane| register.lanes[lane] = word_of(word, is_signed));
            }
        }
        let access = shape.access(0, running.bits as u32, &offsets);
        if access.lanes & mask_of(|lane| offsets[lane] as u32 & (shape.bytes - 1) != 0) != 0 {
            self.block.flag(HazardKind::Misaligned);
        }
        if has_overrun {
            self.block.flag(HazardKind::ConstantOverrun);
        }
        if self.block.traces(Space::Constant, Direction::Load) {
            self.block.trace_touch(&access, Direction::Load, &[]);
        }
        let first_lane = access.lanes.trailing_zeros() as usize % LANES;
        for (word, register) in (0..).zip(&loaded[..shape.words()]) {
            match result.word(word) {
                scalar @ Dst::Scalar(_) => self.write_uniform(scalar, 1, Bits::of_lane(register, first_lane), lanes),
                vector => self.write_halves(vector, lanes, |_| *register),
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, shape: Shape<'_>, value: Src, lanes: Bits) -> Result<(), Stop> {
        for (half, running) in lanes.halves() {
            let addresses = &self.addresses(shape.address, half, running);
            let access = shape.access(half, running.bits as u32, addresses);
            match value {
                Src::Vector(first) => self.block.store(&access, self.registers.vectors(first, half, shape.words()))?,
                _ => {
                    let word = |word: usize| match word < shape.words() {
                        true => self.registers.read(value.word(word as u16), half),
                        false => Register::ZERO,
                    };
                    self.block.store(&access, &std::array::from_fn::<_, MOST_WORDS, _>(word))?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn atomic(&mut self, result: Dst, shape: Shape<'_>, update: Update, lanes: Bits) -> Result<(), Stop> {
        let words = shape.words() as u16;
        let is_ordered = result != Dst::Nowhere || matches!(update.operation, Atomic::Exchange | Atomic::CompareSwap);
        let flush = |bits: u64| if update.flushes { Format::F32.flush(bits) } else { bits };
        for (half, running) in lanes.halves() {
            let addresses = &self.addresses(shape.address, half, running);
            let access = shape.access(half, running.bits as u32, addresses);
            let mut is_undefined = false;
            let registers = &*self.registers;
            let noise = self.block.noise();
            let mut apply = |lane: usize, old: u64| {
                let value = registers.of_lane(update.value, words, LANES * half + lane);
                let compare = registers.of_lane(update.compare, words, LANES * half + lane);
                is_undefined |= value.undefined | compare.undefined != 0;
                let new = update.operation.apply(flush(old), flush(value.bits), compare.bits, shape.bytes as usize);
                flush(match update.operation {
                    Atomic::FloatAdd(format) if format.bits() == 8 * shape.bytes => {
                        noise.map_or(new, |noise| noise.moved(format, new))
                    }
                    _ => new,
                })
            };
            let old = self.block.atomic(&access, is_ordered, &mut apply)?;
            if is_undefined {
                self.block.flag(HazardKind::UnwrittenValue);
            }
            if let Dst::Vector(first) = result {
                for (number, word) in (first..first + words).zip(&old) {
                    self.registers.merge(number, half, &word.lanes, word.undefined, running);
                }
            }
        }
        if let Atomic::FloatAdd(format) = update.operation {
            self.block.count_flops(lanes.bits, 8 * shape.bytes / format.bits());
        }
        self.wrote(result, words, lanes);
        Ok(())
    }
}
