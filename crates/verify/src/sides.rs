//! One value for each of the two kernels that are compared.

use std::ops::{Index, IndexMut};

use warpwave_schema::ByVendor;

/// One of the two kernels. In a pair, NVIDIA's is the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The kernel whose code and source shape the inputs.
    Reference,
    /// The kernel that is held against it.
    Candidate,
}

impl Side {
    /// Both, the reference first.
    pub const BOTH: [Self; 2] = [Self::Reference, Self::Candidate];

    /// The side that this is not.
    pub fn other(self) -> Self {
        if self == Self::Reference { Self::Candidate } else { Self::Reference }
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    /// The reference's.
    pub reference: T,
    /// The candidate's.
    pub candidate: T,
}

impl<T> Sides<T> {
    /// Makes the reference's value, and then the candidate's.
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self { reference: make(Side::Reference), candidate: make(Side::Candidate) }
    }

    /// Both values, the reference's first.
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.reference, &self.candidate].into_iter()
    }
}

impl<T> From<ByVendor<T>> for Sides<T> {
    fn from(ByVendor { nvidia, amd }: ByVendor<T>) -> Self {
        Self { reference: nvidia, candidate: amd }
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        if side == Side::Reference { &self.reference } else { &self.candidate }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::Reference { &mut self.reference } else { &mut self.candidate }
    }
}
