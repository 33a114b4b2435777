//! What calling each function can do, and what each type can hold.

use std::ops::BitOrAssign;

use wo_format::builtins::{Builtin, Mode};
use wo_format::graph::{is_cycle, strongly_connected};
use wo_format::type_graph::{TypeGraph, parts};
use wo_format::types::{Passing, TypeId, Types};
use wo_ir::{FieldId, Function, Op, Place, Program, UnaryOp};

use super::aliasing::Region;
use super::{Aliasing, Few, Location};

/// The kinds of counted reference that a value is or leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Holds {
    pub counted: bool,
    pub shared: bool,
}

impl BitOrAssign for Holds {
    fn bitor_assign(&mut self, other: Self) {
        self.counted |= other.counted;
        self.shared |= other.shared;
    }
}

/// What a caller can notice of a call, apart from its result and its traps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Each region written, with the parameter that it lies directly in, if it does.
    pub writes: Few<(Region, Option<u32>)>,
    /// The `@gc` fields that it claims or probes.
    pub checks: Few<FieldId>,
    /// What it may take out of memory that it was lent.
    pub removes: Holds,
    /// It may let the collector step.
    pub steps: bool,
    /// Its outcome depends on more than its arguments' words, or it does more than give a result.
    pub impure: bool,
}

impl Summary {
    fn absorb(&mut self, other: &Summary) {
        self.checks.extend_from(&other.checks, Some);
        self.removes |= other.removes;
        self.steps |= other.steps;
        self.impure |= other.impure;
    }
}

/// Worked out once. Passes only take effects away, so it stays true.
pub struct Facts {
    pub graph: TypeGraph,
    holds: Vec<Holds>,
    functions: Vec<Summary>,
    selectors: Vec<Summary>,
}

impl Facts {
    pub fn new(program: &Program) -> Self {
        let mut facts = Self {
            graph: TypeGraph::new(&program.types),
            holds: holdings(&program.types),
            functions: vec![Summary::default(); program.functions.len()],
            selectors: vec![Summary::default(); program.selectors.len()],
        };
        let mut selectors_of = vec![Vec::new(); program.functions.len()];
        for (index, selector) in program.selectors.iter().enumerate() {
            selector.targets.iter().for_each(|(_, target)| selectors_of[target.index()].push(index));
        }
        let calls = program.call_graph();
        strongly_connected(&calls, |group| {
            let recursive = is_cycle(&calls, group);
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for &member in group.iter().rev() {
                    let member = member as usize;
                    let summary = facts.summarise(
                        &program.types,
                        &program.functions[member],
                        facts.functions[member].clone(),
                    );
                    for &selector in &selectors_of[member] {
                        facts.selectors[selector].absorb(&summary);
                        facts.selectors[selector].writes.extend_from(&summary.writes, Some);
                    }
                    changed |= recursive && summary != facts.functions[member];
                    facts.functions[member] = summary;
                }
            }
        });
        facts
    }

    fn summarise(&self, types: &Types, function: &Function, mut summary: Summary) -> Summary {
        let aliasing = Aliasing::new(types, function);
        let lent = |root| {
            function.parameters().iter().position(|&parameter| parameter == root && !function.is_owned(root))
        };
        for inst in function.insts() {
            let mut written = Few::default();
            aliasing.add_writes(self, function, &inst.op, &mut written);
            summary.writes.extend_from(&written, |location| match location.root {
                Some(root) => lent(root).map(|parameter| (location.region, Some(parameter as u32))),
                None => Some((location.region, None)),
            });
            // A parameter with a second name is no root here, but the caller's argument may be one.
            for (position, &parameter) in (0..).zip(function.parameters()) {
                if !function.is_owned(parameter) && !aliasing.is_root(parameter) {
                    summary.writes.extend_from(&written, |Location { region, root }| {
                        (root.is_none() && region.may_lie_in(types, function.ty(parameter)))
                            .then_some((region, Some(position)))
                    });
                }
            }
            if !matches!(inst.op, Op::Take(Place::Cell { .. })) {
                summary.removes |= self.removed_by(types, function, &inst.op);
            }
            match inst.op {
                Op::Claim(_, _, field) | Op::Probe(_, _, field) => summary.checks.insert(field),
                Op::New { ty, .. } => summary.steps |= types.passing(ty) == Passing::Shared,
                _ => {}
            }
            match self.callee(&inst.op) {
                Some(callee) => summary.absorb(callee),
                None => {
                    summary.impure |= !matches!(inst.op, Op::Binary(..) | Op::Unary(..))
                        || matches!(inst.op, Op::Unary(UnaryOp::Length, _))
                }
            }
        }
        summary
    }

    /// The summary of whatever a call may run.
    pub fn callee(&self, op: &Op) -> Option<&Summary> {
        match op {
            Op::Call(callee, _) => Some(&self.functions[callee.index()]),
            Op::CallMethod(selector, _) => Some(&self.selectors[selector.index()]),
            _ => None,
        }
    }

    pub fn holds(&self, ty: TypeId) -> Holds {
        self.holds[ty.index()]
    }

    /// The references that an instruction may take out of memory, and so bring to their end.
    pub fn removed_by(&self, types: &Types, function: &Function, op: &Op) -> Holds {
        match op {
            Op::Take(place) => self.holds(place.ty(types)),
            Op::Builtin(Builtin::AppendAt, _) => self.holds(TypeId::TEXT),
            Op::Builtin(Builtin::Push | Builtin::InsertAt | Builtin::MapEntry, _) => Holds::default(),
            Op::Builtin(builtin, arguments) => match builtin.signature().parameters.first() {
                Some(first) if first.mode == Mode::Mut => self.holds(function.ty(arguments[0].value)),
                _ => Holds::default(),
            },
            _ => self.callee(op).map_or_default(|summary| summary.removes),
        }
    }
}

fn holdings(types: &Types) -> Vec<Holds> {
    let parts: Vec<Vec<u32>> =
        (0..types.kinds().len()).map(|index| parts(types, TypeId::new(index))).collect();
    let mut holds = vec![Holds::default(); parts.len()];
    strongly_connected(&parts, |group| {
        let mut together = Holds::default();
        for &member in group {
            let passing = types.passing(TypeId(member));
            together |= Holds { counted: passing == Passing::Counted, shared: passing == Passing::Shared };
            parts[member as usize].iter().for_each(|&part| together |= holds[part as usize]);
        }
        group.iter().for_each(|&member| holds[member as usize] = together);
    });
    holds
}
