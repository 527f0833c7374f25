//! Types the buffers of structs, of `void` and of `extern "C"` kernels, by watching which loads read which places.

use std::collections::BTreeMap;

use warpwave_machine::{Direction, Region, Site, Space, Touch, Tracer, lanes_of};

use super::buffer::{Buffers, Field};
use crate::element::{Declared, Element};
use crate::usage::{Usage, Use};

const MOST_FIELDS: usize = 256;

/// The places that one instruction reads in one buffer: `first`, and others at multiples of `stride` from it.
struct Reach {
    first: i64,
    stride: i64,
    bytes: u32,
}

/// What a run read.
#[derive(Default)]
pub(crate) struct Survey {
    /// By region and instruction.
    reaches: BTreeMap<(Region, u32), Reach>,
}

impl Tracer for Survey {
    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        if touch.space != Space::Global || touch.direction == Direction::Store {
            return;
        }
        let mut places = lanes_of(site.lanes).filter_map(|lane| Region::locate(touch.addresses.of(lane))).peekable();
        let Some(&(region, first)) = places.peek() else { return };
        let reach =
            self.reaches.entry((region, site.instruction)).or_insert(Reach { first, stride: 0, bytes: touch.bytes });
        for (_, offset) in places.filter(|&(other, _)| other == region) {
            reach.stride = common_divisor(reach.stride, (offset - reach.first).abs());
        }
    }
}

impl Survey {
    /// Gives undeclared buffers the types that the run showed, and says whether any is new.
    pub fn apply(&self, usage: &Usage, buffers: &mut Buffers) -> bool {
        let mut is_new = false;
        for number in 0..buffers.0.len() {
            let region = Region(number as u16);
            let reaches = self.reaches.range((region, 0)..=(region, u32::MAX));
            let buffer = &mut buffers.0[number];
            // A buffer of bytes that is read in wider pieces holds something else, such as rows with a pitch.
            if buffer.is_declared && buffer.filler.bytes() > 1 {
                continue;
            }
            if buffer.fields.is_empty() {
                let stride = reaches.clone().fold(0, |stride, (_, reach)| common_divisor(stride, reach.stride));
                buffer.stride = Some(stride).filter(|&stride| stride > 0);
            }
            for (&(_, instruction), reach) in reaches {
                let mut done = 0;
                while done < reach.bytes as usize {
                    let use_of = |word| usage.loaded(instruction, word);
                    let offset = reach.first + done as i64;
                    let room = (reach.bytes as usize - done).min(1 << offset.trailing_zeros().min(3));
                    let element = Use::element(use_of(done / 4), use_of(done / 4 + 1), room);
                    is_new |= element != Element::Word && add_field(buffers, number, Field { offset, element });
                    done += element.bytes();
                }
            }
        }
        is_new
    }
}

fn add_field(buffers: &mut Buffers, number: usize, Field { offset, mut element }: Field) -> bool {
    let buffer = &mut buffers.0[number];
    let offset = buffer.stride.map_or(offset, |stride| offset.rem_euclid(stride));
    let is_taken = buffer.fields.iter().any(|field| field.overlaps(offset, element.bytes()));
    let is_known = element.bytes() == 1 && buffer.filler.bytes() == 1;
    let fits = buffer.stride.is_none_or(|stride| offset + element.bytes() as i64 <= stride);
    if is_taken || is_known || !fits || buffer.fields.len() >= MOST_FIELDS {
        return false;
    }
    if let Element::Pointer(_) = element {
        let name = format!("the pointer at byte {offset} of {}", buffer.name);
        let depth = buffer.depth + 1;
        element = Element::Pointer(buffers.add(name, depth, Declared::UNKNOWN));
    }
    let buffer = &mut buffers.0[number];
    buffer.fields.push(Field { offset, element });
    // Where every place that was read has one type, so most likely have those that other inputs will read.
    if buffer.stride == Some(element.bytes() as i64) {
        buffer.filler = element;
    }
    true
}

fn common_divisor(mut one: i64, mut other: i64) -> i64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}
