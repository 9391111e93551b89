//! What the fuzz targets have in common.

#[path = "../../core/compiler/tests/api/exercise.rs"]
mod exercise;

pub use exercise::check_dxil;

use compiler::{Input, MemoryFiles, Options, split_flags};

/// Takes a file through the compiler, with the flags on its first line or else with `flags`.
pub fn check(name: &str, bytes: &[u8], flags: &str) {
    let options = exercise::own_options(bytes).unwrap_or_else(|| Options::parse(&split_flags(flags)).unwrap());
    exercise::exercise(Input { name, bytes }, &options, &mut MemoryFiles::default());
}

/// A mutator for text: two times in three it edits words and lines, and otherwise it leaves the bytes to libFuzzer.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if rng.u8(..3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let mut text = data[..size].to_vec();
    exercise::mutate(&mut text, &mut rng);
    text.truncate(max_size);
    data[..text.len()].copy_from_slice(&text);
    text.len()
}

/// A mutator for DXIL text, which keeps it well formed more often than not.
pub fn mutate_dxil(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut text = data[..size].to_vec();
    exercise::mutate_dxil(&mut text, &mut fastrand::Rng::with_seed(seed.into()));
    text.truncate(max_size);
    data[..text.len()].copy_from_slice(&text);
    text.len()
}
