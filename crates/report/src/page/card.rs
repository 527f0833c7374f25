//! The pieces that the page's sections are made of.

use askama::Template;

use super::chart::Chart;
use crate::figures::tally::{Counted, share};
use crate::wording::{number, percent};

/// The two vendors' names and inks.
pub(super) const VENDORS: [(&str, &str); 2] = [("NVIDIA", "nvidia"), ("AMD", "amd")];

pub(super) struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub lead: String,
    pub cards: Vec<Card>,
}

#[derive(Template)]
#[template(path = "card.html")]
pub(super) struct Card {
    title: String,
    note: String,
    /// Whether it takes a whole line of the grid.
    wide: bool,
    legend: &'static [(&'static str, &'static str)],
    body: Body,
}

pub(super) enum Body {
    Chart(Chart),
    /// Parts of a whole, each on a track that stands for all of it.
    Shares(Vec<Bar>),
    /// Lengths relative to the longest.
    Bars(Vec<Bar>),
    /// Headings, each with its cells' class, and rows.
    Table(&'static [(&'static str, &'static str)], Vec<Vec<String>>),
    Chips(Vec<Counted>),
    Nothing(&'static str),
}

/// A label with one bar per series.
pub(super) struct Bar {
    pub label: String,
    pub fills: Vec<Fill>,
}

pub(super) struct Fill {
    pub ink: &'static str,
    /// Its length, from 0 to 1.
    pub length: f64,
    pub value: String,
}

impl Card {
    pub fn new(title: impl Into<String>, note: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), note: note.into(), wide: false, legend: &[], body }
    }

    pub fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    pub fn by_vendor(self) -> Self {
        Self { legend: if matches!(self.body, Body::Nothing(_)) { &[] } else { &VENDORS }, ..self }
    }
}

impl Body {
    /// A bar for each count, as its share of `whole`.
    pub fn shares<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>, whole: u64) -> Self {
        let bar = |(label, count): (&str, u64)| {
            let share = share(count, whole);
            let value = format!("{} · {}", number(count), percent(share));
            Bar { label: label.into(), fills: vec![Fill { ink: "both", length: share.unwrap_or(0.0), value }] }
        };
        Self::unless_empty(counts.into_iter().map(bar).collect(), Self::Shares)
    }

    pub fn counted(counts: &[Counted], whole: u64) -> Self {
        Self::shares(counts.iter().map(|it| (it.name.as_str(), it.count)), whole)
    }

    pub fn unless_empty<T>(items: Vec<T>, body: impl FnOnce(Vec<T>) -> Self) -> Self {
        if items.is_empty() { Self::Nothing("None in this corpus.") } else { body(items) }
    }
}
