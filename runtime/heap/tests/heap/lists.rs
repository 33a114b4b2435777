use std::collections::VecDeque;

use wo_format::layout::Word;
use wo_format::types::TypeId;
use wo_heap::{Heap, OutOfMemory, list, text};

use crate::{long_text, on_both_heaps};

fn contents(heap: &Heap, list: Word) -> Vec<Word> {
    (0..list::len(list)).map(|index| heap.element(list, index)).collect()
}

#[test]
fn a_multi_behaves_as_a_deque_at_both_widths() {
    on_both_heaps(|heap, ids| {
        for (seed, (ty, values)) in
            (0..40).zip([(TypeId::INT_LIST, 1000), (ids.flags, 2)].into_iter().cycle())
        {
            let mut random = fastrand::Rng::with_seed(seed);
            let (list, mut model) = (heap.new_list(ty, random.usize(..6)).unwrap(), VecDeque::new());
            let choices = random.u32(8..14);
            for _ in 0..400 {
                let (value, index) = (random.u64(..values), random.usize(..=model.len()));
                match random.u32(..choices) {
                    0 => assert_eq!(heap.pop(list), model.pop_back()),
                    1 | 2 => assert_eq!(heap.shift(list), model.pop_front()),
                    3 if index < model.len() => {
                        assert_eq!(Some(heap.remove_at(list, index)), model.remove(index))
                    }
                    4 => {
                        heap.insert_at(list, index, value).unwrap();
                        model.insert(index, value);
                    }
                    _ => {
                        heap.push(list, value).unwrap();
                        model.push_back(value);
                    }
                }
                assert_eq!(model, contents(heap, list));
            }
            let slice = heap.slice(list, model.len() / 3..model.len()).unwrap();
            assert_eq!(model.split_off(model.len() / 3), contents(heap, slice));
            heap.release(slice);
            heap.release(list);
        }
    });
}

#[test]
fn a_multi_can_be_freed_with_any_number_shifted_off() {
    on_both_heaps(|heap, ids| {
        for ty in [TypeId::INT_LIST, ids.flags] {
            for (length, shifted) in
                (0..20).flat_map(|length| (0..=length).map(move |shifted| (length, shifted)))
            {
                let list = heap.filled(ty, length, 1).unwrap();
                (0..shifted).for_each(|_| assert_eq!(heap.shift(list), Some(1)));
                heap.release(list);
            }
        }
    });
}

#[test]
fn filled_gives_that_many_even_in_memory_that_was_used() {
    on_both_heaps(|heap, ids| {
        for ty in [TypeId::INT_LIST, ids.flags] {
            for count in [0, 1, 2, 3, 16, 17, 33, 48, 512, 513, 5000] {
                for value in [1, 1, 0] {
                    let list = heap.filled(ty, count, value).unwrap();
                    assert_eq!(contents(heap, list), vec![value; count]);
                    heap.release(list);
                }
            }
            assert_eq!(heap.filled(ty, usize::MAX, 0), Err(OutOfMemory));
        }
    });
}

#[test]
fn a_multi_owns_its_elements() {
    on_both_heaps(|heap, _| {
        let label = long_text(heap, 1);
        let list = heap.filled(TypeId::TEXT_LIST, 9, label).unwrap();
        heap.release(label);
        let slice = heap.slice(list, 2..5).unwrap();
        heap.clear_list(list);
        assert_eq!((list::len(list), text::bytes(&heap.element(slice, 2))), (0, &b"a long text 1"[..]));
        heap.release(slice);
        heap.release(list);
    });
}
