//! Runs the kernels of `data/sass`, on every architecture that has them and as PTX.

use std::sync::LazyLock;

use warpwave_formats::ptx::{Module, modules};
use warpwave_formats::sass::{SassListing, parse};

use crate::sass::Program;
use crate::{Bank, Dimensions, Executable, Launch, Memory, PAGE_BYTES, Region, Run, Service};

pub const BLOCK_THREADS: usize = 64;
pub const THREADS: usize = 4 * BLOCK_THREADS;
pub const DYNAMIC_SHARED_BYTES: u32 = 1024;
const CELLS: usize = 256;

const COMPRESSED: [&[u8]; 6] = [
    include_bytes!("../../../../../data/sass/sm_70.sass.zst"),
    include_bytes!("../../../../../data/sass/sm_80.sass.zst"),
    include_bytes!("../../../../../data/sass/sm_89.sass.zst"),
    include_bytes!("../../../../../data/sass/sm_90.sass.zst"),
    include_bytes!("../../../../../data/sass/sm_100.sass.zst"),
    include_bytes!("../../../../../data/sass/sm_120.sass.zst"),
];

pub static LISTINGS: LazyLock<[SassListing<'static>; 6]> =
    LazyLock::new(|| COMPRESSED.map(|bytes| parse(unpacked(bytes))));

pub static PTX: LazyLock<Module<'static>> =
    LazyLock::new(|| modules(unpacked(include_bytes!("../../../../../data/sass/sm_100.ptx.zst"))).remove(0));

fn unpacked(bytes: &[u8]) -> &'static str {
    String::from_utf8(zstd::decode_all(bytes).unwrap()).unwrap().leak()
}

/// The operands `a`, `b` and `c` of one thread.
pub type Operands = [u64; 3];

pub struct Outcome {
    /// The kernel and its architecture.
    pub name: String,
    pub run: Run,
    pub out: Vec<u64>,
    pub cells: Vec<u64>,
}

/// Scrambles a number.
pub fn random(seed: u64) -> u64 {
    let mixed = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ (mixed >> 32)
}

/// Operands for each thread. Half are from `edges`, and `ordinary` makes the others from random bits.
pub fn operands(edges: &[u64], ordinary: impl Fn(u64) -> u64) -> Vec<Operands> {
    let operand = |seed: u64| match random(seed) as usize % (2 * edges.len()).max(1) {
        edge if edge < edges.len() => edges[edge],
        _ => ordinary(random(seed + 1_000_000)),
    };
    (0..THREADS as u64).map(|thread| [0, 1, 2].map(|at| operand(3 * thread + at))).collect()
}

/// Runs `kernel` with these first contents of its cells. Every address in bank 4 is that of `service`.
pub fn run_with(kernel: &str, operands: &[Operands], cells: &[u64], service: Service) -> Vec<Outcome> {
    let contents = |region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]| {
        let words = [operands.as_flattened(), &[], cells][usize::from(region.0)];
        for (bytes, word) in page.as_chunks_mut().0.iter_mut().zip(words.iter().skip(offset as usize / 8)) {
            *bytes = word.to_le_bytes();
        }
    };
    let addresses = [service.address().to_le_bytes(); 16];
    let banks = [Bank { number: 4, bytes: addresses.as_flattened() }];
    let functions = LISTINGS.iter().flat_map(|listing| &listing.functions).filter(|function| function.symbol == kernel);
    let sass = functions.map(|it| (it.arch.as_deref().unwrap(), Box::new(Program::decode(it)) as Box<dyn Executable>));
    let ptx = PTX.functions.iter().filter(|function| function.symbol == kernel);
    let ptx = ptx.map(|it| ("PTX", Box::new(crate::ptx::Program::decode(it, &PTX)) as Box<dyn Executable>));
    let outcomes = sass.chain(ptx).map(|(target, program)| {
        let mut memory = Memory::new(&contents);
        let regions = [3 * THREADS, THREADS, CELLS].map(|words| memory.add_region(0..8 * words as i64));
        let arguments = regions.map(|region| region.address().to_le_bytes());
        let [grid, block] = [THREADS / BLOCK_THREADS, BLOCK_THREADS].map(|x| Dimensions::new(x as u32, 1, 1));
        let launch = Launch::new(grid, block, arguments.as_flattened());
        let launch = Launch { banks: &banks, dynamic_shared_bytes: DYNAMIC_SHARED_BYTES, ..launch };
        let run = program.run(&launch, &mut memory, None);
        let words = |region: Region, count: usize| {
            let mut bytes = vec![[0; 8]; count];
            memory.read(region, 0, bytes.as_flattened_mut());
            bytes.into_iter().map(u64::from_le_bytes).collect()
        };
        let [_, out, cells] = regions;
        let name = format!("{kernel} on {target}");
        Outcome { name, run, out: words(out, THREADS), cells: words(cells, CELLS) }
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(!outcomes.is_empty(), "there is no kernel {kernel}");
    outcomes
}

pub fn run(kernel: &str, operands: &[Operands]) -> Vec<Outcome> {
    run_with(kernel, operands, &[], Service::Allocate)
}

impl Outcome {
    /// Why the run is not a clean one, if it is not.
    pub fn trouble(&self) -> Option<String> {
        let stop = self.run.stop.as_ref().map(|stop| format!("{}: {stop} at {}", self.name, self.run.last_instruction));
        let hazard = self.run.hazards.iter().find(|hazard| hazard.kind.is_certain());
        stop.or(hazard.map(|hazard| format!("{}: {hazard:?}", self.name)))
    }
}

/// Collects wrong results, so that one failure shows them all.
pub struct Checks {
    pub operands: Vec<Operands>,
    failures: Vec<String>,
}

impl Checks {
    pub fn on(operands: Vec<Operands>) -> Self {
        Self { operands, failures: Vec::new() }
    }

    /// Checks each thread's result with `is_right(thread, result)`.
    pub fn judge(&mut self, kernel: &str, is_right: &dyn Fn(usize, u64) -> bool) {
        for outcome in run(kernel, &self.operands) {
            let wrong = (0..THREADS).find(|&thread| !is_right(thread, outcome.out[thread])).map(|thread| {
                format!(
                    "{}: thread {thread} made {:#x} of {:#x?}",
                    outcome.name, outcome.out[thread], self.operands[thread]
                )
                .replace(['\n'], "")
            });
            self.failures.extend(outcome.trouble().or(wrong));
        }
    }

    /// Checks that each thread's result is `expected(a, b, c)`.
    pub fn exact(&mut self, kernel: &str, expected: impl Fn(u64, u64, u64) -> u64) {
        let expected: Vec<_> = self.operands.iter().map(|&[a, b, c]| expected(a, b, c)).collect();
        self.judge(kernel, &|thread, result| result == expected[thread]);
    }

    #[track_caller]
    pub fn finish(self) {
        assert!(self.failures.is_empty(), "{}", self.failures.join("\n"));
    }
}
