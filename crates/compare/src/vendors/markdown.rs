//! A review as a comment for a pull request.

use super::Review;

/// A template's name can have thousands of characters.
const NAME_LENGTH: usize = 120;

impl Review {
    /// A table of the `top` worst kernels.
    pub fn markdown(&self, top: usize) -> String {
        let mut text = format!("### {}\n", self.headline());
        if self.flagged > 0 && top > 0 {
            text += "\n| Kernel | Program | Reasons |\n|---|---|---|\n";
        }
        for kernel in self.flagged_kernels().take(top) {
            let program = kernel.filename.clone().unwrap_or_else(|| format!("row {}", kernel.row_id));
            let reasons: Vec<String> = kernel.reasons.iter().map(|reason| escaped(reason)).collect();
            text += &format!("| {} | {} | {} |\n", code(&kernel.name), code(&program), reasons.join("<br>"));
        }
        if self.flagged > top {
            text += &format!("\nAnd {} more.\n", self.flagged - top);
        }
        self.gaps().iter().fold(text, |text, gap| format!("{text}\n{gap}\n"))
    }
}

/// A code span in a table's cell, in which only a backtick and a bar mean anything.
fn code(name: &str) -> String {
    let shown: String = name.chars().take(NAME_LENGTH).chain(name.chars().nth(NAME_LENGTH).map(|_| '…')).collect();
    format!(
        "` {} `",
        shown
            .replace(|character: char| matches!(character, '`' | '\\') || character.is_control(), " ")
            .replace('|', "\\|")
    )
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' | '@' => format!("\\{character}"),
        _ if character.is_control() => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}
