//! What the page asks of a list. `web/data/query.js` answers the same questions inside `report.html`.

use memchr::memmem::Finder;
use serde::Deserialize;
use warpwave_call::{Error, Result};

use super::catalog::List;
use super::column::{Kind, ListColumn};
use super::value::Value;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ListQuery {
    /// Words, each of which must be in one of the list's searched columns.
    pub search: String,
    pub filters: Vec<ListFilter>,
    /// A column; with a leading `-`, from the largest.
    pub sort: Option<String>,
    pub offset: usize,
    pub limit: usize,
    /// All of them, if this is `None`.
    pub columns: Option<Vec<String>>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct ListFilter {
    pub column: String,
    /// `is`, `not`, `lt`, `le`, `gt`, `ge`, `in` (values between commas), `has` or `known`.
    pub test: String,
    pub value: String,
}

impl ListFilter {
    pub fn new(column: &str, test: &str, value: impl ToString) -> Self {
        Self { column: column.into(), test: test.into(), value: value.to_string() }
    }
}

/// A test that one of some columns must pass.
pub(super) struct Condition {
    /// By their places in the list.
    pub columns: Vec<usize>,
    pub test: Test,
}

pub(super) enum Test {
    /// Passes the values for which the function accepts their order against the given one.
    Compare(fn(std::cmp::Ordering) -> bool, Value<'static>),
    /// In order.
    Among(Vec<Value<'static>>),
    /// In lower case.
    Contains(Box<Finder<'static>>),
    Known(bool),
}

impl ListQuery {
    pub(super) fn conditions(&self, list: &List) -> Result<Vec<Condition>> {
        let only = list.only.map(|column| ListFilter::new(column, "is", true));
        let mut conditions = Vec::new();
        for filter in only.iter().chain(&self.filters) {
            let place = list.place(&filter.column)?;
            conditions.push(Condition { columns: vec![place], test: Test::of(filter, &list.columns[place])? });
        }
        for word in self.search.split_whitespace() {
            let columns = list.searched.iter().map(|name| list.place(name)).collect::<Result<_>>()?;
            conditions.push(Condition { columns, test: Test::contains(word) });
        }
        Ok(conditions)
    }

    /// The one row that it is about, if there is one.
    pub(super) fn row_id(&self) -> Option<i64> {
        self.filters.iter().find(|filter| filter.column == "row_id" && filter.test == "is")?.value.parse().ok()
    }
}

impl Test {
    fn of(filter: &ListFilter, column: &ListColumn) -> Result<Self> {
        use std::cmp::Ordering;
        let compare = |accepts| Ok(Self::Compare(accepts, typed(column, &filter.value)?));
        match filter.test.as_str() {
            "is" => compare(Ordering::is_eq),
            "not" => compare(Ordering::is_ne),
            "lt" => compare(Ordering::is_lt),
            "le" => compare(Ordering::is_le),
            "gt" => compare(Ordering::is_gt),
            "ge" => compare(Ordering::is_ge),
            "in" => {
                let mut values = filter.value.split(',').map(|text| typed(column, text)).collect::<Result<Vec<_>>>()?;
                values.sort_by(Value::order);
                Ok(Self::Among(values))
            }
            "has" => Ok(Self::contains(&filter.value)),
            "known" => Ok(Self::Known(filter.value != "false")),
            other => Err(Error::Usage(format!("There is no test `{other}`."))),
        }
    }

    fn contains(text: &str) -> Self {
        Self::Contains(Box::new(Finder::new(&text.to_ascii_lowercase()).into_owned()))
    }

    /// An unknown value passes no test but `known=false`. `folded` is room for text in lower case.
    #[inline]
    pub fn accepts(&self, value: &Value, folded: &mut Vec<u8>) -> bool {
        match (self, value) {
            (Self::Known(wanted), _) => (*value != Value::Unknown) == *wanted,
            (_, Value::Unknown) => false,
            (Self::Compare(accepts, other), _) => accepts(value.order(other)),
            (Self::Among(values), _) => values.binary_search_by(|other| other.order(value)).is_ok(),
            (Self::Contains(finder), Value::Text(text)) => {
                folded.clear();
                folded.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
                finder.find(folded).is_some()
            }
            (Self::Contains(_), _) => false,
        }
    }
}

fn typed(column: &ListColumn, text: &str) -> Result<Value<'static>> {
    let (value, holds) = match column.kind {
        Kind::Text => return Ok(text.to_owned().into()),
        Kind::Bool => (text.parse::<bool>().ok().map(Value::Bool), "true or false"),
        Kind::Int | Kind::Float => {
            (text.trim().parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::Number), "numbers")
        }
    };
    value.ok_or_else(|| Error::Usage(format!("`{}` holds {holds}, and `{text}` is no such value.", column.name)))
}
