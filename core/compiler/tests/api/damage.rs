//! A quick, seeded share of what the fuzz targets do: prefixes and mutations of every example.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use compiler::{Input, MemoryFiles, Options, compile};
use fastrand::Rng;

use crate::exercise::{check_dxil, exercise, mutate, mutate_dxil, own_options};

const ROUNDS: usize = 12;

/// The form in which an example is damaged.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Source,
    Container,
    Disassembly,
}

/// Damages each example a number of times.
fn survive(form: Form, damage: fn(&mut Vec<u8>, &mut Rng)) {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")).unwrap();
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    let mut files = MemoryFiles(folder.flatten().map(read).collect());
    for (name, text) in files.0.clone() {
        let Some(options) = own_options(text.as_bytes()) else { continue };
        let (sound, options) = if form != Form::Source {
            let compiled = compile(Input { name: &name, bytes: text.as_bytes() }, &options, &mut files);
            let Some(container) = compiled.container else { continue };
            let listing = || compiler::disassemble(Input { name: &name, bytes: &container }).unwrap().into_bytes();
            (if form == Form::Disassembly { listing() } else { container }, Options::default())
        } else {
            (text.into_bytes(), options)
        };
        let mut rng = Rng::with_seed(sound.len() as u64);
        for _ in 0..ROUNDS {
            let mut bytes = sound.clone();
            damage(&mut bytes, &mut rng);
            let check = || match form {
                Form::Disassembly => check_dxil(&bytes),
                _ => exercise(Input { name: &name, bytes: &bytes }, &options, &mut files),
            };
            assert!(catch_unwind(AssertUnwindSafe(check)).is_ok(), "{name}: \"{}\"", bytes.escape_ascii());
        }
    }
}

#[test]
fn prefixes() {
    survive(Form::Source, |bytes, rng| bytes.truncate(rng.usize(..bytes.len())));
}

#[test]
fn edited_words_and_lines() {
    survive(Form::Source, mutate);
}

#[test]
fn flipped_bits_in_containers() {
    survive(Form::Container, |bytes, rng| {
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
    });
}

#[test]
fn edited_dxil() {
    survive(Form::Disassembly, mutate_dxil);
}
