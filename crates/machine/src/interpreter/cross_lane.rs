//! Operations that move values between lanes, or between registers that a number picks.

use warpwave_lane::{Atomic, Dst, Mask, Src, Unreadable, Width};

use super::{Bits, Interpreter};
use crate::hazard::HazardKind;
use crate::lanes::{LANES, Register, each, lanes_of, mask_of};

impl Interpreter<'_, '_, '_> {
    fn lane_number(&self, lane: Src) -> usize {
        self.registers.uniform(lane, 1).bits as usize % self.code.warp_size as usize
    }

    #[inline(never)]
    pub(super) fn read_lane(&mut self, result: Dst, value: Src, lane: Option<Src>, lanes: Bits) {
        let first = lanes.bits.trailing_zeros() as usize % self.code.warp_size as usize;
        let value = self.registers.of_lane(value, 1, lane.map_or(first, |lane| self.lane_number(lane)));
        self.write_uniform(result, 1, value, lanes);
    }

    #[inline(never)]
    pub(super) fn write_lane(&mut self, result: Dst, value: Src, lane: Src) {
        let Dst::Vector(number) = result else { return };
        let lane = self.lane_number(lane);
        let value = self.registers.uniform(value, 1);
        // A mask that is spilled may be undefined for some lanes only, and will be used for the others.
        let undefined = if value.undefined == u32::MAX.into() { u32::MAX } else { 0 };
        let only = Bits::new(1 << (lane % LANES));
        self.registers.merge(number, lane / LANES, &[value.bits as u32; LANES], undefined, only);
    }

    /// Gives the lanes that could read.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        result: Dst,
        value: Src,
        from: Src,
        readable: Mask,
        otherwise: Unreadable,
        lanes: Bits,
    ) -> Bits {
        let halves = usize::from(self.registers.halves());
        let values = [0, halves - 1].map(|half| self.registers.read(value, half));
        let readable = self.registers.mask(readable).bits;
        let undefined = u64::from(values[0].undefined) | (u64::from(values[1].undefined) << 32);
        let mut gathered = [match otherwise {
            Unreadable::Unwritten => Register::unwritten(self.block.launch.garbage),
            Unreadable::UnpromisedZero => Register::unwritten(0),
            Unreadable::Zero => Register::ZERO,
        }; 2];
        let mut reached = Bits::default();
        for (half, gathered) in gathered.iter_mut().enumerate().take(halves) {
            let from = self.registers.read(from, half);
            let having = |mask: u64| mask_of(|lane| mask.unbounded_shr(from.lanes[lane]) & 1 == 1);
            let found = having(readable);
            let lanes = each(|lane| {
                let source = from.lanes[lane] as usize;
                values[source / LANES % 2].lanes[source % LANES]
            });
            gathered.merge_lanes(&lanes, if undefined == 0 { 0 } else { having(undefined) }, found);
            gathered.undefined |= from.undefined;
            reached.add_half(half, found, from.undefined);
        }
        self.write_halves(result, lanes, |half| gathered[half]);
        reached
    }

    #[inline(never)]
    pub(super) fn scatter(&mut self, result: Dst, value: Src, to: Src, lanes: Bits) {
        let mut received = [Register::ZERO; 2];
        for (half, running) in lanes.halves() {
            let values = self.registers.read(value, half);
            let to = self.registers.read(to, half);
            for lane in lanes_of(running.bits as u32) {
                let target = to.lanes[lane] as usize % self.code.warp_size as usize;
                let sent = Bits::of_lane(&values, lane).unless_sure(Bits::of_lane(&to, lane));
                received[target / LANES].merge(&sent.splat(), 1 << (target % LANES));
            }
        }
        self.write_halves(result, lanes, |half| received[half]);
    }

    /// The value of `index`, if it is below `count`. Like an address, it must be defined.
    #[inline(never)]
    pub(super) fn register_index(&mut self, index: Src, count: u16) -> Option<u16> {
        let index = self.registers.uniform(index, 1);
        if index.undefined != 0 {
            self.block.flag(HazardKind::UnwrittenValue);
        }
        u16::try_from(index.bits).ok().filter(|&index| index < count)
    }

    /// Copies a word. Without a source, the result is unwritten.
    #[inline(never)]
    pub(super) fn copy(&mut self, result: Dst, source: Option<Src>, lanes: Bits) {
        let unwritten = Bits { bits: self.block.launch.garbage.into(), undefined: u32::MAX.into() };
        match source {
            Some(source) if source.is_vector() => {
                let halves = [0, self.registers.halves() - 1].map(|half| self.registers.read(source, half.into()));
                self.write_halves(result, lanes, |half| halves[half]);
            }
            _ => self.write_uniform(result, 1, source.map_or(unwritten, |it| self.registers.uniform(it, 1)), lanes),
        }
    }

    /// A result that all lanes share is undefined if the source of any is.
    #[inline(never)]
    pub(super) fn reduce(&mut self, result: Dst, operation: Atomic, value: Src, lanes: Bits) {
        let each_lane = lanes
            .halves()
            .flat_map(|(half, running)| lanes_of(running.bits as u32).map(move |lane| LANES * half + lane));
        let join = |all: Bits, next: Bits| Bits {
            bits: operation.apply(all.bits, next.bits, 0, 4),
            undefined: all.undefined | next.undefined,
        };
        let total = each_lane.map(|lane| self.registers.of_lane(value, 1, lane)).reduce(join).unwrap_or_default();
        self.write_uniform(result, 1, total, lanes);
    }

    #[inline(never)]
    pub(super) fn match_lanes(&mut self, result: Dst, value: Src, width: Width, lanes: Bits) {
        let running = lanes.bits as u32;
        let values: [Bits; LANES] = each(|lane| self.registers.of_lane(value, width.words(), lane));
        let is_undefined = lanes_of(running).any(|lane| values[lane].undefined != 0);
        let peers = each(|lane| running & mask_of(|other| values[other].bits == values[lane].bits));
        self.write_halves(result, lanes, |_| Register {
            lanes: peers,
            undefined: u32::from(is_undefined).wrapping_neg(),
        });
    }
}
