//! The module `warpwave._native`. It only wraps: options and results cross as JSON, and tables as Arrow IPC.

mod batches;
mod error;
mod watch;

#[pyo3::pymodule]
mod _native {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::path::PathBuf;

    use arrow_array::RecordBatch;
    use pyo3::prelude::*;
    use warpwave_compare::builds::{self, Gate};
    use warpwave_index::export::export_with;
    use warpwave_index::{Control, Error, Index, Options, Plan, ReportResult, Source};

    use crate::batches;
    use crate::error::{from_json, raise, raise_any, to_json};
    use crate::watch::Watch;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        warpwave::tune_allocator();
        Ok(())
    }

    /// No list of inputs means the demo.
    fn sources(inputs: Option<Vec<PathBuf>>) -> Vec<Source> {
        inputs.map_or(vec![Source::Demo], |inputs| inputs.into_iter().map(Source::Path).collect())
    }

    fn write_report(index: &Index) -> ReportResult {
        Ok(warpwave_explorer::write(index).map(drop)?)
    }

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| warpwave::run(arguments))
    }

    #[pyfunction]
    fn index(
        inputs: Option<Vec<PathBuf>>,
        output: PathBuf,
        options: &str,
        overwrite: bool,
        watch: Watch,
    ) -> PyResult<()> {
        let options = Options { overwrite, ..from_json(options)? };
        watch.run(|control| {
            let index = warpwave_index::index(&sources(inputs), &output, &options, control, write_report)?;
            index.manifest().advice().inspect(|advice| control.notice(advice));
            Ok(())
        })
    }

    /// The plan, and how many pieces it has.
    #[pyfunction]
    fn plan(
        inputs: Option<Vec<PathBuf>>,
        output: PathBuf,
        options: &str,
        overwrite: bool,
        watch: Watch,
    ) -> PyResult<(String, usize)> {
        let options = Options { overwrite, ..from_json(options)? };
        let plan = watch.run(|control| warpwave_index::plan(&sources(inputs), &output, &options, control))?;
        Ok((to_json(&plan)?, plan.pieces()))
    }

    #[pyfunction]
    fn hub_environment() -> BTreeMap<&'static str, Option<String>> {
        warpwave_input::hub_environment().into_iter().collect()
    }

    /// The rows that it indexed.
    #[pyfunction]
    fn run_pieces(plan: &str, pieces: Vec<usize>, watch: Watch) -> PyResult<u64> {
        let plan: Plan = from_json(plan)?;
        Ok(watch.run(|control| warpwave_index::run(&plan, pieces, control))?.rows)
    }

    /// How many partitions there are to link.
    #[pyfunction]
    fn partition(plan: &str, watch: Watch) -> PyResult<usize> {
        let plan: Plan = from_json(plan)?;
        watch.run(|control| warpwave_index::partition(&plan, control))
    }

    #[pyfunction]
    fn link(plan: &str, partitions: Vec<usize>, watch: Watch) -> PyResult<()> {
        let plan: Plan = from_json(plan)?;
        watch.run(|control| warpwave_index::link(&plan, &partitions, control))
    }

    #[pyfunction]
    fn finish(output: PathBuf, watch: Watch) -> PyResult<()> {
        watch.run(|control| warpwave_index::finish(&output, control, write_report).map(drop))
    }

    #[pyfunction]
    fn index_batches(streams: Py<PyAny>, options: &str, watch: Watch) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        batches::index(&streams, &from_json(options)?, &watch)
    }

    #[pyfunction]
    fn export(folder: PathBuf, output: PathBuf, options: &str, extra: &str, watch: Watch) -> PyResult<String> {
        let (options, extra) = (from_json(options)?, from_json(extra)?);
        to_json(&watch.run(|control| export_with(&Index::open(folder)?, &output, &options, &extra, control))?)
    }

    #[pyfunction]
    fn clean(folder: PathBuf, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        use warpwave_index::export::clean::clean;
        let options = from_json(options)?;
        to_json(&watch.run(|control| clean(&Index::open(folder)?, &output, &options, control))?)
    }

    #[pyfunction]
    fn score(folder: PathBuf, predictions: PathBuf, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        let options = from_json(options)?;
        let job = |control: &mut Control| {
            warpwave_score::score(&Index::open(folder)?, &predictions, &output, &options, control)
        };
        to_json(&watch.run(job)?)
    }

    /// Scores one string at a time.
    #[pyclass(frozen)]
    struct Scorer(warpwave_score::Scorer);

    #[pymethods]
    impl Scorer {
        #[new]
        fn new(py: Python, folder: PathBuf) -> PyResult<Self> {
            py.detach(|| warpwave_score::Scorer::new(Index::open(folder)?)).map(Self).map_err(raise)
        }

        fn score(
            &self,
            py: Python,
            prediction: String,
            key: &str,
            task: &str,
            inputs: Vec<PathBuf>,
        ) -> PyResult<String> {
            let (key, task) = (from_json(key)?, from_json(task)?);
            let scores = py.detach(|| self.0.score(prediction, key, task, &inputs)).map_err(raise)?;
            to_json(&warpwave::objects(&scores))
        }
    }

    /// The summary, the joined table, and how B fails the gates.
    #[pyfunction]
    fn compare(py: Python, a: PathBuf, b: PathBuf, output: Option<PathBuf>, gates: Vec<String>) -> PyResult<Compared> {
        let gates: Result<Vec<Gate>, String> = gates.iter().map(|gate| gate.parse()).collect();
        let gates = gates.map_err(|cause| raise(Error::Usage(cause)))?;
        let comparison = py.detach(|| {
            let comparison = builds::compare(&Index::open(a)?, &Index::open(b)?)?;
            output.map(|folder| comparison.write(&folder)).transpose()?;
            Ok((comparison.batch()?, comparison))
        });
        let (batch, comparison) = comparison.map_err(raise)?;
        let failures = gates.iter().flat_map(|gate| gate.failures(&comparison)).collect();
        Ok((to_json(&comparison.summary)?, batches::streams(vec![("changes", batch)])?, failures))
    }

    type Compared = (String, Vec<(&'static str, Vec<u8>)>, Vec<String>);

    /// The nearest kernels, and how many kernels of the index match the name as well as the one that was taken.
    #[pyfunction]
    fn similar(
        py: Python,
        folder: PathBuf,
        kernel: Option<&str>,
        row: Option<&str>,
        listing: Option<&[u8]>,
        isa: Option<&str>,
        top: usize,
    ) -> PyResult<(String, usize)> {
        let wanted = match listing {
            Some(content) => warpwave::Wanted::Listing { content, kernel },
            None => warpwave::Wanted::Kernel { name: kernel.unwrap_or_default(), row },
        };
        let found = py.detach(|| warpwave::nearest(&Index::open(folder)?, wanted, isa, top));
        let (neighbours, found) = found.map_err(|error| raise_any(error, "KernelNotFoundError"))?;
        Ok((to_json(&warpwave::objects(&neighbours))?, found.map_or(1, |found| found.count)))
    }

    /// The manifest, and each table's files.
    #[pyfunction]
    fn open(folder: PathBuf) -> PyResult<(String, BTreeMap<String, Vec<PathBuf>>)> {
        let index = Index::open(folder).map_err(raise)?;
        let tables = index.manifest().counts.tables.keys().map(|table| Ok((table.clone(), index.parts(table)?)));
        Ok((to_json(index.manifest())?, tables.collect::<Result<_, _>>().map_err(raise)?))
    }

    /// For each table that has gained columns since the index was written, those columns as an empty table.
    #[pyfunction]
    fn later_columns(folder: PathBuf) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        let tables = Index::open(folder).and_then(|index| index.later_columns()).map_err(raise)?;
        batches::streams(tables.iter().map(|table| (table.name, RecordBatch::new_empty(table.schema()))).collect())
    }

    #[pyfunction]
    fn inspect(py: Python, content: &[u8]) -> PyResult<String> {
        to_json(&py.detach(|| warpwave::inspect_json(content)).map_err(|error| raise_any(error.into(), "InputError"))?)
    }

    #[pyfunction]
    fn verify(
        py: Python,
        a: &[u8],
        b: &[u8],
        kernel: Option<&str>,
        source: Option<&[u8]>,
        host: Option<&[u8]>,
        block: Option<Vec<i64>>,
    ) -> PyResult<String> {
        let block = block.as_deref().map(warpwave::block_size).transpose();
        let block = block.map_err(|cause| raise(Error::Usage(cause.into())))?;
        let files = warpwave::Files { a, b, source, host };
        let json = py.detach(|| warpwave::verify_json(files, kernel, block));
        to_json(&json.map_err(|error| {
            let class = if error.is_wrong_call() { "KernelNotFoundError" } else { "InputError" };
            raise_any(error.into(), class)
        })?)
    }

    #[pyfunction]
    #[expect(clippy::too_many_arguments, reason = "they are those of `Index.pair`")]
    fn show(
        py: Python,
        folder: PathBuf,
        kernel: &str,
        row: Option<&str>,
        only_loop: Option<&str>,
        fold: bool,
        inputs: Vec<PathBuf>,
        width: usize,
    ) -> PyResult<String> {
        let request = warpwave::ShowRequest { kernel, row, only_loop, fold, width, inputs: &inputs };
        let shown = py.detach(|| warpwave::show_json(&Index::open(folder)?, &request));
        to_json(&shown.map_err(|error| raise_any(error, "KernelNotFoundError"))?)
    }
}
