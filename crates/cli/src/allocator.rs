//! The allocator of the command and of the Python package. Other systems keep their own: there, this copy of mimalloc
//! could share a thread-local slot with pyarrow's.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keeps the memory of a freed parquet page for the next one. By default a block of over 32 MiB goes straight back to
/// the kernel, which must then clear it again. Still larger pages do go back, so that they cannot pile up.
pub fn keep_pages() {
    const KEPT_KIB: std::ffi::c_long = 128 << 10;
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, KEPT_KIB);
}
