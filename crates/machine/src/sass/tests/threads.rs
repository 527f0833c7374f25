use super::compiled::{BLOCK_THREADS, Checks, Operands, THREADS, operands, random, run, run_with};
use crate::{HazardKind, Service, Stop};
use warpwave_lane::{Format, Rounding};

fn inputs() -> Vec<Operands> {
    operands(&[], |bits| bits)
}

/// One thread, and the operands of its block.
struct Thread<'a> {
    number: usize,
    block: &'a [Operands],
}

impl Thread<'_> {
    fn own(&self) -> Operands {
        self.block[self.number]
    }

    fn warp(&self) -> &[Operands] {
        &self.block[self.number & !31..][..32]
    }

    fn a_of(&self, thread: usize) -> u64 {
        self.block[thread][0]
    }

    fn ballot(&self, votes: impl Fn(Operands) -> bool) -> u64 {
        self.warp().iter().rfold(0, |mask, &operands| 2 * mask + u64::from(votes(operands)))
    }
}

fn low(word: u64) -> u64 {
    word & 0xffff_ffff
}

impl Checks {
    fn together(&mut self, kernel: &str, expected: fn(&Thread<'_>) -> u64) {
        let operands = self.operands.clone();
        self.judge(kernel, &|thread, result| {
            let number = thread % BLOCK_THREADS;
            result == expected(&Thread { number, block: &operands[thread - number..][..BLOCK_THREADS] })
        });
    }
}

#[test]
fn shuffles_and_votes_follow_ptx() {
    let mut checks = Checks::on(inputs());
    checks.together("shuffle_index", |it| low(it.a_of(it.number & !7 | it.own()[1] as usize & 7)));
    checks.together("shuffle_up", |it| it.a_of(if it.number % 16 < 3 { it.number } else { it.number - 3 }));
    checks.together("shuffle_down", |it| low(it.a_of(if it.number % 32 > 26 { it.number } else { it.number + 5 })));
    checks.together("shuffle_xor", |it| low(it.a_of(it.number ^ 6)));
    checks.together("ballot", |it| it.ballot(|[a, _, _]| a & 1 != 0));
    checks.together("votes", |it| if it.number < 32 { 5 } else { 2 });
    checks.together("tiles_vote", |it| (it.number % 32 / 8 == 1).into());
    checks.together("match_any", |it| it.ballot(|[a, _, _]| (a ^ it.a_of(it.number)) & 0x1_0000_0001 == 0));
    checks.together("match_all", |it| if it.number < 32 { 0x1_ffff_ffff } else { 0 });
    checks.together("reduce", |it| {
        let column = |at: usize| it.warp().iter().map(move |operands| operands[at] as u32);
        let (sum, all) = (column(0).fold(0, u32::wrapping_add), column(2).fold(u32::MAX, |all, c| all & (c | 0xf0)));
        (sum ^ column(1).min_by_key(|&b| b as i32).unwrap() ^ column(1).max().unwrap() ^ all).into()
    });
    checks.finish();
}

#[test]
fn divergent_lanes_meet_again() {
    fn fibonacci(n: u64) -> u64 {
        if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
    }
    let mut checks = Checks::on(inputs());
    checks.together("halves_meet", |it| {
        low(if it.number % 2 == 0 { it.a_of(it.number ^ 3) } else { it.block[it.number ^ 1][1] })
    });
    checks.together("loop_then_ballot", |it| {
        it.ballot(|[a, b, _]| {
            (0..b & 7).fold(a as u32, |x, _| if x % 5 == 0 { x } else { x.wrapping_mul(3).wrapping_add(1) }) & 2 != 0
        })
    });
    checks.exact("recursion", |a, _, _| fibonacci(a & 7));
    checks.finish();
}

#[test]
fn every_space_keeps_what_was_stored() {
    let mut checks = Checks::on(inputs());
    checks.together("shared_reverse", |it| it.a_of(63 - it.number));
    checks.together("shared_bytes", |it| i64::from(it.a_of(63 - it.number) as i8) as u64);
    checks.together("dynamic_shared", |it| {
        low(it.block[63 - it.number].iter().fold(63 - it.number as u64, |x, y| x ^ y))
    });
    checks.together("async_copy", |it| it.block[63 - it.number][1]);
    checks.together("async_zeros", |it| [0, low(it.a_of(it.number)), it.a_of(it.number)][it.number % 3]);
    checks.together("spaces", |it| it.number as u64 % 3);
    checks
        .together("generic", |it| (0..3).fold(0, |x, at| x ^ it.own()[at].wrapping_add((it.number % 3 == at).into())));
    checks.exact("local_array", |a, b, c| {
        let mut array: Vec<_> = (0..64).map(|n| (a as u32).wrapping_mul(n).to_le_bytes()).collect();
        array.as_flattened_mut()[b as usize & 255] = 7;
        u32::from_le_bytes(array[c as usize & 63]).into()
    });
    checks.exact("allocate", |a, _, _| a);
    checks.finish();
}

#[test]
fn barriers_count_votes_and_name_their_threads() {
    let mut checks = Checks::on(inputs());
    checks.together("barrier_votes", |it| 256 + it.block.iter().map(|[a, _, _]| a & 1).sum::<u64>());
    checks.together("named_barrier", |it| if it.number < 32 { it.a_of(it.number + 32) } else { 0 });
    checks.together("shared_atomics", |it| {
        2016 * 256 + it.block.iter().filter(|[a, _, _]| *a as usize & 3 == it.number & 3).count() as u64
    });
    checks.finish();
}

#[test]
fn atomics_lose_no_update() {
    let inputs = inputs();
    let all = || inputs.iter().map(|[a, _, _]| *a);
    let (sum, thread_sum) = (all().fold(0, u64::wrapping_add), 4 * 2016_u16);
    let expected = [
        low(sum) | (low(all().min_by_key(|&a| a as i32).unwrap()) << 32),
        all().max().unwrap(),
        low(all().fold(0, |x, a| x ^ a)) | ((THREADS as u64 % 10) << 32),
        f32::from(thread_sum).to_bits().into(),
        f64::from(thread_sum).to_bits(),
        Format::F16.encode(THREADS as f64, Rounding::Nearest) << 16,
    ];
    for outcome in run("global_atomics", &inputs) {
        assert_eq!((outcome.trouble(), &outcome.cells[..6]), (None, &expected[..]), "{}", outcome.name);
    }
    for outcome in run("swap_loop", &inputs) {
        assert_eq!((outcome.trouble(), outcome.cells[0]), (None, sum), "{}", outcome.name);
    }
    for outcome in run("tickets", &inputs) {
        assert_eq!((outcome.trouble(), &outcome.out), (None, &(0..THREADS as u64).collect()), "{}", outcome.name);
        assert_eq!(outcome.run.hazards[0].kind, HazardKind::AtomicOrder);
    }
}

#[test]
fn a_thread_that_spins_lets_the_others_run() {
    let inputs = inputs();
    let sum = inputs.iter().fold(0_u64, |sum, [a, _, _]| sum.wrapping_add(*a));
    for outcome in run("lock", &inputs) {
        assert_eq!((outcome.trouble(), outcome.cells[1]), (None, sum), "{}", outcome.name);
    }
    for outcome in run("warps_wait", &inputs) {
        assert_eq!((outcome.run.stop, outcome.out), (None, vec![5; THREADS]), "{}", outcome.name);
    }
}

#[test]
fn hazards_are_told_from_their_benign_neighbours() {
    let cases = [
        ("missing_barrier", &[HazardKind::SharedRace, HazardKind::UnwrittenValue][..]),
        ("racing_blocks", &[HazardKind::GlobalRace]),
        ("unwritten_shared", &[HazardKind::UnwrittenValue]),
        ("same_value", &[]),
        ("lockstep", &[HazardKind::LaneOrder]),
    ];
    for (kernel, expected) in cases {
        for outcome in run(kernel, &inputs()) {
            let mut kinds: Vec<_> = outcome.run.hazards.iter().map(|hazard| hazard.kind).collect();
            kinds.sort();
            assert_eq!(kinds, expected, "{}", outcome.name);
        }
    }
}

#[test]
fn printing_changes_nothing_and_a_trap_stops_the_run() {
    let inputs = inputs();
    for outcome in run_with("print", &inputs, &[], Service::Print) {
        assert_eq!((outcome.trouble(), outcome.out), (None, inputs.iter().map(|[a, _, _]| *a).collect()));
    }
    // PTX names the function that it calls.
    let failed = run_with("print", &inputs, &[], Service::FailAssertion).into_iter();
    for outcome in run("trap", &inputs).into_iter().chain(failed.filter(|outcome| !outcome.name.ends_with("PTX"))) {
        assert_eq!(outcome.run.stop, Some(Stop::Trap), "{}", outcome.name);
    }
}

#[test]
fn tensor_cores_multiply_matrices() {
    let element = |at: usize| (random(at as u64) % 9) as f64 - 4.0;
    let pack =
        |cell: usize| (0..4).map(|at| Format::F16.encode(element(4 * cell + at), Rounding::Nearest) << (16 * at)).sum();
    let product =
        |at: usize| 1.0 + (0..16).map(|k| element(at / 16 * 16 + k) * element(256 + 16 * k + at % 16)).sum::<f64>();
    let expected: Vec<_> = (0..256).map(|at| product(at) as f32).collect();
    for outcome in run_with("matrix", &inputs(), &(0..128).map(pack).collect::<Vec<_>>(), Service::Print) {
        if outcome.name.ends_with("sm_70") {
            assert_eq!(outcome.run.stop, Some(Stop::UnsupportedModifier("HMMA.STEP0".into())));
            continue;
        }
        let results =
            outcome.cells[128..].iter().flat_map(|&cell| [cell as u32, (cell >> 32) as u32].map(f32::from_bits));
        assert_eq!((outcome.trouble(), &results.collect()), (None, &expected), "{}", outcome.name);
        assert_eq!(outcome.run.flops, 2 * 16 * 16 * 16);
    }
}
