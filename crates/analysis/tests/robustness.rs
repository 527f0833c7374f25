//! No prefix or mutation of a fixture panics any parser or anything built on one.

use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use warpwave_analysis::{Options, analyse};
use warpwave_schema::Cell;

/// Every listing and source under `data/`, shortened to its two ends so that a case is quick.
static FIXTURES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data");
    let entries = ["listings", "listings/field"].into_iter().flat_map(|name| data.join(name).read_dir().unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.push(data.join("device/unroll.cu"));
    let ends = |bytes: Vec<u8>| {
        if bytes.len() > 6000 { [&bytes[..3000], &bytes[bytes.len() - 3000..]].concat() } else { bytes }
    };
    paths.iter().map(|path| ends(std::fs::read(path).unwrap())).collect()
});

fn survives(bytes: &[u8]) {
    let (cell, none) = (Cell::Bytes(bytes), Cell::NoColumn);
    let records = analyse(
        [none, none, cell, none, none, cell],
        Options { instructions: true, excerpts: true, ..Options::default() },
    );
    let text = String::from_utf8_lossy(bytes);
    for kernel in &records.kernels {
        if let Some((start, end)) = kernel.features.span_start.zip(kernel.features.span_end) {
            assert!(start <= end && end <= text.len(), "{start}..{end} of {}", text.len());
        }
    }
    // Content decides the parser above, so these get what is not theirs as well.
    warpwave_formats::sass::parse(&text);
    warpwave_formats::amdgcn::parse(&text);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn prefixes(fixture: Index, length: Index) {
        let bytes = fixture.get(&FIXTURES);
        survives(&bytes[..length.index(bytes.len())]);
    }

    #[test]
    fn mutations(fixture: Index, edits in prop::collection::vec((any::<Index>(), 0..40usize, "[ -~\n\t\r\0é€\u{a0}]{0,3}|[0-9]{12}|0xffffffff"), 1..40)) {
        let mut bytes = fixture.get(&FIXTURES).clone();
        for (place, removed, added) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed % 20 * (removed / 20)), added.bytes());
        }
        survives(&bytes);
    }
}
