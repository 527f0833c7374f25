//! Fits corpus text into columns: never a control character, never wider than asked.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` with tabs as spaces, and other control and direction characters as U+FFFD.
pub fn printable(text: &str) -> String {
    let unsafe_character = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', "    ").replace(['\n', '\r'], " ").replace(unsafe_character, "\u{fffd}")
}

/// Printable `text` in pieces of at most `width` columns; at least one piece.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let (mut pieces, mut piece, mut used) = (Vec::new(), String::new(), 0);
    for character in printable(text).chars() {
        let columns = character.width().unwrap_or(0);
        if used + columns > width && used > 0 {
            pieces.push(std::mem::take(&mut piece));
            used = 0;
        }
        piece.push(character);
        used += columns;
    }
    pieces.push(piece);
    pieces
}

/// Printable `text` in exactly `width` columns: padded, or cut with an ellipsis.
pub fn fit(text: &str, width: usize) -> String {
    let mut text = printable(text);
    if text.width() > width {
        text = wrap(&text, width.saturating_sub(1)).swap_remove(0) + "…";
    }
    let padding = width.saturating_sub(text.width());
    text + &" ".repeat(padding)
}

/// The heading's line and those of the rows. The first column is cut so that a line fits `width`.
pub fn table_lines(heading: &[&str], rows: &[Vec<String>], width: usize) -> (String, Vec<String>) {
    let widest = |column: usize| {
        rows.iter().map(|row| printable(&row[column]).width()).fold(heading[column].width(), usize::max)
    };
    let mut widths: Vec<usize> = (0..heading.len()).map(widest).collect();
    let others: usize = widths[1..].iter().map(|width| width + 2).sum();
    widths[0] = widths[0].min(width.saturating_sub(others).max(16));
    let line = |cells: Vec<&str>| {
        let cells: Vec<String> = cells.iter().zip(&widths).map(|(cell, &width)| fit(cell, width)).collect();
        fit(cells.join("  ").trim_end(), width).trim_end().to_owned()
    };
    (line(heading.to_vec()), rows.iter().map(|row| line(row.iter().map(String::as_str).collect())).collect())
}

/// A figure, or a dash for an unknown one.
pub fn figure(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}
