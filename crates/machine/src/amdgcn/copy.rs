//! Copies from memory straight to LDS, which arrive only with the wait for them. Until then their place is unwritten.

use warpwave_amdgcn::LdsCopy;
use warpwave_lane::Space;

use crate::block::{Access, Block};
use crate::interpreter::RegisterFile;
use crate::lanes::{LANES, Register};
use crate::memory::Addresses;
use crate::stop::Stop;

/// What one half of a wave copies.
#[derive(Clone, PartialEq)]
pub(super) struct Cargo {
    half: u32,
    lanes: u32,
    addresses: [u64; LANES],
    data: Vec<Register>,
}

impl Cargo {
    pub fn new(copy: LdsCopy, registers: &RegisterFile, half: usize, lanes: u32) -> Self {
        Self {
            half: half as u32,
            lanes,
            addresses: registers.vector(copy.address, half).lanes.map(u64::from),
            data: registers.vectors(copy.data, half, (copy.bytes / 4).into()).to_vec(),
        }
    }

    /// Takes back what the copy's operations have stored.
    pub fn withdraw(&self, block: &mut Block<'_, '_>) -> Result<(), Stop> {
        self.store(&vec![Register::unwritten(block.launch.garbage); self.data.len()], block)
    }

    pub fn deliver(&self, block: &mut Block<'_, '_>) -> Result<(), Stop> {
        self.store(&self.data, block)
    }

    fn store(&self, words: &[Register], block: &mut Block<'_, '_>) -> Result<(), Stop> {
        let Self { half, lanes, ref addresses, .. } = *self;
        let addresses = Addresses::Each(addresses);
        block.store_again(
            &Access { space: Space::Shared, half, lanes, addresses, bytes: 4 * words.len() as u32, alignment: 1 },
            words,
        )
    }
}
