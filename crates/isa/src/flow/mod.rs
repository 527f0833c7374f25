//! Control flow: where each branch goes, and the graph of blocks that follows from that.

mod adjacency;
mod dominators;
mod graph;
mod loops;
mod site;

pub use adjacency::BlockId;
pub use dominators::Dominators;
pub use graph::Graph;
pub use loops::{Loop, Loops};
pub use site::{Flow, Site};

/// The control flow of one function. Instructions are named by their index among the parsed function's.
#[derive(Debug, Default)]
pub struct ControlFlow<'a> {
    /// The instructions that pass control on or name code or a symbol, in order.
    pub sites: Vec<Site>,
    /// The cases of each indirect branch. SASS does not list them, so there they are inferred.
    pub tables: Vec<Vec<u32>>,
    /// Where each subroutine inside a SASS listing starts, in order.
    pub subroutines: Vec<u32>,
    /// What it calls or takes the address of, outside itself.
    pub references: Vec<Reference<'a>>,
    /// The text of the first branch whose target is not in the function.
    pub dangling: Option<&'a str>,
    /// Its basic blocks and their edges.
    pub graph: Graph,
    /// Its natural loops.
    pub loops: Loops,
}

/// How code names another function or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference<'a> {
    /// By its symbol.
    Symbol(&'a str),
    /// By its address, in llvm-objdump's text of linked code.
    Address(u64),
}

impl ControlFlow<'_> {
    /// Makes the graph and finds the loops, once the sites of a function of `length` instructions are resolved.
    pub fn with_graph(mut self, length: usize) -> Self {
        self.graph = Graph::new(length, &self.sites, &self.tables, &self.subroutines);
        self.loops = Loops::find(&self.graph);
        self
    }

    /// The site of an instruction, if it is one.
    pub fn site(&self, index: usize) -> Option<&Site> {
        let found = self.sites.binary_search_by_key(&index, |site| site.index as usize).ok()?;
        Some(&self.sites[found])
    }

    /// The instruction that a branch goes to, or that a call, a `BSSY` or a return address names.
    ///
    /// A target at the function's very end is the number of instructions.
    pub fn target(&self, index: usize) -> Option<usize> {
        self.site(index)?.target().map(|target| target as usize)
    }
}
