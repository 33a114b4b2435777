use super::*;

const MIB: usize = 128 << 10;

/// A block whose every word says which block it is.
fn stamped(pool: &mut Pool, words: usize) -> Span {
    stamp(Span { start: pool.allocate(words).unwrap(), words })
}

fn stamp(block: Span) -> Span {
    (0..block.words).for_each(|index| set(block.start, index, !block.start));
    block
}

fn check_and_free(pool: &mut Pool, block: Span) {
    assert!((0..block.words).all(|index| get(block.start, index) == !block.start), "{} words", block.words);
    pool.free(block.start, block.words);
}

#[test]
fn every_size_can_use_a_cell_that_another_size_of_its_class_freed() {
    for words in 1..=LARGEST_CELL {
        assert!(cell_words(class_of(words)) >= words);
        assert_eq!(class_of(cell_words(class_of(words))), class_of(words));
    }
}

#[test]
fn blocks_never_overlap_through_resizes_and_sweeps() {
    let (mut pool, mut blocks) = (Pool::new(false), Vec::new());
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..24 {
        let largest = random.choice([4, 40, 600, 5000]).unwrap();
        blocks.extend((0..100_000 / largest).map(|_| stamped(&mut pool, random.usize(1..largest))));
        for block in blocks.iter_mut().step_by(17) {
            let words = random.usize(1..largest);
            let kept = block.words.min(words);
            let start = pool.resize(block.start, block.words, words, kept).unwrap();
            assert!((0..kept).all(|index| get(start, index) == !block.start));
            *block = stamp(Span { start, words });
        }
        let survivors = random.choice([2, 10, 1000]).unwrap();
        blocks
            .extract_if(.., |_| random.usize(..survivors) > 0)
            .for_each(|block| check_and_free(&mut pool, block));
        pool.sweep();
    }
    blocks.into_iter().for_each(|block| check_and_free(&mut pool, block));
    let spare = pool.sweep();
    assert_eq!((spare, pool.footprint), (0, 0), "every word came back");
}

#[test]
fn one_phase_reuses_the_memory_of_the_last() {
    let (mut pool, mut pins, mut first_peak) = (Pool::new(false), Vec::new(), None);
    for words in [3, 4, 5, 7, 11, 40, 100, 3] {
        let blocks: Vec<_> = (0..6 * MIB / words).map(|_| pool.allocate(words).unwrap()).collect();
        assert!(pool.footprint <= *first_peak.get_or_insert(pool.footprint) * 5 / 4, "at {words} words");
        // A few survivors keep whole chunks from going back to the system.
        for (index, block) in blocks.into_iter().enumerate() {
            if index % 5000 == 0 { pins.push(block) } else { pool.free(block, words) }
        }
    }
}

#[test]
fn cells_make_way_for_a_large_block() {
    let mut pool = Pool::new(false);
    let cells: Vec<_> = (0..MIB).map(|_| pool.allocate(4).unwrap()).collect();
    cells.into_iter().for_each(|cell| pool.free(cell, 4));
    let block = pool.allocate(16 * MIB).unwrap();
    assert_eq!(pool.footprint, 16 * MIB);
    pool.free(block, 16 * MIB);
}

#[test]
fn a_large_size_is_kept_once_it_recurs_and_comes_back_zeroed() {
    let mut pool = Pool::new(false);
    for is_kept in [false, true, true] {
        let block = pool.allocate_zeroed(3000).unwrap();
        assert!((0..3000).all(|index| get(block, index) == 0));
        check_and_free(&mut pool, stamp(Span { start: block, words: 3000 }));
        assert_eq!(pool.cache.has(3000), is_kept);
    }
}

#[test]
fn an_impossible_size_is_refused_and_changes_nothing() {
    for audit in [false, true] {
        let mut pool = Pool::new(audit);
        let (allowance, sweep_at) = (pool.allowance, pool.sweep_at);
        assert_eq!(pool.allocate(usize::MAX), Err(OutOfMemory));
        assert_eq!((pool.allowance, pool.sweep_at, pool.verdict()), (allowance, sweep_at, Ok(())));
    }
}

#[test]
fn the_audit_finds_leaks_and_bad_frees() {
    let mut pool = Pool::new(true);
    let block = pool.allocate(3).unwrap();
    assert_eq!(pool.verdict(), Err("1 blocks were never freed".into()));
    pool.free(block, 4);
    pool.free(block, 3);
    assert_eq!(pool.verdict(), Err("a block was freed twice, or with the wrong size".into()));
    assert_eq!(pool.free, [NIL; CLASSES]);
}
