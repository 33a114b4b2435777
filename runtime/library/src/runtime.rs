//! All that a running program has, besides its stack.

use std::borrow::Cow;

use wo_format::layout::Word;
use wo_format::types::Types;
use wo_heap::Heap;

use crate::app::App;
use crate::collector;
use crate::system::lines::LineBuffer;
use crate::system::output::{self, Output};
use crate::trap::{About, Fallible, Fault, Site, Trap, copied};

pub const STANDARD_OUTPUT: &[u8] = b"standard output";

/// Each part but the heap starts when it is first used, so that a program pays only for what it does.
#[repr(C)]
pub struct Runtime {
    /// First, so that native code reaches both through one pointer.
    pub heap: Heap,
    pub(crate) app: App,
    pub(crate) output: Output,
    pub(crate) input: LineBuffer,
    /// The latest trap, and where the engine was when it happened.
    pub(crate) trap: Trap,
    pub(crate) site: Site,
    /// Room for the bytes of a short result on their way to the heap.
    pub(crate) scratch: Vec<u8>,
    pub(crate) last_decode: LastDecode,
    pub(crate) random: Option<fastrand::Rng>,
    pub(crate) first_tick: Option<std::time::Instant>,
    #[cfg(not(target_os = "wasi"))]
    pub(crate) sockets: crate::system::sockets::Sockets,
}

/// What `json.decode` leaves for the calls after it.
#[derive(Default)]
pub(crate) struct LastDecode {
    /// Empty after a success.
    pub complaint: String,
    /// An address, a class and a field's index, for each field that was left to its default.
    pub defaults: Vec<[Word; 3]>,
}

impl Runtime {
    /// `audit` is as for [`Heap::new`].
    pub fn new(types: Types, audit: bool, app: App) -> Self {
        Self {
            heap: Heap::new(types, audit, collector::pacing()),
            app,
            output: Output::default(),
            input: LineBuffer::default(),
            trap: Trap::default(),
            site: Site::default(),
            scratch: Vec::new(),
            last_decode: LastDecode::default(),
            random: None,
            first_tick: None,
            #[cfg(not(target_os = "wasi"))]
            sockets: Default::default(),
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn record(&mut self, trap: Trap) {
        self.trap = trap;
    }

    #[cold]
    pub fn fault(&mut self, fault: Fault) {
        self.record(fault.into());
    }

    /// Says where the latest trap happened. An `Error` that was raised again keeps its own place.
    pub fn locate_trap(&mut self, function: &str, line: u32) {
        self.site = Site { function: copied(function.as_bytes()).unwrap_or_default(), line: line.into() };
    }

    pub(crate) fn trap_site(&self) -> &Site {
        self.trap.origin().unwrap_or(&self.site)
    }

    /// The first line of the report on an uncaught trap. It is in pieces, since the program decides how long some are.
    pub fn trap_headline(&self) -> [Cow<'_, [u8]>; 7] {
        let Site { function, line } = self.trap_site();
        let subject = self.trap.subject();
        let colon: &[u8] = if subject.is_empty() { b"" } else { b": " };
        [
            format!("trap {} in ", self.trap.code()).into_bytes().into(),
            function.into(),
            format!(" at line {line}: ").into_bytes().into(),
            self.trap.message().into(),
            colon.into(),
            subject.into(),
            b"\n".into(),
        ]
    }

    /// Reports the latest trap, which nothing caught.
    pub fn report_trap(&mut self, call_stack: &[u8]) {
        drop(self.output.flush());
        let headline = self.trap_headline();
        let pieces: [&[u8]; 8] =
            std::array::from_fn(|index| headline.get(index).map_or(call_stack, |piece| piece));
        output::write_error(&pieces);
    }

    /// Writes a line after everything that has been printed. Broken stdout must not hide what is said about it.
    pub fn write_error_line(&mut self, label: &str, text: &[u8]) {
        drop(self.output.flush());
        output::write_error(&[label.as_bytes(), text, b"\n"]);
    }

    /// Comes before anything that may block.
    pub(crate) fn flush(&mut self) -> Fallible<()> {
        self.output.flush().about(STANDARD_OUTPUT)
    }

    /// Writes out what has been printed, and gives the exit status: never 0 if any of it was lost.
    pub fn finish(&mut self, status: i32) -> i32 {
        drop(self.output.flush());
        match self.output.loss.take() {
            // Unix keeps only the low byte.
            Some(why) if status as u8 == 0 => {
                self.write_error_line("cannot write to standard output: ", &why);
                1
            }
            _ => status,
        }
    }

    pub(crate) fn exit(&mut self, status: i32) -> ! {
        std::process::exit(self.finish(status))
    }
}
