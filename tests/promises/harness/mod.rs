//! What the promises are written in. A broken promise panics; `?` is only for what is missing.

mod command;
mod flavour;
mod project;

use std::any::type_name_of_val;
use std::env;

use libtest_mimic::{Arguments, Completion, Trial};

pub use command::{Checks, Run, in_namespace, shell, tool, wine};
pub use flavour::*;
pub use project::{HELLO, Project, SHOW_ASSETS, inspect, noise, woc};

/// A tool or a stub that this machine lacks.
pub struct Missing(pub String);

pub type Attempt<T = ()> = Result<T, Missing>;

#[derive(Default)]
pub struct Suite(Vec<Trial>);

impl Suite {
    pub fn once(&mut self, test: impl Fn() -> Attempt + Send + 'static) {
        self.add(name_of(&test), test);
    }

    pub fn each(&mut self, flavours: &[Flavour], test: impl Fn(Flavour) -> Attempt + Copy + Send + 'static) {
        for &flavour in flavours {
            self.add(format!("{}::{flavour}", name_of(&test)), move || test(flavour));
        }
    }

    fn add(&mut self, name: String, test: impl Fn() -> Attempt + Send + 'static) {
        self.0.push(Trial::ignorable_test(name, move || match test() {
            Ok(()) => Ok(Completion::Completed),
            Err(Missing(what)) if env::var_os("WO_REQUIRE_TOOLS").is_some_and(|value| value == "1") => {
                Err(format!("{what} is missing").into())
            }
            Err(Missing(what)) => Ok(Completion::ignored_with(format!("skipped: {what} is missing"))),
        }));
    }

    pub fn run(self) -> ! {
        libtest_mimic::run(&Arguments::from_args(), self.0).exit()
    }
}

/// `topic::function`.
fn name_of<T>(test: &T) -> String {
    type_name_of_val(test).trim_start_matches("promises::topics::").to_owned()
}
