//! Which of a pair's instructions are shown.

use std::str::FromStr;

use warpwave_analysis::view::{InstructionView, KernelView, PairView};
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Class, Vendor};

/// A loop of one side: `2` or `sass:2` is the SASS loop with that number, and `amdgcn:2` the AMDGCN one.
#[derive(Clone, Copy, Debug)]
pub struct LoopName {
    vendor: Vendor,
    loop_id: u32,
}

impl FromStr for LoopName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (vendor, number) = match text.strip_prefix("amdgcn:") {
            Some(number) => (Vendor::Hip, number),
            None => (Vendor::Cuda, text.strip_prefix("sass:").unwrap_or(text)),
        };
        let loop_id = number
            .parse()
            .map_err(|_| "give a SASS loop's number, such as 0, or an AMDGCN loop's, such as amdgcn:0")?;
        Ok(Self { vendor, loop_id })
    }
}

/// The instructions that are shown.
pub struct Selection {
    shown: ByVendor<Vec<bool>>,
    /// Whether waits are left out, and each stretch of runtime code is one line.
    pub folds: bool,
}

impl Selection {
    /// Fails with a message if there is no such loop.
    pub fn new(view: &PairView, only_loop: Option<LoopName>, folds: bool) -> Result<Self, String> {
        let instructions =
            view.listings.as_ref().map(|listing| listing.as_ref().map_or(&[][..], |one| &one.instructions));
        let mut shown = match only_loop {
            Some(name) => loop_and_twin(view, name)?,
            None => instructions.map(|all| vec![true; all.len()]),
        };
        for (vendor, all) in instructions.iter().filter(|_| folds) {
            for (index, instruction) in all.iter().enumerate() {
                let continues_runtime = index > 0 && all[index - 1].is_runtime;
                let is_idle_wait = instruction.class == Class::WaitHint && !starts_block(all, index);
                shown[vendor][index] &= if instruction.is_runtime { !continues_runtime } else { !is_idle_wait };
            }
        }
        Ok(Self { shown, folds })
    }

    pub fn shows(&self, vendor: Vendor, instruction: &InstructionView) -> bool {
        self.shown[vendor][instruction.index as usize]
    }
}

/// A wait that a branch can name stays, so that every target is in sight.
fn starts_block(all: &[InstructionView], index: usize) -> bool {
    all[index].label.is_some() || index > 0 && all[index].address.is_some() && all[index - 1].block != all[index].block
}

/// A loop, and on the other side its twin. Without a twin it is whatever the loop's instructions are linked to.
fn loop_and_twin(view: &PairView, LoopName { vendor, loop_id }: LoopName) -> Result<ByVendor<Vec<bool>>, String> {
    let members =
        |listing: &KernelView, id| listing.instructions.iter().map(|one| listing.is_in_loop(one, id)).collect();
    let loops = view.listings[vendor].as_ref().map_or(&[][..], |listing| &listing.loops);
    let Some((listing, chosen)) = view.listings[vendor].as_ref().zip(loops.get(loop_id as usize)) else {
        let cure = match loops.len() {
            0 => "it has none".into(),
            count => format!("its loops are numbered 0 to {}", count - 1),
        };
        return Err(format!("that side of the kernel has no loop {loop_id}; {cure}"));
    };
    let mut shown: ByVendor<Vec<bool>> = ByVendor::default();
    shown[vendor] = members(listing, loop_id);
    let other = vendor.other();
    match (&view.listings[other], chosen.twin) {
        (Some(listing), Some(twin)) => shown[other] = members(listing, twin),
        (Some(listing), None) => {
            shown[other] = vec![false; listing.instructions.len()];
            for link in view.links.iter().map(|link| link.indices()) {
                shown[other][link[other] as usize] |= shown[vendor][link[vendor] as usize];
            }
        }
        (None, _) => {}
    }
    Ok(shown)
}
