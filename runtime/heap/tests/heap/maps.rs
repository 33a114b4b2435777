use wo_format::layout::{NIL, Word};
use wo_heap::object::{get, set};
use wo_heap::{list, map, text};

use crate::{long_text, on_both_heaps};

fn entries(table: Word) -> Vec<(Word, Word)> {
    std::iter::successors(map::next(table, 0), |&cursor| map::next(table, cursor + 1))
        .map(|cursor| (map::key(table, cursor), get(map::value_address(table, cursor), 0)))
        .collect()
}

#[test]
fn a_map_keeps_insertion_order_through_removals() {
    on_both_heaps(|heap, ids| {
        for (seed, keys) in (0..).zip([3, 20, 150, 700]) {
            let mut random = fastrand::Rng::with_seed(seed);
            let (table, mut model) = (heap.new_map(ids.numbers).unwrap(), Vec::<(Word, Word)>::new());
            for turn in 0..6000 {
                // Tides of growth and of shrinking, with keys that differ only in their high bits.
                let (key, removing) = (random.u64(..keys) << 40, if turn / 1500 % 2 == 0 { 1 } else { 9 });
                let position = model.iter().position(|entry| entry.0 == key);
                let found = Some(heap.map_find(table, key)).filter(|&address| address != NIL);
                assert_eq!(found.map(|address| get(address, 0)), position.map(|index| model[index].1));
                if random.u32(..10) < removing {
                    assert_eq!(
                        heap.map_remove(table, key),
                        position.map(|index| model.remove(index)).is_some()
                    );
                } else {
                    let address = heap.map_entry(table, key).unwrap();
                    set(address, 0, get(address, 0) + 1);
                    position.map(|index| model[index].1 += 1).unwrap_or_else(|| model.push((key, 1)));
                }
                assert_eq!(list::len(table), model.len());
                if let Some(rank) = random.choice(0..model.len()) {
                    assert_eq!(map::key(table, map::cursor_at(table, rank)), model[rank].0);
                }
                if turn % 100 == 0 {
                    let copy = heap.deep_copy(table).unwrap();
                    assert_eq!((entries(table), entries(copy)), (model.clone(), model.clone()));
                    heap.release(copy);
                }
            }
            heap.release(table);
        }
    });
}

#[test]
fn text_keys_are_found_by_their_bytes_and_owned() {
    on_both_heaps(|heap, ids| {
        let table = heap.new_map(ids.labels).unwrap();
        let spelling = |number: usize| format!("{number:0width$}", width = number % 20);
        for number in 0..300 {
            let key = heap.new_text(spelling(number).as_bytes()).unwrap();
            set(heap.map_entry(table, key).unwrap(), 0, long_text(heap, number));
            heap.release(key);
        }
        for number in 0..300 {
            let key = heap.new_text(spelling(number).as_bytes()).unwrap();
            let value = get(heap.map_find(table, key), 0);
            assert_eq!(text::bytes(&value), format!("a long text {number}").as_bytes());
            assert!(number % 3 > 0 || heap.map_remove(table, key));
            heap.release(key);
        }
        let copy = heap.deep_copy(table).unwrap();
        heap.clear_map(table);
        assert_eq!((list::len(table), list::len(copy)), (0, 200));
        heap.release(table);
        heap.release(copy);
    });
}

#[test]
fn maps_are_equal_whatever_their_order() {
    on_both_heaps(|heap, ids| {
        let maps = [[(1, 5), (2, 6)], [(2, 6), (1, 5)], [(1, 5), (2, 7)], [(1, 5), (3, 6)]].map(|entries| {
            let table = heap.new_map(ids.numbers).unwrap();
            entries.into_iter().for_each(|(key, value)| set(heap.map_entry(table, key).unwrap(), 0, value));
            table
        });
        assert_eq!(
            maps.map(|other| heap.equal(maps[0], other, ids.numbers).unwrap()),
            [true, true, false, false]
        );
        maps.into_iter().for_each(|table| heap.release(table));
    });
}
