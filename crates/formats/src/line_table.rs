//! The source lines that a listing with debug information gives its instructions.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::lines::lines;
use crate::offset_of;
use crate::scan::split_word;

/// The lines of one function's definition that its instructions come from.
#[derive(Debug, Default)]
pub struct LineTable {
    /// From each offset on, the line; `None` for code from elsewhere, such as a header's.
    changes: Vec<(usize, Option<u32>)>,
}

/// What one line of a listing says of the instructions after it.
struct Marker<'a> {
    offset: usize,
    file: &'a str,
    line: u32,
}

impl LineTable {
    /// Reads the listing of one function, whose definition has the lines `defined`.
    ///
    /// A cell has no file name, so the definition's file is the one with the most markers in those lines.
    pub fn read(listing: &str, defined: RangeInclusive<u32>) -> Self {
        let markers: Vec<Marker> = lines(listing).filter_map(|text| marker(listing, text.trim_ascii())).collect();
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        for marker in markers.iter().filter(|marker| defined.contains(&marker.line)) {
            *votes.entry(marker.file).or_default() += 1;
        }
        let own_file = votes.into_iter().max_by_key(|&(_, count)| count).map(|(file, _)| file);
        let is_own = |marker: &Marker| Some(marker.file) == own_file && defined.contains(&marker.line);
        Self { changes: markers.iter().map(|marker| (marker.offset, is_own(marker).then_some(marker.line))).collect() }
    }

    /// The line of the instruction at this offset of the listing.
    pub fn line_at(&self, offset: usize) -> Option<u32> {
        self.changes[..self.changes.partition_point(|&(start, _)| start <= offset)].last()?.1
    }
}

/// Of inlined code, the outermost place counts, which each form gives last.
fn marker<'a>(listing: &str, text: &'a str) -> Option<Marker<'a>> {
    let (file, line) = match split_word(text) {
        // nvdisasm: `//## File "a.h", line 3 inlined at "main.cu", line 29`.
        ("//##", rest) => rest.rsplit_once("\", line ").map(|(before, line)| (before.rsplit('"').next(), line))?,
        // PTX and AMDGCN: `.loc 1 29 5`, and in PTX perhaps `, inlined_at 1 40 3`.
        (".loc", rest) => {
            let (file, line) = split_word(rest.rsplit("inlined_at ").next()?);
            (Some(file), line)
        }
        // llvm-objdump: `; /src/main.hip:29`.
        (";", rest) => {
            rest.rsplit_once(':').filter(|(file, _)| file.contains('.')).map(|(file, line)| (Some(file), line))?
        }
        _ => return None,
    };
    Some(Marker { offset: offset_of(listing, text), file: file?, line: split_word(line).0.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_markers_give_the_lines_of_the_definition_alone() {
        for [own, header, inlined] in [
            [
                "//## File \"k.cu\", line 11",
                "//## File \"a.h\", line 12",
                "//## File \"a.h\", line 3 inlined at \"k.cu\", line 13",
            ],
            [".loc\t2 11 5 is_stmt 0 ; k.hip:11:5", ".loc 1 12 0", ".loc 1 3 1, function_name f, inlined_at 2 13 9"],
            ["; /src/k.hip:11", "; /opt/a.h:12", "; /src/k.hip:13"],
        ] {
            let listing = format!("W\n\t{own}\nX\n{header}\nY\n{inlined}\r\nZ\n");
            let table = LineTable::read(&listing, 10..=20);
            let lines = ['W', 'X', 'Y', 'Z'].map(|name| table.line_at(listing.find(name).unwrap()));
            assert_eq!(lines, [None, Some(11), None, Some(13)], "{own}");
        }
    }
}
