//! Undoes what HIPIFY does beyond renaming: the macros that it wraps arguments in, and its form of a launch.

use std::ops::Range;

/// The tokens up to the `(` of the wrapper that starts `tokens`, if one does.
fn wrapper_length(tokens: &[&str]) -> Option<usize> {
    match tokens {
        ["HIP_SYMBOL" | "HIP_KERNEL_NAME", "(", ..] => Some(2),
        ["reinterpret_cast", "<", "const", "void", "*", ">", "(", ..] => Some(7),
        _ => None,
    }
}

/// The most tokens that are searched for the end of a wrapper or a launch.
const REACH: usize = 512;

/// The comma-separated items from `start` up to a token that `ends` them; the last one stops just before it.
fn items(tokens: &[&str], start: usize, ends: impl Fn(&[&str]) -> bool) -> Option<Vec<Range<usize>>> {
    let (mut items, mut from, mut depth) = (Vec::new(), start, 0usize);
    for at in (start..tokens.len()).take(REACH) {
        match tokens[at] {
            _ if depth == 0 && ends(&tokens[at..]) => {
                items.push(from..at);
                return Some(items);
            }
            "," if depth == 0 => items.push(std::mem::replace(&mut from, at + 1)..at),
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn arguments(tokens: &[&str], start: usize) -> Option<Vec<Range<usize>>> {
    items(tokens, start, |rest| rest[0] == ")")
}

/// Blanks what is only HIPIFY's way to write a launch's configuration: `dim3(n)` for `n`, and defaults spelled out.
fn tidy_configuration(tokens: &mut [&str], configuration: &[Range<usize>]) {
    for item in configuration.iter().skip(2).rev() {
        if tokens[item.clone()] != ["0"] {
            break;
        }
        tokens[item.start - 1..item.end].fill("");
    }
    for mut item in configuration.iter().take(2).cloned() {
        while tokens[item.clone()].starts_with(&["dim3", "("])
            && arguments(tokens, item.start + 2)
                .is_some_and(|inside| inside.len() == 1 && inside[0].end + 1 == item.end)
        {
            tokens[item.start..item.start + 2].fill("");
            tokens[item.end - 1] = "";
            item = item.start + 2..item.end - 1;
        }
    }
}

/// Turns `hipLaunchKernelGGL(k, g, b, s, t, x)`, which starts at `at`, into `k<<<g, b, s, t>>>(x)`.
fn chevrons(tokens: &mut [&str], at: usize) {
    let Some(all) = arguments(tokens, at + 2) else { return };
    let [kernel, _, _, _, stream, rest @ ..] = &all[..] else { return };
    tokens[at..at + 2].fill("");
    if tokens[kernel.start] == "(" && tokens[kernel.end - 1] == ")" {
        (tokens[kernel.start], tokens[kernel.end - 1]) = ("", "");
    }
    tidy_configuration(tokens, &all[1..5]);
    tokens[kernel.end] = "<<<";
    tokens[stream.end] = if rest.is_empty() { ">>>()" } else { ">>>(" };
}

/// `tokens` as they would be in a CUDA source. Both sources go through this, so either may use either form.
pub(super) fn undone(mut tokens: Vec<&str>) -> Vec<&str> {
    for at in 0..tokens.len() {
        if let Some(length) = wrapper_length(&tokens[at..])
            && let Some(last) = arguments(&tokens, at + length).and_then(|mut all| all.pop())
        {
            tokens[at..at + length].fill("");
            tokens[last.end] = "";
        }
        match tokens[at..] {
            ["hipLaunchKernelGGL", "(", ..] => chevrons(&mut tokens, at),
            ["<", "<", "<", ..] => {
                let configuration = items(&tokens, at + 3, |rest| rest.starts_with(&[">", ">", ">", "("]));
                tidy_configuration(&mut tokens, &configuration.unwrap_or_default());
            }
            // `HIP_DYNAMIC_SHARED(T, v)` is `extern __shared__ T v[];`.
            ["HIP_DYNAMIC_SHARED", "(", ..] if let Some([element, name]) = arguments(&tokens, at + 2).as_deref() => {
                (tokens[at], tokens[at + 1], tokens[element.end], tokens[name.end]) =
                    ("extern", "__shared__", "", "[];");
            }
            _ => {}
        }
    }
    let mut plain = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token {
            "" => {}
            "<<<" | ">>>(" | ">>>()" | "[];" => plain.extend(token.split_inclusive(|_| true)),
            _ => plain.push(token),
        }
    }
    plain
}
