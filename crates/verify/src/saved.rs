//! Writes a case down as a launch file that holds just the values that either kernel uses.

use std::collections::BTreeMap;
use std::ops::Range;

use warpwave_machine::{Memory, PAGE_BYTES, Region, Site, Space, Touch, Tracer, lanes_of};

use crate::element::Element;
use crate::inputs::{self, Case, Shape, dimensions};
use crate::launch_file::{
    Argument, Buffer, GivenVariable, LaunchFile, Number, NumberType, Passed, Pointee, StoredPointer,
};
use crate::pair::{Disturbance, Pair, Runnable};
use crate::policy::MOST_SAVED_BYTES;
use crate::sides::{Side, Sides};

/// The bytes that runs use, from the first to the last in each page.
#[derive(Default)]
struct Footprint(BTreeMap<(Region, i64), Range<i64>>);

impl Footprint {
    fn add(&mut self, region: Region, bytes: Range<i64>) {
        let used = self.0.entry((region, bytes.start.div_euclid(PAGE_BYTES as i64))).or_insert(bytes.clone());
        *used = used.start.min(bytes.start)..used.end.max(bytes.end);
    }

    fn of(&self, region: Region) -> impl DoubleEndedIterator<Item = &Range<i64>> {
        self.0.range((region, i64::MIN)..=(region, i64::MAX)).map(|(_, bytes)| bytes)
    }
}

impl Tracer for Footprint {
    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        let lanes = lanes_of(if touch.space == Space::Global { site.lanes } else { 0 });
        let mut addresses = lanes.map(|lane| touch.addresses.of(lane)).peekable();
        while let Some(first) = addresses.next() {
            // To look a page up is slow, and rising addresses in one page need that only once.
            let mut last = first;
            while let Some(next) = addresses.next_if(|&next| next >= last && next ^ first < PAGE_BYTES as u64) {
                last = next;
            }
            if let Some((region, offset)) = Region::locate(first) {
                self.add(region, offset..offset + (last - first) as i64 + i64::from(touch.bytes));
            }
        }
    }
}

/// `case` as the reference is launched, or `None` if it has too many values. Each kernel runs for at most `steps`.
pub(crate) fn launch(pair: &Pair, case: &Case, shapes: Sides<Shape>, steps: u64) -> Option<LaunchFile> {
    let loaded = pair.with(case, shapes);
    let mut footprint = Footprint::default();
    for side in Side::BOTH {
        loaded.run(side, steps, Disturbance::None, Some(&mut footprint));
    }
    // SASS reads its constants from a bank, which no tracer sees.
    for constant in
        Side::BOTH.iter().filter(|&&it| pair.subjects[it].reads_bank(3)).flat_map(|&it| &pair.bindings[it].constants)
    {
        footprint.add(constant.region, 0..constant.bytes as i64);
    }
    if footprint.0.values().map(|bytes| bytes.end - bytes.start).sum::<i64>() > MOST_SAVED_BYTES {
        return None;
    }
    let writer = Writer { pair, footprint, initial: loaded.contents.reference.memory() };
    let mut buffers: BTreeMap<Region, Buffer> =
        (0..).map(Region).zip(&pair.buffers.0).map(|(region, it)| (region, writer.buffer(region, it))).collect();
    let arguments = writer.arguments(case, &mut buffers);
    let variables = buffers.extract_if(.., |&region, _| writer.is_variable(region));
    let variables = variables.filter_map(|(region, buffer)| writer.variable(region, buffer)).collect();
    let shape = shapes.reference;
    let position = |&number: &u32| dimensions(shape.grid).position(number);
    Some(LaunchFile {
        kernel: Some(pair.subjects.reference.signature.name.to_string()).filter(|name| !name.is_empty()),
        shared_bytes: shape.dynamic_shared_bytes,
        blocks: shape.blocks_of(&case.portion).map(|blocks| blocks.iter().map(position).collect()),
        buffers: buffers.into_values().collect(),
        variables,
        ..LaunchFile::new(dimensions(shape.grid), dimensions(shape.block), arguments)
    })
}

struct Writer<'w> {
    pair: &'w Pair<'w>,
    footprint: Footprint,
    initial: Memory<'w>,
}

fn number_type(element: Element) -> NumberType {
    let untyped = if element == Element::Word { NumberType::Int32 } else { NumberType::Uint64 };
    element.number_type().unwrap_or(untyped)
}

impl Writer<'_> {
    fn name(&self, region: Region) -> String {
        match self.pair.variables.all.get(usize::from(region.0)) {
            Some(placed) => placed.defined.reference.name.clone(),
            None => format!("buffer{}", region.0),
        }
    }

    fn buffer(&self, region: Region, described: &inputs::Buffer) -> Buffer {
        let size = described.filler.bytes() as i64;
        let whole = |bytes: &Range<i64>| bytes.start.div_euclid(size)..(bytes.end + size - 1).div_euclid(size);
        let used = || self.footprint.of(region).map(whole);
        let indices = match described.bytes {
            Some(bytes) => 0..bytes as i64 / size,
            None => used().next().map_or(0, |it| it.start.min(0))..used().map(|it| it.end).max().unwrap_or(0).max(1),
        };
        let mut buffer = Buffer::zeros(number_type(described.filler), indices);
        buffer.name = Some(self.name(region));
        for indices in used() {
            let start = indices.start * size;
            let mut bytes = vec![0; ((indices.end - indices.start) * size) as usize];
            self.initial.read(region, start, &mut bytes);
            for (at_byte, word) in (start..).step_by(8).zip(bytes.as_chunks_mut::<8>().0) {
                let is_pointer = matches!(described.field_at(at_byte).element, Element::Pointer(_));
                if let Some((to, plus_bytes)) = Region::locate(u64::from_le_bytes(*word)).filter(|_| is_pointer) {
                    buffer.pointers.push(StoredPointer { at_byte, to: self.name(to), plus_bytes });
                    *word = [0; 8];
                }
            }
            buffer.write(start, &bytes);
        }
        buffer
    }

    /// The arguments, each pointer with its own buffer, which is taken out of `buffers`.
    fn arguments(&self, case: &Case, buffers: &mut BTreeMap<Region, Buffer>) -> Vec<Argument> {
        let parameters = &self.pair.parameters;
        let mut passed = |index: usize| {
            let element = parameters.fields[index].element;
            let bits = case.arguments[index];
            let Element::Pointer(own) = element else {
                return Passed::Number(Number::read(number_type(element), &bits.to_le_bytes()[..element.bytes()]));
            };
            let buffer = own.and_then(|own| buffers.remove(&own));
            let target = Region::locate(bits);
            let is_named = case.arguments.iter().filter(|&&other| other == bits).count() > 1;
            match buffer.filter(|_| own == target.map(|(region, _)| region)) {
                Some(mut buffer) => {
                    buffer.name = buffer.name.filter(|_| is_named);
                    Passed::Buffer(buffer)
                }
                None => Passed::Pointer(target.map(|(to, plus_bytes)| Pointee { name: self.name(to), plus_bytes })),
            }
        };
        let argument = |span: &Range<usize>| {
            let start = parameters.fields.get(span.start)?.offset;
            let mut field = |index: usize| Argument {
                offset: Some((parameters.fields[index].offset - start) as u32),
                passed: passed(index),
            };
            let passed = if span.len() == 1 {
                field(span.start).passed
            } else {
                Passed::Struct(span.clone().map(field).collect())
            };
            Some(Argument { offset: Some(start as u32), passed })
        };
        parameters.spans.iter().filter(|span| !span.is_empty()).filter_map(argument).collect()
    }

    fn bank3_offset(&self, region: Region) -> Option<u32> {
        let mut constants = self.pair.bindings.iter().flat_map(|binding| &binding.constants);
        constants.find(|constant| constant.region == region).map(|constant| constant.offset as u32)
    }

    fn bank4_offset(&self, region: Region) -> Option<u32> {
        let slot = |addresses: &[u8]| addresses.chunks(8).position(|slot| slot == region.address().to_le_bytes());
        self.pair.bindings.iter().find_map(|binding| slot(&binding.addresses)).map(|slot| 8 * slot as u32)
    }

    fn is_variable(&self, region: Region) -> bool {
        usize::from(region.0) < self.pair.variables.all.len()
            || self.bank3_offset(region).or(self.bank4_offset(region)).is_some()
    }

    /// A variable, unless no kernel uses it or each listing holds it itself.
    fn variable(&self, region: Region, buffer: Buffer) -> Option<GivenVariable> {
        let is_unnamed = |side: &Side| {
            self.pair.subjects[*side].cubin.is_none() && !self.pair.subjects[*side].usage.bank_reads.is_empty()
        };
        let is_guessed = Side::BOTH.iter().any(is_unnamed);
        let bank3_offset = self.bank3_offset(region).filter(|_| is_guessed);
        let bank4_offset = self.bank4_offset(region).filter(|_| is_guessed);
        let is_input = self.pair.buffers.get(region).is_some_and(|buffer| !buffer.has_initial_value);
        let is_needed =
            bank3_offset.or(bank4_offset).is_some() || is_input && self.footprint.of(region).next().is_some();
        is_needed.then_some(GivenVariable { buffer, bank3_offset, bank4_offset })
    }
}
