//! Text whose parts have a role. The terminal and the notebook each decide how a role looks.

use warpwave_schema::record::Vendor;
use warpwave_schema::words;

use crate::text::fit;

words! {
    /// What a part of a line is.
    pub enum Role {
        /// Anything else.
        Plain = "plain",
        /// A name or a caption.
        Heading = "heading",
        /// Waits, runtime code and remarks.
        Faint = "faint",
        /// Floating-point work.
        Float = "float",
        /// Loads and stores.
        Memory = "memory",
        /// Branches, calls and comparisons.
        Control = "control",
        /// Barriers, atomics and work across lanes.
        Sync = "sync",
        /// Conversions.
        Convert = "convert",
    }
}

/// A part of a line.
#[derive(Clone, Debug)]
pub struct Span {
    /// What it is.
    pub role: Role,
    /// Its text, which has no control characters.
    pub text: String,
    /// The side and the index of the instruction that it is.
    pub instruction: Option<(Vendor, u32)>,
}

/// One line, without its end.
pub type Line = Vec<Span>;

impl Role {
    pub(super) fn span(self, text: impl Into<String>) -> Span {
        Span { role: self, text: text.into(), instruction: None }
    }
}

/// `text` after a plain margin, cut or padded so that the line has exactly `width` columns.
pub fn cell(margin: &str, text: Span, width: usize) -> Line {
    let fitted = fit(&text.text, width.saturating_sub(margin.chars().count()));
    let (kept, padding) = fitted.split_at(fitted.trim_end().len());
    vec![Role::Plain.span(margin), Span { text: kept.into(), ..text }, Role::Plain.span(padding)]
}

/// Removes the padding at the end of a line.
pub fn trim_end(mut line: Line) -> Line {
    while line.pop_if(|span| span.text.trim_end().is_empty()).is_some() {}
    if let Some(last) = line.last_mut() {
        last.text.truncate(last.text.trim_end().len());
    }
    line
}
