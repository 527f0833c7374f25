//! Tables from Arrow batches, without touching disk.

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use rayon::prelude::*;
use warpwave_call::{Control, Error, Event, Options, Progress, Result};
use warpwave_input::{ArrowColumn, CarriedTypes, CarriedValues, InputRow, Layout, Value, carried_places};
use warpwave_store::RowTables;

use crate::analyse::{Analysed, Origin};

const NAME: &str = "memory";
/// Rows per thread between two looks at the cancel flag.
const STRIDE: usize = 64;
/// Rows that one thread analyses side by side.
const TOGETHER: usize = 16;

/// Indexes rows that are in memory, and returns each table by name.
///
/// The corpus-wide passes read written parts, so their tables and findings are not among these.
pub fn index_batches(
    batches: impl IntoIterator<Item = Result<RecordBatch, ArrowError>>,
    options: &Options,
    control: &mut Control,
) -> Result<Vec<(&'static str, RecordBatch)>> {
    options.check()?;
    let pool = control.pool()?;
    let origin = Origin { place: 0, name: NAME.into(), split: None };
    let mut batches = batches.into_iter().peekable();
    let mut types = CarriedTypes::new(options);
    if let Some(Ok(first)) = batches.peek() {
        types.add(first.schema_ref()).map_err(unreadable)?;
    }
    let carried = types.columns()?;
    let (mut tables, mut progress) = (RowTables::new(&carried), Progress::default());
    for batch in batches {
        let batch = batch.map_err(unreadable)?;
        let names: Vec<&str> = batch.schema_ref().fields().iter().map(|field| field.name().as_str()).collect();
        let layout = Layout::new(&names, options).map_err(unreadable)?;
        let mut carried_values = CarriedValues::new(carried_places(&names, options).map_err(unreadable)?);
        let wanted = options.limit.map_or(u64::MAX, |limit| limit - progress.rows);
        let rows = wanted.min(batch.num_rows() as u64) as usize;
        let stride = STRIDE * control.threads();
        for start in (0..rows).step_by(stride) {
            control.check()?;
            let slice = batch.slice(start, stride.min(rows - start));
            let columns =
                layout.places.iter().map(|place| place.map(|place| ArrowColumn::new(slice.column(place))).transpose());
            let columns = columns.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
            carried_values.take(&slice);
            let input_row = |row| {
                let value = |field: usize| columns[field].as_ref().map_or(Value::NoColumn, |column| column.get(row));
                Ok(InputRow::new(std::array::from_fn(value)).carrying(carried_values.of(row).map_err(unreadable)?))
            };
            let analyse = |first: usize| {
                let rows: Vec<InputRow> =
                    (first..slice.num_rows()).take(TOGETHER).map(input_row).collect::<Result<_>>()?;
                Analysed::all(&rows, progress.rows + first as u64, options, &carried).map_err(unreadable)
            };
            let firsts = (0..slice.num_rows()).into_par_iter().step_by(TOGETHER);
            for row in pool.install(|| firsts.map(analyse).collect::<Result<Vec<_>>>())?.into_iter().flatten() {
                progress.text_bytes += row.text_bytes;
                row.store(&origin, progress.rows, &mut tables);
                progress.rows += 1;
            }
            control.tell(Event::Progress(progress));
        }
        if options.limit == Some(progress.rows) {
            break;
        }
    }
    let wanted = tables.into_builders().into_iter().filter(|builder| builder.table.is_wanted(options));
    wanted.map(|builder| Ok((builder.table.name, builder.into_batch().map_err(unreadable)?))).collect()
}

fn unreadable(cause: impl ToString) -> Error {
    Error::Unreadable { input: "the Arrow data".into(), cause: cause.to_string() }
}
