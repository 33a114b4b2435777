//! Which types can hold which: what decides whether an object can ever be part of a cycle.

use crate::graph::{is_cycle, strongly_connected};
use crate::types::{Type, TypeId, Types};

/// Facts that follow from what each type can hold, directly or not.
pub struct TypeGraph {
    holds_cyclic: Vec<bool>,
    cyclic: Vec<bool>,
    recursive: Vec<bool>,
}

impl TypeGraph {
    pub fn new(types: &Types) -> Self {
        let count = types.kinds().len();
        let parts: Vec<Vec<u32>> = (0..count).map(|index| parts(types, TypeId::new(index))).collect();
        let mut graph = Self {
            holds_cyclic: vec![false; count],
            cyclic: vec![false; count],
            recursive: vec![false; count],
        };
        strongly_connected(&parts, |component| {
            let recursive = is_cycle(&parts, component);
            let mut holds_cyclic = false;
            for &member in component {
                let member = member as usize;
                let shared = types.class(TypeId::new(member)).is_some_and(|class| class.shared);
                graph.recursive[member] = recursive;
                graph.cyclic[member] = recursive && shared;
                holds_cyclic |= graph.cyclic[member]
                    || parts[member].iter().any(|&part| graph.holds_cyclic[part as usize]);
            }
            for &member in component {
                graph.holds_cyclic[member as usize] = holds_cyclic;
            }
        });
        graph
    }

    /// A `@gc` class whose instances can refer, in the end, to themselves. Only these are candidates for the collector.
    pub fn is_cyclic(&self, ty: TypeId) -> bool {
        self.cyclic[ty.index()]
    }

    /// A value of this type can be, or lead to, an instance of a cyclic class.
    pub fn holds_cyclic(&self, ty: TypeId) -> bool {
        self.holds_cyclic[ty.index()]
    }

    /// A value of this type can hold another of it, so its depth has no bound.
    pub fn is_recursive(&self, ty: TypeId) -> bool {
        self.recursive[ty.index()]
    }
}

/// `ty`, and then each type that a value of it can hold at any depth, once.
pub fn reachable(types: &Types, ty: TypeId) -> impl Iterator<Item = TypeId> {
    let (mut pending, mut seen) = (vec![ty.0], std::collections::BTreeSet::from([ty.0]));
    std::iter::from_fn(move || {
        let next = TypeId(pending.pop()?);
        pending.extend(parts(types, next).into_iter().rev().filter(|&part| seen.insert(part)));
        Some(next)
    })
}

/// The types that a value of `ty` holds directly, or may turn out to be.
pub fn parts(types: &Types, ty: TypeId) -> Vec<u32> {
    match types[ty] {
        Type::List(inner) | Type::Optional(inner) | Type::Cell(inner) => vec![inner.0],
        Type::Map(key, value) => vec![key.0, value.0],
        Type::Class(class) => types[class].fields.iter().map(|field| field.ty.0).collect(),
        Type::Union(union) => {
            types[union].variants.iter().flat_map(|variant| &variant.fields).map(|field| field.ty.0).collect()
        }
        Type::Interface(interface) => types[interface].implementers.iter().map(|class| class.0).collect(),
        _ => Vec::new(),
    }
}
