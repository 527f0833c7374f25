//! The answers that `report.html` carries, within a number of bytes.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::code::CodePath;

/// Answers stay plain JSON, which `grep` can search, until they have this many bytes. Later ones are deflated.
const PLAIN_BYTES: usize = 256 << 10;
/// Level 1 has no Huffman codes of its own, and the higher ones cost more time than they save bytes.
const DEFLATE_LEVEL: u32 = 2;

/// A path, and the JSON that `warpwave serve` has there.
pub(super) struct Answer {
    path: String,
    json: String,
}

impl Answer {
    pub fn new(path: impl ToString, value: &impl Serialize) -> Self {
        let json = serde_json::to_string(value).expect("answers have only text as keys");
        // The escapes that the document needs are made here, so that they count against the room.
        Self { path: path.to_string(), json: json.replace('<', "\\u003c") }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Packs {
    /// The JSON at each path: the answer itself, or a string of it deflated, as base64.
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

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    /// Whether it is nothing but JSON at the paths of code, as one that was read from a file must be shown to be.
    pub fn is_only_code(&self) -> bool {
        let is_sound = |path, json| CodePath::parse(path).is_some() && serde_json::from_str::<IgnoredAny>(json).is_ok();
        self.by_path.iter().all(|(path, json)| is_sound(path, json))
    }

    /// Adds those of the answers that there is room for. It runs on the current rayon pool.
    pub fn add(&mut self, mut answers: Vec<Answer>) {
        let sums = answers.iter().scan(self.bytes, |sum, answer| {
            *sum += answer.json.len();
            Some(*sum)
        });
        let plain = sums.take_while(|&sum| sum <= PLAIN_BYTES).count();
        answers[plain..].par_iter_mut().for_each(|answer| answer.json = deflated(&answer.json));
        for Answer { path, json } in answers {
            let bytes = self.bytes + member(&path, "").len() + json.len();
            if bytes <= self.most_bytes {
                self.bytes = bytes;
                self.by_path.insert(path, json);
            } else {
                self.is_full = true;
            }
        }
    }

    /// The members of a JSON object, each followed by a comma, as JavaScript allows.
    pub fn members(&self) -> String {
        self.by_path.iter().map(|(path, json)| member(path, json)).collect()
    }
}

fn member(path: &str, json: &str) -> String {
    format!("\"{path}\":{json},\n")
}

fn deflated(json: &str) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(DEFLATE_LEVEL));
    let bytes = encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish()).expect("memory takes any write");
    format!("\"{}\"", BASE64_STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_that_have_no_room_are_left_out() {
        let noise =
            |seed: u64| (0..40_000).map(move |at| xxhash_rust::xxh3::xxh3_64(&((seed << 32) | at).to_le_bytes()));
        let mut packs = Packs::within(1 << 20);
        packs.add(vec![Answer::new("small", &"<b>")]);
        packs.add((0..3).map(|seed| Answer::new(seed, &noise(seed).collect::<Vec<_>>())).collect());
        assert!(packs.is_full && packs.has("0") && !packs.has("2"));
        assert!(packs.members().len() <= 1 << 20 && packs.members().contains(r#""small":"\u003cb>""#));
    }
}
