//! Replaces each access by what it costs at run time: nothing where it was proved, and a claim on a `@gc` field.

use rustc_hash::FxHashMap;
use wo_format::type_graph::TypeGraph;
use wo_format::types::Types;
use wo_ir::{ClaimMode, Function, Inst, Op, Place, Program, SiteId, Stage, Substitution, Value, ValueKind};

pub fn settle(program: &mut Program) {
    let graph = TypeGraph::new(&program.types);
    for function in &mut program.functions {
        let mut settler = Settler {
            types: &program.types,
            graph: &graph,
            function,
            places: FxHashMap::default(),
            proved: Substitution::default(),
            settled: Vec::new(),
            site: SiteId(0),
        };
        for block in settler.function.block_ids() {
            std::mem::take(&mut settler.function[block].insts)
                .into_iter()
                .for_each(|inst| settler.inst(inst));
            settler.function[block].insts = std::mem::take(&mut settler.settled);
        }
        settler.proved.apply(function);
    }
    program.stage = Stage::Settled;
}

struct Settler<'a> {
    types: &'a Types,
    graph: &'a TypeGraph,
    function: &'a mut Function,
    /// The place that each access began on.
    places: FxHashMap<Value, Place>,
    /// Proved accesses become nil, which needs no end.
    proved: Substitution,
    settled: Vec<Inst>,
    site: SiteId,
}

impl Settler<'_> {
    fn push(&mut self, result: Option<Value>, op: Op) {
        self.settled.push(Inst { result, op, site: self.site });
    }

    fn inst(&mut self, Inst { result, op, site }: Inst) {
        self.site = site;
        match (op, result) {
            (Op::Peek(place), _) => {
                match place {
                    Place::Element { list, index, .. } => self.push(None, Op::CheckIndex(list, index)),
                    Place::Field { object, field } if field.is_shared(self.types) => {
                        self.push(None, Op::Probe(ClaimMode::Shared, object, field));
                    }
                    _ => {}
                }
                self.push(result, Op::Load(place));
            }
            (Op::Borrow(place), Some(access)) => self.begin(access, place, ClaimMode::Shared),
            (Op::Mutate(place), Some(access)) => self.begin(access, place, ClaimMode::Exclusive),
            (Op::Read(access), _) => self.push(result, Op::Load(self.places[&access])),
            (Op::Address(access), _) => self.push(result, Op::AddressOf(self.places[&access])),
            (Op::Write(access, value), _) => {
                let place = self.places[&access];
                if result.is_some() {
                    self.push(result, Op::Take(place));
                }
                self.push(None, Op::Store(place, value));
            }
            (Op::Swap(first, second), _) => {
                let (first, second) = (self.places[&first], self.places[&second]);
                let (from_first, from_second) = (self.move_out(first), self.move_out(second));
                self.push(None, Op::Store(first, from_second));
                self.push(None, Op::Store(second, from_first));
            }
            (Op::End(access) | Op::Drop(access), _)
                if self.function.is_constant(self.proved.resolve(access)) => {}
            (Op::End(access), _) => self.push(None, Op::Drop(access)),
            (op, _) => self.push(result, op),
        }
    }

    fn begin(&mut self, access: Value, place: Place, mode: ClaimMode) {
        self.places.insert(access, place);
        match place {
            Place::Field { object, field } if field.is_shared(self.types) => {
                self.push(Some(access), Op::Claim(mode, object, field));
                let traced =
                    self.graph.is_cyclic(field.owner) && self.graph.holds_cyclic(field.ty(self.types));
                if mode == ClaimMode::Exclusive && traced {
                    self.push(None, Op::Touch(object));
                }
                return;
            }
            Place::Element { list, index, .. } => self.push(None, Op::CheckIndex(list, index)),
            _ => {}
        }
        self.proved.replace(access, self.function.nil());
    }

    fn move_out(&mut self, place: Place) -> Value {
        let ty = place.ty(self.types);
        let (kind, op) = if self.types.needs_drop(ty) {
            (ValueKind::Owned, Op::Take(place))
        } else {
            (ValueKind::View, Op::Load(place))
        };
        let value = self.function.add_value(ty, kind);
        self.push(Some(value), op);
        value
    }
}
