//! The woc command line.
