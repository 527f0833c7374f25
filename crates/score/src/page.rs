//! `score.html`, which `web/score.js` draws.

use serde_json::json;
use warpwave_explorer::Document;

use crate::breakdown::{self, Examples};
use crate::judging::Scored;
use crate::summary::Summary;

pub(crate) fn html(summary: &Summary, scores: &[Scored], examples: Examples) -> String {
    let data = json!({
        "summary": summary,
        "by_length": breakdown::by_length(scores),
        "by_class": breakdown::by_class(scores),
        "by_cause": examples.by_cause(),
    });
    let document = Document {
        title: "Scores · warpwave",
        style: include_str!("../web/score.css"),
        modules: &[include_str!("../web/score.js")],
        data: &data.to_string(),
        plain_text: &format!("{:#}", json!(summary)),
        is_served: false,
    };
    document.html()
}
