//! A quick, seeded share of what the fuzz targets do: prefixes and mutations of every example.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use compiler::{Input, MemoryFiles, Options, compile};
use fastrand::Rng;

use crate::exercise::{exercise, mutate, own_options};

const ROUNDS: usize = 12;

/// Damages each example, or else its container, a number of times.
fn survive(of_container: bool, damage: fn(&mut Vec<u8>, &mut Rng)) {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).unwrap();
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    let mut files = MemoryFiles(folder.flatten().map(read).collect());
    for (name, text) in files.0.clone() {
        let Some(options) = own_options(text.as_bytes()) else { continue };
        let (sound, options) = if of_container {
            let compiled = compile(Input { name: &name, bytes: text.as_bytes() }, &options, &mut files);
            let Some(container) = compiled.container else { continue };
            (container, Options::default())
        } else {
            (text.into_bytes(), options)
        };
        let mut rng = Rng::with_seed(sound.len() as u64);
        for _ in 0..ROUNDS {
            let mut bytes = sound.clone();
            damage(&mut bytes, &mut rng);
            let check = || exercise(Input { name: &name, bytes: &bytes }, &options, &mut files);
            assert!(catch_unwind(AssertUnwindSafe(check)).is_ok(), "{name}: \"{}\"", bytes.escape_ascii());
        }
    }
}

#[test]
fn prefixes() {
    survive(false, |bytes, rng| bytes.truncate(rng.usize(..bytes.len())));
}

#[test]
fn edited_words_and_lines() {
    survive(false, mutate);
}

#[test]
fn flipped_bits_in_containers() {
    survive(true, |bytes, rng| {
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
    });
}
