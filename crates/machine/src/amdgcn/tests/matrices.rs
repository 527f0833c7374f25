//! Each product is checked against a plain loop, with the layouts written as the formulas of AMD's manuals.

use warpwave_lane::{Format, Rounding};

use super::{Case, on};
use crate::Stop;

fn factor(side: usize, outer: usize, inner: usize) -> f64 {
    ((outer * 7 + inner * (3 + side) + outer * inner + side) % 5) as f64 - 2.0
}

fn product(row: usize, column: usize, depth: usize) -> u64 {
    let sum: f64 = (0..depth).map(|inner| factor(0, row, inner) * factor(1, column, inner)).sum();
    (sum as f32 + 1.0).to_bits().into()
}

/// Each lane's first two inputs, with four halves each, of the row `lane % size` from the index `first(lane)` on.
fn halves(lanes: usize, size: usize, first: fn(usize) -> usize) -> Vec<[u64; 3]> {
    let four = |side, lane: usize| {
        (0..4)
            .map(|at| Format::F16.encode(factor(side, lane % size, first(lane) + at), Rounding::Nearest) << (16 * at))
            .sum()
    };
    (0..lanes).map(|lane| [four(0, lane), four(1, lane), 0]).collect()
}

/// `row` gives the row that a register of the result holds in a lane. The result starts at `v32`.
#[track_caller]
fn check(case: Case<'_>, size: usize, depth: usize, row: fn(usize, usize) -> usize) {
    for register in 0..size * size / case.inputs.len() {
        let code = &format!("{} |> s_nop 15 |> s_nop 15 |> v_mov_b32 v8, v{}", case.code, 32 + register);
        let expected: Vec<_> =
            (0..case.inputs.len()).map(|lane| product(row(register, lane), lane % size, depth)).collect();
        assert_eq!(Case { code, ..case }.results(), expected, "{code}");
    }
}

#[test]
fn mfma_multiplies_halves() {
    let small = on("gfx90a", "v_mfma_f32_16x16x16f16 v[32:35], v[2:3], v[4:5], 1.0");
    check(Case { inputs: &halves(64, 16, |lane| lane / 16 * 4), ..small }, 16, 16, |register, lane| {
        lane / 16 * 4 + register
    });
    let large = on("gfx942", "v_mfma_f32_32x32x8_f16 v[32:47], v[2:3], v[4:5], 1.0");
    let row = |register: usize, lane: usize| register / 4 * 8 + lane / 32 * 4 + register % 4;
    check(Case { inputs: &halves(64, 32, |lane| lane / 32 * 4), ..large }, 32, 8, row);
}

/// Puts the inputs first among the factors at `v16` and `v24`, and zeros after them.
fn padded(product: &str) -> String {
    let zeros: String = (16..32).map(|register| format!("v_mov_b32 v{register}, 0 |> ")).collect();
    format!("{zeros} v_mov_b32 v16, v2 |> v_mov_b32 v17, v3 |> v_mov_b32 v24, v4 |> v_mov_b32 v25, v5 |> {product}")
}

#[test]
fn wmma_multiplies_halves() {
    let replicated = &padded("v_wmma_f32_16x16x16_f16 v[32:39], v[16:23], v[24:31], 1.0");
    check(Case { inputs: &halves(32, 16, |_| 0), ..on("gfx1100", replicated) }, 16, 4, |register, lane| {
        2 * register + lane / 16
    });
    let spread = &padded("v_wmma_f32_16x16x16_f16 v[32:39], v[16:19], v[24:27], 1.0");
    let inputs = &halves(32, 16, |lane| lane / 16 * 4);
    check(Case { inputs, ..on("gfx1201", spread) }, 16, 8, |register, lane| lane / 16 * 8 + register);
    let stop = Case { inputs, ..on("gfx1100", replicated) }.run().run.stop;
    assert_eq!(stop, Some(Stop::UnsupportedOperand("v_wmma_f32_16x16x16_f16".into())));
}
