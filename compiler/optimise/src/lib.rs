//! Passes from Core IR to faster Core IR.
