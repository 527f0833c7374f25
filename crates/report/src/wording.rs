//! Numbers and corpus text, as people read them.

use serde::{Serialize, Serializer};

/// Stands for an unknown figure.
pub const UNKNOWN: &str = "–";
const LONGEST_TEXT: usize = 300;

/// Corpus text on one line and of bounded length, without characters that steer a terminal or reverse a line.
pub fn clip(text: &str) -> String {
    let steers = |it: char| it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = text.chars().take(LONGEST_TEXT).map(|it| if steers(it) { char::REPLACEMENT_CHARACTER } else { it });
    shown.chain(text.chars().nth(LONGEST_TEXT).map(|_| '…')).collect()
}

/// `12,345`.
pub fn number(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
}

/// A number that JSON has without a fraction if it is whole.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { out.serialize_i64(whole) } else { out.serialize_f64(self.0) }
    }
}

/// The median of whole numbers: `135` or `135.5`.
pub fn median(value: Option<Number>) -> String {
    let shown = |Number(value)| number(value as u64) + if value.fract() == 0.0 { "" } else { ".5" };
    value.map_or(UNKNOWN.into(), shown)
}

/// `1 row`, `2 rows`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// A share as a percentage that is 0% or 100% only when it is exactly that.
pub fn percent(share: Option<f64>) -> String {
    match share.map(|share| share * 100.0) {
        None => UNKNOWN.into(),
        Some(exact @ (0.0 | 100.0)) => format!("{exact}%"),
        Some(..0.1) => "<0.1%".into(),
        Some(99.9..) => ">99.9%".into(),
        Some(between) => format!("{between:.1}%"),
    }
}

pub(crate) fn ratio(value: Option<f64>) -> String {
    value.map_or(UNKNOWN.into(), |value| format!("{value:.2}×"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        assert_eq!([number(0), number(1_002_030)], ["0", "1,002,030"]);
        assert_eq!(
            [0.0, 0.0001, 0.5, 0.9999, 1.0].map(|it| percent(Some(it))),
            ["0%", "<0.1%", "50.0%", ">99.9%", "100%"]
        );
        assert_eq!([1350.0, 135.5].map(|it| median(Some(Number(it)))), ["1,350", "135.5"]);
    }

    #[test]
    fn corpus_text_is_bounded_and_inert() {
        assert_eq!(clip("a\x1b[2J\n\u{202e}b"), "a\u{fffd}[2J\u{fffd}\u{fffd}b");
        assert_eq!(clip(&"é".repeat(1000)).chars().count(), LONGEST_TEXT + 1);
    }
}
