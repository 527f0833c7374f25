//! Tells which of a reply's kernels is its final answer for each of the reference's.

use rustc_hash::FxHashMap;
use warpwave_features::device::Code;
use warpwave_features::pairing::{self, Candidate};
use warpwave_schema::ByVendor;

use super::text::{Text, statements};

/// The reference's kernels, by the names that a reply may give them.
pub(super) struct Names<'c, 'a> {
    by_symbol: FxHashMap<&'c str, &'c Code<'a>>,
    by_base: FxHashMap<&'c str, Vec<&'c Code<'a>>>,
}

/// A kernel of a reply.
#[derive(Clone, Copy)]
pub(super) struct Found<'c, 'a> {
    pub block: &'c Text<'a>,
    pub code: &'c Code<'a>,
}

impl<'c, 'a> Names<'c, 'a> {
    pub fn new(originals: Vec<&'c Code<'a>>) -> Self {
        let mut names = Self { by_symbol: FxHashMap::default(), by_base: FxHashMap::default() };
        for code in originals {
            names.by_symbol.entry(&code.symbol).or_insert(code);
            names.by_base.entry(code.parsed.base()).or_default().push(code);
        }
        names
    }

    pub fn original(&self, symbol: &str) -> Option<&'c Code<'a>> {
        self.by_symbol.get(symbol).copied()
    }

    /// The symbol of the original that each of a block's kernels stands for, if it has the name of one.
    fn claims(&self, kernels: &[&Code]) -> Vec<Option<&'c str>> {
        let mut claims: Vec<_> = kernels.iter().map(|code| self.original(&code.symbol).map(|it| &*it.symbol)).collect();
        let unclaimed = kernels.iter().zip(&claims).filter(|(_, claim)| claim.is_none());
        let mut bases: Vec<&str> = unclaimed.map(|(code, _)| code.parsed.base()).collect();
        bases.sort_unstable();
        bases.dedup();
        let namesakes: Vec<&Code> =
            bases.into_iter().filter_map(|base| self.by_base.get(base)).flatten().copied().collect();
        let candidates = ByVendor { nvidia: candidates(&namesakes), amd: candidates(kernels) };
        for pairing in pairing::pair(candidates.as_ref().map(Vec::as_slice)) {
            if let ByVendor { nvidia: Some(original), amd: Some(own) } = pairing.kernels {
                claims[own].get_or_insert(&namesakes[original].symbol);
            }
        }
        claims
    }

    /// The final answer for each original, by its symbol. If only one is wanted, a kernel needs no name.
    pub fn answers<'r, 'w>(&self, blocks: &'r [Text<'w>], only: Option<&'c str>) -> FxHashMap<&'c str, Found<'r, 'w>> {
        let mut answers: FxHashMap<&str, Found> = FxHashMap::default();
        let mut is_named = false;
        for block in blocks {
            // A kernel that was cut off can look like a device function.
            let cut_off =
                block.parsed.listing.codes.iter().filter(|it| !it.is_kernel && self.original(&it.symbol).is_some());
            let mut kernels = block.parsed.machine_kernels();
            kernels.extend(cut_off);
            kernels.retain(|code| !code.outline.operations.is_empty() || block.is_unclosed);
            let claims = self.claims(&kernels);
            is_named |= only.is_some() && claims.contains(&only);
            // A kernel of another name is no answer once the wanted name has been used.
            let may_stand_in =
                |(code, claim): &(&&Code, &Option<&str>)| claim.is_none() && (code.symbol.is_empty() || !is_named);
            let needs_stand_in = !claims.contains(&only);
            let stand_ins = kernels.iter().zip(&claims).filter(may_stand_in).filter(|_| needs_stand_in);
            let stand_in = stand_ins.map(|(code, _)| *code).max_by_key(|code| code.outline.operations.len());
            let claimed = claims.iter().zip(&kernels).filter_map(|(claim, code)| Some(((*claim)?, *code)));
            for (symbol, code) in claimed.chain(only.zip(stand_in)) {
                let later = Found { block, code };
                if answers.get(symbol).is_none_or(|earlier| later.supersedes(earlier)) {
                    answers.insert(symbol, later);
                }
            }
        }
        answers
    }
}

impl Found<'_, '_> {
    /// Whether this is a new try at `earlier`, and not some lines that the reply quotes or explains.
    fn supersedes(&self, earlier: &Found) -> bool {
        let length = |found: &Found| found.code.outline.operations.len();
        let is_quoted = || {
            let mut theirs = statements(earlier.code);
            length(self) < length(earlier) && statements(self.code).all(|own| theirs.any(|it| it == own))
        };
        let is_finished = !self.code.runs_past_its_end() && !self.block.has_ellipsis();
        match self.code.symbol.is_empty() {
            _ if self.block.is_unclosed => true,
            false => is_finished || !is_quoted(),
            true => {
                2 * length(self) >= length(earlier) && (is_finished && earlier.code.symbol.is_empty() || !is_quoted())
            }
        }
    }
}

fn candidates<'c>(kernels: &[&'c Code]) -> Vec<Candidate<'c>> {
    kernels.iter().map(|code| Candidate::of_code(code)).collect()
}
