//! Judges a translation of source. Without a compiler, only the reference's own tokens are `same`.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_explorer::Difference;
use warpwave_features::program::cuda_leftovers;
use warpwave_formats::Kind;
use warpwave_formats::source::{self, Function, Source, Token};
use warpwave_schema::record::Vendor;

use super::difference::{self, Stretch};
use super::reply::blocks;
use super::{Attempt, Judgement, Likeness, Outcome, Plain, Ruling, Wanted};

/// A source, with its tokens spelled out once for all of its kernels.
pub(super) struct Program<'s> {
    source: &'s Source<'s>,
    whole: Arc<str>,
    /// By the offset at which each starts. Those of its headers are left out.
    definitions: FxHashMap<usize, SpelledFunction<'s>>,
    /// Its definitions, and each of its lines outside them.
    parts: FxHashSet<Arc<str>>,
}

struct SpelledFunction<'s> {
    function: &'s Function,
    tokens: Arc<str>,
}

/// One block of a reply.
struct Translation<'s> {
    program: Program<'s>,
    /// Whether all that it holds is the reference's too. A macro or a type of its own could change what a kernel means.
    adds_nothing: bool,
    likeness_of_whole: OnceCell<Likeness>,
    difference_of_whole: OnceCell<Difference>,
    /// The lines of the reply that come before it.
    lines_before: usize,
    cuda_leftovers: Option<u32>,
}

impl<'s> Program<'s> {
    pub fn new(source: &'s Source<'s>) -> Self {
        let spelled =
            |tokens: &[Token]| Arc::from(tokens.iter().map(|it| it.text(source.text)).collect::<Vec<_>>().join(" "));
        let within = |span: &Range<usize>| {
            let before = |offset| source.tokens.partition_point(|token| (token.start as usize) < offset);
            before(span.start)..before(span.end)
        };
        let mut is_inside = vec![false; source.tokens.len()];
        let mut definitions = FxHashMap::default();
        for function in source.functions.iter().filter(|function| function.header.is_none()) {
            let tokens = within(&function.span);
            is_inside[tokens.clone()].fill(true);
            let definition = || SpelledFunction { function, tokens: spelled(&source.tokens[tokens]) };
            definitions.entry(function.span.start).or_insert_with(definition);
        }
        let outside: Vec<Token> =
            source.tokens.iter().zip(is_inside).filter(|(_, it)| !it).map(|(token, _)| *token).collect();
        let is_one_line =
            |one: &Token, next: &Token| !source.text[one.end as usize..next.start as usize].contains('\n');
        let lines = outside.chunk_by(is_one_line).map(spelled);
        let parts = definitions.values().map(|it: &SpelledFunction| it.tokens.clone()).chain(lines).collect();
        Self { source, whole: spelled(&source.tokens), definitions, parts }
    }
}

impl<'s> Translation<'s> {
    fn new(source: &'s Source<'s>, lines_before: usize, reference: &Program, vendor: Vendor) -> Self {
        let program = Program::new(source);
        let is_known = |part: &Arc<str>| reference.parts.contains(part) || part.starts_with("# include <");
        Self {
            adds_nothing: program.whole == reference.whole || program.parts.iter().all(is_known),
            program,
            likeness_of_whole: OnceCell::new(),
            difference_of_whole: OnceCell::new(),
            lines_before,
            cuda_leftovers: (vendor == Vendor::Hip).then(|| cuda_leftovers(source)),
        }
    }

    /// Between the definitions or, if those are alike and the model wrote a whole program, between the programs.
    fn difference(
        &self,
        found: &SpelledFunction,
        reference: &Program,
        original: &SpelledFunction,
        is_whole: bool,
    ) -> Difference {
        let theirs = reference.source.text;
        let own = self.program.source.text;
        if is_whole && found.tokens == original.tokens {
            let own = Stretch { text: own, first_line: self.lines_before + 1 };
            let compare = || difference::of_source(Stretch { text: theirs, first_line: 1 }, own);
            return self.difference_of_whole.get_or_init(compare).clone();
        }
        difference::of_source(original.stretch(theirs, 0), found.stretch(own, self.lines_before))
    }
}

impl SpelledFunction<'_> {
    fn stretch<'t>(&self, source: &'t str, lines_before: usize) -> Stretch<'t> {
        let first_line = lines_before + self.function.first_line.unwrap_or(1) as usize;
        Stretch { text: source.get(self.function.span.clone()).unwrap_or_default(), first_line }
    }
}

pub(super) fn judge(
    reference: Option<&Program>,
    vendor: Vendor,
    arch: Option<&str>,
    attempt: &Attempt,
) -> Vec<Judgement> {
    let undefined = || Judgement::without_reference("the reference's source does not define it");
    let Some(reference) = reference else { return attempt.wanted.iter().map(|_| undefined()).collect() };
    let blocks = blocks(attempt.reply);
    let written =
        blocks.iter().filter(|block| warpwave_formats::detect(&block.text).is_none_or(|kind| kind == Kind::Source));
    let sources: Vec<Source> =
        written.clone().map(|block| source::parse(&block.text, vendor.platform(), arch)).collect();
    let translations =
        sources.iter().zip(written).map(|(it, block)| Translation::new(it, block.lines_before, reference, vendor));
    let mut translations: Vec<Translation> = translations.collect();
    // A block that only repeats a part of the one before it is a quotation.
    translations.dedup_by(|later, earlier| earlier.program.whole.contains(&*later.program.whole));
    // The last block that has a name gives the answer for it.
    let mut answers: FxHashMap<&str, (&Translation, Vec<&SpelledFunction>)> = FxHashMap::default();
    for translation in &translations {
        let mut named: FxHashMap<&str, Vec<&SpelledFunction>> = FxHashMap::default();
        for function in translation.program.source.functions.iter().filter(|function| function.header.is_none()) {
            named.entry(&function.name).or_default().extend(translation.program.definitions.get(&function.span.start));
        }
        answers.extend(named.into_iter().map(|(name, overloads)| (name, (translation, overloads))));
    }
    let judge_one = |wanted: &&Wanted| {
        let Some(original) = wanted.source_start.and_then(|start| reference.definitions.get(&start)) else {
            return undefined();
        };
        let text = |program: &Program, definition: &SpelledFunction| Plain {
            text: if attempt.is_whole { &program.whole } else { &definition.tokens }.clone(),
            ..Plain::default()
        };
        let theirs = text(reference, original);
        let fit = |it: &&&SpelledFunction| {
            let is_active = it.function.active == original.function.active;
            (is_active, it.tokens == original.tokens, it.function.parameters == original.function.parameters)
        };
        let answer = answers.get(original.function.name.as_str());
        let Some((translation, found)) =
            answer.and_then(|(block, overloads)| Some((block, overloads.iter().max_by_key(fit)?)))
        else {
            let missing = Ruling::new(Outcome::Missing, "no kernel of that name");
            return Judgement::new(if attempt.is_too_large() { Ruling::too_large() } else { missing }, theirs, None);
        };
        let own = text(&translation.program, found);
        let measure = || Likeness::of(&own.text, &theirs.text);
        let likeness = if attempt.is_whole { *translation.likeness_of_whole.get_or_init(measure) } else { measure() };
        let is_same =
            likeness.is_exact && translation.adds_nothing && found.function.active >= original.function.active;
        let ruling = if is_same { Ruling::SAME } else { Ruling::new(Outcome::Unknown, "source is not run") };
        let difference = || translation.difference(found, reference, original, attempt.is_whole);
        Judgement {
            difference: (attempt.wants_difference)(&ruling).then(difference),
            ruling,
            reference: Some(theirs),
            prediction: Some(own),
            likeness: Some(likeness),
            cuda_leftovers: translation.cuda_leftovers,
        }
    };
    attempt.wanted.iter().map(judge_one).collect()
}
