//! `wovm`, the runtime and the stub of every app.

fn main() {}
