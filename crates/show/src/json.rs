//! A shown pair as JSON, from which Python makes its `Pair`.

use std::slice;

use serde_json::{Value, json};
use warpwave_analysis::view::PairView;
use warpwave_schema::table::objects;

use super::styled::{Line, Span};
use crate::find::Found;

pub fn of(view: &PairView, found: &Found, lines: &[Line]) -> Value {
    let others = found.others.iter().map(|other| json!({ "row_id": other.key.row_id, "name": other.name }));
    json!({
        "row_id": found.first.key.row_id,
        "filename": found.first.filename,
        "view": view,
        "figures": objects(slice::from_ref(&view.pair)).pop(),
        "verdict": objects(view.verdict.as_slice()).pop(),
        "matches": found.count,
        "others": others.collect::<Value>(),
        "lines": lines.iter().map(|line| line.iter().map(span).collect::<Value>()).collect::<Value>(),
    })
}

fn span(span: &Span) -> Value {
    let instruction = span.instruction.map(|(vendor, index)| format!("{vendor}{index}"));
    json!({ "role": span.role.as_str(), "text": span.text, "instruction": instruction })
}
