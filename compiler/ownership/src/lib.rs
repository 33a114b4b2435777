//! Proves moves and borrows, and marks the sites left to run time.
