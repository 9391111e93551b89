//! Tests of containers through the crate's public functions.

mod damage;
mod reference;
mod round_trip;

use diagnostics::{Diagnostic, SourceMap, Span};
use shader::Shader;

/// What DXC 1.8.2405 made of the sources in `dxc/`.
const PIXEL: &[u8] = include_bytes!("dxc/pixel.dxil");
const HULL: &[u8] = include_bytes!("dxc/hull.dxil");
const LIBRARY: &[u8] = include_bytes!("dxc/library.dxil");

/// Where a part's contents lie in the file.
fn part_range(file: &[u8], name: &str) -> std::ops::Range<usize> {
    let parts = container::describe(file).unwrap().parts;
    let part = parts.iter().find(|part| part.name == name).unwrap_or_else(|| panic!("no {name} part"));
    part.offset..part.offset + part.size
}

fn read(file: &[u8]) -> Result<Shader, Diagnostic> {
    container::read(file)?.into_result()
}

fn write(shader: &Shader) -> Result<Vec<u8>, Diagnostic> {
    container::write(&directx::typed_pointers::program_of(shader), true)
}

fn parse(text: &str) -> Shader {
    let mut sources = SourceMap::default();
    let file = sources.add_file("input.ll", text, Span::NONE);
    let file = sources.file(file);
    shader_metadata::import_text(ir::text::parse(file).unwrap(), file).into_result().unwrap()
}

fn run(pass: &shader::Pass, shader: &mut Shader) {
    let mut diagnostics = diagnostics::Diagnostics::default();
    (pass.run)(shader, &mut diagnostics);
    assert_eq!(diagnostics.into_vec(), []);
    assert_eq!(ir::verify(&shader.module), []);
}
