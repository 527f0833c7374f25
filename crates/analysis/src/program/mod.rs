//! What source and host assembly say about a row.
