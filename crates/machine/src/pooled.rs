//! Lists that keep their room for the thread's next run. Most runs are so short that asking for it anew is a cost.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

/// A block has at most this many warps, each with a list of registers.
const MOST_LISTS: usize = 32;
/// Larger lists are given back, so that one large run does not hold memory for good.
const MOST_BYTES: usize = 256 << 10;

/// The empty lists of one thread.
pub(crate) type Pool<T> = RefCell<Vec<Vec<T>>>;

/// A list that goes back to its pool when it is dropped.
pub(crate) struct Pooled<T: 'static> {
    items: Vec<T>,
    pool: &'static LocalKey<Pool<T>>,
}

impl<T> Pooled<T> {
    /// An empty list.
    #[inline]
    pub fn new(pool: &'static LocalKey<Pool<T>>) -> Self {
        Self { items: pool.with_borrow_mut(Vec::pop).unwrap_or_default(), pool }
    }
}

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        self.items.clear();
        if (1..=MOST_BYTES).contains(&(self.items.capacity() * size_of::<T>())) {
            // A thread that is ending has no pool any more.
            _ = self.pool.try_with(|pool| {
                let mut pool = pool.borrow_mut();
                if pool.len() < MOST_LISTS {
                    pool.push(std::mem::take(&mut self.items));
                }
            });
        }
    }
}

impl<T: Clone> Clone for Pooled<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), pool: self.pool }
    }
}

impl<T: PartialEq> PartialEq for Pooled<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T> Deref for Pooled<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Pooled<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
