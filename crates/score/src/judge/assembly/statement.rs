//! Cuts a text into statements exactly as LLVM's assembler does.

use warpwave_formats::amdgcn::Assignments;

/// One statement. A line can hold several labels before its other statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Statement<'a> {
    Label(&'a str),
    /// `name = value`, and the directives that mean the same.
    Assignment {
        name: &'a str,
        value: &'a str,
    },
    Directive {
        name: &'a str,
        operands: &'a str,
    },
    /// Anything else, which the assembler takes for an instruction.
    Instruction(&'a str),
}

/// `text` with a space for each byte of its comments. A `/* */` that spans lines joins them.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut is_line_start = true;
    while let Some(next) = text[kept.len()..].chars().next() {
        let rest = &text[kept.len()..];
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let comment = match rest.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] => line_end(),
            [b'#', ..] if is_line_start => line_end(),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(0, |inside| inside + "/**/".len()),
            _ if next == '\u{feff}' && kept.is_empty() => next.len_utf8(),
            _ => 0,
        };
        if comment > 0 {
            kept.extend(std::iter::repeat_n(' ', comment));
        } else if rest.starts_with("/*") {
            // Nothing closes it, so no later one is closed either.
            kept.push_str(rest);
        } else if !is_line_start
            && let plain @ 1.. =
                rest.bytes().position(|byte| matches!(byte, b';' | b'/' | b'"' | b'\n')).unwrap_or(rest.len())
        {
            kept.push_str(&rest[..plain]);
        } else {
            kept.push_str(&rest[..string_length(rest).unwrap_or(next.len_utf8())]);
            is_line_start = next == '\n' || is_line_start && next.is_ascii_whitespace();
        }
    }
    kept
}

/// The bytes of the quoted string that starts `text`, if it ends on its line.
pub(super) fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.strip_prefix('"')?.bytes().enumerate();
    loop {
        match bytes.next()? {
            (inside, b'"') => return Some(inside + "\"\"".len()),
            (_, b'\n') => return None,
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$".contains(character)
}

/// The name or number that starts `text`, without its quotes, and what follows it.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let (name, rest) = match string_length(text) {
        Some(length) => (&text[1..length - 1], &text[length..]),
        None => text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len())),
    };
    (name, rest.trim_ascii_start())
}

/// The statements of a text that has no comments.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    text.lines().flat_map(|line| {
        let mut rest = line.trim_ascii();
        std::iter::from_fn(move || {
            let whole = Some(std::mem::take(&mut rest)).filter(|whole| !whole.is_empty())?;
            let (name, after) = split_name(whole);
            Some(match after.as_bytes() {
                _ if name.is_empty() => Statement::Instruction(whole),
                [b':', ..] => {
                    rest = after[1..].trim_ascii_start();
                    Statement::Label(name)
                }
                [b'=', ..] => Statement::Assignment { name, value: after[1..].trim_ascii_start() },
                _ if [".set", ".equ", ".equiv"].iter().any(|word| word.eq_ignore_ascii_case(name))
                    && let (symbol, after) = split_name(after)
                    && let Some(value) = after.strip_prefix(',') =>
                {
                    Statement::Assignment { name: symbol, value: value.trim_ascii_start() }
                }
                _ if name.starts_with('.') => Statement::Directive { name, operands: after },
                _ => Statement::Instruction(whole),
            })
        })
    })
}

impl<'a> Statement<'a> {
    /// Its first word, or the symbol that it defines.
    pub fn head(self) -> &'a str {
        match self {
            Self::Label(name) | Self::Assignment { name, .. } | Self::Directive { name, .. } => name,
            Self::Instruction(whole) => whole.split_ascii_whitespace().next().unwrap_or(whole),
        }
    }
}

/// The operands between the commas that are outside strings and brackets.
pub(super) fn split_operands(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text).filter(|text| !text.is_empty());
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut depth = 0;
        let mut at = 0;
        while let Some(&byte) = text.as_bytes().get(at) {
            match byte {
                b',' if depth == 0 => {
                    rest = Some(&text[at + 1..]);
                    break;
                }
                b'"' => at += string_length(&text[at..]).map_or(0, |length| length - 1),
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        Some(text[..at].trim_ascii())
    })
}

/// The symbols in an expression, or `None` if the text is no expression.
pub(super) fn symbols_in(expression: &str) -> Option<Vec<&str>> {
    let mut symbols = Vec::new();
    let mut rest = expression.trim_ascii();
    let mut depth = 0usize;
    loop {
        let operand = rest.trim_start_matches(['-', '+', '~', '!', '(', ' ', '\t']);
        depth += rest[..rest.len() - operand.len()].matches('(').count();
        let (name, after) = match operand.as_bytes() {
            [b'\'', _, b'\'', ..] => ("0", operand[3..].trim_ascii_start()),
            _ => split_name(operand),
        };
        if name.is_empty() {
            return None;
        } else if after.starts_with('(') {
            rest = after;
            continue;
        } else if name.starts_with(|first: char| first.is_ascii_digit()) {
            // `1b` and `1f` are the nearest label `1` before and after.
            let digits = name.strip_suffix(['b', 'f', 'e']).unwrap_or(name);
            (digits.parse::<f64>().is_ok() || Assignments::default().evaluate(name).is_some()).then_some(())?;
        } else if name != "." {
            symbols.push(name);
        }
        rest = after;
        while let Some(relocation) = rest.strip_prefix('@') {
            rest = split_name(relocation).1;
        }
        while let Some(after) = rest.strip_prefix(')') {
            depth = depth.checked_sub(1)?;
            rest = after.trim_ascii_start();
        }
        if rest.is_empty() {
            return (depth == 0).then_some(symbols);
        }
        let operators = ["<<", ">>", "<=", ">=", "<>", "==", "!=", "&&", "||"];
        rest = (operators.iter().find_map(|operator| rest.strip_prefix(operator)))
            .or_else(|| rest.strip_prefix(['+', '-', '*', '/', '%', '&', '|', '^', '<', '>', '!']))
            .or_else(|| rest.strip_prefix(',').filter(|_| depth > 0))?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_become_blanks_and_strings_stay() {
        let text = "a ; é\n # b\n.ascii \";\\\"//\" // c\nd /* e\n*/ f #g\n";
        assert_eq!(without_comments(text), "a     \n    \n.ascii \";\\\"//\"     \nd         f #g\n");
    }

    #[test]
    fn a_line_is_labels_and_one_statement() {
        let found: Vec<_> = statements("a: \"b c\" :s_nop 0\n.set n, 2\nm=n\n .p2align 8\n{").collect();
        let expected = [
            Statement::Label("a"),
            Statement::Label("b c"),
            Statement::Instruction("s_nop 0"),
            Statement::Assignment { name: "n", value: "2" },
            Statement::Assignment { name: "m", value: "n" },
            Statement::Directive { name: ".p2align", operands: "8" },
            Statement::Instruction("{"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn an_expression_alternates_operands_and_operators() {
        assert_eq!(symbols_in("max(1, -(a.b)) << .Lc@rel32@lo - ."), Some(vec!["a.b", ".Lc"]));
        for wrong in ["", "1 2", "1 +", "(1", "1)", "1, 2", "<n>", "4x"] {
            assert_eq!(symbols_in(wrong), None, "{wrong}");
        }
    }
}
