//! Triton's cache, which has a folder for each compilation of a kernel.
//!
//! The compilations of one kernel for both vendors make one row. They are told by their Triton IR, which is the same
//! for every target, and differs between two values of a `constexpr`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use warpwave_call::Options;
use warpwave_formats::LaunchNote;
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, ColumnName};
use xxhash_rust::xxh3::xxh3_64;

use super::binary::{choose, choose_arch, note_on_archs};
use super::column::read;
use super::group::ProgramFiles;
use crate::paths::{describe, folder};

/// What differs in the IR of one kernel: source positions, and the hints and defaults of a back end.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^#loc.*\n| loc\(.*?\)+|, inputPrecision = [a-z0-9]+|(, )?tt\.pointer_range = 32 : i32")
        .expect("a valid pattern")
});

/// `NAME.json`.
#[derive(Deserialize)]
struct KernelMetadata {
    name: String,
    target: TritonTarget,
    num_warps: u32,
    #[serde(default)]
    num_stages: u32,
    shared: u32,
}

#[derive(Deserialize)]
struct TritonTarget {
    backend: String,
    /// A number for NVIDIA, and a name for AMD.
    arch: serde_json::Value,
    warp_size: u32,
}

/// One kernel for one target.
struct Compilation {
    /// The path of its files, without their extensions.
    stem: String,
    metadata: KernelMetadata,
    vendor: Vendor,
    arch: String,
    /// A hash of its IR, if the cache kept that.
    ir_hash: Option<u64>,
}

impl Compilation {
    fn read(root: &Path, stem: &str) -> Option<Self> {
        let metadata: KernelMetadata = serde_json::from_slice(&read(&root.join(format!("{stem}.json"))).ok()?).ok()?;
        let (vendor, arch) = match &*metadata.target.backend {
            "cuda" => (Vendor::Cuda, format!("sm_{}", metadata.target.arch.as_u64()?)),
            "hip" => (Vendor::Hip, metadata.target.arch.as_str()?.to_owned()),
            _ => return None,
        };
        let ir = read(&root.join(format!("{stem}.ttir"))).ok();
        let ir_hash = ir
            .map(|ir| xxh3_64(INCIDENTAL.replace_all(&String::from_utf8_lossy(&ir), "").replace(" {}", "").as_bytes()));
        Some(Self { stem: stem.into(), metadata, vendor, arch, ir_hash })
    }

    /// Puts its best file into its column. Machine code comes before PTX.
    fn add_to(&self, program: &mut ProgramFiles, root: &Path, options: &Options, troubles: &mut BTreeSet<String>) {
        let column = ColumnName::DEVICES[self.vendor].as_str();
        let extensions = ByVendor { nvidia: ["cubin", "ptx"], amd: ["amdgcn", "hsaco"] };
        for path in extensions[self.vendor].map(|extension| format!("{}.{extension}", self.stem)) {
            if !root.join(&path).is_file() {
                continue;
            }
            match choose(&root.join(&path), options) {
                Ok(Some(binary)) => program.add_binary(path, &binary),
                Ok(None) => drop(program.files.insert(column.into(), path)),
                Err(cause) => {
                    troubles.insert(format!("a file of Triton's cache is left out: {cause}"));
                    continue;
                }
            }
            let KernelMetadata { name, target, num_warps, shared, .. } = &self.metadata;
            let note = LaunchNote {
                symbol: name,
                threads: num_warps.saturating_mul(target.warp_size),
                shared_bytes: Some(*shared),
            };
            program.launch_notes.insert(column.into(), note.to_string());
            return;
        }
    }
}

/// Takes the files of Triton's cache out of `names`, and returns their rows.
pub(super) fn take(
    root: &Path,
    names: &mut BTreeSet<String>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Vec<ProgramFiles> {
    let has_code = |stem: &&str| {
        ["ptx", "cubin", "amdgcn", "hsaco"].iter().any(|extension| names.contains(&format!("{stem}.{extension}")))
    };
    let stems = names.iter().filter_map(|name| name.strip_suffix(".json")).filter(has_code);
    let all: Vec<Compilation> = stems.filter_map(|stem| Compilation::read(root, stem)).collect();
    let used: BTreeSet<String> = all
        .iter()
        .flat_map(|one| [one.stem.clone(), format!("{}__grp__{}", folder(&one.stem), one.metadata.name)])
        .collect();
    names.retain(|name| name.rsplit_once('.').is_none_or(|(stem, _)| !used.contains(stem)));

    let mut kernels: BTreeMap<(&str, Option<u64>), Vec<&Compilation>> = BTreeMap::new();
    for compilation in &all {
        kernels.entry((&compilation.metadata.name, compilation.ir_hash)).or_default().push(compilation);
    }
    let mut programs = Vec::new();
    let mut troubles = BTreeSet::new();
    let mut passed_over = Vec::new();
    let mut taken_archs = BTreeSet::new();
    for ((name, _), compilations) in kernels {
        let sides = ByVendor::from_fn(|vendor| {
            let own = || compilations.iter().copied().filter(|one| one.vendor == vendor);
            let arch = choose_arch(&own().map(|one| one.arch.clone()).collect::<Vec<_>>(), vendor, options);
            passed_over.extend(own().filter(|one| Some(&one.arch) != arch.as_ref()));
            taken_archs.extend(arch.clone());
            own().filter(|one| Some(&one.arch) == arch.as_ref()).collect()
        });
        for twins in pair(sides) {
            let mut program = ProgramFiles { filename: name.into(), ..ProgramFiles::default() };
            twins.iter().for_each(|one| one.add_to(&mut program, root, options, &mut troubles));
            programs.extend((!program.files.is_empty()).then_some(program));
        }
    }
    number_namesakes(&mut programs);
    notes.extend(troubles);
    if taken_archs.is_empty() && !passed_over.is_empty() {
        notes.push(format!(
            "left out, as --arch names another target: {}",
            describe(passed_over.iter().map(|one| one.stem.as_str()))
        ));
    } else {
        notes.extend(note_on_archs(&taken_archs, &passed_over.iter().map(|one| one.arch.clone()).collect()));
    }
    programs
}

/// The rows of one kernel. An autotuner compiles it with several settings, so twins are those that nothing else could
/// be mistaken for: by both settings, else by the warps, else as the only ones left.
fn pair(mut sides: ByVendor<Vec<&Compilation>>) -> Vec<Vec<&Compilation>> {
    let rules: [fn(&KernelMetadata) -> [u32; 2]; 3] =
        [|it| [it.num_warps, it.num_stages], |it| [it.num_warps, 0], |_| [0, 0]];
    let mut rows = Vec::new();
    for setting_of in rules {
        let settings: BTreeSet<_> = sides.nvidia.iter().map(|one| setting_of(&one.metadata)).collect();
        for setting in settings {
            let only = |side: &Vec<&Compilation>| {
                let mut places = (0..side.len()).filter(|&place| setting_of(&side[place].metadata) == setting);
                places.next().filter(|_| places.next().is_none())
            };
            if let Some(places) = sides.as_ref().map(only).both() {
                rows.push(vec![sides.nvidia.remove(places.nvidia), sides.amd.remove(places.amd)]);
            }
        }
    }
    rows.extend(sides.nvidia.into_iter().chain(sides.amd).map(|alone| vec![alone]));
    rows
}

/// `add_kernel#1` and `add_kernel#2`, where one name has several rows.
fn number_namesakes(programs: &mut [ProgramFiles]) {
    for namesakes in programs.chunk_by_mut(|a, b| a.filename == b.filename).filter(|namesakes| namesakes.len() > 1) {
        for (number, program) in (1..).zip(namesakes) {
            program.filename += &format!("#{number}");
        }
    }
}
