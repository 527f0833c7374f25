//! What a parser could not read.

/// The kind of trouble.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The text ends in the middle of something.
    CutShort,
    /// A line or structure that the parser does not know; it was skipped.
    Unparsed,
    /// One of the [limits](crate::limits) was passed, so part of the text was not read.
    Limit,
    /// The text can be read in more than one way; only what is safe was taken.
    Ambiguous,
}

/// One kind of trouble in one text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What kind.
    pub fault: Fault,
    /// Byte offset of its first occurrence.
    pub offset: usize,
    /// What is wrong there.
    pub message: String,
    /// How often this kind occurs.
    pub count: usize,
}

/// A text's diagnostics: the first of each kind, and how many there were.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Records a fault. `message` runs only for the first of its kind.
    #[cold]
    pub fn report(&mut self, fault: Fault, offset: usize, message: impl FnOnce() -> String) {
        match self.0.iter_mut().find(|known| known.fault == fault) {
            Some(known) => known.count += 1,
            None => self.0.push(Diagnostic { fault, offset, message: message(), count: 1 }),
        }
    }

    /// Records a line that could not be read.
    pub(crate) fn unparsed(&mut self, offset: usize, line: &str) {
        self.report(Fault::Unparsed, offset, || format!("cannot read `{}`", excerpt(line)));
    }

    /// Records that the text ends inside the function `symbol`.
    pub(crate) fn breaks_off(&mut self, offset: usize, symbol: &str) {
        self.report(Fault::CutShort, offset, || match symbol {
            "" => "the instructions break off before the kernel's end".into(),
            _ => format!("the listing of `{}` breaks off before its end", excerpt(symbol)),
        });
    }

    /// Records that the text has more than the `most` of `things` that are read, from `offset` on.
    pub(crate) fn too_many(&mut self, offset: usize, most: usize, things: &str) {
        self.report(Fault::Limit, offset, || format!("it has over {most} {things}; the rest are not read"));
    }

    /// Records that the text begins inside a function.
    pub(crate) fn lacks_head(&mut self, offset: usize) {
        self.report(Fault::CutShort, offset, || "the listing begins in the middle of a function".into());
    }

    /// The same, for a text that was made from the caller's, where their offsets would mislead.
    pub(crate) fn at_start(&self) -> Self {
        Self(self.0.iter().map(|one| Diagnostic { offset: 0, ..one.clone() }).collect())
    }

    /// Adds the diagnostics of another reading of the same text.
    pub fn merge(&mut self, other: Self) {
        for new in other.0 {
            match self.0.iter_mut().find(|known| known.fault == new.fault) {
                Some(known) => known.count += new.count,
                None => self.0.push(new),
            }
        }
    }

    /// The diagnostic of one kind.
    pub fn get(&self, fault: Fault) -> Option<&Diagnostic> {
        self.0.iter().find(|known| known.fault == fault)
    }

    /// All of them, in order of first occurrence.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }
}

/// The start of `text`, short enough to quote in a message and free of control characters.
pub fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 100;
    let mut rest = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut quoted: String = rest.by_ref().take(CHARACTERS).collect();
    quoted.extend(rest.next().map(|_| '…'));
    quoted
}
