//! `woc`, the compiler and packager.

fn main() {}
