//! Images, whole and damaged.
