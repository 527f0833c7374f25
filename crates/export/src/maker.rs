//! One row's cells into examples.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::{FxHashMap, FxHashSet};
use tokenizers::Tokenizer;
use warpwave_analysis::view::{self, Links, PairView};
use warpwave_analysis::{Judgeability, Reference, judgeability};
use warpwave_call::{Error, Result};
use warpwave_formats::repair;
use warpwave_input::InputRow;
use warpwave_schema::{ByVendor, ColumnName};

use crate::example::Example;
use crate::example_id::ExampleId;
use crate::options::{Format, Options};
use crate::pieces;
use crate::reason::Reason;
use crate::select::{ChosenKernel, JudgingTrial};
use crate::task::{Language, Sides, Task};
use crate::text::{Cutter, Symbols};

/// One row's kernels, and the cells that hold them.
pub(crate) struct ExampleRow {
    pub kernels: Vec<ChosenKernel>,
    /// Its cells are copies, so that the pages that held them can go.
    pub row: InputRow,
}

/// One side of an example.
struct CutKernel {
    text: String,
    symbols: Symbols,
}

pub(crate) struct Maker<'a> {
    pub options: &'a Options,
    pub tokenizer: Option<Tokenizer>,
}

impl Maker<'_> {
    /// The cells that it reads.
    pub fn cells(&self) -> Vec<ColumnName> {
        let task = self.options.task;
        let Sides { input, output } = task.languages().map(Language::column);
        match task.is_source() {
            true => vec![input, output],
            false if self.options.pieces => ColumnName::ALL.into(),
            false => [input].into_iter().chain(Reference::cells(task.output_vendor())).collect(),
        }
    }

    /// For each of a row's kernels, its examples or why it has none. Only the tokenizer can fail.
    pub fn examples(&self, row: &ExampleRow) -> Result<Vec<Result<Vec<Example>, Reason>>> {
        // A bug that one row trips must not cost the whole export.
        let examples = catch_unwind(AssertUnwindSafe(|| self.examples_unguarded(row)));
        examples.unwrap_or_else(|_| Ok(row.kernels.iter().map(|_| Err(Reason::Misplaced)).collect()))
    }

    fn examples_unguarded(&self, row: &ExampleRow) -> Result<Vec<Result<Vec<Example>, Reason>>> {
        let task = self.options.task;
        let cells = task.languages().map(|language| row.row.bytes(language.column()).unwrap_or_default());
        let decoded = cells.map(warpwave_formats::lossy_utf8);
        let repaired = decoded.as_ref().map(|text| repair(text).text);
        let cutters = repaired.as_ref().zip(task.languages()).map(|(text, language)| {
            Cutter::new(text, language, row.kernels[0].archs[language.vendor()].as_deref(), self.options)
        });
        let mut definitions = FxHashSet::default();
        let mut examples = Vec::new();
        // By `pair_id`: the kernel's place in the row, and its text.
        let mut over_budget = FxHashMap::default();
        for (place, kernel) in row.kernels.iter().enumerate() {
            let spans = kernel.spans.as_ref();
            let has_body =
                repaired.as_ref().zip(spans).map(|(text, span)| Some(text.get(span.clone())?.ends_with('}')));
            let code = if task.is_whole_file() {
                // The row's first kernel stands for its file.
                let whole =
                    |text: &str| CutKernel { text: format!("{}\n", text.trim_end()), symbols: Symbols::default() };
                if place == 0 { Ok(repaired.as_ref().map(|text| whole(text))) } else { Err(Reason::SameFile) }
            } else if task.is_source() && !definitions.insert(spans) {
                Err(Reason::SameDefinition)
            } else if task.is_source() && has_body.any(|&has_body| has_body == Some(false)) {
                Err(Reason::Macro)
            } else {
                self.cut(kernel, &cutters)
            };
            let whole = match &code {
                Ok(code) => self.example(kernel, code, code.as_ref().map(|code| code.text.as_str()))?,
                Err(reason) => Err(*reason),
            };
            examples.push(match (whole, code) {
                (Err(Reason::Lines | Reason::Tokens), Ok(code)) if self.options.pieces => {
                    over_budget.insert(kernel.key.pair_id, (place, code));
                    Err(Reason::Misplaced)
                }
                (whole, _) => whole.map(|example| vec![example]),
            });
        }
        if !over_budget.is_empty() {
            let headers = row.row.headers();
            let is_wanted = |pair_id| over_budget.contains_key(&pair_id);
            view::each_pair(row.row.cells(), headers.as_ref().map(Vec::as_slice), is_wanted, Links::Runs, |view| {
                let (place, code) = &over_budget[&view.pair_id];
                examples[*place] = self.pieces(&row.kernels[*place], code, &view)?;
                Ok::<_, Error>(())
            })?;
        }
        self.mark(row, &mut examples);
        Ok(examples)
    }

    /// Names each example, and says whether a translation can be judged against it.
    fn mark(&self, row: &ExampleRow, all: &mut [Result<Vec<Example>, Reason>]) {
        let task = self.options.task;
        let is_whole = |examples: &Result<Vec<Example>, _>| examples.as_ref().is_ok_and(|it| it[0].piece.is_none());
        let due =
            row.kernels.iter().zip(&*all).filter(|(kernel, made)| kernel.trial == JudgingTrial::Due && is_whole(made));
        let vendor = task.output_vendor();
        let references = Vec::from_iter(due.map(|(kernel, _)| Reference {
            symbol: kernel.symbols[vendor].as_deref().unwrap_or_default(),
            arch: kernel.archs[vendor].as_deref(),
        }));
        let mut outcomes = judgeability(row.row.cells(), &row.row.headers()[vendor], vendor, &references).into_iter();
        for (kernel, made) in row.kernels.iter().zip(all) {
            let outcome = match kernel.trial {
                _ if task.is_source() => Judgeability::Unjudgeable("source is not run".into()),
                _ if !is_whole(made) => Judgeability::Unjudgeable("a piece cannot be run".into()),
                JudgingTrial::Due => outcomes.next().unwrap_or(Judgeability::Untested),
                JudgingTrial::Passed => Judgeability::Judgeable,
                JudgingTrial::Skipped => Judgeability::Untested,
            };
            let fault = if let Judgeability::Unjudgeable(reason) = &outcome { Some(reason) } else { None };
            if fault.is_some() && self.options.drop_unjudgeable && made.is_ok() {
                *made = Err(Reason::Unjudgeable);
            }
            for example in made.iter_mut().flatten() {
                let id = ExampleId { task, digest: kernel.digest, key: kernel.key, piece: example.piece };
                example.example_id = id.to_string();
                example.judgeable = (outcome != Judgeability::Untested).then_some(fault.is_none());
                example.unjudgeable_because = fault.cloned();
            }
        }
    }

    fn cut(&self, kernel: &ChosenKernel, cutters: &Sides<Cutter>) -> Result<Sides<CutKernel>, Reason> {
        let sides = cutters.as_ref().zip(kernel.spans.as_ref()).zip(self.options.task.languages());
        let code = sides.map(|((cutter, span), language)| {
            let symbol = kernel.symbols[language.vendor()].as_deref().unwrap_or_default();
            let text = cutter.cut(span, symbol)?;
            Ok(CutKernel { symbols: cutter.symbols(span, symbol, &text), text })
        });
        Ok(Sides { input: code.input?, output: code.output? })
    }

    fn pieces(
        &self,
        kernel: &ChosenKernel,
        code: &Sides<CutKernel>,
        view: &PairView,
    ) -> Result<Result<Vec<Example>, Reason>> {
        if view.pair.cuda_symbol.as_deref() != kernel.symbols.nvidia.as_deref() {
            return Ok(Err(Reason::Misplaced));
        }
        let vendors = self.options.task.languages().map(Language::vendor);
        let texts = ByVendor::from_fn(|it| if it == vendors.input { &*code.input.text } else { &code.output.text });
        let pieces = pieces::cut(view, texts, |texts| self.example(kernel, code, vendors.map(|vendor| texts[vendor])))?;
        Ok(pieces.map(|pieces| {
            let count = Some(pieces.len());
            (0..).zip(pieces).map(|(number, piece)| Example { piece: Some(number), pieces: count, ..piece }).collect()
        }))
    }

    /// `texts` are those of `code`, or a piece of each.
    fn example(
        &self,
        kernel: &ChosenKernel,
        code: &Sides<CutKernel>,
        texts: Sides<&str>,
    ) -> Result<Result<Example, Reason>> {
        let options = self.options;
        let outside_symbols = listed(code.input.symbols.undefined.union(&code.output.symbols.undefined));
        let unseen_symbols = listed(code.output.symbols.used.difference(&code.input.symbols.used));
        let texts = texts.map(str::to_owned);
        let equal_sides = texts.input == texts.output;
        let faults = [
            (Reason::OutsideSymbols, options.drop_outside_symbols && outside_symbols.is_some()),
            (Reason::UnseenSymbols, options.drop_unseen_symbols && unseen_symbols.is_some()),
            (Reason::EqualSides, options.drop_equal_sides && equal_sides),
        ];
        if let Some((reason, _)) = faults.into_iter().find(|&(_, applies)| applies) {
            return Ok(Err(reason));
        }
        if options.max_lines.is_some_and(|most| texts.any(|text| text.lines().count() > most)) {
            return Ok(Err(Reason::Lines));
        }
        let Sides { input, output } = match options.format {
            Format::Parquet => texts,
            Format::Chat | Format::Trl | Format::Verl | Format::Batch => messages(options.task, &texts),
        };
        let input_tokens = self.count(&input)?;
        let is_over =
            |tokens: Option<usize>| tokens.zip(options.max_tokens).is_some_and(|(tokens, most)| tokens > most);
        if is_over(input_tokens) {
            return Ok(Err(Reason::Tokens));
        }
        let example = Example {
            pair_id: kernel.key.pair_id.into(),
            example_id: String::new(),
            task: options.task,
            name: kernel.name.clone(),
            origin: kernel.origin,
            cuda_symbol: kernel.symbols.nvidia.clone(),
            hip_symbol: kernel.symbols.amd.clone(),
            sass_arch: kernel.archs.nvidia.clone(),
            amdgcn_arch: kernel.archs.amd.clone(),
            outside_symbols,
            unseen_symbols,
            equal_sides,
            judgeable: None,
            unjudgeable_because: None,
            piece: None,
            pieces: None,
            input_tokens,
            output_tokens: self.count(&output)?,
            input,
            output,
        };
        Ok(if is_over(example.tokens()) { Err(Reason::Tokens) } else { Ok(example) })
    }

    fn count(&self, text: &str) -> Result<Option<usize>> {
        let encoding = self.tokenizer.as_ref().map(|tokenizer| tokenizer.encode_fast(text, false)).transpose();
        let refused =
            |cause| Error::Unreadable { input: "a kernel with this tokenizer".into(), cause: format!("{cause}") };
        Ok(encoding.map_err(refused)?.map(|encoding| encoding.len()))
    }
}

fn listed<'a>(symbols: impl Iterator<Item = &'a String>) -> Option<String> {
    let symbols: Vec<&str> = symbols.map(String::as_str).collect();
    (!symbols.is_empty()).then(|| symbols.join(","))
}

/// What the user and the assistant say.
fn messages(task: Task, texts: &Sides<String>) -> Sides<String> {
    let Sides { input: from, output: to } = task.languages();
    let fenced = |language: Language, text: &str| {
        // A comment can hold a fence of its own.
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("{fence}{}\n{text}{fence}", language.fence())
    };
    let request = format!("Convert the following {} to {}:", from.name(), to.name());
    Sides { input: format!("{request}\n{}", fenced(from, &texts.input)), output: fenced(to, &texts.output) }
}
