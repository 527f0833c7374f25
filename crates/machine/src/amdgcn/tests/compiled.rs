//! Runs the kernels of `data/amdgcn`, as clang builds them for each generation.

use warpwave_amdgcn::{DefinedNames, validate};
use warpwave_formats::amdgcn::{objects, parse};

use crate::amdgcn::Program;
use crate::{Dimensions, Executable, Launch, Memory, PAGE_BYTES, Region};

const COMPRESSED: [&[u8]; 6] = [
    include_bytes!("../../../../../data/amdgcn/gfx90a.s.zst"),
    include_bytes!("../../../../../data/amdgcn/gfx942.s.zst"),
    include_bytes!("../../../../../data/amdgcn/gfx950.s.zst"),
    include_bytes!("../../../../../data/amdgcn/gfx1030.s.zst"),
    include_bytes!("../../../../../data/amdgcn/gfx1100.s.zst"),
    include_bytes!("../../../../../data/amdgcn/gfx1201.s.zst"),
];
const THREADS: usize = 1024;

fn input(index: usize) -> f32 {
    (index * index % 31) as f32
}

/// The first `count` results must be `expected`, without a hazard, and the validator must take all code.
#[track_caller]
fn check(name: &str, count: usize, expected: impl Fn(usize) -> f32) {
    for compressed in COMPRESSED {
        let text = &String::from_utf8(zstd::decode_all(compressed).unwrap()).unwrap();
        let listing = parse(text);
        let kernel = listing.functions.iter().find(|function| function.symbol == name).unwrap();
        assert_eq!(validate(&DefinedNames::of(text), kernel, kernel), None);
        let fill = |_: Region, offset: i64, page: &mut [u8; PAGE_BYTES]| {
            for (index, word) in (offset as usize / 4..).zip(page.as_chunks_mut().0) {
                *word = input(index).to_le_bytes();
            }
        };
        let mut memory = Memory::new(&fill);
        let regions = [(); 2].map(|()| memory.add_region(0..8 * THREADS as i64));
        let arguments = regions.map(|region| region.address().to_le_bytes());
        let launch = Launch::new(Dimensions::new(2, 2, 2), Dimensions::new(8, 4, 4), arguments.as_flattened());
        let run = Program::decode(kernel, &listing.functions, &objects(text)).run(&launch, &mut memory, None);
        assert_eq!((run.stop, run.hazards), (None, vec![]), "{name} on {:?}", kernel.arch);
        for index in 0..count {
            let mut word = [0; 4];
            memory.read(regions[1], 4 * index as i64, &mut word);
            assert_eq!(f32::from_le_bytes(word), expected(index), "result {index} of {name} on {:?}", kernel.arch);
        }
    }
}

#[test]
fn a_thread_finds_its_place_and_divides() {
    check("quotient", THREADS, |place| input(place) / (1.0 + input(place % 128).sqrt()));
}

#[test]
fn a_caller_and_its_callee_have_stacks() {
    check("stacks", THREADS, |place| input(place + place % 8) + (place % 8) as f32);
}

#[test]
fn waves_pass_values_at_barriers() {
    check("mirrors", THREADS, |place| input(place ^ 63));
}

#[test]
fn matrix_cores_multiply() {
    check("product", 256, |at| {
        (0..16).map(|inner| input(at / 16 * 16 + inner) * input(256 + 16 * inner + at % 16)).sum()
    });
}
