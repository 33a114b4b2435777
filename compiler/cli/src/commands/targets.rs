//! `woc targets`.

use std::process::ExitCode;

use wo_format::Target;

use crate::failure::Outcome;
use crate::packaging::stub_sources;
use crate::report::{self, readable_size};

pub fn run() -> Outcome {
    let sources = stub_sources(None);
    let host = ("host", "this machine", None);
    let named = Target::ALL.map(|target| (target.name(), target.triple(), Some(target)));
    let mut table = format!("{:<13}{:<28}STUB\n", "TARGET", "TRIPLE");
    for (name, triple, target) in [host].into_iter().chain(named) {
        let stub = match sources.find(target) {
            Ok(stub) => format!("{} ({})", stub.origin, readable_size(stub.size() as u64)),
            Err(error) => error.to_string(),
        };
        table += &format!("{name:<13}{triple:<28}{stub}\n");
    }
    report::print(table)?;
    Ok(ExitCode::SUCCESS)
}
