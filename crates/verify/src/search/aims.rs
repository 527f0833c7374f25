//! Learns from the values that comparisons see which inputs would send them the other way.
//!
//! A comparison can come out less, equal or greater, and each may be the one in which a port is wrong. If one operand
//! lies on a straight line with an argument or a thread's position over several launches, or with a loaded value over
//! the lanes of a warp, then the line says what that input must be for the operand to meet the other.

use std::rc::Rc;

use warpwave_machine::{
    Direction, KeptAddresses, LANES, LaneComparison, LaneType, Memory, Orders, PAGE_BYTES, Region, Relation, Site,
    Space, Touch, Tracer, lanes_of,
};

use crate::element::Element;
use crate::inputs::{Case, Planted, Shape, dimensions};
use crate::pair::Pair;
use crate::policy::{MOST_UNTRACED, OBSERVATIONS, RECENT_LOADS};
use crate::sides::{Side, Sides};

/// A change to the inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    Argument {
        field: usize,
        bits: u64,
    },
    /// A block at this position must run.
    Block {
        axis: usize,
        position: i64,
    },
    Plant(Planted),
}

/// A change that should send a comparison of `parent` another way.
#[derive(Clone, Debug)]
pub(super) struct Aim {
    pub change: Change,
    pub parent: Rc<Case>,
    /// Whether only the candidate asks for it, so that it may lead into code that the reference does not have.
    pub is_candidates: bool,
}

/// What a comparison saw in one thread.
#[derive(Clone)]
struct Observation {
    operands: [f64; 2],
    case: Rc<Case>,
    /// The position of its block, and its own in the grid, along each axis.
    block: [u32; 3],
    thread: [u32; 3],
    block_size: [u32; 3],
}

/// What is known of one comparison.
#[derive(Clone, Default)]
struct Watched {
    /// For equal, less and greater, whether that has been seen or aimed at.
    settled: [bool; 3],
    is_float: bool,
    observations: Vec<Observation>,
    has_been_traced: bool,
    /// The orders that the present run has seen, or that are settled.
    seen: [bool; 3],
    /// Of the present run: the block of its last visit and how it came out there, and its first visit in that block.
    last: Option<(u32, u32)>,
    sighting: Option<(u32, [f64; 2])>,
}

#[derive(Clone, Copy, Default)]
struct Load {
    first_thread: u32,
    lanes: u32,
    bytes: u32,
    addresses: KeptAddresses,
}

/// A comparison of a constant with values that differ from lane to lane, and the loads that came before it.
struct Sample {
    instruction: usize,
    lanes: u32,
    constant: f64,
    values: [f64; LANES],
    loads: Vec<Load>,
}

/// Watches the comparisons of one kernel.
#[derive(Default)]
pub(super) struct Observer {
    /// By instruction.
    watched: Vec<Option<Box<Watched>>>,
    block_threads: u32,
    visited: Vec<usize>,
    /// The last loads of the present run, each in the place of its number among all `load_count`.
    loads: [Load; RECENT_LOADS],
    load_count: usize,
    samples: Vec<Sample>,
}

impl Tracer for Observer {
    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        if touch.space == Space::Global && touch.direction == Direction::Load {
            let load = &mut self.loads[self.load_count % RECENT_LOADS];
            load.first_thread = site.first_thread;
            load.lanes = site.lanes;
            load.bytes = touch.bytes;
            load.addresses.set(touch.addresses);
            self.load_count += 1;
        }
    }

    fn compared(&mut self, site: &Site, compared: &LaneComparison<'_>) {
        let instruction = site.instruction as usize;
        if self.watched.len() <= instruction {
            self.watched.resize_with(instruction + 1, || None);
        }
        let watched = self.watched[instruction].get_or_insert_default();
        if watched.seen == [true; 3] || site.lanes == 0 {
            return;
        }
        let block = site.first_thread / self.block_threads;
        if watched.last == Some((block, compared.holds)) {
            return;
        }
        let LaneComparison { kind, relation, holds, operands } = *compared;
        let Orders { less, equal, greater } = operands.orders();
        for (seen, lanes) in watched.seen.iter_mut().zip([equal, less, greater]) {
            *seen |= lanes & site.lanes != 0;
        }
        // To a test for equality, less and greater are one direction.
        if relation.has(Relation::LESS) == relation.has(Relation::GREATER) {
            let is_unequal = watched.seen[1..].contains(&true);
            watched.seen[1..].fill(is_unequal);
        }
        let first = site.lanes.trailing_zeros() as usize;
        if watched.last.is_none() {
            self.visited.push(instruction);
        }
        if watched.last.replace((block, holds)).is_none_or(|(last, _)| last != block) {
            // A test of a range subtracts its start and compares without a sign. Only the signed value lies on a line.
            let signed = |number: f64| match kind {
                LaneType::Integer(integer) if integer.bits() == 32 => f64::from(number as i64 as i32),
                _ => number,
            };
            let operands = [operands.left(first), operands.right(first)].map(signed);
            watched.sighting = Some((site.first_thread.wrapping_add(first as u32), operands));
        }
        watched.is_float = kind.format().is_some();
        if std::mem::replace(&mut watched.has_been_traced, true) || watched.seen == [true; 3] || self.load_count == 0 {
            return;
        }
        let sides: [&dyn Fn(usize) -> f64; 2] = [&|lane| operands.left(lane), &|lane| operands.right(lane)];
        for (varying, fixed) in [(sides[0], sides[1]), (sides[1], sides[0])] {
            let constant = fixed(first);
            if constant.is_finite() && lanes_of(site.lanes).all(|lane| fixed(lane) == constant) {
                let values = std::array::from_fn(varying);
                let recent =
                    (0..self.load_count).rev().take(RECENT_LOADS).map(|number| self.loads[number % RECENT_LOADS]);
                let loads = recent.filter(|load| load.first_thread == site.first_thread).collect();
                self.samples.push(Sample { instruction, lanes: site.lanes, constant, values, loads });
            }
        }
    }
}

/// `output = slope * input + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Line {
    slope: f64,
    offset: f64,
}

impl Line {
    /// The line on which all `(input, output)` lie. Any two points lie on one, so it takes a third, unless the slope
    /// is 1; and one point is enough if the output is the input.
    fn through(points: impl Iterator<Item = (f64, f64)> + Clone) -> Option<Self> {
        let mut points = points.filter(|(input, output)| input.is_finite() && output.is_finite());
        let (input, output) = points.next()?;
        let Some((second, second_output)) = points.clone().find(|point| point.0 != input) else {
            let is_same = input == output && input != 0.0 && points.all(|point| point.1 == output);
            return is_same.then_some(Self { slope: 1.0, offset: 0.0 });
        };
        let slope = (second_output - output) / (second - input);
        let line = Self { slope, offset: output - slope * input };
        // A float's 24 bits leave about this much of the slope after a subtraction.
        let is_on = |(input, output): (f64, f64)| {
            (slope * input + line.offset - output).abs() <= 1e-4 * (output.abs() + (slope * input).abs())
        };
        let has_third = points.clone().any(|point| point.0 != input && point.0 != second);
        (slope != 0.0 && (has_third || slope == 1.0) && points.all(is_on)).then_some(line)
    }

    fn input_for(self, output: f64) -> f64 {
        (output - self.offset) / self.slope
    }
}

/// What both kernels' comparisons have asked for.
#[derive(Default)]
pub(super) struct Aims {
    pub observers: Sides<Observer>,
    pub waiting: Vec<Aim>,
    asked: Vec<Change>,
    asked_by_reference: Vec<Change>,
}

impl Aims {
    /// Must come before each launch that the observers watch.
    pub fn begin(&mut self, shapes: Sides<Shape>) {
        for side in Side::BOTH {
            self.observers[side].block_threads = shapes[side].block_threads();
            self.observers[side].load_count = 0;
        }
    }

    /// Adds the aims that the launch just watched suggests. `initial` is the memory that it began with.
    /// Unless the launch `counts`, what it saw must be seen again.
    pub fn learn(&mut self, pair: &Pair, case: &Case, shapes: Sides<Shape>, initial: &Memory, counts: bool) {
        let case = Rc::new(case.clone());
        for side in Side::BOTH {
            let observer = &mut self.observers[side];
            let mut changes = Vec::new();
            for sample in std::mem::take(&mut observer.samples) {
                let watched = observer.watched[sample.instruction].as_ref().filter(|it| it.seen != [true; 3]);
                changes.extend(watched.and_then(|it| sample.plant(it.is_float, pair, initial)).map(Change::Plant));
            }
            for instruction in std::mem::take(&mut observer.visited) {
                let Some(watched) = &mut observer.watched[instruction] else { continue };
                watched.last = None;
                if counts {
                    watched.settled = watched.seen;
                    if watched.settled != [true; 3] && watched.observations.len() < OBSERVATIONS {
                        watched.observe(&case, shapes[side]);
                        changes.extend(watched.changes(pair));
                    }
                }
                watched.seen = watched.settled;
            }
            for change in changes {
                self.ask(Aim { change, parent: case.clone(), is_candidates: side == Side::Candidate });
            }
        }
    }

    /// Whether the reference too tests an argument for about this value. Compilers move a bound by an unroll factor.
    pub fn has_reference_asked(&self, change: Change) -> bool {
        self.asked_by_reference.iter().any(|&other| match (change, other) {
            (Change::Argument { field, bits }, Change::Argument { field: theirs, bits: near }) => {
                field == theirs && bits.abs_diff(near) <= LANES as u64
            }
            _ => false,
        })
    }

    fn ask(&mut self, aim: Aim) {
        self.asked_by_reference.extend((!aim.is_candidates).then_some(aim.change));
        if !self.asked.contains(&aim.change) {
            self.asked.push(aim.change);
            self.waiting.push(aim);
        } else if let Some(same) = self.waiting.iter_mut().find(|other| other.change == aim.change) {
            same.is_candidates &= aim.is_candidates;
        }
    }
}

impl Watched {
    fn observe(&mut self, case: &Rc<Case>, shape: Shape) {
        let Some((thread, operands)) = self.sighting.take() else { return };
        let position = |size, index| {
            let position = dimensions(size).position(index);
            [position.x, position.y, position.z]
        };
        let block = position(shape.grid, thread / shape.block_threads());
        let within = position(shape.block, thread % shape.block_threads());
        let thread = std::array::from_fn(|axis| block[axis].wrapping_mul(shape.block[axis]).wrapping_add(within[axis]));
        self.observations.push(Observation { operands, case: case.clone(), block, thread, block_size: shape.block });
    }

    /// The changes to arguments and positions that would give the orders not yet seen.
    fn changes(&mut self, pair: &Pair) -> Vec<Change> {
        let mut changes = Vec::new();
        let Some(latest) = self.observations.last() else { return changes };
        for (own, other) in [(0, 1), (1, 0)] {
            let target = latest.operands[other];
            let line = |input: &dyn Fn(&Observation) -> f64| {
                Line::through(self.observations.iter().map(|it| (input(it), it.operands[own])))
                    .filter(|_| target.is_finite())
            };
            for (field, element) in pair.parameters.fields.iter().map(|field| field.element).enumerate() {
                let bits = latest.case.arguments[field];
                if matches!(element, Element::Pointer(_)) {
                    // A pointer is tested whole or by its two words, of which only the upper one is its own.
                    let is_tested = [bits, bits >> 32].iter().any(|&it| it != 0 && it as f64 == latest.operands[own]);
                    changes.extend((is_tested && target == 0.0).then_some(Change::Argument { field, bits: 0 }));
                } else if element != Element::Bool
                    && (self.is_float || element.is_integer())
                    && let Some(line) = line(&|it| element.value(it.case.arguments[field]))
                {
                    let met = line.input_for(target);
                    let step = if element.is_integer() { 1.0 } else { (met.abs() / 2.0).max(f32::EPSILON.into()) };
                    // The left operand is the lesser if it falls, or if the right one rises.
                    let less = step * line.slope.signum() * if own == 0 { -1.0 } else { 1.0 };
                    let wanted = [met, met + less, met - less].into_iter().zip(self.settled).filter(|(_, done)| !done);
                    changes.extend(wanted.map(|(value, _)| Change::Argument { field, bits: element.bits_of(value) }));
                }
            }
            for axis in 0..3 {
                let by_block = line(&|it| it.block[axis].into()).map(|line| line.input_for(target));
                let by_thread = || Some(line(&|it| it.thread[axis].into())?.input_for(target));
                let position = by_block.or_else(|| Some(by_thread()? / f64::from(latest.block_size[axis])));
                // The block before is the last on the near side of a bound.
                let positions = position.into_iter().flat_map(|it| [it as i64, it as i64 - 1]).filter(|&it| it >= 0);
                changes.extend(positions.map(|position| Change::Block { axis, position }));
            }
        }
        if !changes.is_empty() {
            self.settled = [true; 3];
        }
        changes
    }
}

impl Sample {
    /// The value that a buffer must hold for the operands to meet.
    fn plant(&self, is_float: bool, pair: &Pair, initial: &Memory) -> Option<Planted> {
        let traced = self.loads.iter().find_map(|load| self.trace(load, pair, initial));
        let first = self.values[self.lanes.trailing_zeros() as usize];
        let size = self.constant.abs();
        // A thread's index varies too, but in even steps.
        let is_data = lanes_of(self.lanes).any(|lane| self.values[lane] != first)
            && Line::through(lanes_of(self.lanes).map(|lane| (lane as f64, self.values[lane]))).is_none();
        let is_plain = size == 0.0 || (1.0 / MOST_UNTRACED..=MOST_UNTRACED).contains(&size);
        traced.or((is_data && is_plain).then_some(Planted { region: None, is_float, value: self.constant }))
    }

    /// The same, if the values come from an element of `load`.
    fn trace(&self, load: &Load, pair: &Pair, initial: &Memory) -> Option<Planted> {
        let lanes = self.lanes & load.lanes;
        let (region, start) = Region::locate(load.addresses.of(lanes_of(lanes).next()?))?;
        let buffer = pair.buffers.get(region).filter(|buffer| !buffer.has_initial_value)?;
        let mut page = [0; PAGE_BYTES];
        let mut page_start = None;
        let mut within = 0;
        while within < i64::from(load.bytes) {
            let element = buffer.field_at(start + within).element;
            let mut loaded = [0.0; LANES];
            for lane in lanes_of(lanes) {
                let offset = (load.addresses.of(lane).wrapping_sub(region.address()) as i64).wrapping_add(within);
                let bytes = element.bytes() as i64;
                // Neighbouring lanes mostly read one page, which is then fetched once.
                let is_held = |start: &i64| (0..=PAGE_BYTES as i64 - bytes).contains(&offset.wrapping_sub(*start));
                let start = page_start.filter(is_held).unwrap_or_else(|| {
                    let start = if offset % bytes == 0 { offset & -(PAGE_BYTES as i64) } else { offset };
                    initial.read(region, start, &mut page);
                    *page_start.insert(start)
                });
                loaded[lane] = element.value(element.read(&page[(offset - start) as usize..]));
            }
            if let Some(line) = Line::through(lanes_of(lanes).map(|lane| (loaded[lane], self.values[lane]))) {
                let value = element.value(element.bits_of(line.input_for(self.constant)));
                let is_float = element.format().is_some();
                return value.is_finite().then_some(Planted { region: Some(region), is_float, value });
            }
            within += element.bytes() as i64;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(points: &[(f64, f64)]) -> Option<Line> {
        Line::through(points.iter().copied())
    }

    #[test]
    fn a_line_needs_more_points_than_chance_gives() {
        assert_eq!(line(&[(37.0, 37.0)]), Some(Line { slope: 1.0, offset: 0.0 }));
        assert_eq!(line(&[(37.0, 36.0), (5.0, 4.0)]), Some(Line { slope: 1.0, offset: -1.0 }));
        assert_eq!(line(&[(1.0, 10.0), (2.0, 13.0), (5.0, 22.0)]).map(|it| it.input_for(1000.0)), Some(331.0));
        for points in [&[(37.0, 36.0)][..], &[(1.0, 10.0), (2.0, 13.0)], &[(1.0, 1.0), (2.0, 4.0), (3.0, 9.0)]] {
            assert_eq!(line(points), None);
        }
    }
}
