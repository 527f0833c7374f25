//! One cell, from the input's value to what its content calls for.

use std::borrow::Cow;
use std::cell::OnceCell;

use warpwave_formats::fatbin::{self, Fatbin};
use warpwave_formats::host::{self, Host};
use warpwave_formats::source::{self, Source};
use warpwave_formats::{Diagnostics, Kind, Repair, Repaired, amdgcn, count_lines, declined_dialect, limits, repair};
use warpwave_schema::record::{CellStatus, CellSummary};
use warpwave_schema::{Cell, ColumnName};

use crate::device::{Code, DeviceCode, Symbols};

/// Whether a cell has text to parse, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State<'a> {
    /// The input lacks its column.
    NoColumn,
    /// Its value is null.
    Null,
    /// It holds white space at most.
    Blank,
    /// Its value is no text, for this reason.
    Unreadable(&'a str),
    /// It is over the limit of a cell's size.
    TooLarge,
    /// It has text.
    Text,
}

/// A cell that is ready to be parsed. It owns what the parsed structures borrow.
pub struct Prepared<'a> {
    cell: Cell<'a>,
    /// Made on first use, so that the text is still in the processor's cache when its parser reads it.
    decoded: OnceCell<Decoded<'a>>,
    /// What it is taken for unless it shows another kind.
    expected: Option<Kind>,
    fatbin: OnceCell<Fatbin>,
    /// AMDGCN with its assembler macros expanded, if it has any.
    expansion: OnceCell<String>,
    /// What a source includes from its own tree.
    pub headers: &'a [source::Header<'a>],
}

/// A cell's text, decoded and repaired.
struct Decoded<'a> {
    state: State<'a>,
    bytes: Option<usize>,
    invalid_utf8_at: Option<usize>,
    repaired: Repaired<'a>,
}

impl<'a> Decoded<'a> {
    fn of(cell: Cell<'a>) -> Self {
        let without_text = |state, bytes| Self { state, bytes, invalid_utf8_at: None, repaired: repair("") };
        let bytes = match cell {
            Cell::NoColumn => return without_text(State::NoColumn, None),
            Cell::Null => return without_text(State::Null, None),
            Cell::Unreadable(reason) => return without_text(State::Unreadable(reason), None),
            Cell::Text(text) => text.as_bytes(),
            Cell::Bytes(bytes) => bytes,
        };
        if bytes.len() > limits::CELL_BYTES {
            return without_text(State::TooLarge, Some(bytes.len()));
        } else if bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().is_empty() {
            return without_text(State::Blank, Some(bytes.len()));
        }
        let (repaired, invalid_utf8_at) =
            match if let Cell::Text(text) = cell { Ok(text) } else { simdutf8::compat::from_utf8(bytes) } {
                Ok(text) => (repair(text), None),
                Err(error) => {
                    let decoded = String::from_utf8_lossy(bytes);
                    let Repaired { text, kind, repairs } = repair(&decoded);
                    (Repaired { text: Cow::Owned(text.into_owned()), kind, repairs }, Some(error.valid_up_to()))
                }
            };
        Self { state: State::Text, bytes: Some(bytes.len()), invalid_utf8_at, repaired }
    }
}

impl<'a> Prepared<'a> {
    /// Takes a cell without headers.
    pub fn new(cell: Cell<'a>) -> Self {
        Self {
            cell,
            decoded: OnceCell::new(),
            expected: None,
            fatbin: OnceCell::new(),
            expansion: OnceCell::new(),
            headers: &[],
        }
    }

    /// The same for a text that should be of this kind, and is taken for it unless it shows another.
    pub fn of_kind(cell: Cell<'a>, kind: Kind) -> Self {
        Self { expected: Some(kind), ..Self::new(cell) }
    }

    fn decoded(&self) -> &Decoded<'a> {
        self.decoded.get_or_init(|| Decoded::of(self.cell))
    }

    /// What its text is, if that can be told.
    pub fn kind(&self) -> Option<Kind> {
        self.decoded().repaired.kind.or(self.expected)
    }

    /// The cell with nothing found in it yet.
    pub fn unparsed(&self, column: ColumnName) -> Parsed<'_> {
        let decoded = self.decoded();
        Parsed {
            state: decoded.state,
            bytes: decoded.bytes,
            invalid_utf8_at: decoded.invalid_utf8_at,
            text: &decoded.repaired.text,
            repairs: &decoded.repaired.repairs,
            code_text: &decoded.repaired.text,
            ..Parsed::absent(column)
        }
    }

    /// Hands the text to the parser of its kind. `arch` decides a source's conditionals.
    pub fn parse<'s>(&'s self, column: ColumnName, arch: Option<&str>, symbols: &mut Symbols<'s>) -> Parsed<'s> {
        let text: &str = &self.decoded().repaired.text;
        // A few declarations are source too, though nothing in them says so.
        let declares = || {
            column.kinds() == [Kind::Source]
                && text.contains([';', '{'])
                && !text.contains('\0')
                && declined_dialect(text).is_none()
        };
        let kind = self.kind().or_else(|| declares().then_some(Kind::Source));
        let mut cell = Parsed { kind, ..self.unparsed(column) };
        match kind {
            Some(Kind::Source) => {
                cell.source = Some(source::parse_with_headers(text, column.vendor().platform(), arch, self.headers));
            }
            Some(Kind::Host) => {
                let host = host::parse(text);
                if !host.fatbins.is_empty() {
                    let fatbin = self.fatbin.get_or_init(|| fatbin::parse(&host.fatbins.concat()));
                    cell.listing.diagnostics = fatbin.diagnostics.clone();
                    for ptx in fatbin
                        .entries
                        .iter()
                        .filter_map(|entry| DeviceCode::read(entry.ptx.as_ref()?, Kind::Ptx, symbols))
                    {
                        cell.listing.codes.extend(ptx.codes);
                        cell.listing.diagnostics.merge(ptx.diagnostics);
                    }
                    cell.fatbin = Some(fatbin);
                }
                cell.host = Some(host);
            }
            Some(Kind::Amdgcn) => {
                cell.listing = DeviceCode::read_expanded(text, &self.expansion, symbols);
                if let Some(expansion) = self.expansion.get() {
                    (cell.is_expanded, cell.code_text) = (true, expansion);
                }
            }
            Some(kind) => cell.listing = DeviceCode::read(text, kind, symbols).unwrap_or_default(),
            None => {}
        }
        cell
    }
}

/// A parsed cell.
pub struct Parsed<'a> {
    /// The column that it stands in.
    pub column: ColumnName,
    /// Whether it has text.
    pub state: State<'a>,
    /// Its size in the input.
    pub bytes: Option<usize>,
    /// The offset of its first byte that is no UTF-8.
    pub invalid_utf8_at: Option<usize>,
    /// The repaired text; empty unless `state` is [`State::Text`].
    pub text: &'a str,
    /// What its text is, whatever its column.
    pub kind: Option<Kind>,
    /// What copying had done to it.
    pub repairs: &'a [Repair],
    /// Its definitions and launches, if it is source.
    pub source: Option<Source<'a>>,
    /// Its functions and stubs, if it is host assembly.
    pub host: Option<Host<'a>>,
    /// The device code that its host assembly embeds.
    pub fatbin: Option<&'a Fatbin>,
    /// Its device code: for host assembly, the PTX in its fatbin.
    pub listing: DeviceCode<'a>,
    /// Whether that code was read from the expansion of its assembler macros.
    is_expanded: bool,
    /// `text`, or that expansion.
    pub code_text: &'a str,
}

impl<'a> Parsed<'a> {
    /// The cell of a column that the input lacks.
    pub fn absent(column: ColumnName) -> Self {
        Self {
            column,
            state: State::NoColumn,
            bytes: None,
            invalid_utf8_at: None,
            text: "",
            kind: None,
            repairs: &[],
            source: None,
            host: None,
            fatbin: None,
            listing: DeviceCode::default(),
            is_expanded: false,
            code_text: "",
        }
    }

    /// Whether it holds what its column is for.
    pub fn belongs(&self) -> bool {
        self.kind.is_some_and(|kind| self.column.kinds().contains(&kind))
    }

    /// What its parser could not read. A fatbin's troubles are in `listing`.
    pub fn diagnostics(&self) -> &Diagnostics {
        match (&self.source, &self.host) {
            (Some(source), _) => &source.diagnostics,
            (_, Some(host)) => &host.diagnostics,
            _ => &self.listing.diagnostics,
        }
    }

    /// The text that the spans of its device code index; `None` if that code came out of a fatbin or of macros.
    pub fn listing_text(&self) -> Option<&'a str> {
        (self.host.is_none() && !self.is_expanded).then_some(self.text)
    }

    /// The kernels that `pairs` uses, by index: machine code before PTX, then the newest architecture.
    pub fn kernels_to_pair(&self) -> Vec<usize> {
        fn rank<'c>(code: &'c Code) -> (bool, Option<u32>, Option<&'c str>) {
            let arch = code.features.arch.as_deref();
            let amd = |arch| amdgcn::version(arch).map(|(a, b, c)| a.saturating_mul(256).saturating_add(16 * b + c));
            let number = arch.and_then(|arch| warpwave_formats::sass::generation(arch).or_else(|| amd(arch)));
            (code.isa() != warpwave_schema::record::Isa::Ptx, number, arch)
        }
        let kernels = || self.listing.codes.iter().enumerate().filter(|(_, code)| code.is_kernel);
        let best = kernels().map(|(_, code)| rank(code)).max();
        kernels().filter(|(_, code)| Some(rank(code)) == best).map(|(index, _)| index).collect()
    }

    /// The same kernels, which are the ones that are run.
    pub fn machine_kernels(&self) -> Vec<&Code<'a>> {
        self.kernels_to_pair().into_iter().map(|index| &self.listing.codes[index]).collect()
    }

    /// What `rows` says of it.
    pub fn summary(&self) -> CellSummary {
        let (lines, has_kernel) = match (&self.source, &self.host) {
            (Some(source), _) => (source.lines, source.functions.iter().any(|function| function.is_kernel)),
            (_, Some(host)) => (host.lines, !host.registered.is_empty()),
            _ if self.listing.lines == 0 => (count_lines(self.text), false),
            _ => (self.listing.lines, self.listing.codes.iter().any(|code| code.is_kernel)),
        };
        let status = match self.state {
            State::NoColumn | State::Null | State::Blank => CellStatus::Absent,
            _ if !self.belongs() => CellStatus::Unrecognised,
            _ if self.diagnostics().iter().next().is_some() => CellStatus::Partial,
            _ if has_kernel => CellStatus::Complete,
            _ => CellStatus::NoKernels,
        };
        CellSummary {
            status,
            kind: self.kind.map(Kind::as_str),
            bytes: self.bytes,
            lines: (self.state == State::Text).then_some(lines),
        }
    }
}

/// The architecture that `pairs` uses in a device cell.
pub fn arch<'c>(device: &'c Parsed, kernels: Option<&[usize]>) -> Option<&'c str> {
    match kernels?.first() {
        Some(&first) => device.listing.codes[first].features.arch.as_deref(),
        None => device.listing.arch.as_deref(),
    }
}
