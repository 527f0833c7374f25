//! Expected values come from AMD's manuals' description of each instruction, or from Rust's own arithmetic.

mod buffers;
mod compiled;
mod float;
mod generations;
mod hazards;
mod integer;
mod lanes;
mod matrices;
mod memory;
mod scalar;

use warpwave_formats::amdgcn::{objects, parse};

use super::Program;
use crate::{Dimensions, Executable, HazardKind, Launch, Memory, PAGE_BYTES, Region, Run, Stop, Variable};

/// Each thread has three inputs and a result, of 8 bytes each.
const THREAD_BYTES: usize = 32;

/// A kernel that loads its inputs into `v[2:3]`, `v[4:5]` and `v[6:7]`, runs some code, and stores `v[8:9]`, which
/// starts as zero. `v0` is the thread, `s[0:1]` the arguments, `s[2:3]` the buffer and `v1` the thread's offset in it.
#[derive(Clone, Copy, Default)]
struct Case<'a> {
    /// Lines, which may also be parted by `|>`.
    code: &'a str,
    inputs: &'a [[u64; 3]],
    /// Without one, gfx1150. CDNA has only waves of 64.
    arch: Option<&'a str>,
    is_wave64: bool,
    /// Lines of the descriptor that overrule the usual ones.
    descriptor: &'a str,
    /// What follows the kernel in the listing.
    rest: &'a str,
}

struct Outcome {
    results: Vec<u64>,
    run: Run,
}

impl Outcome {
    fn hazards(&self) -> Vec<HazardKind> {
        self.run.hazards.iter().map(|hazard| hazard.kind).filter(|kind| kind.is_certain()).collect()
    }
}

impl Case<'_> {
    /// Runs one block with a thread for each input, or one full wave if there are none. The variable `bound` is the buffer.
    fn run(self) -> Outcome {
        let text = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--{}\"\n.type k,@function\nk:\n\
             s_load_dwordx2 s[2:3], s[0:1], 0x0\nv_lshlrev_b32_e32 v1, 5, v0\ns_waitcnt 0\n\
             global_load_dwordx4 v[2:5], v1, s[2:3]\nglobal_load_dwordx4 v[6:9], v1, s[2:3] offset:16\ns_waitcnt vmcnt(0)\n\
             {}\ns_nop 15\ns_nop 15\nglobal_store_dwordx2 v1, v[8:9], s[2:3] offset:24\ns_endpgm\n.Lfunc_end0:\n\
             .amdhsa_kernel k\n{}\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_user_sgpr_count 15\n\
             .amdhsa_wavefront_size32 {}\n.amdhsa_float_denorm_mode_32 3\n.amdhsa_group_segment_fixed_size 2048\n\
             .amdhsa_enable_private_segment 1\n.amdhsa_private_segment_fixed_size 16\n.end_amdhsa_kernel\n{}\n",
            self.arch.unwrap_or("gfx1150"),
            self.code.replace("|>", "\n"),
            self.descriptor.replace("|>", "\n"),
            u8::from(!self.is_wave64),
            self.rest.replace("|>", "\n"),
        );
        let listing = parse(&text);
        let program = Program::decode(&listing.functions[0], &listing.functions, &objects(&text));
        let threads = if self.inputs.is_empty() { 32 << usize::from(self.is_wave64) } else { self.inputs.len() };
        let fill = |_: Region, offset: i64, page: &mut [u8; PAGE_BYTES]| {
            let inputs = self.inputs.iter().skip(offset as usize / THREAD_BYTES);
            for (bytes, values) in page.chunks_mut(THREAD_BYTES).zip(inputs) {
                bytes[..24].copy_from_slice(values.map(u64::to_le_bytes).as_flattened());
            }
        };
        let mut memory = Memory::new(&fill);
        let region = memory.add_region(0..1 << 20);
        let (arguments, variables) = (region.address().to_le_bytes(), [Variable { symbol: "bound", region }]);
        let launch = Launch::new(Dimensions::new(1, 1, 1), Dimensions::new(threads as u32, 1, 1), &arguments);
        let run = program.run(&Launch { variables: &variables, ..launch }, &mut memory, None);
        let result = |thread: usize| {
            let mut bytes = [0; 8];
            memory.read(region, (thread * THREAD_BYTES + 24) as i64, &mut bytes);
            u64::from_le_bytes(bytes)
        };
        Outcome { results: (0..threads).map(result).collect(), run }
    }

    /// The results of a run that must end well.
    #[track_caller]
    fn results(self) -> Vec<u64> {
        let outcome = self.run();
        assert_eq!((&outcome.run.stop, outcome.hazards()), (&None, vec![]), "{}", self.code);
        outcome.results
    }
}

fn case(code: &str) -> Case<'_> {
    Case { code, ..Case::default() }
}

fn on<'a>(arch: &'a str, code: &'a str) -> Case<'a> {
    Case { arch: Some(arch), is_wave64: arch.starts_with("gfx9"), ..case(code) }
}

fn stop(code: &str) -> Option<Stop> {
    case(code).run().run.stop
}

/// The result of one thread.
#[track_caller]
fn one(code: &str, inputs: [u64; 3]) -> u64 {
    Case { inputs: &[inputs], ..case(code) }.results()[0]
}

/// Checks `code` on every triple of `values`.
#[track_caller]
fn check(code: &str, values: &[u64], expected: impl Fn(u64, u64, u64) -> u64) {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b]));
    let triples: Vec<_> = pairs.flat_map(|[a, b]| values.iter().map(move |&c| [a, b, c])).collect();
    check_inputs(code, &triples, expected);
}

#[track_caller]
fn check_inputs(code: &str, inputs: &[[u64; 3]], expected: impl Fn(u64, u64, u64) -> u64) {
    for inputs in inputs.chunks(1024) {
        for (&[a, b, c], got) in inputs.iter().zip(Case { inputs, ..case(code) }.results()) {
            let expected = expected(a, b, c);
            assert!(got == expected, "{code} of {a:#x}, {b:#x}, {c:#x} is {got:#x}, not {expected:#x}");
        }
    }
}
