//! Objects, their allocator and the cycle collector.
