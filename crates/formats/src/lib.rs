//! Parsers for GPU listings, host assembly and CUDA or HIP source.
