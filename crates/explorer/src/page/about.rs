//! What the page knows before it asks anything.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_report::figures::Figures;
use warpwave_report::study::Study;
use warpwave_report::text;
use warpwave_report::wording::counted;

use super::document::{Document, EXPLORER_MODULES, EXPLORER_STYLE};
use super::packs::{self, Packs};
use super::sample::EXTREME_RECORDS;
use crate::code::PART_BYTES;
use crate::lists::List;

#[derive(Serialize)]
pub(crate) struct About<'a> {
    corpus: String,
    figures: &'a Figures,
    lists: BTreeMap<&'static str, HeldList<'a>>,
    /// How much of the index the page can show, in a sentence.
    holds: String,
    /// Sentences for the top of every view.
    notices: Vec<String>,
    cell_part_bytes: usize,
}

#[derive(Serialize)]
struct HeldList<'a> {
    #[serde(flatten)]
    list: &'a List,
    /// How many of its records the page can reach.
    held: u64,
    extreme_records: usize,
}

impl<'a> About<'a> {
    pub fn new(
        study: &'a Study,
        held: impl Iterator<Item = (&'a List, u64)>,
        holds: String,
        notices: Vec<String>,
    ) -> Self {
        let figures = &study.figures;
        let mut corpus = figures.inputs.first().cloned().unwrap_or_default();
        if figures.input_count > 1 {
            corpus += &format!(" and {}", counted(figures.input_count as u64 - 1, "more file"));
        }
        let lists =
            held.map(|(list, held)| (list.name, HeldList { list, held, extreme_records: EXTREME_RECORDS })).collect();
        Self { corpus, figures, lists, holds, notices, cell_part_bytes: PART_BYTES }
    }

    /// The page that asks its server.
    pub fn served_page(&self) -> String {
        self.page(None)
    }

    /// The page. Without `packs`, it asks its server for the answers.
    pub(super) fn page(&self, packs: Option<&[&Packs]>) -> String {
        let about = serde_json::to_string(self).expect("figures have only numbers and text as keys");
        let mut data = vec!["{\"about\":", &about];
        if let Some(packs) = packs {
            data.push(",\"packs\":");
            data.extend(packs::object(packs));
        }
        data.push("}");
        let document = Document {
            title: &format!("Quality report · {}", self.corpus),
            style: EXPLORER_STYLE,
            modules: EXPLORER_MODULES,
            data: &data,
            plain_text: &text::plain(self.figures),
            is_served: packs.is_none(),
        };
        document.html()
    }
}
