//! The module `warpwave._native`. It only wraps: options and results cross as JSON, and tables as Arrow IPC.

mod batches;
mod error;
mod run;
mod watch;

#[pyo3::pymodule]
mod _native {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::path::PathBuf;

    use arrow_array::RecordBatch;
    use pyo3::prelude::*;
    use warpwave_index::compare::Gate;
    use warpwave_index::{Control, Error, Index, Options, Plan, Source};

    use crate::batches;
    use crate::error::{from_json, raise, raise_as, to_json};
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
        let mut options: Options = from_json(options)?;
        options.overwrite = overwrite;
        watch.run(|control| {
            let index = warpwave_index::index(&sources(inputs), &output, &options, control)?;
            index.manifest().advice().inspect(|advice| control.notice(advice));
            Ok(())
        })
    }

    #[pyfunction]
    fn compile(sources: Vec<PathBuf>, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        let options = from_json(options)?;
        to_json(&watch.run(|control| warpwave_index::compile::compile(&sources, &output, &options, control))?)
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
        let mut options: Options = from_json(options)?;
        options.overwrite = overwrite;
        let plan = watch.run(|control| warpwave_index::plan(&sources(inputs), &output, &options, control))?;
        Ok((to_json(&plan)?, plan.pieces()))
    }

    #[pyfunction]
    fn hub_environment() -> BTreeMap<&'static str, Option<String>> {
        warpwave_index::hub_environment().into_iter().collect()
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
        watch.run(|control| warpwave_index::finish(&output, control).map(drop))
    }

    #[pyfunction]
    fn index_batches(streams: Py<PyAny>, options: &str, watch: Watch) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        batches::index(&streams, &from_json(options)?, &watch)
    }

    #[pyfunction]
    fn export(folder: PathBuf, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        use warpwave_index::export::export;
        let options = from_json(options)?;
        to_json(&watch.run(|control| export(&Index::open(folder)?, &output, &options, control))?)
    }

    #[pyfunction]
    fn clean(folder: PathBuf, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        use warpwave_index::clean::clean;
        let options = from_json(options)?;
        to_json(&watch.run(|control| clean(&Index::open(folder)?, &output, &options, control))?)
    }

    #[pyfunction]
    fn score(folder: PathBuf, predictions: PathBuf, output: PathBuf, options: &str, watch: Watch) -> PyResult<String> {
        let options = from_json(options)?;
        let job = |control: &mut Control| {
            let summary =
                warpwave_index::score::score(&Index::open(folder)?, &predictions, &output, &options, control)?;
            if summary.without_prediction > 0 {
                let counted =
                    if summary.examples.is_some() { "count as missing" } else { "do not count; see `examples`" };
                control.notice(&format!("{} kernel(s) have no prediction, and {counted}", summary.without_prediction));
            }
            Ok(summary)
        };
        to_json(&watch.run(job)?)
    }

    /// Scores a few strings at a time.
    #[pyclass(frozen)]
    struct Scorer(warpwave_index::score::Scorer);

    #[pymethods]
    impl Scorer {
        #[new]
        fn new(py: Python, folder: PathBuf) -> PyResult<Self> {
            py.detach(|| warpwave_index::score::Scorer::new(Index::open(folder)?)).map(Self).map_err(raise)
        }

        /// The records of each of the `requests`.
        fn score(&self, py: Python, requests: &str, inputs: Vec<PathBuf>, threads: Option<usize>) -> PyResult<String> {
            let requests = from_json(requests)?;
            let scores = py.detach(|| {
                let mut control = Control::default();
                control.threads = threads.and_then(std::num::NonZero::new);
                self.0.score(requests, &inputs, &control)
            });
            to_json(&scores.map_err(raise)?.iter().map(|scores| warpwave_index::objects(scores)).collect::<Vec<_>>())
        }
    }

    /// The summary, the joined table, and how B fails the gates.
    #[pyfunction]
    fn compare(py: Python, a: PathBuf, b: PathBuf, output: Option<PathBuf>, gates: Vec<String>) -> PyResult<Compared> {
        let gates: Result<Vec<Gate>, String> = gates.iter().map(|gate| gate.parse()).collect();
        let gates = gates.map_err(|cause| raise(Error::Usage(cause)))?;
        let comparison = py.detach(|| {
            let comparison = warpwave_index::compare::compare(&Index::open(a)?, &Index::open(b)?)?;
            output.map(|folder| comparison.write(&folder)).transpose()?;
            Ok((comparison.batch()?, comparison))
        });
        let (batch, comparison) = comparison.map_err(raise)?;
        let failures = gates.iter().flat_map(|gate| gate.failures(&comparison)).collect();
        Ok((to_json(&comparison.summary)?, batches::streams(vec![("changes", batch)])?, failures))
    }

    /// The review, its Markdown, and how it fails the gates.
    #[pyfunction]
    fn review(py: Python, folder: PathBuf, gates: Vec<String>, top: usize) -> PyResult<(String, String, Vec<String>)> {
        use warpwave_index::compare::{Review, review};
        let gates: Result<Vec<_>, String> = gates.iter().map(|gate| Review::gate(gate)).collect();
        let gates = gates.map_err(|cause| raise(Error::Usage(cause)))?;
        let review = py.detach(|| review(&Index::open(folder)?)).map_err(raise)?;
        let failures = gates.iter().filter_map(|gate| review.failure(gate)).collect();
        Ok((to_json(&review)?, review.markdown(top), failures))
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
        isa: Option<String>,
        top: usize,
    ) -> PyResult<(String, usize)> {
        use warpwave_index::similar::{self, Wanted};
        let wanted = match listing {
            Some(content) => Wanted::Listing { content, kernel },
            None => Wanted::Kernel { name: kernel.unwrap_or_default(), row },
        };
        let mut options = similar::Options::default();
        options.isa = isa;
        options.top = top;
        let nearest = py.detach(|| similar::similar(&Index::open(folder)?, wanted, &options)).map_err(raise)?;
        Ok((to_json(&warpwave_index::objects(&nearest.neighbours))?, nearest.found.map_or(1, |found| found.count)))
    }

    /// The manifest, and each table's files.
    #[pyfunction]
    fn open(folder: PathBuf) -> PyResult<(String, BTreeMap<String, Vec<PathBuf>>)> {
        let index = Index::open(folder).map_err(raise)?;
        let tables = index.manifest().counts.tables.keys().map(|table| Ok((table.clone(), index.parts(table)?)));
        Ok((to_json(index.manifest())?, tables.collect::<Result<_, _>>().map_err(raise)?))
    }

    /// For an index of an older format, each table that it should have as it is defined today, without records.
    #[pyfunction]
    fn later_tables(folder: PathBuf) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        let tables = Index::open(folder).map_err(raise)?.later_tables();
        batches::streams(tables.iter().map(|table| (table.name, RecordBatch::new_empty(table.schema()))).collect())
    }

    /// The parts of `overview`, for an index that is too old to have them.
    #[pyfunction]
    fn overview(py: Python, folder: PathBuf) -> PyResult<Vec<(&'static str, Vec<u8>)>> {
        let parts = py.detach(|| warpwave_index::report::overview(&Index::open(folder)?)).map_err(raise)?;
        batches::streams(parts.into_iter().map(|part| ("overview", part)).collect())
    }

    /// Every table, in the order in which to show them.
    #[pyfunction]
    fn table_names() -> Vec<&'static str> {
        warpwave_index::tables().iter().map(|table| table.name).collect()
    }

    #[pyfunction]
    fn check(py: Python, folder: PathBuf, table: &str) -> PyResult<()> {
        py.detach(|| Index::open(folder)?.check(Some(table))).map_err(raise)
    }

    #[pyfunction]
    fn saved_inputs(output: PathBuf) -> PyResult<PathBuf> {
        warpwave_index::saved_inputs(&output).map_err(raise)
    }

    #[pyfunction]
    fn inspect(py: Python, content: &[u8], archs: Vec<String>) -> PyResult<String> {
        let mut options = warpwave_index::inspect::Options::default();
        options.archs = archs;
        let inspection = py.detach(|| warpwave_index::inspect::inspect(content, &options));
        to_json(&inspection.map_err(|error| raise_as("InputError", error))?.json())
    }

    #[pyfunction]
    fn run(
        py: Python,
        listing: &[u8],
        launch: &[u8],
        arrays: Vec<pyo3::pybacked::PyBackedBytes>,
        host: Option<&[u8]>,
        max_steps: Option<u64>,
    ) -> PyResult<(String, Vec<Option<Vec<u8>>>)> {
        let mut options = warpwave_index::run::Options::default();
        options.host = host;
        options.max_steps = max_steps;
        crate::run::run(py, listing, launch, &arrays, &options)
    }

    #[pyfunction]
    fn verify(
        py: Python,
        a: &[u8],
        b: &[u8],
        kernel: Option<&str>,
        files: std::collections::HashMap<String, Vec<u8>>,
        block: Option<Vec<i64>>,
        settings: &str,
    ) -> PyResult<String> {
        use warpwave_index::verify;
        let block = block.as_deref().map(verify::block_size).transpose();
        let mut options = verify::Options::default();
        options.kernel = kernel;
        let file = |name: &str| files.get(name).map(Vec::as_slice);
        options.source = file("source");
        options.source_b = file("source_b");
        options.host = file("host");
        options.launch = file("launch");
        options.settings = from_json(settings)?;
        options.settings.checked().map_err(|error| raise(Error::Usage(error.to_string())))?;
        options.block = block.map_err(|cause| raise(Error::Usage(cause.into())))?;
        let compared = py.detach(|| verify::verify(a, b, &options)).map_err(|error| {
            raise_as(if error.is_wrong_call() { "KernelNotFoundError" } else { "InputError" }, error)
        })?;
        to_json(&verify::json(&compared))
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
        use warpwave_index::show;
        let mut options = show::Options::default();
        options.row = row.map(Into::into);
        options.only_loop = only_loop.map(str::parse).transpose().map_err(|cure| raise_as("UsageError", cure))?;
        options.fold = fold;
        options.width = width;
        options.inputs = inputs;
        to_json(&py.detach(|| show::show(&Index::open(folder)?, kernel, &options)).map_err(raise)?.json())
    }
}
