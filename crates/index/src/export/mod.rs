//! Kernel-level training pairs.
