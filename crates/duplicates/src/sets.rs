//! Union-find in which a set's root is its smallest element.

pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    /// Sets in which each element starts with its root.
    pub fn with_roots(roots: Vec<u32>) -> Self {
        Self(roots)
    }

    pub fn root(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize] != at {
            self.0[at as usize] = self.0[self.0[at as usize] as usize];
            at = self.0[at as usize];
        }
        at
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
