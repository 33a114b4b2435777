use std::rc::Rc;

use wo_format::layout::{NIL, Word};
use wo_format::types::TypeId;
use wo_heap::object::{claim, handled, probe, set, unwrap_int};

use crate::{field, instance, long_text, new_node, on_both_heaps};

#[test]
fn a_chain_far_deeper_than_the_stack_is_copied_compared_and_freed() {
    let test = || {
        on_both_heaps(|heap, ids| {
            let label = long_text(heap, 0);
            let last = instance(heap, ids.link, &[NIL, label, 0]);
            let chain = (0..100_000).fold(last, |next, _| instance(heap, ids.link, &[next, NIL, 0]));
            let copy = heap.deep_copy(chain).unwrap();
            assert_eq!(heap.equal(chain, copy, ids.link), Ok(true));
            set(last, heap.slot_index(last, 2), 1.5f64.to_bits());
            assert_eq!(heap.equal(chain, copy, ids.link), Ok(false));
            heap.release(chain);
            heap.release(copy);
        })
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn floats_inside_values_compare_as_numbers() {
    on_both_heaps(|heap, ids| {
        for (left, right, equal) in [(0.0, -0.0, true), (f64::NAN, f64::NAN, false), (1.0, 2.0, false)] {
            let [left, right] =
                [left, right].map(|weight| instance(heap, ids.link, &[NIL, NIL, weight.to_bits()]));
            assert_eq!(heap.equal(left, right, ids.link), Ok(equal));
            heap.release(left);
            heap.release(right);
        }
    });
}

#[test]
fn gc_objects_are_shared_by_a_copy_and_compared_by_identity() {
    on_both_heaps(|heap, ids| {
        let [node, twin] = [1, 1].map(|id| new_node(heap, ids, id));
        let [nodes, twins] = [node, twin].map(|element| heap.filled(ids.nodes, 3, element).unwrap());
        let copy = heap.deep_copy(nodes).unwrap();
        assert_eq!([copy, twins].map(|other| heap.equal(nodes, other, ids.nodes)), [Ok(true), Ok(false)]);
        [node, twin, nodes, twins].into_iter().for_each(|word| heap.release(word));
        assert_eq!(field(heap, heap.element(copy, 2), 0), 1);
        heap.release(copy);
    });
}

#[test]
fn every_int_fits_an_optional() {
    on_both_heaps(|heap, _| {
        for number in [0, -1, (1 << 62) - 1, 1 << 62, -(1 << 62), -(1 << 62) - 1, i64::MAX, i64::MIN] {
            let [word, twin] = [number; 2].map(|number| heap.wrap_int(number).unwrap());
            assert_eq!(unwrap_int(word), number);
            assert_eq!(
                [twin, NIL].map(|other| heap.equal(word, other, TypeId::OPTIONAL_INT)),
                [Ok(true), Ok(false)]
            );
            heap.release(word);
            heap.release(twin);
        }
    });
}

#[test]
fn claims_are_many_shared_or_one_exclusive_and_a_release_ends_them() {
    on_both_heaps(|heap, _| {
        let mut borrow_word: Word = 0;
        let address = (&raw mut borrow_word).expose_provenance() as Word;
        for shared in [claim(address, false), claim(address, false)] {
            assert_eq!((claim(address, true), probe(address, false)), (None, true));
            heap.release(shared.unwrap());
        }
        let exclusive = claim(address, true).unwrap();
        assert_eq!((claim(address, true), claim(address, false)), (None, None));
        heap.release(exclusive);
        assert!(probe(address, true));
    });
}

#[test]
fn a_handle_drops_what_it_holds() {
    on_both_heaps(|heap, _| {
        let witness = Rc::new(7);
        let handle = heap.new_handle(Box::new(Rc::clone(&witness))).unwrap();
        assert_eq!(handled::<Rc<i32>>(handle).map(|held| **held), Some(7));
        heap.release(handle);
        assert_eq!(Rc::strong_count(&witness), 1);
    });
}
