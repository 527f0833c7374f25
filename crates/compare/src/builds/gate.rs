//! Limits on how much worse a kernel may get.

use std::str::FromStr;

use super::record::{Figure, Status, Values};
use super::{Comparison, Joined};

/// A limit on regressions: `registers=8` or `instructions=10%` for each kernel, or `vanished=0` for their number.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    subject: Subject,
    limit: f64,
    is_relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Subject {
    Figure(Figure),
    Count(Status),
}

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, limit) = text.split_once('=').ok_or("write it as NAME=LIMIT, such as instructions=10%")?;
        let subject = Figure::from_word(name).map(Subject::Figure).or(Status::from_word(name).map(Subject::Count));
        let subject = subject.ok_or_else(|| {
            let names = Figure::ALL.map(Figure::as_str).into_iter().chain(Status::ALL.map(Status::as_str));
            format!("nothing is called {name:?}; give one of {}", names.collect::<Vec<_>>().join(", "))
        })?;
        let (digits, is_relative) = limit.strip_suffix('%').map_or((limit, false), |digits| (digits, true));
        match digits.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0) {
            None => Err(format!("{limit:?} is not a number of 0 or more")),
            Some(_) if is_relative && matches!(subject, Subject::Count(_)) => {
                Err(format!("{name} is a number of kernels, so its limit cannot be a percentage"))
            }
            Some(limit) => Ok(Self { subject, limit, is_relative }),
        }
    }
}

impl Gate {
    /// A sentence for each way in which B fails this gate. A figure that no kernel has in both builds fails, and so
    /// does a status that no kernel could have had.
    pub fn failures(&self, comparison: &Comparison) -> Vec<String> {
        let figure = match self.subject {
            Subject::Figure(figure) => figure,
            Subject::Count(status) => {
                let could_have_it = |joined: &Joined| match status {
                    Status::Changed | Status::Unchanged => joined.change.a.is_some() && joined.change.b.is_some(),
                    Status::Appeared => joined.change.b.is_some(),
                    Status::Vanished => joined.change.a.is_some(),
                };
                if !comparison.changes.iter().any(could_have_it) {
                    return vec![format!("{status} is unknown: there is no kernel that could have that status")];
                }
                let count = comparison.changes.iter().filter(|joined| joined.change.status == status).count();
                let failure = format!("{status} is {count}, over {}", self.limit);
                return Vec::from_iter((count as f64 > self.limit).then_some(failure));
            }
        };
        let mut known = comparison.changes.iter().filter_map(|it| Some((it, it.change.values(figure)?))).peekable();
        if known.peek().is_none() {
            return vec![format!("{figure} is unknown: no kernel has it in both builds")];
        }
        let failed = known.filter(|&(_, Values { a, b })| {
            /// A tenth of 30 is not quite 3.
            const ROUNDING: f64 = 1e-9;
            let loss = if figure == Figure::Occupancy { a - b } else { b - a };
            loss > ROUNDING + if self.is_relative { a * self.limit / 100.0 } else { self.limit }
        });
        failed.map(|(joined, Values { a, b })| format!("{}: {figure} went from {a} to {b}", joined.label())).collect()
    }
}
