//! Indexes CUDA and HIP corpora into aligned per-kernel tables.
