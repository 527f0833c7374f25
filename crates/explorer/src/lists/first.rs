//! The first few of many records, in the order that a query asks for.

use std::cmp::Ordering;

use super::value::Value;

/// Where a record is in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub part: u32,
    pub record: u32,
}

pub(super) struct Hit<'a> {
    /// The value that it is sorted by.
    pub key: Value<'a>,
    pub place: Place,
}

/// Unknown values come last in either direction, and equal ones stay in the table's order.
#[derive(Clone, Copy, Default)]
pub(super) struct Order {
    pub is_descending: bool,
    /// Turns the whole order around, so that a list's last pages cost no more than its first.
    pub is_from_end: bool,
}

impl Order {
    #[inline]
    fn compare(self, a: &Hit, b: &Hit) -> Ordering {
        let are_known = !matches!(a.key, Value::Unknown) && !matches!(b.key, Value::Unknown);
        let by_key = a.key.order(&b.key);
        let order = if self.is_descending && are_known { by_key.reverse() } else { by_key }.then(a.place.cmp(&b.place));
        if self.is_from_end { order.reverse() } else { order }
    }
}

/// It holds at most twice as many hits as are wanted.
pub(super) struct First {
    order: Order,
    wanted: usize,
    hits: Vec<Hit<'static>>,
    /// Whether the last wanted hit so far stands at its place, so that any later one can be turned away.
    has_limit: bool,
}

impl First {
    pub fn new(order: Order, wanted: usize) -> Self {
        Self { order, wanted, hits: Vec::new(), has_limit: false }
    }

    #[inline]
    pub fn offer(&mut self, hit: Hit) {
        if self.wanted == 0 || (self.has_limit && self.order.compare(&hit, &self.hits[self.wanted - 1]).is_gt()) {
            return;
        }
        self.hits.push(Hit { key: hit.key.into_owned(), place: hit.place });
        if self.hits.len() == 2 * self.wanted {
            self.trim();
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.hits.into_iter().for_each(|hit| self.offer(hit));
    }

    fn trim(&mut self) {
        if self.hits.len() > self.wanted {
            self.hits.select_nth_unstable_by(self.wanted - 1, |a, b| self.order.compare(a, b));
            self.hits.truncate(self.wanted);
            self.has_limit = true;
        }
    }

    /// The places of the wanted hits in order, but for the first `skipped`.
    pub fn after(mut self, skipped: usize) -> Vec<Place> {
        self.trim();
        if skipped >= self.hits.len() {
            return Vec::new();
        }
        self.hits.select_nth_unstable_by(skipped, |a, b| self.order.compare(a, b));
        let page = &mut self.hits[skipped..];
        page.sort_unstable_by(|a, b| self.order.compare(a, b));
        page.iter().map(|hit| hit.place).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(order: Order, skipped: usize, wanted: usize) -> Vec<u32> {
        let keys = [Some(3.0), None, Some(1.0), Some(3.0), Some(9.0), None, Some(2.0), Some(0.5), Some(3.0)];
        let mut first = First::new(order, wanted);
        (0..)
            .zip(keys)
            .for_each(|(record, key)| first.offer(Hit { key: key.into(), place: Place { part: 0, record } }));
        first.after(skipped).into_iter().map(|place| place.record).collect()
    }

    #[test]
    fn every_page_is_a_slice_of_the_whole_order() {
        let (up, down) = (Order::default(), Order { is_descending: true, is_from_end: false });
        let from_end = Order { is_from_end: true, ..down };
        let wholes = [(up, [7, 2, 6, 0, 3, 8, 4, 1, 5]), (down, [4, 0, 3, 8, 6, 2, 7, 1, 5])];
        for (order, whole) in wholes.into_iter().chain([(from_end, [5, 1, 7, 2, 6, 8, 3, 0, 4])]) {
            for wanted in 0..12 {
                for skipped in 0..=wanted {
                    assert_eq!(page(order, skipped, wanted), whole[skipped.min(9)..wanted.min(9)]);
                }
            }
        }
    }
}
