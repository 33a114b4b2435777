//! Core IR to position-independent machine code, with Cranelift. `docs/native.md` has the conventions.

mod drops;
mod link;
mod objects;
mod plan;
mod reciprocal;
mod support;
mod translate;
mod writer;

use std::cell::RefCell;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use wo_format::Cpu;
use wo_ir::{Function, Program, map_in_parallel};

use link::Object;
use plan::{Plan, Symbol};
use writer::Writer;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub cpu: Cpu,
    /// Every allocation and release goes through the runtime, and every trap unwinds.
    pub audit: bool,
    /// Runs Cranelift's verifier.
    pub verify: bool,
    pub listing: bool,
}

pub struct Compiled {
    /// The native part of a payload.
    pub bytes: Vec<u8>,
    /// The assembly, if it was asked for.
    pub listing: String,
}

/// Compiles a program that has been through `optimise_for_native`. It fails only on code too large for the CPU's calls.
pub fn compile(program: &Program, options: Options) -> Result<Compiled, String> {
    let plan = Plan::new(program, options.audit);
    let isa = instruction_set(options)?;
    // Cranelift takes about four times as long over an instruction as the optimiser does.
    let work = 4 * program.functions.iter().map(Function::size).sum::<usize>();
    let objects =
        map_in_parallel(&plan.symbols, work, |&symbol| compile_symbol(&plan, symbol, &*isa, options.listing));
    let objects: Vec<Object> = objects.into_iter().collect::<Result<_, _>>()?;
    let listing = objects.iter().map(|object| object.listing.as_str()).collect();
    Ok(Compiled { bytes: link::link(&plan, &objects)?, listing })
}

/// No CPU feature is turned on, so the code runs on the baseline and is the same from any host.
fn instruction_set(options: Options) -> Result<OwnedTargetIsa, String> {
    let triple = match options.cpu {
        Cpu::X64 => "x86_64-unknown-linux-gnu",
        Cpu::Arm64 => "aarch64-unknown-linux-gnu",
        other => return Err(format!("there is no machine code for {other:?}")),
    };
    let mut flags = settings::builder();
    for (name, value) in [
        // Core IR has had its optimisations, knowing more. Cranelift's own cost a third of the time and gain nothing.
        ("opt_level", "none"),
        ("enable_verifier", if options.verify { "true" } else { "false" }),
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
        // Windows grows a stack one page at a time.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let builder = isa::lookup_by_name(triple).map_err(|error| error.to_string())?;
    builder.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

fn compile_symbol(plan: &Plan, symbol: Symbol, isa: &dyn TargetIsa, listing: bool) -> Result<Object, String> {
    thread_local! {
        /// Kept for their allocations.
        static SCRATCH: RefCell<(cranelift_codegen::Context, FunctionBuilderContext)> =
            RefCell::new((cranelift_codegen::Context::new(), FunctionBuilderContext::new()));
    }
    SCRATCH.with_borrow_mut(|(context, builder_context)| {
        context.clear();
        context.set_disasm(listing);
        let mut writer = Writer::new(plan, symbol, &mut context.func, builder_context);
        match symbol {
            Symbol::Function(id) => translate::function(&mut writer, id),
            Symbol::Entry(id) => support::entry(&mut writer, id),
            Symbol::Dispatch(selector) => support::dispatch(&mut writer, selector),
            Symbol::Drop(ty) => drops::write(&mut writer, ty),
            Symbol::ColdCall => support::cold_call(&mut writer),
        }
        writer.finish(isa);
        let failure =
            |error| format!("`{}` cannot be compiled to machine code: {error:?}", plan.name(symbol));
        context.compile(isa, &mut ControlPlane::default()).map(drop).map_err(|error| failure(error.inner))?;
        Object::new(plan, symbol, context)
    })
}
