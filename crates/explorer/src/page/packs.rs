//! The answers that `report.html` carries, within a number of bytes.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;
use serde::Serialize;

/// Answers stay plain JSON, which `grep` can search, until they have this many bytes. Later ones are deflated.
const PLAIN_BYTES: usize = 256 << 10;
/// The quickest. Level 2 saves a quarter of the bytes, and would be most of a small job's time.
const DEFLATE_LEVEL: u32 = 1;

/// A path, and the JSON that `warpwave serve` has there.
pub(super) struct Answer<'a> {
    path: String,
    json: String,
    /// The answer's member `text`, which `json` then lacks. A long text is deflated as it is, without JSON's escapes.
    text: Option<&'a str>,
}

impl<'a> Answer<'a> {
    pub fn new(path: impl ToString, value: &impl Serialize) -> Self {
        let json = serde_json::to_string(value).expect("answers have only text as keys");
        Self { path: path.to_string(), json, text: None }
    }

    /// For an answer that is an object.
    pub fn with_text(self, text: &'a str) -> Self {
        Self { text: Some(text), ..self }
    }

    fn bytes(&self) -> usize {
        self.json.len() + self.text.map_or(0, str::len)
    }

    fn plain(&self) -> String {
        let json = match self.text.zip(self.json.strip_suffix('}')) {
            Some((text, members)) => &format!("{members},\"text\":{}}}", serde_json::json!(text)),
            None => &self.json,
        };
        // The escapes that the document needs are made here, so that they count against the room.
        json.replace('<', "\\u003c")
    }

    /// A JSON string of base64. Inflated, that is the JSON on one line, and then the text if there is one.
    fn deflated(&self, encoder: &mut DeflateEncoder<Vec<u8>>) -> String {
        let parts = [self.json.as_str()].into_iter().chain(self.text.into_iter().flat_map(|text| ["\n", text]));
        let written = { parts }.try_for_each(|part| encoder.write_all(part.as_bytes()));
        let bytes = written.and_then(|()| encoder.reset(Vec::new())).expect("memory takes any write");
        let mut json = String::from('"');
        BASE64_STANDARD.encode_string(bytes, &mut json);
        json + "\""
    }
}

pub(super) struct Packs {
    /// The JSON at each path: the answer itself, or a string of it deflated.
    by_path: BTreeMap<String, String>,
    bytes: usize,
    most_bytes: usize,
    /// Whether an answer had no room.
    pub is_full: bool,
}

impl Packs {
    pub fn within(most_bytes: usize) -> Self {
        Self { by_path: BTreeMap::new(), bytes: 0, most_bytes, is_full: false }
    }

    /// The bytes that are left.
    pub fn room(&self) -> usize {
        self.most_bytes - self.bytes
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    /// Adds those of the answers that there is room for. It runs on the current rayon pool.
    pub fn add(&mut self, answers: &[Answer]) {
        let sums = answers.iter().scan(self.bytes, |sum, answer| {
            *sum += answer.bytes();
            Some(*sum)
        });
        let (plain, later) = answers.split_at(sums.take_while(|&sum| sum <= PLAIN_BYTES).count());
        let mut packed: Vec<String> = plain.iter().map(Answer::plain).collect();
        // A new encoder costs as much as a short answer, so each thread makes few.
        let encoder = || DeflateEncoder::new(Vec::new(), Compression::new(DEFLATE_LEVEL));
        packed.par_extend(later.par_iter().with_min_len(8).map_init(encoder, |encoder, it| it.deflated(encoder)));
        answers.iter().zip(packed).for_each(|(answer, json)| self.insert(&answer.path, json));
    }

    /// Adds an answer as it is, if there is room.
    pub fn add_packed(&mut self, answer: &Answer) {
        self.insert(&answer.path, answer.plain());
    }

    fn insert(&mut self, path: &str, json: String) {
        let bytes = self.bytes + member(path, &json).map(str::len).iter().sum::<usize>();
        if bytes <= self.most_bytes {
            self.bytes = bytes;
            self.by_path.insert(path.into(), json);
        } else {
            self.is_full = true;
        }
    }
}

/// The pieces of one JSON object that has every answer at its path.
pub(super) fn object<'a>(all: &[&'a Packs]) -> Vec<&'a str> {
    let members = all.iter().flat_map(|packs| &packs.by_path).flat_map(|(path, json)| member(path, json));
    ["{"].into_iter().chain(members.skip(1)).chain(["}"]).collect()
}

fn member<'a>(path: &'a str, json: &'a str) -> [&'a str; 5] {
    [",", "\n\"", path, "\":", json]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_that_have_no_room_are_left_out() {
        let noise =
            |seed: u64| (0..40_000).map(move |at| xxhash_rust::xxh3::xxh3_64(&((seed << 32) | at).to_le_bytes()));
        let mut packs = Packs::within(1 << 20);
        packs.add(&[Answer::new("small", &serde_json::json!({ "start": 0 })).with_text("<b>")]);
        packs.add(&[0, 1, 2].map(|seed| Answer::new(seed, &noise(seed).collect::<Vec<_>>())));
        assert!(packs.is_full && packs.has("0") && !packs.has("2"));
        let json = object(&[&packs]).concat();
        assert!(json.len() <= 1 << 20 && json.ends_with(r#""small":{"start":0,"text":"\u003cb>"}}"#));
    }
}
