//! Kernel launches, in every form.

use std::ops::Range;

use super::constants::Constants;
use super::files::Files;
use super::launcher::{CHEVRONS, Configuration, Launcher, launcher};
use super::size::{Size, Sizes};
use super::token::TokenKind;
use super::words::Words;
use crate::limits::{FUNCTIONS, NESTING};
use crate::scan::byte_set;

/// One kernel launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The launched kernel, as written.
    pub kernel: String,
    /// Its unqualified name after macro expansion: that of a variable, if the launch goes through one.
    pub name: String,
    /// `chevrons`, or the function or macro that launches.
    pub form: &'static str,
    /// Byte offset of the launch, or of the macro use that makes it.
    pub offset: usize,
    /// 1-based line of that offset; `None` in source that lost its line ends.
    pub line: Option<u32>,
    /// The index of the header that holds it, and that its line and offsets are in; `None` for the source itself.
    pub header: Option<usize>,
    /// The grid size, as written.
    pub grid: Option<String>,
    /// The block size, as written.
    pub block: Option<String>,
    /// The grid's extents along x, y and z, where they are constants.
    pub grid_size: Option<[u32; 3]>,
    /// The block's extents along x, y and z, where they are constants.
    pub block_size: Option<[u32; 3]>,
    /// Threads per block, where that is a constant.
    pub block_threads: Option<u32>,
    /// The dynamic shared memory size, as written.
    pub shared: Option<String>,
    /// Bytes of dynamic shared memory, where that is a constant; 0 where the launch passes none.
    pub shared_bytes: Option<u32>,
    /// The stream, as written.
    pub stream: Option<String>,
    /// Its sizes, as the kernel's own arguments give them.
    pub sizes: Sizes,
    /// The explicit template arguments, where they are constants.
    pub(super) template_arguments: Vec<Option<i64>>,
}

/// What chevrons and the names of launchers start with.
static INITIALS: [bool; 256] = byte_set(b"<ch");

/// The launches of a program, each with the index of the word that names its kernel.
pub(super) fn launches(files: &Files, constants: &Constants) -> Vec<(Launch, Option<usize>)> {
    let words = constants.words;
    let mut found = Vec::new();
    for at in words.starting_with(0..words.all.len(), &INITIALS) {
        let word = &words.all[at];
        if found.len() > FUNCTIONS {
            break;
        } else if word.text == "<" {
            found.extend(chevrons(files, constants, at));
        } else if let Some((form, launcher)) = launcher(word.text)
            && words.parent(at).is_some()
        {
            found.extend(call(files, constants, at, form, launcher));
        }
    }
    found
}

fn chevrons(files: &Files, constants: &Constants, open: usize) -> Option<(Launch, Option<usize>)> {
    let words = constants.words;
    let is_three = |at: usize, sign| (at..at + 3).all(|at| words.text(at) == sign);
    if !is_three(open, "<") || matches!(words.before(open), "operator" | "<") {
        return None;
    }
    let mut rest = words
        .level(open + 3..words.all.len())
        .take(NESTING)
        .take_while(|&at| words.text(at) != ";" && !is_three(at, "<"));
    let close = rest.find(|&at| is_three(at, ">") && words.text(at + 3) == "(")?;
    let items = words.items(open + 3..close);
    let arguments = words.items(words.inside(close + 3));
    let site = Site { files, constants, anchor: open, form: "chevrons", arguments };
    Some(site.launch(callee_start(words, open)?..open, &items, Some(&CHEVRONS)))
}

/// Where the expression that ends before `end` starts: a qualified name, an element, a member or parentheses.
fn callee_start(words: &Words, end: usize) -> Option<usize> {
    let mut start = end;
    for _ in 0..NESTING {
        let last = start.checked_sub(1)?;
        match words.text(last) {
            ">" => start = words.opening_angle(last)?,
            "]" => start = words.partner(last).min(last),
            ")" => return Some(words.partner(last).min(last)),
            _ if !words.is(last, TokenKind::Identifier) => return Some(start).filter(|&start| start < end),
            _ if matches!(words.before(last), "::" | "." | "->") => start = last - 1,
            _ => return Some(last),
        }
    }
    None
}

fn call(
    files: &Files,
    constants: &Constants,
    at: usize,
    form: &'static str,
    launcher: &Launcher,
) -> Option<(Launch, Option<usize>)> {
    let words = constants.words;
    let open = if words.text(at + 1) == "<" { words.closing_angle(at + 1, words.all.len())? + 1 } else { at + 1 };
    let items = words.items(words.inside(Some(open).filter(|&open| words.text(open) == "(")?));
    let arguments = launcher.first_argument.and_then(|first| items.get(first..)).unwrap_or_default().to_vec();
    let site = Site { files, constants, anchor: at, form, arguments };
    Some(site.launch(items.get(launcher.kernel)?.clone(), &items, launcher.configuration.as_ref()))
}

/// A launch being read.
struct Site<'s, 'c, 'w> {
    files: &'s Files<'s, 's>,
    constants: &'s Constants<'c, 'w>,
    /// The first chevron, or the launching function's name.
    anchor: usize,
    form: &'static str,
    /// What it passes to the kernel, where it lists that.
    arguments: Vec<Range<usize>>,
}

impl Site<'_, '_, '_> {
    /// The text of `range`; as expanded, if it lies in a macro use that holds the launch.
    fn written(&self, range: Range<usize>) -> Option<String> {
        const BYTES: usize = 1024;
        let all = &self.constants.words.all;
        let words = all.get(range)?;
        let (start, end, anchor) = (words.first()?.start, words.last()?.end, all[self.anchor].start);
        let mut written = String::with_capacity(32);
        if let Some(text) = self.files.text(start as usize..end as usize).filter(|_| !(start..end).contains(&anchor)) {
            for part in text[..text.floor_char_boundary(BYTES)].split_ascii_whitespace().filter(|&part| part != "\\") {
                written.extend([if written.is_empty() { "" } else { " " }, part]);
            }
            return Some(written);
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        for word in words.iter().take(NESTING) {
            let spaced = written.ends_with(',') || written.ends_with(is_word) && word.text.starts_with(is_word);
            written.extend([if spaced { " " } else { "" }, &word.text[..word.text.floor_char_boundary(BYTES)]]);
        }
        Some(written)
    }

    /// The extents that one `dim3` or three integers give.
    fn size(&self, items: Option<&[Range<usize>]>) -> [Option<Size>; 3] {
        let extents = match items {
            Some([x, y, z]) => Some([x, y, z].map(|item| self.constants.formula(item.clone()))),
            Some([only]) => self.constants.extents(only.clone()),
            _ => None,
        };
        extents.unwrap_or_default().map(|extent| extent.map(Size))
    }

    fn launch(
        &self,
        kernel: Range<usize>,
        items: &[Range<usize>],
        configuration: Option<&Configuration>,
    ) -> (Launch, Option<usize>) {
        let (constants, words) = (self.constants, self.constants.words);
        let name = kernel_name(words, kernel.clone());
        let arguments = name.filter(|&name| name + 1 < kernel.end && words.text(name + 1) == "<");
        let arguments =
            arguments.and_then(|name| Some(words.items(name + 2..words.closing_angle(name + 1, kernel.end)?)));
        let mut launch = Launch {
            kernel: self.written(kernel.clone()).unwrap_or_default(),
            name: name.map_or("", |name| words.text(name)).into(),
            form: self.form,
            offset: words.all[kernel.start.min(self.anchor)].start as usize,
            template_arguments: arguments.into_iter().flatten().map(|item| constants.integer(item)).collect(),
            ..Launch::default()
        };
        if let Some(Configuration { grid, block, shared, stream }) = configuration {
            let span = |which: &Range<usize>| Some(items.get(which.start)?.start..items.get(which.end - 1)?.end);
            [launch.grid, launch.block, launch.shared, launch.stream] =
                [grid, block, shared, stream].map(|which| self.written(span(which)?));
            launch.sizes = constants.passing(self.arguments.clone(), || Sizes {
                block: self.size(items.get(block.clone())),
                shared_bytes: match span(shared) {
                    Some(bytes) if words.text(bytes.start) != "NULL" => constants.formula(bytes).map(Size),
                    _ => Some(Size::from(0)),
                },
                grid: self.size(items.get(grid.clone())),
            });
            launch.block_size = constant_extents(&launch.sizes.block);
            launch.block_threads = launch.block_size.and_then(|[x, y, z]| x.checked_mul(y)?.checked_mul(z));
            launch.shared_bytes = launch.sizes.shared_bytes.as_ref().and_then(Size::constant);
            launch.grid_size = constant_extents(&launch.sizes.grid);
        }
        (launch, name)
    }
}

fn constant_extents(extents: &[Option<Size>; 3]) -> Option<[u32; 3]> {
    let [x, y, z] = extents.each_ref().map(|extent| extent.as_ref()?.constant().filter(|&extent| extent > 0));
    Some([x?, y?, z?])
}

/// The last name in a kernel expression outside template arguments and subscripts, which is past any cast.
fn kernel_name(words: &Words, kernel: Range<usize>) -> Option<usize> {
    let (mut at, mut name) = (kernel.start, None);
    while at < kernel.end.min(kernel.start + NESTING) {
        match words.text(at) {
            "<" => at = words.closing_angle(at, kernel.end).unwrap_or(at),
            "[" => at = words.partner(at),
            _ if words.is(at, TokenKind::Identifier) => name = Some(at),
            _ => {}
        }
        at += 1;
    }
    name
}
