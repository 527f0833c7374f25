//! Paths into home folders, on Linux, clusters, macOS and Windows.

use std::ops::Range;

use super::letters::{Class, characters};
use super::{NAME_BYTES, is_one_of, line_before};

/// More words before a slash are a sentence, and not a name.
const NAME_WORDS: usize = 3;
/// Folders by which a cluster sorts its homes, as in `/home/staff/ann`.
const GROUPS: &str = "home users staff students faculty people guests grad phd";
/// Compiler options that a path may follow without a space, beside those of one letter.
const LONG_OPTIONS: &str = "-isystem -iquote -idirafter -include -isysroot -MF";

/// A path into a home folder.
pub struct HomePath {
    /// Where `/home/` or `\Users\` starts.
    pub start: usize,
    /// The user's name.
    pub user: Range<usize>,
}

/// The paths into home folders.
pub fn home_paths(text: &[u8]) -> impl Iterator<Item = HomePath> {
    memchr::memchr2_iter(b'/', b'\\', text).filter_map(|start| {
        let is_home = match text.get(start + 1..start + 5)? {
            b"home" => true,
            b"User" | b"user" => false,
            _ => return None,
        };
        // Escapes are not read here, since the backslashes before one may be the separator.
        let letters = text[start + 1..].iter().take(NAME_BYTES).take_while(|byte| byte.is_ascii_alphanumeric());
        let folder = start + 1..start + 1 + letters.count();
        let word = &text[folder.clone()];
        // `/homes` and `/home2` too.
        let is_known = match is_home {
            true => word == b"homes" || word[4..].iter().all(u8::is_ascii_digit),
            false => word[4..] == *b"s",
        };
        let mut user = next_name(text, folder.end, word == b"Users").filter(|_| is_known)?;
        let first = &text[user.clone()];
        let is_group = is_one_of(first, GROUPS) || first.iter().all(u8::is_ascii_digit);
        let is_blanked = separator_end(text, user.end).is_some_and(|next| text[next..].starts_with(b"__"));
        if is_blanked && (is_group || first.len() == 1) {
            return None;
        }
        let is_sorted_by = |name: &Range<usize>| is_group || (first.len() == 1 && text[name.start] == first[0]);
        user = next_name(text, user.end, false).filter(is_sorted_by).unwrap_or(user);

        let has_more = separator_end(text, user.end).is_some();
        let counts = match place(text, start) {
            _ if word == b"Users" => true,
            Place::Url | Place::RelativeInclude => false,
            // `/users/list` may be a route of a web server.
            Place::Absolute => is_home || has_more,
            // CMake names an object file `CMakeFiles/k.dir/home/ann/k.cu.o`.
            Place::Relative => is_home && has_more,
        };
        counts.then_some(HomePath { start, user })
    })
}

/// Where the slashes or backslashes at `start` end. JSON may write a slash as `\/`.
fn separator_end(text: &[u8], start: usize) -> Option<usize> {
    let run = text[start..].iter().take(NAME_BYTES).take_while(|byte| b"/\\".contains(byte)).count();
    let end = start + run;
    // The last backslash may be the start of an accented letter, or of a blanked one.
    let is_escape =
        |at| characters(text, at).next().is_some_and(|it| matches!(it.class, Class::Letter | Class::Ideograph));
    let is_unpaired = text[start..end].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    (run > 0)
        .then(|| if run > 1 && text[end - 1] == b'\\' && (is_unpaired || is_escape(end - 1)) { end - 1 } else { end })
}

/// Where a run of letters and `signs` ends.
fn name_end(text: &[u8], start: usize, signs: &[u8]) -> usize {
    let is_in_name = |class| match class {
        Class::Letter | Class::Ideograph => true,
        Class::Sign(sign) => signs.contains(&sign),
        Class::Other => false,
    };
    let within = characters(text, start).take(NAME_BYTES).take_while(|character| is_in_name(character.class));
    within.last().map_or(start, |last| last.bytes.end)
}

/// The name after the separator at `start`, if it starts with a letter or a digit.
fn next_name(text: &[u8], start: usize, may_have_spaces: bool) -> Option<Range<usize>> {
    let start = separator_end(text, start)?;
    if name_end(text, start, b"") == start {
        return None;
    }
    // Only a folder after it shows where a name such as `Ann Lee` ends.
    let is_name = |&end: &usize| {
        may_have_spaces
            && text[start..end].split(|&byte| byte == b' ').count() <= NAME_WORDS
            && separator_end(text, end).is_some()
    };
    Some(start..Some(name_end(text, start, b"._-' ")).filter(is_name).unwrap_or_else(|| name_end(text, start, b"._-")))
}

/// What kind of path a folder is in.
enum Place {
    Absolute,
    Relative,
    /// Blanking it would break the program.
    RelativeInclude,
    /// In `example.com/home/index` the word is part of an address.
    Url,
}

fn place(text: &[u8], start: usize) -> Place {
    let line = line_before(text, start);
    let is_in_path = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/\\._-+".contains(byte);
    let (before, path) = line.split_at(line.len() - line.iter().rev().take_while(is_in_path).count());
    let first = path.split(|&byte| byte == b'/').next().unwrap_or_default();
    // What follows the last escape, as in `"built in\n/home/ann"`.
    let escapes = characters(first, 0).filter(|character| character.class == Class::Other);
    let first = &first[escapes.last().map_or(0, |escape| escape.bytes.end)..];
    let is_option = matches!(first, [b'-', _]) || is_one_of(first, LONG_OPTIONS);
    let has_scheme = [&b"http:"[..], b"https:"].iter().any(|scheme| before.ends_with(scheme));
    let is_host = first.starts_with(b"www.") || [&b".com"[..], b".org", b".net"].iter().any(|it| first.ends_with(it));
    if has_scheme || is_host {
        Place::Url
    } else if is_option || first.iter().all(|&byte| byte == b'.') {
        Place::Absolute
    } else if memchr::memmem::find(before, b"#include").is_some() {
        Place::RelativeInclude
    } else {
        Place::Relative
    }
}
