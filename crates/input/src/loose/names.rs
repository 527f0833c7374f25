//! What the name of a loose file, and of its folder, says of its program and its vendor.

use warpwave_schema::record::Vendor;

use crate::paths::{file_name, folder};

/// Words between dots that say what a file is, and not which program it belongs to.
const TAGS: [&str; 22] = [
    "cu", "cuda", "nv", "nvidia", "hip", "amd", "rocm", "c", "cc", "cpp", "cxx", "s", "asm", "x86", "source", "host",
    "device", "sass", "ptx", "amdgcn", "cubin", "hsaco",
];
/// What clang's `--save-temps` puts after the stem.
const TRIPLES: [&str; 3] = ["-hip-amdgcn-", "-cuda-nvptx", "-host-x86_64-"];

/// `axpy` of `axpy.cu`, `axpy.hip.cpp`, `axpy.sm_89.sass` and `axpy-hip-amdgcn-amd-amdhsa-gfx1100.s`.
pub(super) fn stem(path: &str) -> &str {
    let is_tag = |tag: &str| {
        let is_target = |prefix| tag.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
        ["sm_", "sm", "compute_", "gfx"].into_iter().any(is_target)
            || tag.split(['_', '-']).all(|word| TAGS.contains(&word))
    };
    let name = file_name(path);
    let mut stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem = TRIPLES.iter().find_map(|triple| stem.split_once(triple)).map_or(stem, |(stem, _)| stem);
    while let Some((shorter, _)) = stem.rsplit_once('.').filter(|(_, tag)| is_tag(&tag.to_lowercase())) {
        stem = shorter;
    }
    stem
}

/// The same, and `libsort` of `libsort_cuda.so.2`.
pub(super) fn binary_stem(path: &str) -> &str {
    let name = file_name(path);
    let Some(library) = name.strip_suffix(".so").or(name.split_once(".so.").map(|(library, _)| library)) else {
        return stem(path);
    };
    library
        .rsplit_once(['-', '_', '.'])
        .filter(|(_, word)| vendor_of_word(word).is_some())
        .map_or(library, |(name, _)| name)
}

fn vendor_of_word(word: &str) -> Option<Vendor> {
    match word.to_lowercase().as_str() {
        "cu" | "cuh" | "cuda" | "nv" | "nvidia" => Some(Vendor::Cuda),
        "hip" | "amd" | "rocm" => Some(Vendor::Hip),
        _ => None,
    }
}

/// The vendor that a file's extensions name. HIPIFY's `a.cu.hip` names both, and is HIP.
pub(super) fn vendor_of_file(path: &str) -> Option<Vendor> {
    let tags = file_name(path).split('.').skip(1).flat_map(|tag| tag.split('_'));
    let vendors: Vec<Vendor> = tags.filter_map(vendor_of_word).collect();
    vendors.iter().find(|vendor| **vendor == Vendor::Hip).or(vendors.first()).copied()
}

/// A file's folder, read as one vendor's copy of a program's.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ProgramFolder {
    /// The folder without vendors' words: `sort/` for `sort-cuda/`, `hip_sort/`, `sort/hip/` and `cuda/sort/`.
    pub path: String,
    /// The last vendor that it names.
    pub vendor: Option<Vendor>,
    /// Whether that vendor's word is joined to a program's name, as in `sort-cuda/`.
    pub names_program: bool,
}

impl ProgramFolder {
    pub fn of(file: &str) -> Self {
        const JOINTS: [char; 3] = ['-', '_', '.'];
        let mut program = Self { path: String::new(), vendor: None, names_program: false };
        for part in folder(file).split_terminator('/') {
            let suffixed = part.rsplit_once(JOINTS).and_then(|(name, word)| Some((name, vendor_of_word(word)?)));
            let prefixed = part.split_once(JOINTS).and_then(|(word, name)| Some((name, vendor_of_word(word)?)));
            if let Some(vendor) = vendor_of_word(part) {
                program.vendor = Some(vendor);
            } else if let Some((name, vendor)) = suffixed.or(prefixed) {
                program = Self { path: format!("{}{name}/", program.path), vendor: Some(vendor), names_program: true };
            } else {
                program.path += &format!("{part}/");
            }
        }
        program
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stem_loses_only_what_names_a_tool_or_a_target() {
        for name in
            ["a.v2.cu", "x/a.v2.hip.cpp", "a.v2.sm_90a.sass", "a.v2.cuda_host.s", "a.v2-hip-amdgcn-amd-gfx90a.s"]
        {
            assert_eq!(super::stem(name), "a.v2", "{name}");
        }
    }

    #[test]
    fn twin_folders_have_one_path() {
        for file in ["sort-cuda/a.cu", "sort_HIP/a.cu", "hip-sort/a.cu", "sort/hip/a.cu", "cuda/sort/a.cu"] {
            assert_eq!(super::ProgramFolder::of(file).path, "sort/", "{file}");
        }
        assert_eq!(super::ProgramFolder::of("flagship/a.cu").vendor, None);
    }
}
