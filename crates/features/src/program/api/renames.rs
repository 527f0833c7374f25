//! Which HIP name stands for a CUDA name.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashSet;
use warpwave_schema::record::Vendor;

use super::irregular::{LIMIT_WORDS, NAMES, PLAIN_PREFIXES, PREFIXES, WORDS};
use super::names::{self, LIBRARIES, after_library, unversioned};

/// A HIP name without what HIP is free to spell differently: letter case, underscores, versions and type endings.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Folded(CompactString);

impl Folded {
    /// A HIP name, folded.
    pub fn of_hip(name: &str) -> Self {
        let mut folded = CompactString::default();
        let is_ending =
            |part: &str| matches!(part.as_bytes(), b"t" | b"st" | b"enum" | b"union" | [b'v' | b'V', b'0'..=b'9']);
        for part in name.trim_end_matches("V2").trim_end_matches("Struct").split('_').filter(|part| !is_ending(part)) {
            folded.push_str(part);
        }
        folded.make_ascii_lowercase();
        // `ihipStream_t` is what a handle points to, and `hipDrv` marks the driver's form of a runtime function.
        if let Some(rest) = folded.strip_prefix("ihip").or_else(|| folded.strip_prefix("hipdrv")) {
            folded = format_compact!("hip{rest}");
        }
        let is_limit =
            folded.starts_with("hipdeviceattributemax") && (folded.contains("texture") || folded.contains("surface"));
        if is_limit { Self(folded).reworded(LIMIT_WORDS) } else { Self(folded) }
    }

    /// What HIPIFY makes of a CUDA name, folded.
    pub fn of_cuda(name: &str) -> Option<Self> {
        if let Some((_, twin)) = NAMES.iter().find(|(cuda, _)| *cuda == unversioned(name)) {
            return Some(Self::of_hip(twin));
        }
        let twin = swap(name, PREFIXES).or_else(|| swapped(name))?;
        Some(Self::of_hip(&twin).reworded(WORDS))
    }

    fn reworded(mut self, words: &[(&str, &str)]) -> Self {
        for (word, instead) in words {
            if self.0.contains(word) {
                self.0 = self.0.replace(word, instead).into();
            }
        }
        self
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn swap(name: &str, prefixes: &[(&str, &str)]) -> Option<CompactString> {
    let (hip, rest) = prefixes.iter().find_map(|(cuda, hip)| Some((hip, name.strip_prefix(cuda)?)))?;
    Some(joined(hip, rest))
}

fn joined(prefix: &str, rest: &str) -> CompactString {
    let mut name = CompactString::new(prefix);
    name.push_str(rest);
    name
}

/// `name` with HIP's prefix in place of CUDA's, which is its twin more often than not.
pub(super) fn swapped(name: &str) -> Option<CompactString> {
    if let Some(rest) = name.strip_prefix("cuda") {
        return Some(joined("hip", rest));
    }
    let Some((library, rest)) = LIBRARIES.iter().find_map(|one| Some((one, after_library(name, one.cuda)?))) else {
        return swap(name, PLAIN_PREFIXES);
    };
    let mut twin = joined(library.hip?, rest);
    if name.starts_with(|c: char| c.is_ascii_uppercase()) {
        twin[..library.hip?.len()].make_ascii_uppercase();
    }
    Some(twin)
}

/// Whether HIPIFY renames `name`. Beside the API, it renames the macros by which a source asks for its compiler.
pub(super) fn is_renamed(name: &str) -> bool {
    names::vendor(name) == Some(Vendor::Cuda) || name == "__CUDACC__" || name.starts_with("__NV_")
}

/// Whether `hip` is a HIP name for the CUDA name `cuda`.
pub(super) fn stands_for(cuda: &str, hip: &str) -> bool {
    let plain = swapped(cuda);
    if plain.as_deref() == Some(hip) {
        return true;
    }
    let hip = Folded::of_hip(hip);
    plain.is_some_and(|plain| Folded::of_hip(&plain) == hip) || Folded::of_cuda(cuda) == Some(hip)
}

/// Whether HIP has a name for the CUDA name `name`.
pub fn has_hip_twin(name: &str) -> bool {
    static HIP: LazyLock<FxHashSet<Folded>> = LazyLock::new(|| names::hip_names().map(Folded::of_hip).collect());
    // HIPIFY leaves the profiler's markers as they are.
    let is_in_library = || swapped(name).is_some_and(|twin| names::vendor(&twin).is_some() && !twin.starts_with("roc"));
    Folded::of_cuda(name).is_some_and(|twin| HIP.contains(&twin)) || is_in_library()
}
