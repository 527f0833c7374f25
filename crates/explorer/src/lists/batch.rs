//! A column's values in one batch of records.

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, ArrayAccessor, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray, TypedDictionaryArray,
};
use warpwave_report::fates::{Fate, Standing};
use warpwave_report::study::Study;
use warpwave_schema::record::{Origin, PairStatus};
use warpwave_store::PairKey;

use super::column::{Basis, Level, ListColumn};
use super::query::Test;
use super::value::Value;

pub(super) enum ColumnValues<'a> {
    /// The index is too old to have the column.
    Absent,
    Bool(&'a BooleanArray),
    Int(&'a Int64Array),
    Float(&'a Float64Array),
    Text(TypedDictionaryArray<'a, Int32Type, StringArray>),
    Derived(Vec<Value<'a>>),
}

impl<'a> ColumnValues<'a> {
    /// The batch has the stored columns that `column` needs.
    pub fn of(column: &ListColumn, batch: &'a RecordBatch, study: &'a Study) -> Self {
        let stored = |name: &str| Self::stored(batch, name);
        let derived = |value: &dyn Fn(usize) -> Value<'a>| Self::Derived((0..batch.num_rows()).map(value).collect());
        let (row_ids, pair_ids) = (stored("row_id"), stored("pair_id"));
        let key = |level: Level, at: usize| {
            let id = |ids: &Self| ids.at(at).number().unwrap_or(0.0);
            PairKey { row_id: id(&row_ids) as i64, pair_id: if level == Level::Row { 0 } else { id(&pair_ids) as u32 } }
        };
        match &column.basis {
            Basis::Stored => stored(&column.name),
            Basis::Gap { amd, nvidia } => {
                let (amd, nvidia) = (stored(amd), stored(nvidia));
                derived(&|at| amd.at(at).number().zip(nvidia.at(at).number()).map(|(amd, nvidia)| amd - nvidia).into())
            }
            &Basis::Keyed(level, look_up) => derived(&|at| look_up(study, level, key(level, at))),
            Basis::KernelFate => {
                let (statuses, origins, usable) = (stored("status"), stored("origin"), stored("usable"));
                let fate = |at| {
                    Some(study.fates.of_kernel(Standing {
                        key: key(Level::Kernel, at),
                        status: PairStatus::from_word(statuses.at(at).text()?)?,
                        origin: Origin::from_word(origins.at(at).text()?)?,
                        usable: usable.at(at) == Value::Bool(true),
                    }))
                };
                derived(&|at| fate(at).map(Fate::as_str).into())
            }
        }
    }

    fn stored(batch: &'a RecordBatch, name: &str) -> Self {
        let Some(array) = batch.column_by_name(name) else { return Self::Absent };
        (array.as_boolean_opt().map(Self::Bool))
            .or_else(|| array.as_primitive_opt().map(Self::Int))
            .or_else(|| array.as_primitive_opt().map(Self::Float))
            .or_else(|| array.as_dictionary_opt()?.downcast_dict().map(Self::Text))
            .unwrap_or(Self::Absent)
    }

    #[inline]
    pub fn at(&self, at: usize) -> Value<'a> {
        match self {
            Self::Absent => Value::Unknown,
            Self::Bool(values) => values.is_valid(at).then(|| BooleanArray::value(values, at)).into(),
            Self::Int(values) => values.is_valid(at).then(|| values.values()[at]).into(),
            Self::Float(values) => values.is_valid(at).then(|| values.values()[at]).into(),
            Self::Text(values) => values.keys().is_valid(at).then(|| values.value(at)).into(),
            Self::Derived(values) => values[at].clone(),
        }
    }

    /// Sets the flag of each record whose value passes a test. A text is tested once, however many records have it.
    pub fn mark_passing(&self, test: &Test, records: &[u32], flags: &mut [bool]) {
        let mut folded = Vec::new();
        let records = records.iter().map(|&at| at as usize).zip(flags);
        let Self::Text(texts) = self else {
            return records.for_each(|(at, flag)| *flag |= test.accepts(&self.at(at), &mut folded));
        };
        let (keys, unknown_passes) = (texts.keys(), test.accepts(&Value::Unknown, &mut folded));
        let mut passes: Vec<Option<bool>> = vec![None; texts.values().len()];
        for (at, flag) in records {
            *flag |= match keys.is_valid(at) {
                true => *passes[keys.value(at) as usize].get_or_insert_with(|| test.accepts(&self.at(at), &mut folded)),
                false => unknown_passes,
            };
        }
    }
}
