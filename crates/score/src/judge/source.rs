//! Judges a translation of source. Source is not run, so only the reference's own tokens are `same`.

use std::ops::Range;

use warpwave_features::program::cuda_leftovers;
use warpwave_formats::Kind;
use warpwave_formats::source::{self, Function, Source};
use warpwave_schema::record::Vendor;

use super::reply::blocks;
use super::{Attempt, Judgement, Outcome, Plain, Ruling, Wanted};

pub(super) fn judge(
    reference: Option<&Source>,
    vendor: Vendor,
    arch: Option<&str>,
    attempt: &Attempt,
) -> Vec<Judgement> {
    let may_be_source = |text| warpwave_formats::detect(text).is_none_or(|kind| kind == Kind::Source);
    let written = blocks(attempt.reply).into_iter().filter(|block| may_be_source(block.text));
    let written: Vec<Source> = written.map(|block| source::parse(block.text, vendor.platform(), arch)).collect();
    let judge_one = |wanted: &&Wanted| {
        let original = reference.and_then(|reference| {
            let is_it = |it: &&Function| it.header.is_none() && Some(it.span.start) == wanted.source_start;
            Some(Definition { source: reference, function: reference.functions.iter().find(is_it)? })
        });
        match original {
            Some(original) => compare(original, &written, vendor, attempt.is_whole),
            None => Judgement::without_reference("the reference's source does not define it"),
        }
    };
    attempt.wanted.iter().map(judge_one).collect()
}

#[derive(Clone, Copy)]
struct Definition<'s> {
    source: &'s Source<'s>,
    function: &'s Function,
}

impl Definition<'_> {
    fn tokens(&self) -> String {
        tokens(self.source, self.function.span.clone())
    }

    fn plain(&self, is_whole: bool) -> Plain {
        let text = if is_whole { tokens(self.source, 0..self.source.text.len()) } else { self.tokens() };
        Plain { text, ..Plain::default() }
    }
}

fn tokens(source: &Source, span: Range<usize>) -> String {
    let before = |offset| source.tokens.partition_point(|token| (token.start as usize) < offset);
    let within = &source.tokens[before(span.start)..before(span.end)];
    within.iter().map(|token| token.text(source.text)).collect::<Vec<_>>().join(" ")
}

fn namesakes<'s>(source: &'s Source<'s>, name: &str) -> impl Iterator<Item = Definition<'s>> {
    let named = source.functions.iter().filter(move |it| it.name == name && it.header.is_none());
    named.map(move |function| Definition { source, function })
}

fn compare(original: Definition, written: &[Source], vendor: Vendor, is_whole: bool) -> Judgement {
    let (reference, own_tokens) = (original.plain(is_whole), original.tokens());
    // The last block that has the name is the answer, and in it the overload that fits best.
    let found = written.iter().rev().find_map(|source| {
        let fit = |it: &Definition| (it.tokens() == own_tokens, it.function.parameters == original.function.parameters);
        namesakes(source, &original.function.name).max_by_key(fit)
    });
    let Some(found) = found else {
        let ruling = Ruling::new(Outcome::Missing, "no kernel of that name");
        return Judgement { ruling, reference: Some(reference), prediction: None, cuda_leftovers: None };
    };
    let prediction = found.plain(is_whole);
    let is_unchanged = |function: &Function| {
        let own = Definition { function, ..found }.tokens();
        namesakes(original.source, &function.name).any(|theirs| theirs.tokens() == own)
    };
    let is_same = prediction.text == reference.text && found.source.functions.iter().all(is_unchanged);
    Judgement {
        ruling: if is_same { Ruling::SAME } else { Ruling::new(Outcome::Unknown, "source is not run") },
        reference: Some(reference),
        prediction: Some(prediction),
        cuda_leftovers: (vendor == Vendor::Hip).then(|| cuda_leftovers(found.source)),
    }
}
