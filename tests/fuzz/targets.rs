//! The fuzz targets; `FUZZ_TARGET` chooses one. `scripts/fuzz.sh` builds and runs them.

#![no_main]

use std::sync::LazyLock;

use warpwave_analysis::{Options, analyse};
use warpwave_formats::source::Platform;
use warpwave_formats::{amdgcn, fatbin, host, ptx, repair, sass, source, symbol};
use warpwave_machine::{self as machine, Bank, Dimensions, Executable, Launch, Limits, Memory, PAGE_BYTES, Region};
use warpwave_schema::Cell;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("set FUZZ_TARGET"));

/// Puts `text` in these columns of a row, so that everything built on the parser runs too.
fn in_row(text: &str, columns: &[usize]) {
    let cells = std::array::from_fn(|column| if columns.contains(&column) { Cell::Text(text) } else { Cell::NoColumn });
    analyse(cells, Options { instructions: true, excerpts: true, ..Options::default() });
}

/// Runs a kernel twice on small numbers, with pointers and counts in turn as its arguments.
fn run(kernel: &dyn Executable) {
    let contents =
        |_: Region, _: i64, page: &mut [u8; PAGE_BYTES]| page.iter_mut().step_by(4).for_each(|byte| *byte = 3);
    let [first, second] = [(); 2].map(|()| {
        let mut memory = Memory::new(&contents);
        let pointers = [(); 3].map(|()| memory.add_region(0..1 << 16).address());
        let words = pointers.into_iter().chain([(40 << 32) | 40; 3]);
        let arguments: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        let launch = Launch {
            banks: &[Bank { number: 3, bytes: &[1; 30] }],
            limits: Limits { steps: 2000, memory_bytes: 1 << 16 },
            ..Launch::new(Dimensions::new(2, 1, 1), Dimensions::new(7, 5, 1), &arguments)
        };
        kernel.run(&launch, &mut memory, None)
    });
    assert_eq!(first, second);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "sass" => {
            sass::parse(text);
            in_row(text, &[2]);
        }
        "ptx" => {
            ptx::parse(text);
            in_row(text, &[2]);
        }
        "amdgcn" => {
            amdgcn::parse_expanded(text, &std::cell::OnceCell::new());
            in_row(text, &[5]);
        }
        "run-sass" => {
            sass::parse(text).functions.iter().for_each(|kernel| run(&machine::sass::Program::decode(kernel)))
        }
        "run-ptx" => {
            for module in ptx::modules(text) {
                module.functions.iter().for_each(|kernel| run(&machine::ptx::Program::decode(kernel, &module)));
            }
        }
        "run-amdgcn" => {
            let (functions, objects) = (amdgcn::parse(text).functions, amdgcn::objects(text));
            functions.iter().for_each(|kernel| run(&machine::amdgcn::Program::decode(kernel, &functions, &objects)));
        }
        "host" => {
            host::parse(text);
            in_row(text, &[1, 4]);
        }
        "source" => {
            source::parse(text, Platform::Hip, Some("gfx1100"));
            in_row(text, &[0, 3]);
        }
        "symbol" => drop(symbol::Symbol::parse(text)),
        "fatbin" => drop(fatbin::parse(bytes)),
        "repair" => assert_eq!(repair(text).text.len(), text.len()),
        other => panic!("no target is named {other}"),
    }
});
