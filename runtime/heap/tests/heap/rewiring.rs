//! A random program rewires a graph between the collector's smallest steps, mostly by moves, which change no count.
//! A model of the graph says what must still be there, and the audit says that nothing else is.

use std::collections::{BTreeMap, BTreeSet};

use wo_format::layout::{NIL, Word};
use wo_heap::object::{claim, get, retain, set};
use wo_heap::{Heap, Pacing, list, map};

use crate::{BAG, EDGES, EDGES_CLAIM, Ids, NEXT, field, heap_with, instance, new_node, replace};

struct Program {
    heap: Heap,
    ids: Ids,
    random: fastrand::Rng,
    /// Each owns a reference.
    locals: Vec<Word>,
    /// For each node's id, the ids that it refers to, sorted.
    model: BTreeMap<Word, Vec<Word>>,
}

impl Program {
    fn id(&self, node: Word) -> Word {
        field(&self.heap, node, 0)
    }

    fn named(&self, node: Word) -> Option<Word> {
        Some(field(&self.heap, node, BAG)).filter(|&bag| bag != NIL).map(|bag| field(&self.heap, bag, 0))
    }

    fn targets(&self, node: Word) -> Vec<Word> {
        let mut targets = list::words(field(&self.heap, node, EDGES)).to_vec();
        targets.push(field(&self.heap, node, NEXT));
        if let Some(named) = self.named(node) {
            let value = |rank| get(map::value_address(named, map::cursor_at(named, rank)), 0);
            targets.extend((0..list::len(named)).map(value));
        }
        targets.retain(|&target| target != NIL);
        targets
    }

    fn target_ids(&self, node: Word) -> Vec<Word> {
        let mut ids: Vec<_> = self.targets(node).into_iter().map(|target| self.id(target)).collect();
        ids.sort_unstable();
        ids
    }

    fn record(&mut self, node: Word) {
        self.model.insert(self.id(node), self.target_ids(node));
    }

    fn check(&self) {
        let (mut pending, mut seen) = (self.locals.clone(), BTreeSet::new());
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                assert_eq!(self.model.get(&self.id(node)), Some(&self.target_ids(node)));
                pending.extend(self.targets(node));
            }
        }
    }

    /// The collector steps here, and only here.
    fn allocate(&mut self) -> Word {
        let node = new_node(&mut self.heap, self.ids, self.model.len() as Word);
        self.record(node);
        node
    }

    fn let_the_collector_step(&mut self) {
        for _ in 0..self.random.u32(..4) {
            let ring = instance(&mut self.heap, self.ids.ring, &[NIL]);
            self.heap.release(ring);
        }
    }

    /// A node that a local leads to, without a count of its own, as when a retain and a release are elided.
    fn reachable(&mut self) -> Word {
        let mut node = self.locals[self.random.usize(..self.locals.len())];
        for _ in 0..self.random.u32(..4) {
            let targets = self.targets(node);
            node = self.random.choice(targets).unwrap_or(node);
        }
        node
    }

    /// Moves a reference into a node or out of it, or both. `gift` may be nil, and so may what comes out.
    fn exchange(&mut self, node: Word, gift: Word) -> Word {
        let edges = field(&self.heap, node, EDGES);
        match self.random.u32(..5) {
            0 | 1 => replace(&mut self.heap, node, NEXT, gift),
            2 => {
                self.heap.touch(node);
                self.exchange_edge(edges, gift)
            }
            3 => {
                // A `mut` argument: one barrier, and then steps while the claim is held.
                let borrow_word = node + 8 * self.heap.slot_index(node, EDGES_CLAIM) as Word;
                let claim = claim(borrow_word, true).unwrap();
                self.heap.touch(node);
                self.let_the_collector_step();
                let taken = self.exchange_edge(edges, gift);
                self.heap.release(claim);
                taken
            }
            _ => self.exchange_named(node, gift),
        }
    }

    fn exchange_edge(&mut self, edges: Word, gift: Word) -> Word {
        match gift {
            NIL => self.heap.shift(edges).unwrap_or(NIL),
            _ => self.heap.push(edges, gift).map(|()| NIL).unwrap(),
        }
    }

    fn exchange_named(&mut self, node: Word, gift: Word) -> Word {
        self.heap.touch(node);
        let named = self.named(node).unwrap_or_else(|| {
            let named = self.heap.new_map(self.ids.named_nodes).unwrap();
            let bag = instance(&mut self.heap, self.ids.bag, &[named]);
            replace(&mut self.heap, node, BAG, bag);
            named
        });
        let key = self.random.u64(..3);
        let address = self.heap.map_entry(named, key).unwrap();
        let old = get(address, 0);
        set(address, 0, gift);
        if gift == NIL {
            self.heap.map_remove(named, key);
        }
        old
    }

    /// Gives a node a multi too long for one step, and frees the old one, which a step may be in the middle of.
    fn replace_edges(&mut self, node: Word) {
        let edges = self.heap.new_list(self.ids.nodes, 0).unwrap();
        for _ in 0..self.random.u32(..40) {
            let target = self.reachable();
            self.heap.push(edges, retain(target)).unwrap();
        }
        let old = replace(&mut self.heap, node, EDGES, edges);
        self.record(node);
        self.heap.release(old);
    }

    fn act(&mut self) {
        let action = self.random.u32(..20);
        // The reference that is moved away is set aside first, so that the node is held by another.
        let gift = match action {
            0..3 => self.allocate(),
            3..7 if self.locals.len() > 1 => self.locals.swap_remove(self.random.usize(..self.locals.len())),
            7..11 => retain(self.reachable()),
            _ => NIL,
        };
        let node = self.reachable();
        if action == 19 {
            return self.replace_edges(node);
        }
        let taken = self.exchange(node, gift);
        self.record(node);
        self.locals.extend((taken != NIL).then_some(taken));
        if action == 18 {
            self.locals.push(retain(node));
        }
        while self.locals.len() > self.random.usize(1..8) {
            let local = self.locals.swap_remove(self.random.usize(..self.locals.len()));
            self.heap.release(local);
        }
    }
}

#[test]
fn nothing_reachable_is_freed_and_everything_else_is() {
    for seed in 0..300 {
        let budget = [1, 1, 2, 5, 40][seed as usize % 5];
        let (heap, ids) = heap_with(true, Pacing { budget, stress: true, trace: None });
        let random = fastrand::Rng::with_seed(seed);
        let mut program = Program { heap, ids, random, locals: Vec::new(), model: BTreeMap::new() };
        let first = program.allocate();
        program.locals.push(first);
        for _ in 0..200 {
            program.act();
            program.let_the_collector_step();
            program.check();
        }
        program.locals.iter().for_each(|&local| program.heap.release(local));
        assert_eq!(program.heap.finish(), Ok(()), "seed {seed}");
    }
}
