//! Core IR, its analyses and its verifier.
