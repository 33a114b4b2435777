//! Mutated `.wob` files with the right checksum, loaded and disassembled. An image is trusted code, so none is run.

use std::cell::LazyCell;

use fastrand::Rng;
use wo_format::payload::{Hash, sha256};
use wo_syntax::Sources;

use super::Subject;
use crate::corpus::Corpus;
use crate::{compiler, edits};

/// A debug build would spend longer compiling the whole corpus than fuzzing.
const STRIDE: usize = if cfg!(debug_assertions) { 10 } else { 1 };

/// Without their checksums, as inputs are.
pub struct Images(LazyCell<Vec<Vec<u8>>>);

impl Images {
    pub fn new() -> Images {
        Images(LazyCell::new(|| {
            let programs = Corpus::new()
                .0
                .into_iter()
                .step_by(STRIDE)
                .filter_map(|text| compiler::lower(&Sources::single(&text)).0);
            let images = programs.map(|program| compiler::emit(&compiler::optimise(program, true), false));
            images.map(|image| image[..image.len() - size_of::<Hash>()].to_vec()).collect()
        }))
    }
}

impl Subject for Images {
    fn input(&self, random: &mut Rng) -> Vec<u8> {
        let mut image = self.0[random.usize(..self.0.len())].clone();
        edits::bytes(random, &mut image);
        image
    }

    fn feed(&self, input: &[u8]) -> bool {
        let image = [input, &sha256(input)].concat();
        let (loaded, listed) = (wo_vm::load(&image), wo_emit::disassemble(&image));
        assert!(loaded.is_err() || listed.is_ok(), "an image loads but cannot be shown");
        loaded.is_ok()
    }
}
