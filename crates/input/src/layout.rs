//! Which of an input's columns hold what.

use std::{fmt, io};

use warpwave_call::{FIELDS, Options};
use warpwave_schema::ColumnName;

const CELLS: usize = ColumnName::ALL.len();

/// Where an input has each field of a row.
#[derive(Clone, Debug)]
pub struct Layout {
    /// For each of [`FIELDS`], its place among the input's columns.
    pub places: [Option<usize>; FIELDS.len()],
}

impl Layout {
    /// The layout without the other cells. The labels and the headers stay.
    pub(crate) fn with_only(&self, cells: &[ColumnName]) -> Self {
        let is_wanted = |field: usize| ColumnName::ALL.get(field).is_none_or(|cell| cells.contains(cell));
        Self { places: std::array::from_fn(|field| self.places[field].filter(|_| is_wanted(field))) }
    }
}

/// Whether a column is the one called `name`, as a spreadsheet's user may have typed it: `CUDA Source`.
pub(crate) fn is_called(column: &str, name: &str) -> bool {
    fn plain(text: &str) -> impl Iterator<Item = char> {
        text.trim().chars().flat_map(char::to_lowercase).map(|c| if c == '-' || c.is_whitespace() { '_' } else { c })
    }
    plain(column).eq(plain(name))
}

/// Whether any of `columns` holds a source or a listing.
pub(crate) fn has_cell(columns: &[&str], options: &Options) -> bool {
    options.names()[..CELLS].iter().any(|name| columns.iter().any(|column| is_called(column, name)))
}

/// The place of the column `name`. One that is spelled exactly so goes before the others.
pub(crate) fn place(columns: &[&str], name: &str) -> io::Result<Option<usize>> {
    let is_exact = columns.contains(&name);
    let is_match = |column: &str| if is_exact { column == name } else { is_called(column, name) };
    let mut places = (0..columns.len()).filter(|&place| is_match(columns[place]));
    match (places.next(), places.next()) {
        (place, None) => Ok(place),
        _ => Err(io::Error::other(format!("it has two columns called {name:?}; drop or rename one"))),
    }
}

/// The input lacks a column that the call names.
#[derive(Debug)]
pub(crate) struct NoColumn {
    field: String,
    pub name: String,
    /// The columns that it has, in words.
    pub found: String,
}

impl fmt::Display for NoColumn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { field, name, found } = self;
        write!(out, "it has no column {name:?} for --column {field}={name}; {found}")
    }
}

impl std::error::Error for NoColumn {}

impl Layout {
    /// Fails if no cell is among `columns`, or a column that the user named is not.
    pub fn new(columns: &[&str], options: &Options) -> io::Result<Self> {
        let found = match columns {
            [] => "it has no columns".to_owned(),
            _ => format!("its columns are {}", warpwave_formats::excerpt(&columns.join(", "))),
        };
        for (field, name) in &options.columns {
            if place(columns, name)?.is_none() {
                return Err(io::Error::other(NoColumn { field: field.clone(), name: name.clone(), found }));
            }
        }
        if !has_cell(columns, options) {
            let wanted = FIELDS[..CELLS].join(", ");
            let cure = "map them with --column, as in --column cuda_device=NAME";
            return Err(io::Error::other(format!("it has no known column ({wanted}); {found}; {cure}")));
        }
        let mut places = [None; FIELDS.len()];
        for (field, name) in options.names().into_iter().enumerate() {
            places[field] = place(columns, name)?;
        }
        Ok(Self { places })
    }

    /// The names of the cells, and of `filename`, that the input lacks.
    pub fn absent(&self) -> Vec<String> {
        let fields = FIELDS.iter().zip(self.places).take(CELLS + 1);
        fields.filter(|(_, place)| place.is_none()).map(|(&name, _)| name.into()).collect()
    }
}
