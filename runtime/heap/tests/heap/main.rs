//! The heap through its public interface. Every test ends with an audit, so each also checks for leaks.

mod collector;
mod exhaustion;
mod lists;
mod maps;
mod rewiring;
mod texts;
mod values;

use wo_format::layout::Word;
use wo_format::types::{Class, Field, Type, TypeId, Types};
use wo_heap::object::{get, set};
use wo_heap::{Heap, Pacing};

/// The types that the tests use:
///
/// ```text
/// class Link { next: ?Link, label: ?Text, weight: Float }
/// class Bag { named: map<Int, Node> }
/// @gc class Node { id: Int, next: ?Node, edges: multi Node, bag: ?Bag, holder: ?Holder }
/// @gc class Holder { ring: Ring }
/// @gc class Ring { next: ?Ring }
/// ```
#[derive(Clone, Copy)]
struct Ids {
    link: TypeId,
    bag: TypeId,
    node: TypeId,
    holder: TypeId,
    ring: TypeId,
    links: TypeId,
    nodes: TypeId,
    flags: TypeId,
    named_nodes: TypeId,
    numbers: TypeId,
    labels: TypeId,
}

const NEXT: u32 = 1;
const EDGES: u32 = 2;
const BAG: u32 = 3;
const HOLDER: u32 = 4;
/// The borrow word of `edges`.
const EDGES_CLAIM: u32 = 5;

fn heap_with(audit: bool, pacing: Pacing) -> (Heap, Ids) {
    let mut types = Types::predeclared();
    let [link, bag, node, holder, ring] =
        [false, false, true, true, true].map(|shared| types.add_class(Class { shared, ..Class::default() }));
    let kinds = [
        Type::List(link),
        Type::List(node),
        Type::List(TypeId::BOOL),
        Type::Map(TypeId::INT, node),
        Type::Map(TypeId::INT, TypeId::INT),
        Type::Map(TypeId::TEXT, TypeId::TEXT),
    ];
    let [links, nodes, flags, named_nodes, numbers, labels] = kinds.map(|kind| types.intern(kind));
    let fields = [
        (link, vec![types.optional(link), types.optional(TypeId::TEXT), TypeId::FLOAT]),
        (bag, vec![named_nodes]),
        (node, vec![TypeId::INT, types.optional(node), nodes, types.optional(bag), types.optional(holder)]),
        (holder, vec![ring]),
        (ring, vec![types.optional(ring)]),
    ];
    for (owner, fields) in fields {
        let Type::Class(class) = types[owner] else { unreachable!() };
        let field = |ty| Field { name: String::new(), ty, has_default: false };
        types[class].fields = fields.into_iter().map(field).collect();
        types[class].claimed_fields.extend((owner == node).then_some(EDGES));
    }
    let ids = Ids { link, bag, node, holder, ring, links, nodes, flags, named_nodes, numbers, labels };
    (Heap::new(types, audit, pacing), ids)
}

/// Runs a test on pooled memory, and again under audit.
fn on_both_heaps(test: impl Fn(&mut Heap, Ids)) {
    for audit in [false, true] {
        let (mut heap, ids) = heap_with(audit, Pacing::default());
        test(&mut heap, ids);
        assert_eq!(heap.finish(), Ok(()));
    }
}

/// Takes the slots' words, as a constructor does.
fn instance(heap: &mut Heap, ty: TypeId, slots: &[Word]) -> Word {
    let object = heap.allocate(ty, 0).unwrap();
    (0..).zip(slots).for_each(|(slot, &word)| set(object, heap.slot_index(object, slot), word));
    object
}

fn field(heap: &Heap, object: Word, slot: u32) -> Word {
    get(object, heap.slot_index(object, slot))
}

/// `replace` on a field of a cyclic object, as compiled code does it.
fn replace(heap: &mut Heap, object: Word, slot: u32, word: Word) -> Word {
    heap.touch(object);
    let old = field(heap, object, slot);
    set(object, heap.slot_index(object, slot), word);
    old
}

fn new_node(heap: &mut Heap, ids: Ids, id: Word) -> Word {
    let edges = heap.new_list(ids.nodes, 0).unwrap();
    instance(heap, ids.node, &[id, 0, edges, 0, 0, 0])
}

/// A Text that is too long for a word.
fn long_text(heap: &mut Heap, number: usize) -> Word {
    heap.new_text(format!("a long text {number}").as_bytes()).unwrap()
}
