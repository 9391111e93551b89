//! Containers that DXC wrote.

use container::{Digest, describe, disassemble};
use expect_test::expect_file;

use crate::{HULL, LIBRARY, PIXEL, parse, part_range, read, run, write};

#[test]
fn derived_parts_equal_dxcs() {
    let cases: [(_, &[_]); 3] = [
        (PIXEL, &["SFI0", "ISG1", "OSG1", "PSV0", "RTS0"]),
        (HULL, &["SFI0", "ISG1", "OSG1", "PSG1", "PSV0"]),
        (LIBRARY, &["SFI0", "RDAT"]),
    ];
    for (theirs, names) in cases {
        let ours = write(&read(theirs).unwrap()).unwrap();
        assert_eq!(describe(&ours).unwrap().digest, Digest::Right);
        for name in names {
            assert_eq!(ours[part_range(&ours, name)], theirs[part_range(theirs, name)], "{name}");
        }
    }
}

#[test]
fn view_id_state_equals_dxcs() {
    for file in [PIXEL, HULL] {
        let mut shader = read(file).unwrap();
        let theirs = std::mem::take(&mut shader.view_id_state);
        run(&directx::view_id::PASS, &mut shader);
        assert_eq!(shader.view_id_state, theirs);
    }
}

#[test]
fn a_listing_can_be_written_back() {
    for file in [PIXEL, HULL, LIBRARY] {
        let from_text = write(&parse(&disassemble(file).unwrap())).unwrap();
        let from_bytes = write(&read(file).unwrap()).unwrap();
        assert_eq!(disassemble(&from_text).unwrap(), disassemble(&from_bytes).unwrap());
    }
}

#[test]
fn reflection_gives_names_and_layouts() {
    let mut offsets = Vec::new();
    for declaration in read(PIXEL).unwrap().declarations {
        declaration.contents.unwrap().for_each_number(&mut |path, offset, _, _| {
            offsets.push(format!("{}{path} {offset}", declaration.name));
            true
        });
    }
    for expected in ["extra.basis 12", "extra.flags 36", "Scene.lights[1].basis 80"] {
        assert!(offsets.iter().any(|line| line == expected), "{expected} is not in {offsets:?}");
    }
}

#[test]
fn listings() {
    expect_file!["dxc/pixel.expected"].assert_eq(&disassemble(PIXEL).unwrap());
    expect_file!["dxc/library.expected"].assert_eq(&disassemble(LIBRARY).unwrap());
}

#[test]
fn descriptions() {
    let mut text = String::new();
    for part in [PIXEL, LIBRARY].into_iter().flat_map(|file| describe(file).unwrap().parts) {
        text += &format!("{} ({} bytes)\n", part.name, part.size);
        text.extend(part.fields.iter().map(|(name, value)| format!("  {name}: {value}\n")));
    }
    expect_file!["dxc/descriptions.expected"].assert_eq(&text);
}
