//! Pairs kernels across vendors.
