//! Loads an image and runs it.
//!
//! This file and [`report`] do what is the same for every engine: they make the runtime and `main`'s arguments, report a
//! trap, and end the program.

mod interpreter;
#[cfg(not(target_family = "wasm"))]
mod native;
mod report;
#[cfg(test)]
mod tests;

use std::fmt;

use wo_format::image::{Description, Image, ImageError, Main};
use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_heap::{Allocated, Heap, text};
use wo_library::{App, Assets, Fault, Runtime};

use interpreter::Interpreter;

const TRAPPED: i32 = 1;
/// `EX_SOFTWARE`: the fault is the compiler's or the runtime's.
const AUDIT_FAILED: i32 = 70;

pub struct Launch<'a> {
    pub image: &'a [u8],
    /// Machine code for the same program, to run in place of its bytecode.
    pub native: Option<&'a [u8]>,
    /// Without the program's own name.
    pub args: Vec<Vec<u8>>,
    pub assets: Option<Box<dyn Assets>>,
}

/// Why none of a program ran. It reads as the rest of a sentence that a file's name begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    Image(ImageError),
    NoMain,
    TooLarge,
    NotExecutable,
}

impl From<ImageError> for LoadError {
    fn from(error: ImageError) -> Self {
        Self::Image(error)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Image(error) => error.fmt(f),
            Self::NotExecutable => f.write_str(
                "cannot start: this system will not run its machine code; build it with `--engine bytecode`",
            ),
            Self::NoMain => f.write_str("has no `fn main`, so there is nothing to run"),
            Self::TooLarge => {
                f.write_str("cannot start: there is not enough memory for its code and its stack")
            }
        }
    }
}

/// `main` ended in a trap, which has been reported.
struct Trapped;

/// Runs a program to its end, and gives its exit status.
pub fn run(launch: Launch) -> Result<i32, LoadError> {
    let image = Image::open(launch.image)?;
    let description = &image.description;
    let main = description.main.ok_or(LoadError::NoMain)?;
    let mut constants: Vec<_> = description.texts.iter().map(|bytes| text::Constant::new(bytes)).collect();
    let texts: Vec<Word> = constants.iter_mut().map(text::Constant::word).collect();

    let app =
        App { name: description.name.into(), version: description.version.into(), assets: launch.assets };
    let mut runtime = Runtime::new(description.types.clone(), description.audit, app);
    let status = match launch.native {
        #[cfg(not(target_family = "wasm"))]
        Some(code) => {
            let mut native = native::Native::load(code, &texts)?;
            call_main(&mut runtime, description, main, &launch.args, |runtime, arguments| {
                native.run(runtime, description, arguments)
            })
        }
        _ => {
            let mut interpreter = Interpreter::load(image.bytecode()?, &texts)?;
            call_main(&mut runtime, description, main, &launch.args, |runtime, arguments| {
                interpreter.run(runtime, description, arguments)
            })
        }
    };
    Ok(finish(runtime, status))
}

/// Does all that comes before an image's first instruction, and runs nothing.
pub fn load(image: &[u8]) -> Result<(), LoadError> {
    let image = Image::open(image)?;
    drop(Runtime::new(image.description.types.clone(), image.description.audit, App::default()));
    Interpreter::load(image.bytecode()?, &vec![0; image.description.texts.len()]).map(drop)
}

fn call_main(
    runtime: &mut Runtime,
    description: &Description,
    main: Main,
    args: &[Vec<u8>],
    engine: impl FnOnce(&mut Runtime, Option<Word>) -> Result<Word, Trapped>,
) -> i32 {
    let Ok(arguments) = main.takes_arguments.then(|| text_list(&mut runtime.heap, args)).transpose() else {
        runtime.fault(Fault::OutOfMemory);
        report::locate(runtime, description, &mut std::iter::empty());
        report::uncaught(runtime, description, &mut std::iter::empty());
        return TRAPPED;
    };
    let outcome = engine(runtime, arguments);
    if let Some(list) = arguments {
        runtime.heap.release(list);
    }
    match outcome {
        Ok(status) if main.returns_status => status as i32,
        Ok(_) => 0,
        Err(Trapped) => TRAPPED,
    }
}

fn text_list(heap: &mut Heap, texts: &[Vec<u8>]) -> Allocated {
    let list = heap.new_list(TypeId::TEXT_LIST, texts.len())?;
    let filled =
        texts.iter().try_for_each(|bytes| heap.new_text(bytes).and_then(|text| heap.push(list, text)));
    filled.map(|()| list).inspect_err(|_| heap.release(list))
}

/// Flushes what was printed, lets the collector take its last steps, and passes the audit's verdict.
fn finish(mut runtime: Runtime, status: i32) -> i32 {
    let status = runtime.finish(status);
    match runtime.heap.finish() {
        Ok(()) => status,
        Err(finding) => {
            runtime.write_error_line("audit: ", finding.to_string().as_bytes());
            AUDIT_FAILED
        }
    }
}
