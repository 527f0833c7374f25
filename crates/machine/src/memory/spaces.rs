//! Checks an access, and hands it to its space.

use std::mem::take;
use std::ops::Range;

use super::access::Part;
use super::address::{Space, is_unbound};
use super::constants::Constants;
use super::global::Memory;
use super::local::Local;
use super::paged::Paged;
use super::race::{Accessor, Manner};
use super::shared::Shared;
use crate::hazard::{HazardKind, Hazards};
use crate::lanes::{LANES, Register, clear, lanes_of, mask_of};
use crate::launch::Launch;
use crate::stop::Stop;

/// No GPU gives a block more shared memory than this.
const MOST_SHARED_BYTES: u64 = 256 << 10;

/// The spaces to which a warp has stores on their way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct UnfinishedStores {
    pub global: bool,
    pub shared: bool,
}

/// All memory that the running block can reach.
pub(crate) struct Spaces<'a, 'm> {
    pub hazards: Hazards,
    launch: &'a Launch<'a>,
    global: Paged<&'a mut Memory<'m>>,
    shared: Paged<Shared>,
    local: Local,
    shared_bytes: u64,
    local_bytes: u64,
    in_global: Accessor,
    in_shared: Accessor,
    /// The spaces in which the next barrier orders nothing.
    pub unfinished: UnfinishedStores,
    /// Whether the block has used an atomic operation's result, as a lock or a ticket that can order its accesses.
    may_hold_lock: bool,
    /// The last instruction that loaded an undefined value.
    undefined_load: Option<u32>,
    /// Whether local memory or the heap may have changed since [`Self::take_change`].
    has_changed: bool,
}

impl<'a, 'm> Spaces<'a, 'm> {
    pub fn new(global: &'a mut Memory<'m>, launch: &'a Launch<'a>, warp_size: u32, shared: u32, local: u32) -> Self {
        global.settle();
        let accessor = |race| Accessor { epoch: 0, block_epoch: 0, thread: 0, warp_size: warp_size as u16, race };
        Self {
            hazards: Hazards::default(),
            launch,
            global: Paged::new(global),
            shared: Paged::new(Shared::new(launch.garbage)),
            local: Local::new(launch.garbage),
            shared_bytes: MOST_SHARED_BYTES.min(shared.into()),
            local_bytes: local.into(),
            in_global: accessor(HazardKind::GlobalRace),
            in_shared: accessor(HazardKind::SharedRace),
            unfinished: UnfinishedStores::default(),
            may_hold_lock: false,
            undefined_load: None,
            has_changed: false,
        }
    }

    pub fn begin_block(&mut self) {
        self.unfinished = UnfinishedStores::default();
        self.synchronise();
        self.in_global.block_epoch = self.in_global.epoch;
        self.in_shared.block_epoch = self.in_shared.epoch;
        self.may_hold_lock = false;
        self.shared.pages.spoil();
        self.local.clear();
    }

    pub fn synchronise(&mut self) {
        let unfinished = take(&mut self.unfinished);
        let pass = |accessor: Accessor, is_unfinished: bool, race| match is_unfinished {
            true => Accessor { race: HazardKind::UnfinishedStore, ..accessor },
            false => Accessor { race, epoch: accessor.epoch.saturating_add(1), ..accessor },
        };
        self.in_global = pass(self.in_global, unfinished.global, HazardKind::GlobalRace);
        self.in_shared = pass(self.in_shared, unfinished.shared, HazardKind::SharedRace);
        if !unfinished.shared {
            self.shared.settle();
            self.shared.pages.settle();
        }
    }

    #[inline]
    pub fn flag(&mut self, kind: HazardKind) {
        self.hazards.flag(kind, self.undefined_load.filter(|_| kind == HazardKind::UnwrittenValue));
    }

    /// Whether any memory may have changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        take(&mut self.has_changed) | take(&mut self.global.has_changed) | take(&mut self.shared.has_changed)
    }

    pub fn allocate(&mut self, bytes: u64) -> u64 {
        self.has_changed = true;
        self.global.pages.allocate(bytes)
    }

    /// `into` has one register for each 32 bits.
    #[inline(always)]
    pub fn load(&mut self, part: &mut Part, constants: Constants<'_>, into: &mut [Register]) -> Result<(), Stop> {
        let lanes = part.lanes;
        if !self.check(part, constants)? {
            clear(into, lanes);
            return Ok(());
        } else if part.lanes != lanes {
            clear(into, lanes);
        }
        let by = self.accessor(part.space);
        match part.space {
            Space::Global | Space::Generic => self.global.load(part, by, &mut self.hazards, into),
            Space::Shared => self.shared.load(part, by, &mut self.hazards, into),
            Space::Local => self.local.load(part, into),
            Space::Constant => constants.load(part, into),
        }
        if into.iter().any(|register| register.undefined & part.lanes != 0) {
            self.undefined_load = Some(self.hazards.instruction);
        }
        self.check_limit()
    }

    /// Loads for a whole warp from the launch's or the program's data.
    pub fn load_constants(&mut self, address: u64, constants: Constants<'_>, into: &mut [u32]) {
        // Compilers widen scalar loads past the end of the data, so only the first word must be there.
        if !constants.bounds(address).contains(&address) {
            self.flag(HazardKind::ConstantOverrun);
        }
        into.iter_mut().zip((address & !3..).step_by(4)).for_each(|(word, address)| *word = constants.word(address));
    }

    /// Loads for a whole warp from global memory, as its thread `thread`.
    pub fn load_scalar(&mut self, address: u64, thread: u32, into: &mut [u32]) -> Result<(), Stop> {
        let Some(bounds) = self.global_bounds(address)? else {
            into.fill(0);
            return Ok(());
        };
        if !bounds.contains(&address) {
            self.flag(HazardKind::GlobalOverrun);
        }
        if !address.is_multiple_of(4) {
            self.flag(HazardKind::Misaligned);
        }
        let by = self.accessor(Space::Global);
        self.global.load_scalar(address & !3, thread, by, &mut self.hazards, into);
        self.check_limit()
    }

    /// `values` has one register for each 32 bits.
    pub fn store(&mut self, part: &mut Part, values: &[Register]) -> Result<(), Stop> {
        if !self.check(part, Constants::default())? {
            return Ok(());
        }
        let by = self.accessor(part.space);
        match part.space {
            Space::Shared => self.shared.store(part, by, &mut self.hazards, values),
            Space::Local => {
                self.has_changed = true;
                self.local.store(part, values);
            }
            _ => {
                if values.iter().any(|value| value.undefined & part.lanes != 0) {
                    self.flag(HazardKind::UnwrittenValue);
                }
                self.global.store(part, by, &mut self.hazards, values);
            }
        }
        self.check_limit()
    }

    pub fn atomic(
        &mut self,
        part: &mut Part,
        is_ordered: bool,
        update: &mut dyn FnMut(usize, u64) -> u64,
        old: &mut [Register; 2],
    ) -> Result<(), Stop> {
        // Neither vendor has atomic operations on local memory.
        if part.space == Space::Local {
            self.flag(HazardKind::WildAddress);
            return Ok(());
        } else if !self.check(part, Constants::default())? {
            return Ok(());
        }
        let by = self.accessor(part.space);
        let manner = if is_ordered { Manner::OrderedAtomic } else { Manner::Atomic };
        let is_reversed = self.launch.is_reversed;
        for turn in lanes_of(if is_reversed { part.lanes.reverse_bits() } else { part.lanes }) {
            let lane = if is_reversed { LANES - 1 - turn } else { turn };
            let hazards = &mut self.hazards;
            let update = |old| update(lane, old);
            let (value, is_undefined) = match part.space {
                Space::Shared => self.shared.update(part, lane, by, manner, hazards, update),
                _ => self.global.update(part, lane, by, manner, hazards, update),
            };
            for (old, word) in old.iter_mut().zip([value as u32, (value >> 32) as u32]) {
                old.lanes[lane] = word;
                old.undefined |= u32::from(is_undefined) << lane;
            }
        }
        self.may_hold_lock |= is_ordered && part.space == Space::Global;
        self.check_limit()
    }

    /// Flags what is wrong with an access, leaves out the lanes that have no memory, and says whether any are left.
    #[inline(always)]
    fn check(&mut self, part: &mut Part, constants: Constants<'_>) -> Result<bool, Stop> {
        let (bounds, overrun) = match part.space {
            Space::Shared => (0..self.shared_bytes, HazardKind::SharedOverrun),
            Space::Local => (0..self.local_bytes, HazardKind::LocalOverrun),
            Space::Constant => (constants.bounds(part.first_address), HazardKind::ConstantOverrun),
            Space::Global | Space::Generic => match self.global_bounds(part.first_address)? {
                Some(bounds) => (bounds, HazardKind::GlobalOverrun),
                None => return Ok(false),
            },
        };
        if !part.is_aligned(part.alignment) {
            self.flag(HazardKind::Misaligned);
        }
        // Only addresses far below 2^63 have memory, so a difference is negative just when its top bit is set.
        let last = bounds.end.wrapping_sub(part.bytes.into());
        let margin = |address: u64| (address.wrapping_sub(bounds.start) | last.wrapping_sub(address)) as i64;
        let lowest = part.first_address & !part.spread;
        let highest = part.first_address | part.spread;
        if margin(lowest) | margin(highest) >= 0 || part.any_of(|it| margin(it) as u64) as i64 >= 0 {
            return Ok(true);
        }
        std::hint::cold_path();
        self.flag(overrun);
        let inside = part.lanes & mask_of(|lane| margin(part.addresses.of(lane)) >= 0);
        if part.space != Space::Global && inside != 0 {
            part.keep(inside);
        }
        Ok(part.space == Space::Global || inside != 0)
    }

    #[inline(always)]
    fn global_bounds(&mut self, address: u64) -> Result<Option<Range<u64>>, Stop> {
        let bounds = self.global.pages.bounds(address);
        if bounds.is_none() {
            if is_unbound(address) {
                return Err(Stop::UnboundAddress);
            }
            self.flag(HazardKind::WildAddress);
        }
        Ok(bounds)
    }

    #[inline]
    fn check_limit(&self) -> Result<(), Stop> {
        let touched = self.global.pages.touched_bytes() + self.local.touched_bytes();
        if touched > self.launch.limits.memory_bytes { Err(Stop::MemoryLimit) } else { Ok(()) }
    }

    fn accessor(&self, space: Space) -> Accessor {
        match space {
            Space::Shared => self.in_shared,
            _ if self.may_hold_lock => Accessor { race: HazardKind::AtomicOrder, ..self.in_global },
            _ => self.in_global,
        }
    }
}
