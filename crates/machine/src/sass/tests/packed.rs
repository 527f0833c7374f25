//! Permutations by mode, packing conversions and products of matrices, against the PTX manual's rules.

use warpwave_lane::{Float8, Format, Rounding};

use super::compiled::{BLOCK_THREADS, Checks, Operands, operands, random, run};

fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[test]
fn each_mode_picks_its_bytes() {
    let mut checks = Checks::on(operands(&[], |bits| bits));
    type Rule = fn(u64, u64) -> u64;
    let rules: [(&str, Rule); 6] = [
        ("f4e", |byte, choice| byte + choice),
        ("b4e", |byte, choice| (8 + choice - byte) % 8),
        ("rc8", |_, choice| choice),
        ("ecl", |byte, choice| byte.max(choice)),
        ("ecr", |byte, choice| byte.min(choice)),
        ("rc16", |byte, choice| byte % 2 + choice % 2 * 2),
    ];
    for (mode, rule) in rules {
        checks.exact(&format!("permute_{mode}"), |a, b, c| {
            let bytes = ((a & 0xffff_ffff) | (b << 32)).to_le_bytes();
            u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[rule(byte, c % 4) as usize])).into()
        });
    }
    checks.finish();
}

#[test]
fn integers_saturate_and_pack() {
    let edges = [0, 7, 8, 127, 128, 255, 256, 65535, 65536, -8_i64 as u64, -9_i64 as u64, -129_i64 as u64, 0x7fff_ffff];
    let mut checks = Checks::on(operands(&edges, |bits| bits));
    for (kernel, bits, least) in [("pack_u8", 8, 0), ("pack_s8", 8, -128), ("pack_s4", 4, -8), ("pack_u16", 16, 0)] {
        let clamped = |value: u64| (value as i32).clamp(least, least + (1 << bits) - 1) as u64 % (1 << bits);
        checks.exact(kernel, |a, b, c| ((c << (2 * bits)) | (clamped(a) << bits) | clamped(b)) & 0xffff_ffff);
    }
    checks.exact("add_saturated", |a, b, _| u64::from((a as i32).saturating_add(b as i32) as u32));
    checks.exact("max_of_three", |a, b, c| u64::from((a as i32).max(b as i32).max(c as i32) as u32));
    checks.exact("max_u64", |a, b, _| a.max(b));
    checks.finish();
}

#[test]
fn floats_narrow_and_pack() {
    let edges = [0.0, -0.0, 0.5, 2.5, -128.5, 255.5, 448.0, 465.0, 1e-3, f32::INFINITY, f32::NAN];
    let ordinary = |bits| ((bits % 80_000) as f32 / 128.0 - 300.0).to_bits().into();
    let mut checks = Checks::on(operands(&edges.map(|edge| edge.to_bits().into()), ordinary));
    let byte = |bits| u64::from(float(bits).round_ties_even() as i8 as u8);
    checks.exact("f_pack_s8", |a, b, c| ((c << 16) | (byte(a) << 8) | byte(b)) & 0xffff_ffff);
    checks.exact("f_to_u8_saturated", |a, _, _| (float(a) as u8).into());
    checks.exact("f_to_tf32", |a, _, _| (a + if float(a).is_finite() { 0x1000 } else { 0 }) & 0xffff_e000);
    checks.exact("f_min_of_three", |a, b, c| {
        let numbers = [a, b, c].map(float).into_iter().filter(|number| !number.is_nan());
        numbers.min_by(f32::total_cmp).map_or(0x7fc0_0000, |least| least.to_bits().into())
    });
    let e4m3 = |bits| u64::from(Float8::E4M3.encode(float(bits).into(), true));
    checks.exact("f_to_e4m3", |a, b, _| (e4m3(a) << 8) | e4m3(b));
    checks.exact("f4_to_e4m3", |a, b, c| (e4m3(c) << 24) | (e4m3(a) << 16) | (e4m3(a) << 8) | e4m3(b));
    checks.judge("uniform_floats", &|thread, result| {
        let x = (thread / BLOCK_THREADS) as f32;
        float(result) == (x.mul_add(0.75, -1.0) * x).max(0.25) + if x > 1.5 { 8.0 } else { (x * 2.5).trunc() }
    });
    checks.finish();

    let mut checks = Checks::on(operands(&[], |bits| bits & 0xbfff_bfff_bfff_bfff));
    let e5m2 = |half: u64| u64::from(Float8::E5M2.encode(Format::F16.value(half & 0xffff).max(0.0).abs(), true));
    checks.exact("h2_to_e5m2", |a, _, _| (e5m2(a >> 16) << 8) | e5m2(a));
    let half = |format: Float8, byte: u64| Format::F16.encode(format.value(byte as u8), Rounding::Nearest);
    checks.exact("e4m3_to_h2", |a, _, _| (half(Float8::E4M3, a >> 8) << 16) | half(Float8::E4M3, a));
    checks.exact("e5m2_to_h2", |a, _, _| (half(Float8::E5M2, a >> 24) << 16) | half(Float8::E5M2, a >> 16));
    let pair = |rule: fn(f32, f32, f32) -> f32| {
        move |a: u64, b: u64, c: u64| {
            [0, 32]
                .map(|at| u64::from(rule(float(a >> at), float(b >> at), float(c >> at)).to_bits()) << at)
                .iter()
                .sum()
        }
    };
    checks.exact("f2_fma", pair(f32::mul_add));
    checks.exact("f2_add", pair(|a, b, _| a + b));
    checks.finish();
}

#[test]
fn tiles_move_between_lanes() {
    let mut checks = Checks::on(operands(&[], |bits| bits));
    let given = checks.operands.clone();
    checks.judge("transpose", &|thread, result| {
        let element = |row: usize, column: usize| {
            (given[thread / 32 * 32 + 4 * row + column / 2][0] >> (16 * (column % 2))) & 0xffff
        };
        let row = thread % 32 / 4;
        result == element(2 * (thread % 4), row) | (element(2 * (thread % 4) + 1, row) << 16)
    });
    checks.exact("store_tiles", |a, b, _| (a & 0xffff_ffff) | (b << 32));
    checks.judge("elect", &|thread, result| result == u64::from(thread % 32 == 0));
    checks.finish();
}

/// Checks the first warp's product of 16 rows. A register holds `per_word` elements, which `of_a` and `of_b` read.
fn check_product(
    kernel: &str,
    given: &[Operands],
    (depth, per_word): (usize, usize),
    [of_a, of_b]: [fn(u64) -> f64; 2],
    finish: fn(f64, u64) -> u32,
) {
    // The kernels pass the words of a and b as A's registers in this order, and those of b as B's.
    let a_words = |lane: usize| [given[lane][0], given[lane][0] >> 32, given[lane][1] >> 32, given[lane][1]];
    let place = |step: usize| 32 / per_word * (step % per_word);
    let lane = |line: usize, step: usize| 4 * (line % 8) + step / per_word % 4;
    let tile = |step: usize| step / per_word / 4;
    let a = |row: usize, step: usize| of_a(a_words(lane(row, step))[row / 8 + 2 * tile(step)] >> place(step));
    let b = |step: usize, column: usize| of_b(given[lane(column, step)][1] >> (32 * tile(step) + place(step)));
    for outcome in run(kernel, given) {
        assert_eq!(outcome.trouble(), None);
        for (thread, index) in (0..32).flat_map(|thread| (0..4).map(move |index| (thread, index))) {
            let row = thread / 4 + index / 2 * 8;
            let column = 2 * (thread % 4) + index % 2;
            let products = (0..depth).map(|step| a(row, step) * b(step, column)).sum();
            let got = (outcome.cells[2 * thread + index / 2] >> (32 * (index % 2))) as u32;
            assert_eq!(
                got,
                finish(products, given[thread][2] >> (32 * (index % 2))),
                "{} {thread} {index}",
                outcome.name
            );
        }
    }
}

#[test]
fn matrices_of_every_type_are_multiplied() {
    let signed = |bits: u64| f64::from(bits as i8);
    let given = operands(&[0x7fff_fff0_8000_0010], |bits| bits);
    check_product("matrix_s8", &given, (32, 4), [signed, |bits| f64::from(bits as u8)], |sum, c| {
        (c as u32).wrapping_add(sum as i32 as u32)
    });
    check_product("matrix_s8_saturated", &given, (16, 4), [signed; 2], |sum, c| {
        (c as i32).saturating_add(sum as i32) as u32
    });
    // Few bits keep each sum exact, whatever its order.
    let float_sum = |sum: f64, c: u64| (sum as f32 + float(c)).to_bits();
    let small = |bits: u64| u64::from((f32::from(bits as i8) / 4.0).to_bits());
    let given = operands(&[], |bits| small(bits) | (small(bits >> 8) << 32));
    check_product("matrix_tf32", &given, (8, 1), [|bits| float(bits).into(); 2], float_sum);
    let given = operands(&[], |bits| (bits & 0x8c8c_8c8c_8c8c_8c8c) | 0x3030_3030_3030_3030);
    let given: Vec<_> = given.into_iter().map(|[a, b, c]| [a, b, small(c) | (small(random(c)) << 32)]).collect();
    check_product("matrix_e4m3", &given, (32, 4), [|bits| Float8::E4M3.value(bits as u8); 2], float_sum);

    let given = operands(&[], |bits| f64::from(bits as i8).to_bits());
    let value = |thread: usize, operand: usize| f64::from_bits(given[thread][operand]);
    for outcome in run("matrix_double", &given) {
        for cell in 0..64 {
            let products = (0..4).map(|step| value(cell / 8 * 4 + step, 0) * value(cell % 8 * 4 + step, 1));
            assert_eq!(
                f64::from_bits(outcome.cells[cell]),
                value(cell / 2, 2) + products.sum::<f64>(),
                "{}",
                outcome.name
            );
        }
    }
}
