//! Grouping on made-up sketches, at sizes that real programs would make slow.

use tempfile::TempDir;
use warpwave_schema::record::Sketch;
use xxhash_rust::xxh3::xxh3_64;

use super::groups::{Grouped, group};
use super::overlap::copies;
use super::population::{ByLevel, Population};
use super::{Likeness, links};

fn hash(a: usize, b: usize) -> i64 {
    xxh3_64(&[a.to_le_bytes(), b.to_le_bytes()].concat()) as i64
}

/// A signature whose bin `n` comes from the program `author(n)`.
fn signature(bins: usize, author: impl Fn(usize) -> usize) -> Option<Vec<u8>> {
    Some((0..bins).map(|bin| (hash(author(bin), bin) as u8).max(1)).collect())
}

fn program(number: usize) -> Sketch {
    Sketch {
        usable: true,
        paired: true,
        from_source: true,
        text_hash: Some(hash(number, 0)),
        token_hash: Some(hash(number, 1)),
        shape_hash: Some(hash(number, 2)),
        cuda_code_hash: Some(hash(number, 3)),
        hip_code_hash: Some(hash(number, 4)),
        name_bits: hash(number, 5),
        size: 500,
        minhash: signature(128, |_| number),
        device_size: 200,
        device_minhash: signature(64, |_| number),
        ..Sketch::default()
    }
}

/// The sketches as rows or as kernels, whichever they are, in a folder that lasts as long as the first value.
fn population(sketches: impl IntoIterator<Item = Sketch>) -> (TempDir, Population) {
    let folder = TempDir::new().unwrap();
    let ByLevel { rows, kernels } = ByLevel::of_sketches(folder.path(), (0..).zip(sketches).map(Ok)).unwrap();
    (folder, if rows.classes().unwrap().is_empty() { kernels } else { rows })
}

fn rows(sketches: impl IntoIterator<Item = Sketch>) -> Vec<Grouped> {
    let (_folder, population) = population(sketches);
    let partitions = population.partitions().unwrap();
    population.write_keys(partitions, |_| true).unwrap();
    (0..partitions).for_each(|partition| links::find(&population, partitions, partition).unwrap());
    group(&population, partitions, |_| false).unwrap()
}

fn kernels(sketches: impl IntoIterator<Item = Sketch>) -> Vec<Grouped> {
    rows(sketches.into_iter().map(|sketch| Sketch { pair_id: Some(0), ..sketch }))
}

fn members(groups: &[Grouped]) -> Vec<i64> {
    groups.iter().map(|grouped| grouped.key.row_id).collect()
}

fn kept(groups: &[Grouped]) -> Vec<i64> {
    groups.iter().filter(|grouped| grouped.copy_of.is_none()).map(|grouped| grouped.key.row_id).collect()
}

#[test]
fn many_copies_are_one_group_and_the_first_usable_is_kept() {
    let original = program(1);
    let groups = rows((0..20_000).map(|row| Sketch { usable: row > 2, ..original.clone() }));
    assert_eq!(groups.len(), 20_000);
    assert!(groups.iter().all(|grouped| grouped.group == 0 && grouped.link.kind == Likeness::Exact));
    assert_eq!(kept(&groups), [3]);
}

#[test]
fn many_different_edits_of_one_program_are_one_group() {
    let edit = |row: usize| Sketch {
        minhash: signature(128, |bin| if hash(row, bin) % 16 == 0 { row } else { 0 }),
        device_minhash: program(0).device_minhash,
        ..program(row)
    };
    let groups = rows((0..1000).map(edit));
    assert_eq!((groups.len(), kept(&groups)), (1000, vec![0]));
}

#[test]
fn shared_boilerplate_links_nothing_and_hides_no_copy() {
    let boilerplate =
        |row| Sketch { minhash: signature(128, |bin| if bin % 9 == 0 { row } else { 0 }), ..program(row) };
    let copy = Sketch { device_minhash: program(500).device_minhash, ..boilerplate(5000) };
    let groups = rows((1..=1000).map(boilerplate).chain([copy]));
    assert_eq!(members(&groups), [499, 1000]);
}

#[test]
fn a_chain_of_edits_is_one_group_but_drops_only_what_resembles_a_kept_row() {
    let step = |row: usize| Sketch {
        minhash: signature(128, |bin| usize::from(bin * 37 % 128 < row * 16)),
        device_minhash: program(0).device_minhash,
        ..program(row)
    };
    let groups = rows((0..=8).map(step));
    assert!(groups.len() == 9 && groups.iter().all(|grouped| grouped.group == 0));
    assert_eq!(kept(&groups), [0, 3, 6]);
}

#[test]
fn one_copy_is_kept_for_each_architecture() {
    let groups = rows([1, 1, 2, 2].map(|targets_hash| Sketch { targets_hash, ..program(1) }));
    assert_eq!(groups.iter().map(|it| Some(it.copy_of?.row_id)).collect::<Vec<_>>(), [None, Some(0), None, Some(2)]);
}

#[test]
fn a_trivial_kernel_is_a_copy_only_of_the_same_code_and_contaminates_nothing() {
    let trivial = |number| Sketch { trivial: true, minhash: None, pair_id: Some(0), ..program(number) };
    let half_alike = Sketch { cuda_code_hash: program(1).cuda_code_hash, ..trivial(2) };
    let all = [trivial(1), half_alike, trivial(1)];
    assert_eq!(members(&kernels(all.clone())), [0, 2]);
    let (ours, theirs) = (population(all.clone()), population(all));
    assert!(copies(&ours.1, &theirs.1).unwrap().is_empty());
}

#[test]
fn one_source_with_other_machine_code_is_a_variant_and_is_kept() {
    let build = |number| Sketch { build_hash: Some(number), hip_code_hash: Some(number), ..program(1) };
    for groups in [rows([1, 2, 2].map(build)), kernels([1, 2, 2].map(build))] {
        let kinds: Vec<_> = groups.iter().map(|grouped| grouped.link.kind).collect();
        assert_eq!((kinds, kept(&groups)), (vec![Likeness::Variant, Likeness::Exact, Likeness::Exact], vec![0, 1]));
    }
}

#[test]
fn an_edited_kernel_of_much_another_size_is_grouped_but_kept() {
    let edit = |(number, instructions)| Sketch {
        instructions: Some(instructions),
        minhash: signature(64, |bin| if bin == 0 { number } else { 0 }),
        ..program(number)
    };
    let groups = kernels([(1, 100), (2, 104), (3, 400)].map(edit));
    assert_eq!((groups.len(), kept(&groups)), (3, vec![0, 2]));
}

#[test]
fn a_kernel_without_source_is_near_if_its_code_is_on_every_side() {
    let kernel = |number, edited_amd_bins| Sketch {
        cuda_code_hash: program(number).cuda_code_hash,
        name_bits: program(number).name_bits,
        cuda_code_minhash: signature(64, |bin| if bin < 2 { number } else { 0 }),
        hip_code_minhash: signature(64, |bin| if bin < edited_amd_bins { number } else { 0 }),
        ..Sketch::default()
    };
    assert_eq!(members(&kernels([kernel(1, 2), kernel(2, 30), kernel(3, 2)])), [0, 2]);
}
