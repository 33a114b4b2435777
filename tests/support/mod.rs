//! Runs `.wo` programs through the real `woc` and compares what happens with what a case expects.
//! The corpus, the conformance registry and the documentation tests all stand on this.

pub mod case;
pub mod diagnostics;
pub mod mode;
pub mod process;
pub mod verdict;

/// Every failure is a message for the person who reads the test report.
pub type Result<T = ()> = std::result::Result<T, libtest_mimic::Failed>;
