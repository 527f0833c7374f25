//! `warpwave export`.

mod clean;
mod folder;
mod read_back;
mod selection;
mod splits;
mod symbols;
mod text;

use serde_json::Value;

use crate::harness::{Sandbox, demo_index, json, table};

/// What one export wrote.
struct Export {
    /// The examples of all splits, each with a `split` added.
    examples: Vec<Value>,
    summary: Value,
    stdout: String,
}

impl Export {
    /// Exports `index` into the sandbox's `pairs`.
    #[track_caller]
    fn of(sandbox: &Sandbox, index: &str, options: &[&str]) -> Self {
        let stdout = sandbox.run(["export", index, "-o", "pairs"].iter().chain(options)).succeeds().stdout;
        let mut examples = Vec::new();
        let summary = json(&sandbox.path("pairs/export.json"))["summary"].take();
        for split in summary["splits"].as_object().unwrap().keys().map(String::as_str) {
            let mut held = match std::fs::read_to_string(sandbox.path(format!("pairs/{split}/part-00000.jsonl"))) {
                Ok(lines) => lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
                Err(_) => table(&sandbox.path("pairs"), split),
            };
            held.iter_mut().for_each(|example: &mut Value| example["split"] = split.into());
            examples.extend(held);
        }
        examples.sort_by_key(|example| (example["row_id"].as_i64(), example["pair_id"].as_i64()));
        let dropped: u64 = summary["dropped"].as_object().unwrap().values().filter_map(Value::as_u64).sum();
        assert_eq!(summary["kernels"], examples.len() as u64 + dropped, "every kernel is exported or accounted for");
        Self { examples, summary, stdout }
    }

    #[track_caller]
    fn of_demo(options: &[&str]) -> Self {
        Self::of(&Sandbox::new(), demo_index().to_str().unwrap(), options)
    }

    fn column(&self, name: &str) -> Vec<&str> {
        self.examples.iter().map(|example| example[name].as_str().unwrap()).collect()
    }

    fn dropped(&self, reason: &str) -> u64 {
        self.summary["dropped"][reason].as_u64().unwrap_or(0)
    }
}
