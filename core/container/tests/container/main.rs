//! Tests of containers through the crate's public functions.

mod damage;
mod reference;
mod round_trip;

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

fn run(pass: &ir::Pass, module: &mut ir::Module) {
    let mut diagnostics = diagnostics::Diagnostics::default();
    (pass.run)(module, &mut diagnostics);
    assert_eq!(diagnostics.into_vec(), []);
    assert_eq!(ir::verify(module), []);
}
