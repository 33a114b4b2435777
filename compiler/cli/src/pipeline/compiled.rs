//! A compiled program, and what it comes to on each target.

use std::sync::Arc;

use wo_format::builtins::{Builtin, Needs};
use wo_format::{Os, Target};
use wo_syntax::{Code, Diagnostic, Sources, Span, diagnostic};

use super::dumps::{Dump, Dumps};
use crate::failure::{Failure, Outcome};
use crate::options::{CompileArgs, Engine};
use crate::report;

/// A program without errors.
pub struct Checked {
    /// The first use of each builtin that the program can reach.
    pub(super) reached: Vec<(Builtin, Span)>,
    pub(super) sources: Arc<Sources>,
    pub(super) options: CompileArgs,
}

pub struct Compiled {
    /// The `.wob`, which is the same for every target.
    pub image: Vec<u8>,
    /// The names of the `test` blocks, by number.
    pub tests: Vec<String>,
    pub checked: Checked,
    /// What the image was emitted from.
    pub(super) ir: wo_ir::Program,
}

impl Checked {
    /// A diagnostic for each library member that the program can reach and the target lacks.
    pub fn unsupported(&self, target: Target) -> Vec<Diagnostic> {
        let lacking = self.reached.iter().filter_map(|&(builtin, span)| {
            let facility = match (builtin.needs(), target.os()) {
                (Needs::Processes, Os::Wasi) => "processes",
                (Needs::Sockets, Os::Wasi) => "sockets",
                _ => return None,
            };
            let message =
                format!("`{}` is not available on {target}, which has no {facility}", builtin.path());
            let help = "leave it out of this build with `#if FLAG` and `-D FLAG`, or choose another target";
            Some(Diagnostic::new(Code::UnknownLibraryMember, span, message).help(help))
        });
        let mut lacking = lacking.collect();
        diagnostic::sort(&mut lacking);
        lacking
    }

    /// Reports what is [`unsupported`](Self::unsupported), and fails if anything is.
    pub fn require(&self, target: Target) -> Outcome<()> {
        let lacking = self.unsupported(target);
        report::diagnostics(&lacking, &self.sources, self.options.message_format);
        if lacking.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

impl Compiled {
    /// Whether one run is likely to end sooner as machine code: it has a loop or a recursion, and compiles in a blink.
    pub fn repays_native_code(&self) -> bool {
        const MOST_INSTRUCTIONS: usize = 30_000;
        let functions = &self.ir.functions;
        functions.iter().any(|function| function.runs_often || function.has_loop())
            && functions.iter().map(wo_ir::Function::size).sum::<usize>() <= MOST_INSTRUCTIONS
    }

    /// `None` where the program is to be interpreted.
    pub fn native_code(&self, target: Target) -> Outcome<Option<Vec<u8>>> {
        let options = &self.checked.options;
        let is_native = match (options.engine, target.os()) {
            (Some(Engine::Bytecode), _) | (None, Os::Macos) | (_, Os::Wasi) => false,
            (Some(Engine::Native) | None, _) => true,
        };
        if !is_native {
            return Ok(None);
        }
        let mut program = self.ir.clone();
        wo_optimise::optimise_for_native(&mut program, options.optimiser());
        let listing = options.dump_dir.is_some();
        let wanted = wo_native::Options {
            cpu: target.cpu(),
            audit: options.audit,
            verify: cfg!(debug_assertions),
            listing,
        };
        let compiled = wo_native::compile(&program, wanted).map_err(Failure::new)?;
        Dumps::resume(options.dump_dir.as_deref())
            .write(Dump::Native, || format!("{program}{}", compiled.listing))?;
        Ok(Some(compiled.bytes))
    }
}
