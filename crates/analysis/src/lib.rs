//! Turns one corpus row into kernel, pair and finding records.
