//! Settled Core IR to a `.wob` image, and back to text.
//!
//! Each function goes through three stages: [`select`] chooses instructions over unlimited registers, [`registers`]
//! gives them real ones, and [`assemble`] lays the blocks out and writes the tables that a trap reads.

mod assemble;
mod describe;
mod disassemble;
mod draft;
mod flow;
mod liveness;
mod pool;
mod registers;
mod select;
#[cfg(test)]
mod tests;

use std::fmt;

use wo_format::graph::{is_cycle, strongly_connected};
use wo_format::image::{self, Bytecode, MAX_BYTES, MAX_REGISTERS, MAX_STACK_WORDS, Method, Routine, Vtable};
use wo_ir::{Function, OriginId, Program, Selector, Stage};

pub use disassemble::disassemble;
use pool::Pools;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// What `env.name()` and `env.version()` give.
    pub name: &'a str,
    pub version: &'a str,
    /// Makes the runtime check every allocation, and that none is left at the end.
    pub audit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Registers,
    Size,
}

/// The program is more than the format can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimitError {
    pub limit: Limit,
    /// The function to blame, and its first line.
    pub place: Option<(OriginId, u32)>,
}

impl fmt::Display for LimitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Limit::Registers => write!(f, "this function needs more than {MAX_REGISTERS} registers"),
            Limit::Size => write!(f, "the program's image would be larger than {MAX_BYTES} bytes"),
        }
    }
}

pub fn emit(program: &Program, options: &Options) -> Result<Vec<u8>, LimitError> {
    assert_eq!(program.stage, Stage::Settled, "only settled code can be emitted");
    let mut pools = Pools::default();
    let routines = program.functions.iter().map(|function| routine(program, function, &mut pools));
    let routines = routines.collect::<Result<Vec<_>, _>>()?;
    let bytecode = Bytecode {
        stack_words: stack_words(program, &routines),
        constants: pools.constants.into_entries(),
        sites: image::Sites { all: pools.sites.into_entries() },
        vtables: program.selectors.iter().map(vtable).collect(),
        routines,
        main: program.main.map(|main| main.0),
    };
    let image = image::encode(&describe::describe(program, options), &bytecode);
    if image.len() > MAX_BYTES {
        return Err(LimitError { limit: Limit::Size, place: None });
    }
    Ok(image)
}

fn routine(program: &Program, function: &Function, pools: &mut Pools) -> Result<Routine, LimitError> {
    let mut draft = select::select(&program.types, function, pools);
    let registers = registers::allocate(&mut draft);
    if registers > MAX_REGISTERS {
        let place = function.sites.first().map(|site| (site.origin, site.line));
        return Err(LimitError { limit: Limit::Registers, place });
    }
    let parameters = (0..).zip(function.parameters());
    let taken = parameters.filter(|&(_, &parameter)| function.is_owned(parameter));
    Ok(Routine {
        origin: function.origin.0,
        parameters: function.parameters().len() as u32,
        taken: taken.map(|(register, _)| register).collect(),
        registers,
        ..assemble::assemble(draft, pools)
    })
}

/// The smallest table in which the low bits of their types tell the classes apart.
fn vtable(selector: &Selector) -> Vtable<'_> {
    let mut size = selector.targets.len().next_power_of_two();
    loop {
        let mut slots: Vec<Option<Method>> = vec![None; size];
        let apart = selector.targets.iter().all(|&(class, target)| {
            let earlier = slots[class.index() % size].replace(Method { class, routine: target.0 });
            earlier.is_none_or(|earlier| earlier.class == class)
        });
        if apart {
            return Vtable { name: &selector.name, slots };
        }
        size *= 2;
    }
}

/// Room for every function at once, and for those that are recursive to nest deeply. Only what is used costs memory.
fn stack_words(program: &Program, routines: &[Routine]) -> u32 {
    const LEAST_DEPTH: u64 = 1 << 17;
    const LEAST_RECURSIVE_WORDS: u64 = 1 << 23;
    let frame = |function: &u32| u64::from(routines[*function as usize].registers);
    let calls = program.call_graph();
    let (mut once, mut recursive) = (0, 0);
    strongly_connected(&calls, |component| {
        once += component.iter().map(frame).sum::<u64>();
        if is_cycle(&calls, component) {
            let largest = component.iter().map(frame).max().unwrap_or(0);
            recursive = (largest * LEAST_DEPTH).max(LEAST_RECURSIVE_WORDS).max(recursive);
        }
    });
    (once + recursive).min(MAX_STACK_WORDS.into()) as u32
}
