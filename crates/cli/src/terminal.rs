//! Puts corpus text on a terminal: never a control character, never wider than asked.

use anstyle::{AnsiColor, Style};
use warpwave_index::show::text::table_lines;
pub use warpwave_index::show::text::{figure, fit, printable, wrap};
use warpwave_index::show::{Found, Line, Role, Span};

/// The terminal's width, or `COLUMNS`, or a wide default for a pipe.
pub fn width() -> usize {
    let from_terminal = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(from_terminal).unwrap_or(160).max(40)
}

/// A number with commas between its thousands.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Rows under a bold heading, in aligned columns.
pub fn table(heading: &[&str], rows: &[Vec<String>], width: usize) -> String {
    let (heading, body) = table_lines(heading, rows, width);
    let bold = Style::new().bold();
    format!("{bold}{heading}{bold:#}\n") + &body.into_iter().map(|line| line + "\n").collect::<String>()
}

/// The lines in a terminal's colours.
pub fn ansi(lines: &[Line]) -> String {
    let mut out = String::new();
    for line in lines {
        for Span { role, text, .. } in line {
            let style = style(*role);
            out += &format!("{style}{text}{style:#}");
        }
        out.push('\n');
    }
    out
}

fn style(role: Role) -> Style {
    match role {
        Role::Plain => Style::new(),
        Role::Heading => Style::new().bold(),
        Role::Faint => Style::new().dimmed(),
        Role::Float => AnsiColor::Green.on_default(),
        Role::Memory => AnsiColor::Blue.on_default(),
        Role::Control => AnsiColor::Yellow.on_default(),
        Role::Sync => AnsiColor::Magenta.on_default(),
        Role::Convert => AnsiColor::Cyan.on_default(),
    }
}

/// Says on standard error which other kernels match as well.
pub fn list_others(found: &Found, width: usize) {
    if found.count > 1 {
        let line = |text: String| anstream::eprintln!("{}", fit(&text, width).trim_end());
        line(format!("{} more match; give the full name or --row:", found.count - 1));
        for other in &found.others {
            line(format!("  --row {} '{}'", other.key.row_id, printable(&other.name)));
        }
    }
}
