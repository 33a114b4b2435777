//! Core IR: the meaning of a program, as typed SSA with explicit control flow and explicit ownership.
//!
//! **Values.** A value is a word (see [`wo_format::layout`]). It is a constant, *owned* or a *view*. An owned value is
//! consumed exactly once on every path that returns. A view owns nothing: it is a scalar, or a word whose owner outlives
//! its uses. Constants own nothing either but may be consumed freely, so a moved variable simply becomes nil and no drop
//! flags exist. `T`, `?T` and an interface are the same word unless T is a scalar, so only scalars are wrapped.
//!
//! **Traps.** When an instruction traps, the engine releases the owned values that are held there ([`Held`]), claims
//! first. If the block has a handler, what was held at its [`Terminator::Try`] is kept, and the handler runs.
//!
//! **Accesses.** Lowering reaches memory by *peek*, or by a *borrow* or *mutate* that lasts until its `End`. The pass
//! `settle` then turns each into the plain loads and stores that it was proved to be, or into a run-time claim. Back ends
//! see only [`Stage::Settled`] code, and never reason about ownership.

mod builder;
mod cfg;
mod crowding;
mod display;
mod function;
mod held;
mod loops;
mod op;
mod parallel;
mod parameters;
mod program;
mod ssa;
mod substitution;
mod verify;

pub use builder::Builder;
pub use cfg::Cfg;
pub use crowding::crowded_values;
pub use function::{Block, BlockId, Function, Inst, Site, SiteId, Terminator, Value, ValueKind, Variable};
pub use held::Held;
pub use loops::{Loop, Loops};
pub use op::{Argument, Arguments, BinaryOp, ClaimMode, FieldId, Op, Place, UnaryOp};
pub use parallel::map_in_parallel;
pub use parameters::remove_trivial_parameters;
pub use program::{FunctionId, Origin, OriginId, Program, Selector, SelectorId, Stage, TextId, Texts};
pub use ssa::construct_ssa;
pub use substitution::Substitution;
pub use verify::{verify, verify_function};
