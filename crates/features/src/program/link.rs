//! Pairs a row's kernels, and links each to its source and host code.

use warpwave_schema::ByVendor;
use warpwave_schema::record::{ApiUse, HostFunction, Launch, Origin, Translation, Vendor};

use super::api;
use super::definitions::{self, Definitions};
use super::registry::{self, Registry};
use super::twin::{ListedKernel, Twin, TwinSide, VendorCells};
use crate::pairing::{self, Candidate};

/// A row's kernels, linked across vendors and columns.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Its kernels, by `pair_id`.
    pub twins: Vec<Twin>,
    /// Its records of `launches`.
    pub launches: Vec<Launch>,
    /// Its records of `host_functions`.
    pub host_functions: Vec<HostFunction>,
    /// Its records of `api_use`.
    pub api_use: Vec<ApiUse>,
    /// How the HIP source relates to the CUDA source, if it has both.
    pub translation: Option<Translation>,
    /// For each side, the kernels that its source defines outside templates and its listing lacks.
    pub uncompiled: ByVendor<Vec<String>>,
}

impl Program {
    /// The twins that are the author's and that one side's listing has under a name.
    pub fn user_kernels(&self, vendor: Vendor) -> impl Iterator<Item = &Twin> {
        self.twins.iter().filter(move |twin| {
            twin.origin == Origin::User && twin.sides[vendor].kernel.is_some() && !twin.name.is_empty()
        })
    }

    /// Whether one side's listing is bare instructions, which may be any kernel of the source or the host.
    pub fn has_nameless_kernel(&self, vendor: Vendor) -> bool {
        self.twins.iter().any(|twin| twin.name.is_empty() && twin.sides[vendor].kernel.is_some())
    }

    /// Whether the two sources have most of their text in common.
    pub fn has_like_sources(&self) -> bool {
        self.translation.as_ref().is_some_and(|translation| translation.source_similarity > 0.5)
    }
}

/// Pairs the kernels of a row's CUDA and HIP sides, and links each to its source and host code.
pub fn link(sides: ByVendor<VendorCells>) -> Program {
    let kernels = sides.map(|side| side.kernels.unwrap_or_default());
    let mut definitions = sides.map(|side| Definitions::new(side.source));
    let registries = sides.map(|side| Registry::new(side.host));
    let found = ByVendor::from_fn(|vendor| {
        kernels[vendor].iter().map(|k| definitions[vendor].claim(k.parsed)).collect::<Vec<_>>()
    });
    let uncompiled = definitions.as_ref().map(Definitions::uncompiled);
    let candidates = ByVendor::from_fn(|vendor| {
        let listed = kernels[vendor].iter().zip(&found[vendor]);
        let candidate = |(&ListedKernel { symbol, parsed }, found): (_, &definitions::Found)| Candidate {
            symbol,
            parsed,
            is_library: parsed.is_library && !found.is_in_scope,
            definition: found.ordinal,
        };
        listed.map(candidate).collect::<Vec<_>>()
    });
    let mut twins = Vec::new();
    for pairing in pairing::pair(candidates.as_ref().map(Vec::as_slice)) {
        let mut listed =
            Vendor::ALL.into_iter().filter_map(|vendor| Some(&candidates[vendor][pairing.kernels[vendor]?]));
        let Some(first) = listed.clone().next() else { continue };
        let origin = if listed.all(|kernel| kernel.is_library) { Origin::Library } else { Origin::User };
        let sides = ByVendor::from_fn(|vendor| match pairing.kernels[vendor] {
            Some(index) => {
                let kernel = kernels[vendor][index];
                let (registered, stub) = registries[vendor].look_up(kernel);
                let from_source = definitions[vendor].describe(found[vendor][index], kernel.parsed);
                TwinSide { kernel: Some(index), registered, stub, ..from_source }
            }
            None => definitions[vendor].describe_unlisted(first.parsed),
        });
        twins.push(Twin { name: first.parsed.name.clone(), status: pairing.status, rule: pairing.rule, origin, sides });
    }
    twins.extend(definitions::source_only(&definitions));
    let (api_use, translation) = api::uses(&sides);
    Program {
        twins,
        launches: sides.iter().flat_map(|(vendor, side)| definitions::launches(vendor, side.source)).collect(),
        host_functions: sides.iter().flat_map(|(vendor, side)| registry::functions(vendor, side.host)).collect(),
        api_use,
        translation,
        uncompiled,
    }
}
