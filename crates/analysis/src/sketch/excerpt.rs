//! The start of some kernels' code, stored so that the report needs no input file.

use warpwave_formats::lines;
use warpwave_schema::ColumnName;
use warpwave_schema::record::{Excerpt, Features, Origin, Pair, PairStatus, SourceFeatures};

const PAIRS_PER_ROW: usize = 3;
const LINES: usize = 120;
const BYTES: usize = 5000;
const LINE_BYTES: usize = 160;

/// Whether the row with this number in its file gets excerpts: the first 64, then 8 more each time the number doubles.
pub fn is_sampled(row_number: u64) -> bool {
    row_number < 64 || row_number.trailing_zeros() + 3 >= row_number.ilog2()
}

/// Excerpts of a row's first paired user kernels; `texts` are the cells in column order.
pub(crate) fn excerpts(texts: [Option<&str>; 6], pairs: &[Pair]) -> Vec<Excerpt> {
    let cut = |column: ColumnName, start: usize, end: usize| texts[column as usize]?.get(start..end);
    let source = |column, definition: &Option<SourceFeatures>| {
        definition.as_ref()?.span_in_cell().and_then(|span| cut(column, span.start, span.end))
    };
    let listing = |column, features: &Option<Features>| {
        features.as_ref().and_then(|features| cut(column, features.span_start?, features.span_end?))
    };
    let shown = pairs.iter().filter(|pair| pair.status == PairStatus::Paired && pair.origin == Origin::User);
    let excerpt = |pair: &Pair| Excerpt {
        pair_id: pair.pair_id,
        source: source(ColumnName::CudaSource, &pair.cuda_source)
            .or_else(|| source(ColumnName::HipSource, &pair.hip_source))
            .map(|text| head(text.lines().map(str::trim_end))),
        sass: listing(ColumnName::CudaDevice, &pair.sass).map(sass),
        amdgcn: listing(ColumnName::HipDevice, &pair.amdgcn).map(|text| head(lines(text).filter_map(amdgcn_line))),
    };
    shown.take(PAIRS_PER_ROW).map(excerpt).collect()
}

fn sass(listing: &str) -> String {
    let squeezed = |line: &str| {
        let encoding = memchr::memchr_iter(b'/', line.as_bytes()).find(|&at| line[at..].starts_with("/* 0x"));
        let code = line[..encoding.unwrap_or(line.len())].trim_ascii_end();
        let mut words = String::with_capacity(code.len() + usize::from(!code.is_empty()));
        warpwave_formats::push_words(&mut words, code);
        words.pop();
        words
    };
    let code =
        lines(listing).map(squeezed).filter(|line| !line.is_empty() && (!line.starts_with('.') || line.ends_with(':')));
    let mut lines: Vec<String> = code.take(LINES + 1).collect();
    while lines.len() <= LINES && lines.pop_if(|line| line.ends_with(" NOP;")).is_some() {}
    head(lines.iter())
}

fn amdgcn_line(line: &str) -> Option<&str> {
    let code = line[..memchr::memchr(b';', line.as_bytes()).unwrap_or(line.len())].trim_end();
    let is_directive = code.trim_start().starts_with('.') && !code.ends_with(':');
    (!code.is_empty() && !is_directive).then_some(code)
}

fn head(lines: impl Iterator<Item: AsRef<str>>) -> String {
    let mut out = String::with_capacity(BYTES / 4);
    for (number, line) in lines.enumerate() {
        if number == LINES || out.len() > BYTES {
            out.push('…');
            break;
        }
        let line = line.as_ref();
        out.push_str(&line[..line.floor_char_boundary(LINE_BYTES)]);
        out.push_str(if line.len() > LINE_BYTES { "…\n" } else { "\n" });
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_grows_with_the_logarithm_of_the_rows() {
        assert_eq!((0..4096).filter(|&row| is_sampled(row)).count(), 64 + 6 * 8);
    }

    #[test]
    fn long_code_is_cut_and_marked() {
        let long_line = "é".repeat(1000);
        let cut = head(std::iter::repeat_n(long_line.as_str(), 1000));
        assert!(cut.len() < BYTES + 2 * LINE_BYTES && cut.ends_with("…\n…"));
    }

    #[test]
    fn encodings_directives_and_comments_go() {
        let listing =
            "  /*0010*/     EXIT ;  /* 0x000000000000794d */\n  /* 0x000fea0003800000 */\n  /*0020*/  NOP;\n  ....";
        assert_eq!(sass(listing), "/*0010*/ EXIT ;\n");
        assert_eq!(amdgcn_line(".LBB0_2:   ; =>This Inner Loop Header"), Some(".LBB0_2:"));
        assert_eq!(amdgcn_line("\t.p2align 8"), None);
    }
}
