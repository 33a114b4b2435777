//! What the heap has to know of each type, worked out once.

use wo_format::layout::{self, IMMEDIATE_TAG, WORD_BYTES, Word};
use wo_format::type_graph::TypeGraph;
use wo_format::types::{Passing, Type, TypeId, Types};

use crate::object::{tag, type_of};

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Kind {
    /// An instance of a class that moves.
    #[default]
    Instance,
    Variant,
    /// An instance of a `@gc` class that cannot be part of a cycle.
    Shared,
    Cyclic,
    Text,
    BoxedInt,
    List,
    Map,
    Handle,
}

#[derive(Default)]
pub struct Shape {
    pub kind: Kind,
    /// The size of an instance or a variant.
    pub words: usize,
    /// How many of those, at its end, are borrow words.
    pub borrow_words: usize,
    /// Which of its words need a release.
    pub owned: Box<[u32]>,
    /// Which of them can lead to a cyclic object.
    pub traced: Box<[u32]>,
    /// A container's elements, or values, need a release.
    pub owns_elements: bool,
    pub traces_elements: bool,
    /// A multi whose every element is nil or of a cyclic class.
    pub is_edge_list: bool,
    /// A multi of Bools.
    pub is_byte_wide: bool,
    /// A map whose keys are Texts or Bytes.
    pub owns_keys: bool,
    /// For a union: where its variants' shapes start.
    first_variant: usize,
}

/// By `TypeId`, and then the variants.
pub struct Shapes(Box<[Shape]>);

impl Shapes {
    pub fn new(types: &Types) -> Self {
        // Most programs have no `@gc` class, and should not pay at start-up for looking for cycles.
        let graph = types.classes.iter().any(|class| class.shared).then(|| TypeGraph::new(types));
        let traces = |ty| graph.as_ref().is_some_and(|graph| graph.holds_cyclic(ty));
        let is_cyclic = |ty| graph.as_ref().is_some_and(|graph| graph.is_cyclic(ty));
        let with_fields = |kind, owner, variant| {
            let slots = types.slot_count(owner, variant);
            let shared = matches!(kind, Kind::Shared | Kind::Cyclic);
            let word = |index| layout::slot_offset(shared, index) / WORD_BYTES;
            let those = |wanted: &dyn Fn(TypeId) -> bool| {
                (0..)
                    .zip(types.fields(owner, variant))
                    .filter(|(_, field)| wanted(field.ty))
                    .map(|(index, _)| word(index))
                    .collect()
            };
            Shape {
                kind,
                words: word(slots) as usize,
                borrow_words: slots as usize - types.fields(owner, variant).len(),
                owned: those(&|ty| types.needs_drop(ty)),
                traced: those(&traces),
                ..Shape::default()
            }
        };
        let simple = |kind| Shape { kind, ..Shape::default() };
        let container = |kind, element| Shape {
            owns_elements: types.needs_drop(element),
            traces_elements: traces(element),
            ..simple(kind)
        };

        let mut variants = Vec::new();
        let mut shapes = Vec::with_capacity(types.kinds().len());
        for (ty, &kind) in (0..).map(TypeId).zip(types.kinds()) {
            shapes.push(match kind {
                Type::Class(_) => {
                    let kind = match types.passing(ty) {
                        Passing::Shared if is_cyclic(ty) => Kind::Cyclic,
                        Passing::Shared => Kind::Shared,
                        _ => Kind::Instance,
                    };
                    with_fields(kind, ty, 0)
                }
                Type::Union(union) => {
                    let first_variant = types.kinds().len() + variants.len();
                    let count = types[union].variants.len() as u32;
                    variants.extend((0..count).map(|variant| with_fields(Kind::Variant, ty, variant)));
                    Shape { first_variant, ..simple(Kind::Variant) }
                }
                Type::List(element) => Shape {
                    is_byte_wide: element == TypeId::BOOL,
                    is_edge_list: is_cyclic(types.required(element)),
                    ..container(Kind::List, element)
                },
                Type::Map(key, value) => {
                    Shape { owns_keys: types.needs_drop(key), ..container(Kind::Map, value) }
                }
                Type::Optional(_) => simple(Kind::BoxedInt),
                Type::Handle => simple(Kind::Handle),
                _ => simple(Kind::Text),
            });
        }
        shapes.append(&mut variants);
        Self(shapes.into())
    }

    /// The reference is good for as long as the heap is, since shapes never change or move. It does not borrow the heap,
    /// which its user goes on to change.
    #[inline(always)]
    pub fn get<'a>(&self, ty: TypeId, variant: u32) -> &'a Shape {
        let shape = self.at(ty.index());
        if shape.kind == Kind::Variant { self.at(shape.first_variant + variant as usize) } else { shape }
    }

    #[inline(always)]
    fn at<'a>(&self, index: usize) -> &'a Shape {
        // SAFETY: ids and variants are those of the types that the shapes were made from; for the lifetime, see `get`.
        unsafe { &*self.0.as_ptr().add(index) }
    }

    /// As [`Shapes::of`], but for a variant only the kind is right.
    #[inline(always)]
    pub fn of_type<'a>(&self, object: Word) -> &'a Shape {
        self.at(type_of(object).index())
    }

    #[inline(always)]
    pub fn of<'a>(&self, object: Word) -> &'a Shape {
        debug_assert!(object & IMMEDIATE_TAG == 0);
        self.get(type_of(object), tag(object))
    }
}
