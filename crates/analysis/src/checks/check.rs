//! What a check is, and where it puts its findings.

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_features::program::Twin;
use warpwave_features::row::ParsedRow;
use warpwave_formats::excerpt;
use warpwave_schema::record::{Finding, Severity, Vendor};
use warpwave_schema::{ByVendor, ColumnName, words};
use warpwave_verify::Verified;

use super::corpus;

words! {
    /// What a check looks at.
    pub enum Scope {
        /// One cell.
        Cell = "cell",
        /// The kernels of the two device listings.
        Pair = "pair",
        /// Whether a row's columns are one program.
        Columns = "columns",
        /// The data set as something to publish and train on.
        Corpus = "corpus",
    }
}

/// One check.
pub struct Check {
    /// Its name in `findings`.
    pub name: &'static str,
    /// What it looks at.
    pub scope: Scope,
    /// The gravest finding that it makes.
    pub severity: Severity,
    /// What it finds.
    pub finds: &'static str,
    /// What to do about that.
    pub remedy: &'static str,
    pub(super) rule: Rule,
}

pub(super) enum Rule {
    /// Runs on each cell; its findings name that column.
    Cell(fn(&Parsed, &mut Report)),
    /// Runs on each record of `pairs`.
    Twin(fn(&Twin, ByVendor<Option<&Code>>, &mut Report)),
    /// Runs on each two paired kernels; its findings name NVIDIA's symbol.
    Paired(fn(ByVendor<&Code>, &mut Report)),
    /// Runs on each verdict, if the pairs were run.
    Verdict(fn(&Verified, &mut Report)),
    /// Runs on each AMD kernel to which no run gave a verdict.
    Unjudged(fn(&Twin, &Code, &mut Report)),
    Row(fn(&ParsedRow, &mut Report)),
    /// Needs every row, so the corpus-wide pass runs it.
    Corpus(fn(&corpus::Corpus, &mut corpus::CorpusReport)),
}

/// Where one check puts its findings.
pub(super) struct Report<'a> {
    pub check: &'a Check,
    pub column: Option<ColumnName>,
    pub kernel: Option<&'a Code<'a>>,
    pub findings: &'a mut Vec<Finding>,
}

impl Report<'_> {
    pub(super) fn add(&mut self, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(Finding {
            check: self.check.name,
            severity: self.check.severity,
            column: self.column,
            symbol: self.kernel.map(|code| code.symbol.clone()),
            offset: None,
            message: message.into(),
        })
    }

    /// Reports twins of which just one `has` something, unless the other may have it in a function that it calls.
    pub(super) fn one_sided(&mut self, codes: ByVendor<&Code>, what: &str, has: impl Fn(Vendor) -> bool) {
        for vendor in Vendor::ALL {
            let (code, other) = (codes[vendor], codes[vendor.other()]);
            if other.features.instructions_with_callees == other.features.instructions
                && has(vendor)
                && !has(vendor.other())
            {
                self.add(format!("`{}` has {what}, and its twin has none", excerpt(&code.parsed.name)))
                    .within(ColumnName::DEVICES[vendor])
                    .about(&code.symbol);
            }
        }
    }
}
