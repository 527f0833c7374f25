//! The linked operations around an operation, which its twin is likely to have around it too.

use warpwave_schema::record::Vendor;

use super::data_flow::Operation;
use super::links::Links;

/// The search for the nearest linked operations visits this many.
const MOST_VISITS: usize = 48;
/// An operation with more twins says little about its neighbours.
const MOST_NAMES: usize = 16;

/// How an operation stands to a linked one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    /// It uses that one's result.
    Uses,
    /// That one uses its result.
    UsedBy,
    /// It depends on that one, through unlinked ones.
    After,
    /// That one depends on it, through unlinked ones.
    Before,
}

const RELATIONS: usize = Relation::Before as usize + 1;

/// A linked operation near another. It goes by the index of its AMD end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    relation: Relation,
    name: u32,
}

impl Neighbour {
    /// How much it says, if only one AMD operation has it.
    pub fn weight(self) -> f32 {
        match self.relation {
            Relation::Uses | Relation::UsedBy => 2.0,
            Relation::After | Relation::Before => 1.5,
        }
    }

    fn slot(self) -> usize {
        RELATIONS * self.name as usize + self.relation as usize
    }
}

/// One direction of a kernel's data flow.
struct Edges {
    /// Where each operation's edges start in `ends`, and where the last one's stop.
    starts: Vec<u32>,
    ends: Vec<u32>,
    adjacent: Relation,
    reached: Relation,
}

impl Edges {
    fn new<I: Iterator<Item = u32>>(each: impl Iterator<Item = I>, adjacent: Relation, reached: Relation) -> Self {
        let mut edges = Self { starts: vec![0], ends: Vec::new(), adjacent, reached };
        for ends in each {
            edges.ends.extend(ends);
            edges.starts.push(edges.ends.len() as u32);
        }
        edges
    }

    fn of(&self, operation: u32) -> &[u32] {
        &self.ends[self.starts[operation as usize] as usize..self.starts[operation as usize + 1] as usize]
    }
}

/// Finds the neighbours of one kernel's operations.
pub struct Surroundings {
    vendor: Vendor,
    directions: [Edges; 2],
    /// For each operation, the number of the last walk that queued it.
    queued_by: Vec<u32>,
    walks: u32,
}

impl Surroundings {
    pub fn new(vendor: Vendor, operations: &[Operation]) -> Self {
        let users = operations.iter().map(|operation| operation.users.iter().take(MOST_VISITS).copied());
        let directions = [
            Edges::new(operations.iter().map(Operation::producers), Relation::Uses, Relation::After),
            Edges::new(users, Relation::UsedBy, Relation::Before),
        ];
        Self { vendor, directions, queued_by: vec![0; operations.len()], walks: 0 }
    }

    /// Walks outwards from `start`, and stops at each linked operation. `found` may get a neighbour more than once.
    pub fn find(&mut self, start: u32, links: &Links, mut found: impl FnMut(Neighbour)) {
        let twins = &links.twins[self.vendor];
        let mut queue = [0; MOST_VISITS];
        for edges in &self.directions {
            self.walks += 1;
            let direct = edges.of(start).len().min(MOST_VISITS);
            for (place, &operation) in queue.iter_mut().zip(edges.of(start)) {
                *place = operation;
                self.queued_by[operation as usize] = self.walks;
            }
            let mut queued = direct;
            let mut visit = 0;
            while visit < queued {
                let operation = queue[visit];
                let twins = &twins[operation as usize];
                if twins.is_empty() {
                    for &next in edges.of(operation) {
                        if queued == MOST_VISITS {
                            break;
                        }
                        queue[queued] = next;
                        queued += usize::from(
                            std::mem::replace(&mut self.queued_by[next as usize], self.walks) != self.walks,
                        );
                    }
                } else {
                    let names =
                        if self.vendor == Vendor::Hip { &[operation] } else { &twins[..twins.len().min(MOST_NAMES)] };
                    for &name in names {
                        found(Neighbour { relation: edges.reached, name });
                        if visit < direct {
                            found(Neighbour { relation: edges.adjacent, name });
                        }
                    }
                }
                visit += 1;
            }
        }
    }
}

/// The AMD operations that have each neighbour, as lists that are linked backwards through one array.
pub struct NeighbourHolders {
    /// By [`Neighbour::slot`].
    lists: Vec<List>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct List {
    length: u32,
    last: u32,
}

struct Entry {
    holder: u32,
    slot: u32,
    previous: u32,
}

impl NeighbourHolders {
    pub fn new(operations: usize) -> Self {
        Self { lists: vec![List::default(); RELATIONS * operations], entries: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.lists[entry.slot as usize] = List::default());
    }

    /// One holder's neighbours must all be added before the next one's.
    #[inline]
    pub fn add(&mut self, neighbour: Neighbour, holder: u32) {
        let list = &mut self.lists[neighbour.slot()];
        if list.length == 0 || self.entries[list.last as usize].holder != holder {
            self.entries.push(Entry { holder, slot: neighbour.slot() as u32, previous: list.last });
            *list = List { length: list.length + 1, last: self.entries.len() as u32 - 1 };
        }
    }

    #[inline]
    pub fn count(&self, neighbour: Neighbour) -> usize {
        self.lists[neighbour.slot()].length as usize
    }

    #[inline]
    pub fn of(&self, neighbour: Neighbour) -> impl Iterator<Item = u32> {
        let List { length, mut last } = self.lists[neighbour.slot()];
        (0..length).map(move |_| {
            let entry = &self.entries[last as usize];
            last = entry.previous;
            entry.holder
        })
    }
}
