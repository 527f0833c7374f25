//! Links the instructions of a pair's two kernels that do the same work.
//!
//! Runs give the strongest evidence, so they come first: [`Aligner::watcher`] listens to the runs that verification
//! makes. The flow of data then links what no run reached, and all of a pair that cannot run. Last comes the
//! arithmetic that each vendor does its own way.

mod by_data_flow;
mod by_expression;
mod by_runs;
mod data_flow;
mod decode;
mod events;
mod links;
mod reaching;
mod records;
mod surroundings;
mod traits;
mod work;

use warpwave_features::device::Code;
use warpwave_schema::ByVendor;

use by_runs::Agreement;
use data_flow::Operation;
use links::Links;
pub use records::Aligned;

/// The two kernels of a pair, ready to be linked.
pub struct Aligner<'c> {
    codes: ByVendor<&'c Code<'c>>,
    operations: ByVendor<Vec<Operation>>,
}

impl<'c> Aligner<'c> {
    /// None unless both kernels can be decoded.
    pub fn new(codes: ByVendor<&'c Code<'c>>) -> Option<Self> {
        let operations =
            codes.map(|code| Some(data_flow::operations(&code.outline, &decode::function(code)?))).both()?;
        Some(Self { codes, operations })
    }

    /// What is to watch the pair's runs, with NVIDIA's kernel as the reference.
    pub fn watcher(&self) -> Agreement<'_> {
        Agreement::new(self.operations.as_ref().map(Vec::as_slice))
    }

    /// Links the pair, given what its watcher saw. That may be nothing.
    pub fn link(&self, pair_id: u32, watched: Agreement) -> Aligned {
        let operations = self.operations.as_ref().map(Vec::as_slice);
        let mut links = Links::new(operations.map(<[Operation]>::len));
        watched.link(&mut links);
        by_data_flow::link(operations, &mut links);
        by_expression::link(operations, &mut links);
        Aligned::new(pair_id, self.codes, operations, links)
    }
}
