//! Root signatures as text, metadata and bytes.
