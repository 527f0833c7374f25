//! The launches that every pair gets, each of which changes one thing about the base.

use std::collections::VecDeque;

use warpwave_machine::Region;
use warpwave_schema::record::InputKind;

use super::aims::{Aim, Change};
use super::{Launched, Search};
use crate::element::Element;
use crate::inputs::{Case, Floats, Grain, Integers, Others, Portion, Scalars, pick, within};
use crate::judge::Outcome;
use crate::policy::{
    AIMED_STEPS, BUDGET, FAR_BLOCKS, FULL_SIZE, FURTHEST_THREADS, LEAST_THREADS, LONG_STEPS, LOOP_GROWTH,
    MIDDLE_BLOCKS, MOST_ALIASES, MOST_PLANTED, MOST_TILED, OVERDRAFT, SHAPE_SHARE, SIZE_STEPS, SIZE_THREADS, SIZES,
    VALUES_SHARE, WANDERINGS,
};
use crate::reason::Cause;

/// One change to the base.
#[derive(Clone, Debug, PartialEq)]
enum Probe {
    /// Several blocks along each axis, of which the last are partly filled, as this launch site makes them.
    Neighbours {
        site: usize,
    },
    /// A block far along one axis.
    Far {
        site: usize,
        axis: usize,
        distance: Distance,
    },
    /// The first threads past the size that bounds one axis.
    Edge {
        axis: usize,
    },
    /// The sizes that bound the first axis are so small that a thread too many cannot hide among the others.
    FewThreads,
    /// The first blocks past the end of the source's grid.
    Spare {
        site: usize,
        axis: usize,
    },
    /// A second block along an axis whose index the candidate does not read.
    WrongAxis {
        site: usize,
        axis: usize,
    },
    /// A block far past the end of the source's grid.
    Outside {
        site: usize,
        axis: usize,
    },
    /// Any one block, and any warp of it.
    Elsewhere,
    /// Other arguments, with other values.
    Draw(Scalars, Integers, Floats),
    Floats(Floats),
    Integers(Integers),
    /// One argument takes one of the [`SIZES`].
    Size {
        field: usize,
        step: usize,
    },
    /// One argument makes a grid-stride loop go round again.
    SecondTrip {
        field: usize,
    },
    /// One argument makes a loop over tiles of a block's size go round again, however long that takes.
    SecondTile {
        field: usize,
    },
    /// These buffers and arguments hold integers of any size.
    FullRange {
        regions: Vec<Region>,
        fields: Vec<usize>,
    },
    Negative {
        field: usize,
    },
    /// A float argument is a NaN.
    NanArgument {
        field: usize,
    },
    /// The arguments that size the grid are a large power of two, so that the last block is full.
    Full,
    /// A pointer that is written through is made the same as one that is only read through.
    Alias {
        field: usize,
        other: usize,
    },
    /// What the comparisons have asked for so far.
    Aims,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Distance {
    Middle,
    Far,
    Furthest,
}

/// How much may have been spent when a probe is still made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Priority {
    Always,
    Overdraft,
    Budget,
}

/// The kinds of float after the first few, from the ones that show the most faults.
const LATER_FLOATS: [Floats; 8] = [
    Floats::Zero,
    Floats::VeryNegative,
    Floats::SignedZeros,
    Floats::LargeMean,
    Floats::Negative,
    Floats::Infinities,
    Floats::Tiny,
    Floats::Denormals,
];

const LATER_DRAWS: [Probe; 7] = [
    Probe::Draw(Scalars::Round, Integers::Ramp, Floats::Eighths),
    Probe::Draw(Scalars::Tiny, Integers::Varied, Floats::Signed),
    Probe::Draw(Scalars::Rising, Integers::Bits, Floats::Positive),
    Probe::Draw(Scalars::Falling, Integers::Varied, Floats::Signed),
    Probe::Draw(Scalars::Mixed, Integers::Varied, Floats::Eighths),
    Probe::Draw(Scalars::Mixed, Integers::Index, Floats::Signed),
    Probe::Draw(Scalars::Mixed, Integers::Varied, Floats::Positive),
];

impl Search<'_, '_> {
    fn schedule(&self, site: usize) -> VecDeque<(Priority, Probe)> {
        let parameters = &self.pair.parameters;
        let buffers = &self.pair.buffers.0;
        let axes = || (0..3).filter(|&axis| self.has_axis(axis));
        let far = |site, distance| axes().map(move |axis| Probe::Far { site, axis, distance });
        let inputs = || (0..).map(Region).zip(buffers).filter(|(_, buffer)| !buffer.has_initial_value);
        let has_integers = |&(_, buffer): &(_, &crate::inputs::Buffer)| buffer.elements().any(Element::is_integer);
        let regions: Vec<Region> = inputs().filter(has_integers).map(|(region, _)| region).collect();
        let has_floats = inputs().flat_map(|(_, buffer)| buffer.elements()).any(|element| element.format().is_some());
        let floats =
            |kinds: &[Floats]| kinds.iter().filter(|_| has_floats).map(|&it| Probe::Floats(it)).collect::<Vec<_>>();
        let sizing: Vec<usize> = (0..3).flat_map(|axis| self.sites[site].grid_fields(axis, parameters)).collect();
        let free = || parameters.integer_fields().filter(|field| !sizing.contains(field));
        let is_unsigned = |element: Element| element.is_integer() && !element.is_signed();
        // Sums and products without a sign are defined whatever their size, so these may all be large at once.
        let unsigned = Probe::FullRange {
            regions: inputs().filter(|(_, buffer)| is_unsigned(buffer.filler)).map(|(region, _)| region).collect(),
            fields: free().filter(|&field| is_unsigned(parameters.fields[field].element)).collect(),
        };
        let others = (0..self.sites.len()).filter(|&other| other != site);
        // One other guess shows whether the block's size matters. Kernels whose threads work together often assume it.
        let others =
            others.take(if self.is_guessing { usize::from(self.least_grain() == Grain::Threads) } else { usize::MAX });

        let unread = axes().filter(|&axis| !self.pair.subjects.candidate.usage.block_axes.has(axis));
        let always = [Probe::Neighbours { site }].into_iter().chain(unread.map(|axis| Probe::WrongAxis { site, axis }));
        let always = always.chain(far(site, Distance::Far));
        let always = always.chain(axes().map(|axis| Probe::Spare { site, axis }));
        // A barrier at the end of a loop's body matters only from the second trip on.
        let lacks_barrier =
            self.base.as_ref().is_some_and(|it| it.runs.candidate.barriers < it.runs.reference.barriers);
        let tiled = parameters.integer_fields().filter(|_| lacks_barrier).take(MOST_TILED);
        let always = always.chain(tiled.map(|field| Probe::SecondTile { field }));
        let mut overdraft = vec![Probe::Draw(Scalars::Small, Integers::Signed, Floats::Eighths)];
        overdraft.extend(axes().map(|axis| Probe::Edge { axis }));
        overdraft.push(Probe::FewThreads);
        overdraft.extend(others.clone().map(|site| Probe::Neighbours { site }));
        overdraft.extend(floats(&[Floats::Wide, Floats::Nans, Floats::Large]));
        overdraft.extend(regions.iter().map(|&it| Probe::FullRange { regions: vec![it], fields: Vec::new() }).take(1));
        let mut budget = vec![Probe::Aims];
        // Small sizes put every bound within reach, and cost little.
        budget.push(Probe::Draw(Scalars::Small, Integers::Varied, Floats::Signed));
        budget.push(Probe::Draw(Scalars::Tiny, Integers::Bits, Floats::Signed));
        budget.push(Probe::FewThreads);
        budget.push(Probe::Elsewhere);
        budget.extend(free().map(|field| Probe::SecondTrip { field }).filter(|_| sizing.is_empty()));
        budget.extend(regions.iter().map(|&it| Probe::FullRange { regions: vec![it], fields: Vec::new() }).skip(1));
        let (sooner, later) = LATER_FLOATS.split_at(LATER_FLOATS.len() * 2 / 3);
        budget.extend(floats(sooner));
        budget.extend(free().map(|field| Probe::Size { field, step: 0 }));
        budget.extend(floats(later));
        budget.extend([Probe::Elsewhere, LATER_DRAWS[1].clone()]);
        let integers = [Integers::Ramp, Integers::All(0), Integers::Bits, Integers::All(-1), Integers::All(1)];
        budget.extend(integers.map(Probe::Integers).into_iter().filter(|_| !regions.is_empty()));
        budget.extend(self.aliases().into_iter().take(MOST_ALIASES));
        budget.extend([unsigned, LATER_DRAWS[0].clone()]);
        budget.extend(others.filter(|_| !self.is_guessing).flat_map(|site| far(site, Distance::Far)));
        budget.extend(
            free().filter(|&it| parameters.fields[it].element.is_signed()).map(|field| Probe::Negative { field }),
        );
        let float_fields = (0..parameters.fields.len()).filter(|&it| parameters.fields[it].element.format().is_some());
        budget.extend(float_fields.map(|field| Probe::NanArgument { field }));
        budget.extend((!sizing.is_empty()).then_some(Probe::Full));
        budget.extend(LATER_DRAWS.into_iter().skip(2).flat_map(|draw| [Probe::Elsewhere, draw]));
        budget.extend(std::iter::repeat_n(Probe::Elsewhere, WANDERINGS));
        let all = always.map(|probe| (Priority::Always, probe));
        let all = all.chain(overdraft.into_iter().map(|probe| (Priority::Overdraft, probe)));
        all.chain(budget.into_iter().map(|probe| (Priority::Budget, probe))).collect()
    }

    /// The pairs of pointers to one type that a caller could pass the same buffer.
    fn aliases(&self) -> Vec<Probe> {
        let Some(base) = self.base.as_ref().filter(|_| !self.pair.subjects.reference.has_restrict) else {
            return Vec::new();
        };
        let pointers =
            self.pair.parameters.fields.iter().enumerate().filter_map(|(index, field)| match field.element {
                Element::Pointer(Some(region)) => Some((index, region, self.pair.buffers.get(region)?)),
                _ => None,
            });
        let pointers = pointers.filter(|(.., buffer)| buffer.is_declared);
        let mut aliases = Vec::new();
        for (field, _, output) in pointers.clone().filter(|(_, region, _)| base.written.contains(region)) {
            let inputs =
                pointers.clone().filter(|(_, region, it)| !base.written.contains(region) && it.filler == output.filler);
            aliases.extend(inputs.map(|(other, ..)| Probe::Alias { field, other }));
        }
        aliases
    }

    /// Makes the launches of one round, for as long as the budget lasts.
    pub(super) fn follow_schedule(&mut self, round: u64) {
        let Some(site) = self.base.as_ref().map(|base| base.case.site) else { return };
        let mut schedule = self.schedule(site);
        let start = self.work;
        let budget = self.settings.scaled(BUDGET) / self.settings.rounds();
        if round > 0 {
            // A later round starts from other arguments, if they lead as far.
            let case = self.draw(site, Scalars::Mixed, Integers::Varied, Floats::Signed);
            let base = self.try_case(case, 0).filter(Launched::has_agreed);
            self.base =
                base.filter(|it| self.base.as_ref().is_some_and(|base| it.reach >= base.reach)).or(self.base.take());
        }
        let mut is_aiming = false;
        while !self.evidence.is_settled() && !self.is_lone_kernel_judged() {
            let spent = self.work - start;
            let allows = |priority| match priority {
                Priority::Always => true,
                Priority::Overdraft => spent < OVERDRAFT * budget,
                Priority::Budget => spent < budget,
            };
            // What only the candidate tests for is where a wrong one most likely goes wrong.
            let priority = |aim: &Aim| if aim.is_candidates { Priority::Overdraft } else { Priority::Budget };
            let waiting = self.aims.waiting.iter().enumerate().filter(|(_, aim)| is_aiming && allows(priority(aim)));
            if let Some((index, _)) = waiting.min_by_key(|(_, aim)| !aim.is_candidates) {
                let aim = self.aims.waiting.remove(index);
                self.follow_aim(&aim);
                continue;
            }
            let Some((priority, probe)) = schedule.pop_front() else { break };
            is_aiming |= probe == Probe::Aims;
            if allows(priority) {
                match self.probe(probe) {
                    Some((Priority::Budget, next)) => schedule.push_back((Priority::Budget, next)),
                    Some(next) => schedule.push_front(next),
                    None => {}
                }
            }
        }
    }

    /// The base, with new values of its own kinds.
    fn varied(&mut self) -> Option<Case> {
        let mut case = self.base.as_ref()?.case.clone();
        case.values.seed = self.random();
        // Where the source computes the grid from the sizes, every block has work, and each may see other things.
        let shape = self.shapes(&case)?.reference;
        let mut is_full = self.least_grain() == Grain::Threads;
        for (axis, blocks) in shape.grid.into_iter().enumerate() {
            let fields = self.sites[case.site].grid_fields(axis, &self.pair.parameters);
            let is_sized = blocks > 1 && !fields.is_empty();
            // A grid may instead have a block for each row, and another bound on its threads.
            let fills =
                |&field: &usize| self.pair.parameters.integer(&case.arguments, field) > shape.block[axis].into();
            let is_filled = is_sized && shape.block[axis] > blocks && fields.iter().any(fills);
            if is_sized {
                case.portion.focus[axis] = (self.random() % u64::from(blocks - 1)) as u32;
            }
            is_full &= is_filled || axis > 0 && shape.block[axis] == 1;
        }
        let first = if is_full { self.random() as u32 % shape.block_threads() } else { 0 };
        case.portion.threads = (self.least_grain() == Grain::Threads).then_some(first..first + 1);
        Some(case)
    }

    /// Tries new values in as few threads as show them.
    fn try_values(&mut self, mut case: Case) -> Option<Launched> {
        let first = case.portion.threads.as_ref().map_or(0, |threads| threads.start);
        self.fit(&mut case, VALUES_SHARE, Others::None, first)?;
        // Once extreme inputs have shown a difference, it only remains to see whether others do too.
        let is_known = self.evidence.differing.is_some() && case.kind(&self.pair.parameters).is_extreme();
        if is_known { None } else { self.try_case(case, 0) }
    }

    /// Tries an argument that may be the count of a loop, in a few threads.
    fn try_size(&mut self, mut case: Case, steps: u64) -> Option<Launched> {
        let first = case.portion.threads.as_ref().map_or(0, |threads| threads.start);
        let threads = (self.least_grain() == Grain::Threads).then_some(first..first + SIZE_THREADS);
        case.portion = Portion { others: Others::None, threads, ..case.portion };
        self.try_case(case, self.settings.scaled(steps))
    }

    /// Makes one probe, and gives the one that follows from it, if any.
    fn probe(&mut self, probe: Probe) -> Option<(Priority, Probe)> {
        let mut case = self.varied()?;
        let random = self.random();
        match probe {
            Probe::Neighbours { site } => {
                case.site = site;
                case.values.floats = Floats::Signed;
                self.try_neighbours(case).inspect(|launched| self.offer_as_base(launched));
            }
            Probe::Far { site, axis, distance } => return self.try_far(Case { site, ..case }, axis, distance),
            Probe::FewThreads => {
                let mut fields = self.sites[case.site].grid_fields(0, &self.pair.parameters);
                if fields.is_empty() {
                    fields = self.bound(&case, 0)?.fields;
                }
                for field in Some(fields).filter(|fields| !fields.is_empty())? {
                    case.arguments[field] = Scalars::Tiny.draw(random, field, 1) as u64;
                }
                case.portion = Portion::FIRST_BLOCK;
                self.try_values(case);
            }
            Probe::Edge { axis } => {
                self.focus_on_edge(&mut case, axis)?;
                self.try_case(case, 0);
            }
            Probe::Spare { site, axis } => _ = self.compare_guards(Case { site, ..case }, axis),
            Probe::WrongAxis { site, axis } => _ = self.compare_axes(Case { site, ..case }, axis),
            Probe::Outside { site, axis } => _ = self.look_outside(Case { site, ..case }, axis),
            Probe::Elsewhere if self.evidence.agreed.candidate.is_complete() => {}
            Probe::Elsewhere => {
                case.values.floats = pick(random, &[Floats::Signed, Floats::Eighths]);
                let mut case = self.with_neighbours(case)?;
                let shape = self.shapes(&case)?.reference;
                case.portion.focus = shape.grid.map(|blocks| (self.random() % u64::from(blocks)) as u32);
                self.fit(&mut case, VALUES_SHARE, Others::None, random as u32 % shape.block_threads())?;
                self.try_case(case, 0).inspect(|launched| self.offer_as_base(launched));
            }
            Probe::Draw(scalars, integers, floats) => {
                let mut case = self.draw(case.site, scalars, integers, floats);
                self.fit(&mut case, VALUES_SHARE, Others::None, 0)?;
                self.try_case(case, 0).inspect(|launched| self.offer_as_base(launched));
            }
            Probe::Floats(floats) => {
                case.values.floats = floats;
                let drawn = self.pair.parameters.draw(random, Scalars::Small, floats, false);
                for (index, field) in self.pair.parameters.fields.iter().enumerate() {
                    if matches!(field.element, Element::Float(_)) {
                        case.arguments[index] = drawn[index];
                    }
                }
                self.try_values(case);
            }
            Probe::Integers(integers) => {
                case.values.integers = integers;
                case.values.floats = Floats::Signed;
                self.try_values(case);
            }
            Probe::Size { field, step } => return self.try_larger(case, field, step),
            Probe::SecondTrip { field } => {
                let shape = self.shapes(&case)?.reference;
                let threads = i64::from(shape.grid[0]) * i64::from(shape.block[0]);
                case.arguments[field] = (2 * threads + within(random, 1..=threads)).min(i32::MAX.into()) as u64;
                self.try_size(case, 0);
            }
            Probe::SecondTile { field } => {
                let shapes = self.shapes(&case).filter(|it| it.candidate.block_threads() > LEAST_THREADS)?;
                case.arguments[field] = 2 * u64::from(shapes.reference.block[0]);
                case.portion = Portion::FIRST_BLOCK;
                self.try_case(case, self.settings.scaled(LONG_STEPS));
            }
            Probe::FullRange { regions, fields } if regions.len() + fields.len() > 0 => {
                case.values.full_range = regions;
                fields.into_iter().for_each(|field| case.arguments[field] = self.random() | (1 << 31));
                self.try_values(case.clone());
                // Such an index can lie outside all memory, and a block that reads just one may draw a small one.
                case.values.wide = Integers::Large;
                self.try_values(case);
            }
            Probe::Negative { field } => {
                case.arguments[field] = within(random, -9..=-1) as u64;
                self.try_values(case);
            }
            Probe::NanArgument { field } => {
                case.arguments[field] = self.pair.parameters.fields[field].element.bits_of(f64::NAN);
                self.try_values(case);
            }
            Probe::Full => {
                for field in (0..3).flat_map(|axis| self.sites[case.site].grid_fields(axis, &self.pair.parameters)) {
                    case.arguments[field] = FULL_SIZE;
                }
                let last = self.shapes(&case)?.reference.block_threads();
                case.portion.focus = [u32::MAX; 3];
                self.fit(&mut case, VALUES_SHARE, Others::None, last)?;
                self.try_case(case, 0);
            }
            Probe::Alias { field, other } => {
                case.arguments[field] = case.arguments[other];
                self.try_values(case);
            }
            Probe::FullRange { .. } | Probe::Aims => {}
        }
        None
    }

    /// `case` with at least two blocks along each axis, where its site allows that.
    pub(super) fn with_neighbours(&mut self, mut case: Case) -> Option<Case> {
        (0..3).for_each(|axis| self.raise_grid(&mut case, axis, 1));
        for axis in (0..3).filter(|&axis| self.has_axis(axis)).collect::<Vec<_>>() {
            // Another block along the first axis keeps a grid of two axes from being square.
            self.extend(&mut case, axis, 2 + i64::from(axis == 0 && self.has_axis(1)))?;
        }
        Some(case)
    }

    fn try_neighbours(&mut self, case: Case) -> Option<Launched> {
        let mut case = self.with_neighbours(case)?;
        case.portion.focus = [0; 3];
        // The last threads of a block have not run yet.
        let last = self.shapes(&case)?.reference.block_threads();
        self.fit(&mut case, SHAPE_SHARE, Others::Ends, last)?;
        // The base predicts too few steps if most of its warps had nothing to do.
        let launched = self.try_case(case, self.settings.scaled(AIMED_STEPS))?;
        let launched = self.try_long_words(&launched).unwrap_or(launched);
        // Each of these blocks was given work.
        self.evidence.add_work_of_later_block(&launched);
        Some(launched)
    }

    fn try_far(&mut self, mut case: Case, axis: usize, distance: Distance) -> Option<(Priority, Probe)> {
        (0..3).for_each(|axis| self.raise_grid(&mut case, axis, 1));
        let random = self.random();
        let shape = self.shapes(&case)?.reference;
        let position = match distance {
            Distance::Middle => within(random, MIDDLE_BLOCKS),
            Distance::Far => within(random, FAR_BLOCKS),
            Distance::Furthest => within(random, FURTHEST_THREADS) / i64::from(shape.block[axis]),
        };
        let site = case.site;
        let is_reached = self.reach(&mut case, axis, position).is_some();
        let is_last = is_reached && i64::from(case.portion.focus[axis]) < position;
        // The last block of a large grid runs too, in the threads that are sure to have work.
        match distance {
            Distance::Middle => self.fit(&mut case, VALUES_SHARE, Others::Ends, 0),
            _ => self.fit(&mut case, VALUES_SHARE, Others::None, (random >> 32) as u32 % shape.block_threads()),
        };
        let is_near = i64::from(case.portion.focus[axis]) <= *MIDDLE_BLOCKS.start();
        let steps = if distance == Distance::Middle { self.settings.scaled(SIZE_STEPS) } else { 0 };
        let has_agreed = is_reached && self.try_case(case, steps).is_some_and(|launched| launched.has_agreed());
        let next = |priority, distance| Some((priority, Probe::Far { site, axis, distance }));
        let is_fixed = self.sites[site].is_constant(axis, &self.pair.parameters);
        match distance {
            Distance::Far if is_fixed && is_last && (has_agreed || is_near) => {
                Some((Priority::Always, Probe::Outside { site, axis }))
            }
            Distance::Far if is_reached && is_near => None,
            Distance::Far if !has_agreed => next(Priority::Always, Distance::Middle),
            Distance::Far if !is_last => next(Priority::Budget, Distance::Furthest),
            Distance::Far | Distance::Furthest => next(Priority::Budget, Distance::Middle),
            Distance::Middle => None,
        }
    }

    /// Gives an argument one of the sizes, and then the next unless it has turned out to count a loop.
    fn try_larger(&mut self, mut case: Case, field: usize, step: usize) -> Option<(Priority, Probe)> {
        let random = self.random();
        // The sizes that make the grid are large too, since a fault may need both.
        self.raise_grid(&mut case, 0, 2);
        case.arguments[field] = match SIZES.get(step) {
            Some(size) => within(random, size.clone()) as u64,
            None => random | (1 << 31),
        };
        let launched = self.try_size(case, if step == 0 { SIZE_STEPS } else { 0 })?;
        let is_flat = launched.runs.reference.steps <= LOOP_GROWTH * self.expected_steps(&launched.case)?;
        // Only a type without a sign, or a wider one, has numbers past the last size.
        let element = self.pair.parameters.fields[field].element;
        let steps = SIZES.len() + usize::from(!element.is_signed() || element.bytes() == 8);
        let goes_on = is_flat && !launched.was_too_long() && step + 1 < steps;
        goes_on.then_some((Priority::Budget, Probe::Size { field, step: step + 1 }))
    }

    /// The case that an aim asks for. It takes along the other values that are waiting to be planted in its parent.
    pub(super) fn aimed(&mut self, aim: &Aim) -> Option<Case> {
        let mut case = Case::clone(&aim.parent);
        match aim.change {
            Change::Argument { field, bits } => case.arguments[field] = bits,
            Change::Block { axis, position } => {
                self.reach(&mut case, axis, position)?;
                case.portion = Portion { others: Others::None, threads: None, ..case.portion };
            }
            Change::Plant(first) => {
                let is_sibling =
                    |other: &mut Aim| other.parent == aim.parent && matches!(other.change, Change::Plant(_));
                let siblings = self.aims.waiting.extract_if(.., is_sibling).take(MOST_PLANTED - 1);
                let planted = siblings.filter_map(|it| if let Change::Plant(it) = it.change { Some(it) } else { None });
                case.values.planted.splice(0..0, planted.chain([first]));
                case.values.planted.truncate(MOST_PLANTED);
            }
        }
        if case.portion.others == Others::All {
            case.portion.others = Others::Ends;
        }
        Some(case)
    }

    fn follow_aim(&mut self, aim: &Aim) -> Option<()> {
        let case = self.aimed(aim)?;
        let is_large = |field| self.pair.parameters.integer(&case.arguments, field) >= *SIZES[0].start() / 4;
        let launched = match aim.change {
            Change::Argument { field, .. }
                if self.pair.parameters.fields[field].element.is_integer() && is_large(field) =>
            {
                let launched = self.try_size(case, AIMED_STEPS);
                // The candidate may do anything past a bound of its own that no run can reach.
                let is_unreached =
                    launched.as_ref().is_some_and(|it| it.was_too_long() && it.kind == InputKind::LargeSize);
                if is_unreached && !self.aims.has_reference_asked(aim.change) {
                    self.evidence.veto.get_or_insert(Cause::UnreachedBound);
                }
                launched
            }
            Change::Block { .. } => self.try_case(case, self.settings.scaled(AIMED_STEPS)),
            Change::Argument { .. } | Change::Plant(_) => self.try_values(case),
        }?;
        // A smaller size can leave the threads that met the comparison without work.
        if matches!((aim.change, &launched.outcome), (Change::Argument { .. }, Outcome::Idle)) {
            self.try_values(Case { portion: Portion::FIRST_BLOCK, ..launched.case.clone() });
        }
        if launched.kind == InputKind::Ordinary {
            self.offer_as_base(&launched);
        }
        Some(())
    }
}
