use wo_format::layout::{self, EMPTY_TEXT};
use wo_heap::OutOfMemory;
use wo_heap::object::retain;
use wo_heap::text::{self, Constant};

use crate::on_both_heaps;

#[test]
fn texts_behave_as_values_and_short_ones_have_one_form() {
    on_both_heaps(|heap, _| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut texts = vec![(EMPTY_TEXT, Vec::new()); 6];
        for _ in 0..8000 {
            let (target, (other, bytes)) = (random.usize(..6), texts[random.usize(..6)].clone());
            let (old, mut model) = std::mem::take(&mut texts[target]);
            let start = random.usize(..=bytes.len());
            let range = start..random.usize(start..=bytes.len());
            let new;
            if random.bool() && model.len() < 6000 {
                new = heap.append(old, other).unwrap();
                model.extend(&bytes);
            } else {
                (new, model) = match random.u32(..3) {
                    0 => (retain(other), bytes.clone()),
                    1 => (
                        heap.substring(other, &text::bytes(&other)[range.clone()]).unwrap(),
                        bytes[range].to_vec(),
                    ),
                    _ => {
                        let length = 1 << random.u32(..8);
                        let fresh: Vec<_> =
                            (0..random.usize(..length)).map(|_| random.u8(..3) * 127).collect();
                        (heap.new_text(&fresh).unwrap(), fresh)
                    }
                };
                heap.release(old);
            }
            assert!(layout::short_text(&model).is_none_or(|short| short == new));
            texts[target] = (new, model.clone());
            for (word, bytes) in &texts {
                assert_eq!(text::bytes(word), bytes);
                assert_eq!(
                    (text::compare(*word, new), text::equal(*word, new)),
                    (bytes.cmp(&model), *bytes == model)
                );
            }
        }
        texts.into_iter().for_each(|(word, _)| heap.release(word));
    });
}

#[test]
fn appending_moves_a_text_only_as_often_as_it_doubles() {
    on_both_heaps(|heap, _| {
        let (mut text, mut moves) = (EMPTY_TEXT, 0);
        for _ in 0..1 << 14 {
            let longer = heap.append_bytes(text, b"12345678").unwrap();
            moves += u32::from(std::mem::replace(&mut text, longer) != longer);
        }
        assert!(moves <= 15, "{moves}");
        heap.release(text);
    });
}

#[test]
fn eating_a_text_from_the_front_copies_less_than_the_whole_and_pins_little() {
    on_both_heaps(|heap, _| {
        let (mut rest, mut copied) = (heap.new_text(&[7; 100_000]).unwrap(), Vec::new());
        while text::len(rest) > 100 {
            let tail = &text::bytes(&rest)[10..];
            let next = heap.substring(rest, tail).unwrap();
            copied.extend((text::bytes(&next).as_ptr() != tail.as_ptr()).then_some(tail.len()));
            heap.release(std::mem::replace(&mut rest, next));
        }
        assert!(copied.iter().sum::<usize>() < 100_000 && copied.last().unwrap() < &1000, "{copied:?}");
        heap.release(rest);
    });
}

#[test]
fn a_constant_is_never_written_or_freed() {
    on_both_heaps(|heap, _| {
        let mut constant = Constant::new(b"in the image");
        let word = constant.word();
        let longer = heap.append_bytes(word, b"!").unwrap();
        heap.release(word);
        assert_eq!((text::bytes(&word), text::bytes(&longer)), (&b"in the image"[..], &b"in the image!"[..]));
        heap.release(longer);
    });
}

#[test]
fn a_filled_text_is_as_long_as_its_filler_says() {
    on_both_heaps(|heap, _| {
        for length in [0, 7, 8, 51, 100] {
            let fill = |room: &mut [u8]| {
                room[..length].fill(b'x');
                Ok::<_, OutOfMemory>(length)
            };
            let (text, expected) =
                (heap.fill_text(100, fill).unwrap(), heap.new_text(&vec![b'x'; length]).unwrap());
            assert!(text::equal(text, expected));
            heap.release(text);
            heap.release(expected);
        }
        assert_eq!(heap.fill_text(100, |_| Err(OutOfMemory)), Err(OutOfMemory));
    });
}
