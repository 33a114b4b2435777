//! Attaches a payload to a stub, in every executable format.
