use std::cell::RefCell;

use wo_format::layout::{NIL, Word};
use wo_heap::object::{retain, set};
use wo_heap::{Heap, Pacing, Step};

use crate::{BAG, EDGES, HOLDER, Ids, NEXT, field, heap_with, instance, new_node, replace};

thread_local! {
    static STEPS: RefCell<Vec<Step>> = const { RefCell::new(Vec::new()) };
}

fn traced(budget: u32) -> (Heap, Ids) {
    let trace = |step| STEPS.with_borrow_mut(|steps| steps.push(step));
    heap_with(true, Pacing { budget, stress: false, trace: Some(trace) })
}

fn total(figure: fn(&Step) -> u32) -> u32 {
    STEPS.with_borrow(|steps| steps.iter().map(figure).sum())
}

/// Gives one reference to it.
fn cycle(heap: &mut Heap, ids: Ids, length: u32) -> Word {
    let last = new_node(heap, ids, 0);
    let first = (1..length).fold(retain(last), |next, _| {
        let node = new_node(heap, ids, 0);
        replace(heap, node, NEXT, next);
        node
    });
    replace(heap, last, NEXT, first);
    last
}

#[test]
fn two_cycles_of_two_at_budget_two_take_at_least_two_steps() {
    let (mut heap, ids) = traced(2);
    [(); 2].map(|()| cycle(&mut heap, ids, 2)).into_iter().for_each(|node| heap.release(node));
    assert_eq!(heap.finish(), Ok(()));
    assert_eq!(total(|step| step.freed), 4);
    let steps = STEPS.take();
    assert!(steps.len() >= 2 && (1..).zip(&steps).all(|(number, step)| step.number == number));
    assert_eq!(steps.last().unwrap().remaining, 0);
}

#[test]
fn no_step_grows_with_a_cycle_a_multi_or_a_map() {
    let (mut heap, ids) = traced(8);
    let node = cycle(&mut heap, ids, 20_000);
    let (edges, named) =
        (heap.filled(ids.nodes, 20_000, node).unwrap(), heap.new_map(ids.named_nodes).unwrap());
    (0..20_000).for_each(|key| set(heap.map_entry(named, key).unwrap(), 0, retain(node)));
    let bag = instance(&mut heap, ids.bag, &[named]);
    let old = [replace(&mut heap, node, EDGES, edges), replace(&mut heap, node, BAG, bag), node];
    old.into_iter().for_each(|word| heap.release(word));
    assert_eq!(heap.finish(), Ok(()));
    assert_eq!(total(|step| step.freed), 20_001);
    let steps = STEPS.take();
    assert!(steps.iter().all(|step| step.freed <= 8 && step.visited <= 8 && step.work < 500));
}

#[test]
fn a_cycle_behind_an_acyclic_gc_object_goes_too() {
    let (mut heap, ids) = traced(1);
    let ring = instance(&mut heap, ids.ring, &[NIL]);
    replace(&mut heap, ring, 0, retain(ring));
    let (holder, node) = (instance(&mut heap, ids.holder, &[ring]), cycle(&mut heap, ids, 1));
    replace(&mut heap, node, HOLDER, holder);
    heap.release(node);
    assert_eq!(heap.finish(), Ok(()));
    assert_eq!(total(|step| step.freed), 3);
}

#[test]
fn garbage_does_not_pile_up() {
    let (mut heap, ids) = traced(Pacing::default().budget);
    for made in 1..=2000 {
        let node = cycle(&mut heap, ids, 20);
        heap.release(node);
        assert!(20 * made - total(|step| step.freed) < 1000);
    }
    assert_eq!(heap.finish(), Ok(()));
}

#[test]
fn a_few_objects_with_large_parts_bring_the_next_episode_forward() {
    let (mut heap, ids) = traced(Pacing::default().budget);
    for made in 1..=100 {
        let (node, edges) = (cycle(&mut heap, ids, 1), heap.new_list(ids.nodes, 100_000).unwrap());
        [replace(&mut heap, node, EDGES, edges), node].into_iter().for_each(|word| heap.release(word));
        assert!(made - total(|step| step.freed) <= 2);
    }
    assert_eq!(heap.finish(), Ok(()));
}

#[test]
fn a_large_live_graph_is_not_traced_again_and_again() {
    let (mut heap, ids) = traced(Pacing::default().budget);
    let kept = cycle(&mut heap, ids, 10_000);
    for _ in 0..50_000 {
        let node = cycle(&mut heap, ids, 1);
        let edges = field(&heap, node, EDGES);
        heap.push(edges, retain(kept)).unwrap();
        heap.release(node);
    }
    assert!(total(|step| step.visited) < 3 * 60_000, "{}", total(|step| step.visited));
    assert!(total(|step| step.freed) > 30_000);
    heap.release(kept);
    assert_eq!(heap.finish(), Ok(()));
}
