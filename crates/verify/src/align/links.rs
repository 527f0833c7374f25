//! The links between two kernels' operations, as they are found.

use warpwave_schema::ByVendor;
use warpwave_schema::record::LinkBasis;

use super::decode::Few;

/// Two operations, or two instructions, that do the same work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Their indices.
    pub ends: ByVendor<u32>,
    /// How that is known.
    pub basis: LinkBasis,
}

/// A growing set of links between operations.
pub struct Links {
    pub all: Vec<Link>,
    /// Each operation's twins.
    pub twins: ByVendor<Vec<Few<u32>>>,
}

impl Links {
    pub fn new(operations: ByVendor<usize>) -> Self {
        Self { all: Vec::new(), twins: operations.map(|count| vec![Few::new(); count]) }
    }

    pub fn add(&mut self, ends: ByVendor<u32>, basis: LinkBasis) {
        if !self.twins.nvidia[ends.nvidia as usize].contains(&ends.amd) {
            self.twins.nvidia[ends.nvidia as usize].push(ends.amd);
            self.twins.amd[ends.amd as usize].push(ends.nvidia);
            self.all.push(Link { ends, basis });
        }
    }

    pub fn has_nvidia(&self, operation: u32) -> bool {
        !self.twins.nvidia[operation as usize].is_empty()
    }
}
