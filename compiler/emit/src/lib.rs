//! Core IR to a bytecode image.
