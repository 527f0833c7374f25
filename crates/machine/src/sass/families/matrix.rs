//! Tensor-core products, with the layouts of PTX's `mma` and `ldmatrix`.
//!
//! One register of a warp holds a tile of 8 by 8 halves. Each four lanes have a row, and each lane two neighbours in it.

use super::memory::access;
use crate::arithmetic::{Format, Rounding};
use crate::lanes::{LANES, Lanes, Register, each};
use crate::memory::Space;
use crate::sass::decoder::{Decoded, Decoder, action};
use crate::sass::operand::Source;
use crate::sass::step::Step;

fn element(tile: &Lanes, row: usize, column: usize) -> u32 {
    tile[4 * row + column / 2] >> (16 * (column % 2)) & 0xffff
}

/// `LDSM.16.M88` loads up to four tiles, and `.MT88` transposes them. Each eight lanes give the addresses of a tile's rows.
pub(super) fn load(decoder: &mut Decoder<'_, '_>) -> Decoded {
    decoder.ignore(&["16"]);
    let transposes = decoder.require(|modifier| matches!(modifier, "M88" | "MT88").then(|| modifier == "MT88"))?;
    let tiles = decoder.choose(|modifier| modifier.parse().ok().filter(|tiles| matches!(tiles, 2 | 4))).unwrap_or(1);
    let (destination, address) = (decoder.destination(tiles)?, decoder.address(false)?);
    action(move |step| {
        let rows = step.address(address);
        for tile in 0..tiles {
            let addresses = each(|lane| rows[8 * tile + lane / 4] + 4 * (lane as u64 % 4));
            let mut loaded = [Register::ZERO];
            let outcome = step.block.load(&access(Space::Shared, step.lanes, &addresses, 4), &mut loaded);
            step.attempt(outcome);
            let [Register { lanes: words, undefined }] = loaded;
            step.undefined = if transposes && undefined != 0 { u32::MAX } else { undefined };
            let across = |lane: usize, half: usize| element(&words, 2 * (lane % 4) + half, lane / 4) << (16 * half);
            let words = if transposes { each(|lane| across(lane, 0) | across(lane, 1)) } else { words };
            step.write_word(destination, tile, &words);
        }
    })
}

fn read_tiles(step: &mut Step<'_, '_, '_>, source: Source, count: usize) -> Vec<Lanes> {
    (0..count).map(|word| step.read_word(source, word)).collect()
}

/// `HMMA.16816` and `HMMA.1688`: `d = a * b + c`, where `a` is 16 by K and `b` is K by 8. PTX leaves the order and the
/// rounding of the sum open, so it is taken in doubles and rounded once.
pub(super) fn multiply_add(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let depth = decoder.require(|modifier| match modifier {
        "16816" => Some(16),
        "1688" => Some(8),
        _ => None,
    })?;
    let to = decoder
        .require(|modifier| super::modifiers::format(modifier).filter(|to| matches!(to, Format::F16 | Format::F32)))?;
    let from = if decoder.has("BF16") { Format::BF16 } else { Format::F16 };
    let words = to.bits() as usize / 8;
    let destination = decoder.destination(words)?;
    let (a, b, c) = (decoder.source(depth / 4)?, decoder.source(depth / 8)?, decoder.source(words)?);
    action(move |step| {
        let (a, b, c) = (read_tiles(step, a, depth / 4), read_tiles(step, b, depth / 8), read_tiles(step, c, words));
        step.undefined = if step.undefined == 0 { 0 } else { u32::MAX };
        step.block.count_flops(step.lanes.into(), 8 * depth as u32);
        let mut results = vec![[0; LANES]; words];
        // Each lane has four results: two neighbours in one of the upper 8 rows, and the two that are 8 rows below.
        for (lane, result) in (0..LANES).flat_map(|lane| (0..4).map(move |result| (lane, result))) {
            let (row, column) = (lane / 4, 2 * (lane % 4) + result % 2);
            let value = |tile: &Lanes, row: usize, k: usize| from.value(element(tile, row, k % 8).into());
            let products = (0..depth).map(|k| value(&a[k / 8 * 2 + result / 2], row, k) * value(&b[k / 8], column, k));
            let (word, shift) = (result * words / 4, result as u32 * to.bits() % 32);
            let addend = to.value((c[word][lane] >> shift & u32::MAX >> (32 - to.bits())).into());
            let sum = to.encode(addend + products.sum::<f64>(), Rounding::Nearest);
            results[word][lane] |= (step.block.with_noise(to, sum) as u32) << shift;
        }
        results.iter().enumerate().for_each(|(word, values)| step.write_word(destination, word, values));
    })
}
