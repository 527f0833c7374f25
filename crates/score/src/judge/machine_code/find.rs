//! Tells which of a reply's kernels stands for which of the reference's.

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_features::pairing::{self, Candidate};
use warpwave_schema::ByVendor;

pub(super) struct Finder<'c, 'a> {
    /// For each block of the reply, the kernel that goes by the name of each original.
    named: Vec<Vec<Option<&'c Code<'a>>>>,
    /// The longest kernel that has no original's name, with its block, if only one kernel is wanted.
    unclaimed: Option<(usize, &'c Code<'a>)>,
}

impl<'c, 'a> Finder<'c, 'a> {
    pub fn new(originals: &[&Code], listings: &[&'c Parsed<'a>], wants_one: bool) -> Self {
        let (mut named, mut unclaimed) = (Vec::new(), Vec::new());
        for (block, listing) in listings.iter().enumerate() {
            // A kernel that was cut off can look like a device function.
            let is_original = |code: &Code| originals.iter().any(|original| original.symbol == code.symbol);
            let mut kernels = listing.machine_kernels();
            kernels.extend(listing.listing.codes.iter().filter(|code| !code.is_kernel && is_original(code)));
            kernels.retain(|code| !code.outline.operations.is_empty());
            let candidates = ByVendor { nvidia: candidates(originals), amd: candidates(&kernels) };
            let mut found = vec![None; originals.len()];
            for pairing in pairing::pair(candidates.as_ref().map(Vec::as_slice)) {
                match pairing.kernels {
                    ByVendor { nvidia: Some(original), amd: Some(own) } => found[original] = Some(kernels[own]),
                    ByVendor { amd: Some(own), .. } => unclaimed.push((block, kernels[own])),
                    _ => {}
                }
            }
            named.push(found);
        }
        let unclaimed = unclaimed.into_iter().max_by_key(|(_, code)| code.outline.operations.len());
        Self { named, unclaimed: unclaimed.filter(|_| wants_one) }
    }

    /// The block and the kernel that stand for the original at `place`. Of several drafts, the last counts.
    pub fn find(&self, place: usize) -> Option<(usize, &'c Code<'a>)> {
        let mut blocks = self.named.iter().enumerate().rev();
        blocks.find_map(|(block, found)| Some((block, found[place]?))).or(self.unclaimed)
    }
}

fn candidates<'c>(kernels: &[&'c Code]) -> Vec<Candidate<'c>> {
    kernels.iter().map(|code| Candidate::of_code(code)).collect()
}
