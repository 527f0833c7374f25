//! What a `.global` or `.const` variable holds before the kernel starts.

use warpwave_formats::ptx::{Space, Variable};

use super::operand::{Named, Number, split};
use super::types::DataType;

/// A variable that all threads share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InitialData {
    /// Its symbol.
    pub symbol: Box<str>,
    /// Its size.
    pub bytes: u64,
    /// Its first bytes; the rest are zero. It is empty without an initialiser.
    pub initial: Vec<u8>,
    /// The addresses that it holds.
    pub pointers: Vec<InitialPointer>,
}

/// An address of 8 bytes in an initialiser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InitialPointer {
    /// Where it lies in the variable.
    pub offset: usize,
    /// The variable or function that it points to.
    pub symbol: Box<str>,
    /// What is added to that address.
    pub addend: i64,
}

impl InitialData {
    /// `None` for a variable of another state space, and for one whose size or initialiser cannot be read.
    pub fn of(variable: &Variable<'_>) -> Option<Self> {
        let kind = DataType::named(variable.element).filter(|kind| (8..=64).contains(&kind.bits()))?;
        let text = without_comments(variable.initialiser);
        let text = text.trim();
        let is_list = text.starts_with('{');
        if !matches!(variable.space, Space::Global | Space::Constant) || (!is_list && text.contains(',')) {
            return None;
        }
        let mut initial = Vec::new();
        let mut pointers = Vec::new();
        for item in text.split(['{', '}']).flat_map(split) {
            let bits = match Number::parse(item) {
                Some(number) => number.bits_as(kind)?,
                None if kind.bits() == 64 => {
                    let Named { name, offset: addend } = Named::parse(item);
                    let symbol = name.strip_prefix("generic(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(name);
                    pointers.push(InitialPointer { offset: initial.len(), symbol: symbol.into(), addend });
                    0
                }
                None => return None,
            };
            initial.extend(&bits.to_le_bytes()[..kind.bits() as usize / 8]);
        }
        let given = initial.len() as u64;
        let bytes = variable.bytes.map(u64::from).or((given > 0).then_some(given))?;
        // A row of a nested list that is left short would need the array's bounds.
        let is_nested = is_list && text[1..].contains('{');
        (given == bytes || (given < bytes && !is_nested)).then(|| Self {
            symbol: variable.name.into(),
            bytes,
            initial,
            pointers,
        })
    }
}

fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(start) = text.match_indices('/').map(|(at, _)| at).find(|&at| text[at + 1..].starts_with(['/', '*']))
    {
        kept += &text[..start];
        let close = if text[start..].starts_with("//") { "\n" } else { "*/" };
        text = text[start + 2..].split_once(close).map_or("", |(_, rest)| rest);
    }
    kept + text
}

#[cfg(test)]
mod tests {
    use super::without_comments;

    #[test]
    fn a_slash_that_opens_no_comment_hides_none() {
        assert_eq!(without_comments("{8/2, /* 3, */ 4 // 5\n, 6/}"), "{8/2,  4 , 6/}");
    }
}
