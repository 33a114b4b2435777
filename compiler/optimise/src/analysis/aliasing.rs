//! Which memory an instruction reads and writes.
//!
//! Two things keep locations apart. Types do: a field is not an element. And ownership does: an object that this function
//! owns, or was lent as a parameter, changes only through that very value. Such a value is a *root*.

use rustc_hash::FxHashMap;
use wo_format::builtins::{Builtin, Mode};
use wo_format::types::{Type, TypeId, Types};
use wo_ir::{FieldId, Function, Loop, Op, Place, UnaryOp, Value};

use super::{Facts, Few, renamed_values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Field(FieldId),
    /// The elements of multis with this element type.
    Elements(TypeId),
    /// The length, keys and storage of containers of this type.
    Shape(TypeId),
    /// Cells, values in maps, and whatever else is reached by address.
    Addressed,
}

impl Region {
    /// Whether it can be directly in a value of this type.
    pub fn may_lie_in(self, types: &Types, ty: TypeId) -> bool {
        let ty = types.required(ty);
        match self {
            Self::Field(field) => field.owner == ty || matches!(types[ty], Type::Interface(_)),
            Self::Elements(element) => types[ty] == Type::List(element),
            Self::Shape(container) => container == ty,
            Self::Addressed => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub region: Region,
    pub root: Option<Value>,
}

const ADDRESSED: Location = Location { region: Region::Addressed, root: None };

pub struct Aliasing<'a> {
    types: &'a Types,
    roots: Vec<bool>,
    /// The multi that each `Items` was read from.
    lists: FxHashMap<Value, Value>,
    /// The locations whose address is taken here.
    exposed: Few<Location>,
}

impl<'a> Aliasing<'a> {
    pub fn new(types: &'a Types, function: &Function) -> Self {
        let mut roots = renamed_values(function);
        let lent: Vec<Value> =
            function.parameters().iter().copied().filter(|value| !roots[value.index()]).collect();
        roots
            .iter_mut()
            .enumerate()
            .for_each(|(index, root)| *root = !*root && function.is_owned(Value::new(index)));
        lent.iter().for_each(|value| roots[value.index()] = true);
        let mut aliasing = Self { types, roots, lists: FxHashMap::default(), exposed: Few::default() };
        for inst in function.insts() {
            match (&inst.op, inst.result) {
                (&Op::Unary(UnaryOp::Items, list), Some(items)) => drop(aliasing.lists.insert(items, list)),
                (&Op::AddressOf(place), _) => aliasing.exposed.insert(aliasing.place(place)),
                _ => {}
            }
        }
        aliasing
    }

    pub fn is_root(&self, value: Value) -> bool {
        self.roots.get(value.index()) == Some(&true)
    }

    fn within(&self, base: Value, region: Region) -> Location {
        let shared = matches!(region, Region::Field(field) if field.is_shared(self.types));
        Location { region, root: (!shared && self.is_root(base)).then_some(base) }
    }

    pub fn place(&self, place: Place) -> Location {
        match place {
            Place::Field { object, field } => self.within(object, Region::Field(field)),
            Place::Element { list, ty, .. } => self.within(list, Region::Elements(ty)),
            Place::Item { items, ty, .. } => self.within(self.lists[&items], Region::Elements(ty)),
            Place::Cell { .. } | Place::Ref { .. } => ADDRESSED,
        }
    }

    fn shape(&self, function: &Function, container: Value) -> Location {
        self.within(container, Region::Shape(self.types.required(function.ty(container))))
    }

    /// The one location that an instruction depends on, if it does nothing but look at it.
    pub fn read(&self, function: &Function, op: &Op) -> Option<Location> {
        match op {
            Op::Load(place) => Some(self.place(*place)),
            Op::Unary(UnaryOp::Length | UnaryOp::Items, container) | Op::CheckIndex(container, _) => {
                Some(self.shape(function, *container))
            }
            Op::Builtin(Builtin::MapFind, arguments) => Some(self.shape(function, arguments[0].value)),
            _ => None,
        }
    }

    pub fn loop_writes(&self, facts: &Facts, function: &Function, each: &Loop) -> Few<Location> {
        let mut written = Few::default();
        for inst in each.blocks.iter().flat_map(|&block| &function[block].insts) {
            self.add_writes(facts, function, &inst.op, &mut written);
        }
        written
    }

    /// Adds what an instruction may write.
    pub fn add_writes(&self, facts: &Facts, function: &Function, op: &Op, written: &mut Few<Location>) {
        match op {
            Op::Store(place, _) => written.insert(self.place(*place)),
            Op::Builtin(builtin, arguments) => {
                let parameters = builtin.signature().parameters.iter().zip(arguments);
                for (_, argument) in parameters.filter(|(parameter, _)| parameter.mode == Mode::Mut) {
                    self.add_builtin_writes(function, *builtin, argument.value, written);
                }
            }
            Op::Call(_, arguments) | Op::CallMethod(_, arguments) => {
                let Some(summary) = facts.callee(op) else { return };
                written.extend_from(&summary.writes, |(region, parameter)| {
                    Some(match parameter {
                        Some(parameter) => self.within(arguments[parameter as usize].value, region),
                        None => Location { region, root: None },
                    })
                });
            }
            _ => return,
        }
        if !self.exposed.is_empty() {
            let through_a_name =
                matches!(written, Few::These(all) if all.iter().any(|&one| self.exposed.contains(one)));
            if through_a_name || written.contains(ADDRESSED) {
                written.insert(ADDRESSED);
                written.extend_from(&self.exposed, Some);
            }
        }
    }

    fn add_builtin_writes(
        &self,
        function: &Function,
        builtin: Builtin,
        target: Value,
        written: &mut Few<Location>,
    ) {
        match self.types[self.types.required(function.ty(target))] {
            Type::List(element) => {
                written.insert(self.shape(function, target));
                if !matches!(builtin, Builtin::Push | Builtin::Pop) {
                    written.insert(self.within(target, Region::Elements(element)));
                }
            }
            Type::Map(..) => {
                written.insert(self.shape(function, target));
                written.insert(ADDRESSED);
            }
            _ => written.insert(ADDRESSED),
        }
    }
}
