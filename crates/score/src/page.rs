//! `score.html`, which `web/score.js` draws.

use std::path::Path;

use serde_json::json;
use warpwave_explorer::Document;
use warpwave_store::Index;

use crate::breakdown;
use crate::causes::Causes;
use crate::judging::Scored;
use crate::summary::Summary;

pub(crate) fn html(predictions: &Path, index: &Index, summary: &Summary, scores: &[Scored], causes: Causes) -> String {
    // A whole path would tell readers the name of the user's home.
    let name = |path: &Path| Some(std::path::absolute(path).ok()?.file_name()?.to_string_lossy().into_owned());
    let data = json!({
        "predictions": name(predictions),
        "index": name(index.path()),
        "summary": summary,
        "by_length": breakdown::by_length(scores),
        "by_class": breakdown::by_class(scores),
        "by_cause": causes.ranked(),
    });
    let document = Document {
        title: &format!("Scores · {}", name(predictions).unwrap_or_default()),
        style: &[include_str!("../web/score.css")],
        modules: &[include_str!("../web/score.js")],
        data: &[&data.to_string()],
        plain_text: &format!("{:#}", json!(summary)),
        is_served: false,
    };
    document.html()
}
