//! The emitter on Core IR that is built by hand.
