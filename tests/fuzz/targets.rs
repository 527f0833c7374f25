//! The fuzz targets; `FUZZ_TARGET` chooses one. `scripts/fuzz.sh` builds and runs them.

#![no_main]

use std::sync::LazyLock;

use warpwave_analysis::{Cell, Options, analyse};
use warpwave_formats::source::Platform;
use warpwave_formats::{amdgcn, fatbin, host, ptx, repair, sass, source, symbol};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("set FUZZ_TARGET"));

/// Puts `text` in these columns of a row, so that everything built on the parser runs too.
fn in_row(text: &str, columns: &[usize]) {
    let cells = std::array::from_fn(|column| if columns.contains(&column) { Cell::Text(text) } else { Cell::NoColumn });
    analyse(cells, Options { instructions: true, excerpts: true });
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
            amdgcn::parse(text);
            in_row(text, &[5]);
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
