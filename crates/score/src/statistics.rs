//! Shares with their confidence intervals, and pass@k.

use std::collections::BTreeMap;

use serde::Serialize;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A share from 0 to 1, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    /// The estimate.
    pub share: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

#[derive(Clone, Copy, Default)]
struct Cluster {
    sum: f64,
    count: f64,
}

impl Share {
    /// The mean of values from 0 to 1, each with its `row_id`; `None` if there are none.
    ///
    /// The kernels of a row and the samples for a kernel tend to fail together. So this is Wilson's interval on as many
    /// independent trials as would vary as much as the rows do, between the number of rows and that of the values.
    pub(crate) fn of(values: impl Iterator<Item = (i64, f64)>) -> Option<Self> {
        let mut rows: BTreeMap<i64, Cluster> = BTreeMap::new();
        for (row_id, value) in values {
            let row = rows.entry(row_id).or_default();
            row.sum += value;
            row.count += 1.0;
        }
        let count: f64 = rows.values().map(|row| row.count).reduce(|a, b| a + b)?;
        let share = rows.values().map(|row| row.sum).sum::<f64>() / count;
        let clusters = rows.len() as f64;
        let variance = rows.values().map(|row| (row.sum - share * row.count).powi(2)).sum::<f64>() / count.powi(2);
        let trials = if variance > 0.0 { (share * (1.0 - share) / variance).clamp(clusters, count) } else { clusters };
        let pull = Z * Z / trials;
        let middle = (share + pull / 2.0) / (1.0 + pull);
        let reach = Z * (share * (1.0 - share) / trials + pull / (4.0 * trials)).sqrt() / (1.0 + pull);
        Some(Self { share, low: (middle - reach).clamp(0.0, share), high: (middle + reach).clamp(share, 1.0) })
    }
}

/// The chance that `k` of `samples`, drawn without putting back, include one of those that `pass`.
pub(crate) fn pass_at(k: usize, samples: usize, pass: usize) -> f64 {
    let all_fail: f64 =
        (0..k).map(|drawn| (samples - pass).saturating_sub(drawn) as f64 / (samples - drawn) as f64).product();
    1.0 - all_fail
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn independent_trials_have_wilsons_interval() {
        let share = Share::of((0..100).map(|row| (row, f64::from(row < 80)))).unwrap();
        assert!((share.low - 0.7112).abs() < 1e-4 && (share.high - 0.8666).abs() < 1e-4, "{share:?}");
        assert_eq!(Share::of([].into_iter()), None);
    }

    #[test]
    fn repeating_each_row_narrows_nothing() {
        let share = |repeats: i64| Share::of((0..10 * repeats).map(|at| (at % 10, f64::from(at % 10 < 7)))).unwrap();
        assert!((share(1).low - share(50).low).abs() < 1e-9);
    }

    #[test]
    fn pass_at_k_counts_the_draws_with_a_pass() {
        assert_eq!([pass_at(1, 4, 1), pass_at(2, 4, 1), pass_at(4, 4, 1), pass_at(3, 4, 0)], [0.25, 0.5, 1.0, 0.0]);
    }
}
