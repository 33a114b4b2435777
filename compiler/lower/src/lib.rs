//! Typed tree to Core IR.
