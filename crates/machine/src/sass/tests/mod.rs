//! The kernels of `data/sass` are what nvcc made of one CUDA expression or PTX instruction each. Their results are
//! checked against Rust's arithmetic, or against the PTX manual's rule written in Rust.

mod compiled;
mod float;
mod integer;
mod packed;
mod robustness;
mod threads;
mod written;
