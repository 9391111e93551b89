//! Files that are cut short, corrupt or not DXIL.

use container::{Digest, describe, disassemble};
use diagnostics::Fault;
use expect_test::expect;

use crate::{HULL, LIBRARY, PIXEL, part_range, read, write};

fn use_every_way(file: &[u8]) {
    let _ = (describe(file), disassemble(file));
    if let Ok(mut shader) = read(file) {
        (directx::view_id::PASS.run)(&mut shader, &mut Default::default());
        let _ = write(&shader);
    }
}

#[test]
fn mutated_containers_never_panic() {
    let ours = write(&read(PIXEL).unwrap()).unwrap();
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut file = random.choice([PIXEL, HULL, LIBRARY, &ours]).unwrap().to_vec();
        for _ in 0..random.u32(1..4) {
            let at = random.usize(..file.len() - 4);
            match random.u32(..8) {
                0 => file[at..at + 4].fill(0xff),
                1 => file[at] = random.u8(..),
                _ => file[at] ^= 1 << random.u32(..8),
            }
        }
        assert!(std::panic::catch_unwind(|| use_every_way(&file)).is_ok(), "seed {seed}");
    }
}

#[test]
fn every_truncation_is_an_error() {
    assert!((0..HULL.len()).all(|len| read(&HULL[..len]).is_err()));
}

#[test]
fn errors_name_the_part_and_the_offset() {
    let program = part_range(HULL, "DXIL");
    let mut oversized = HULL.to_vec();
    oversized[28..32].fill(0xff);
    let mut scrambled = HULL.to_vec();
    scrambled[program.start + 200..].fill(0xff);
    let files = [&HULL[..program.start + 100], &oversized, &scrambled, b"float4 main()"];
    expect![[r#"
        in the DXIL part, at offset 2092: 2212 bytes are needed, and only 100 are left
        in the container's header, at offset 32: 17179869180 bytes are needed, and only 4272 are left
        in the DXIL part, at offset 2289: a number is wider than 64 bits
        in the container's header, at offset 0: the file does not start with 'DXBC', so it is not a compiled shader
    "#]]
    .assert_eq(&files.map(|file| read(file).err().unwrap().message + "\n").concat());
}

#[test]
fn a_changed_byte_spoils_the_digest() {
    let mut file = write(&read(HULL).unwrap()).unwrap();
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(describe(&file).unwrap().digest, Digest::Wrong);
    file[4..20].fill(0);
    assert_eq!(describe(&file).unwrap().digest, Digest::Missing);
}

#[test]
fn an_older_shader_is_named_as_such() {
    let words = [1, 52, 1, 36, u32::from_le_bytes(*b"SHEX"), 8, 0x1_0050, 2];
    let file = [b"DXBC", &[0; 16][..], words.map(u32::to_le_bytes).as_flattened()].concat();
    let error = read(&file).err().unwrap();
    assert_eq!(error.fault, Fault::Unsupported);
    assert!(error.message.starts_with("this is a shader model 5.0 vertex shader in DXBC"), "{}", error.message);
}
