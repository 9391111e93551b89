//! Values worked out by hand from Direct3D's rules. `direct3d-test/` compares many more with a driver's.

use crate::files::{read, write_dds, write_png};
use crate::*;

const JPEG: &[u8] = include_bytes!("fixtures/orange.jpg");
const PALETTE: &[u8] = include_bytes!("fixtures/palette.png");
const HDR: &[u8] =
    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\x02\x02\x00\x08\x88\x80\x02\x40\x20\x86\x00\x88\x00\x88\x83";

fn grey(shape: Shape, size: [u32; 3], values: &[f32]) -> Texture {
    let layout = Layout::new(Format::uniform(Encoding::Float, 32, 1), shape, size, 1).unwrap();
    Texture { layout, bytes: values.iter().flat_map(|value| value.to_le_bytes()).collect() }
}

fn red(texture: &Texture, sampler: Sampler, coordinates: [f32; 3], detail: Detail) -> f32 {
    let shape = texture.layout.shape;
    let axes = if shape == Shape::Flat { 2 } else { 3 };
    let view = View { layout: &texture.layout, bytes: &texture.bytes, axes, is_cube: shape == Shape::Cube };
    let [x, y, z] = coordinates;
    view.sample(&sampler, &Lookup::new([x, y, z, 0.0], detail))[0]
}

/// A file with the old header: 4 by 4 texels in one block.
fn block_file(code: &[u8; 4], block: &[u8]) -> Vec<u8> {
    let mut file = write_dds(Format::RGBA8, [4, 4], &[]).unwrap()[..128].to_vec();
    file[84..88].copy_from_slice(code);
    file.extend(block);
    file
}

#[test]
fn formats_keep_and_round_their_values() {
    for (name, values, bytes) in [
        ("R8G8B8A8_UNORM", [1.0, 0.0, 0.2, 1.0], &[255, 0, 51, 255][..]),
        ("B5G6R5_UNORM", [1.0, 0.0, 0.0, 1.0], &[0x00, 0xf8]),
        ("R10G10B10A2_UNORM", [0.0, 1.0, 0.0, 1.0], &[0x00, 0xfc, 0x0f, 0xc0]),
        ("R11G11B10_FLOAT", [1.0, 2.0, 0.5, 1.0], &[0xc0, 0x03, 0x20, 0x70]),
        ("R8G8_SNORM", [-1.0, 1.0, 0.0, 1.0], &[0x81, 0x7f]),
        ("R16_FLOAT", [-2.0, 0.0, 0.0, 1.0], &[0x00, 0xc0]),
    ] {
        let format = Format::named(name).unwrap();
        let mut written = vec![0; format.bytes()];
        format.write_all(&mut written, values);
        assert_eq!((&written[..], format.read_all(bytes), &*format.to_string()), (bytes, values, name));
    }
    let srgb = Format::named("dxgi_format_r8g8b8a8_unorm_srgb").unwrap().read_all(&[128, 0, 0, 51]);
    assert!((srgb[0] - 0.215_860_5).abs() < 1e-6 && srgb[3] == 0.2);
    assert_eq!(Format::named("R9G9B9E5_SHAREDEXP").unwrap().read_all(&[0x00, 0x01, 0x01, 0x80]), [1.0, 0.5, 0.0, 1.0]);
    assert_eq!(Format::named("R8_FLOAT"), None);
}

#[test]
fn each_address_mode_picks_its_texel() {
    let texture = grey(Shape::Flat, [4, 1, 1], &[1.0, 2.0, 3.0, 4.0]);
    for (address, expected) in [
        (Address::Wrap, [3.0, 2.0]),
        (Address::Mirror, [2.0, 3.0]),
        (Address::Clamp, [1.0, 4.0]),
        (Address::Border, [9.0, 9.0]),
        (Address::MirrorOnce, [2.0, 4.0]),
    ] {
        let sampler = Sampler { address: [address; 3], border: [9.0; 4], ..Sampler::default() };
        assert_eq!([-0.375, 1.375].map(|x| red(&texture, sampler, [x, 0.5, 0.0], Detail::Level(0.0))), expected);
    }
}

#[test]
fn gradients_choose_and_blend_mip_levels() {
    // The levels below are 2, 6 and then 4.
    let texture = grey(Shape::Flat, [4, 1, 1], &[0.0, 4.0, 4.0, 8.0]).with_levels(9).unwrap();
    let at = |sampler, detail| red(&texture, sampler, [0.125, 0.5, 0.0], detail);
    let usual = Sampler::default();
    assert_eq!([0.0, 0.5, 1.0, 1.25, 7.0].map(|level| at(usual, Detail::Level(level))), [0.0, 1.0, 2.0, 2.5, 4.0]);
    let two_texels = Detail::Gradients([[0.5, 0.0, 0.0], [0.0; 3]]);
    assert_eq!(at(usual, two_texels), 2.0);
    assert_eq!(at(Sampler { mip_lod_bias: 1.0, ..usual }, two_texels), 4.0);
    assert_eq!(at(Sampler { max_lod: 0.5, ..usual }, two_texels), 1.0);
    // Two taps of the top level, half a texel to either side.
    assert_eq!(at(Sampler { max_anisotropy: 4, ..usual }, two_texels), 1.0);
    let between = |reduction| red(&texture, Sampler { reduction, ..usual }, [0.25, 0.5, 0.0], Detail::Level(0.0));
    assert_eq!([Reduction::Minimum, Reduction::Average, Reduction::Maximum].map(between), [0.0, 2.0, 4.0]);
}

#[test]
fn a_cube_blends_across_its_edges() {
    let cube = grey(Shape::Flat, [6, 1, 1], &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0]).to_cube().unwrap();
    let at = |direction| red(&cube, Sampler::default(), direction, Detail::Level(0.0));
    assert_eq!([[3.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, -1.0]].map(at), [1.0, 8.0, 32.0]);
    assert_eq!([[1.0, 1.0, 0.0], [-1.0, 0.0, 1.0], [1.0, 1.0, 1.0]].map(at), [2.5, 9.0, 7.0]);
}

#[test]
fn each_kind_of_file_gives_its_texels() {
    let first_two = |bytes: &[u8]| read(bytes).map(|texture| [0, 1].map(|x| texture.get([x, 0, 0], 0))).unwrap();
    assert_eq!(first_two(PALETTE), [[0.0, 0.0, 1.0, 0.2], [1.0, 0.0, 0.0, 1.0]]);
    assert_eq!(first_two(include_bytes!("fixtures/grey16.png"))[0][1], 4660.0 / 65535.0);
    assert_eq!(first_two(HDR), [[4.0, 2.0, 0.0, 1.0], [4.0, 1.0, 0.0, 1.0]]);
    let red_to_blue = block_file(b"DXT1", &[0x00, 0xf8, 0x1f, 0x00, 0b0100, 0, 0, 0]);
    assert_eq!(first_two(&red_to_blue), [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
    for (file, colour) in [(JPEG, [200, 100, 50, 255]), (include_bytes!("fixtures/grey.jpg"), [90, 90, 90, 255])] {
        assert!(read(file).unwrap().bytes.iter().zip(colour).all(|(byte, wanted)| byte.abs_diff(wanted) <= 1));
    }
    for file in [write_png([1, 1], &[1, 2, 3, 4]), write_dds(Format::RGBA8, [1, 1], &[1, 2, 3, 4])] {
        assert_eq!(read(&file.unwrap()).unwrap().bytes, [1, 2, 3, 4]);
    }
}

#[test]
fn a_file_that_is_cut_short_or_huge_is_refused() {
    let dds = block_file(b"DXT5", &[0; 16]);
    // What follows a PNG's or a JPEG's last texel is not needed.
    for (file, needed) in [(PALETTE, PALETTE.len() - 24), (JPEG, JPEG.len() - 8), (HDR, HDR.len()), (&dds, dds.len())] {
        for length in 0..needed {
            assert!(read(&file[..length]).is_err(), "{length} bytes of {:?}", &file[..4]);
        }
        for (at, flip) in (0..file.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
            let mut damaged = file.to_vec();
            damaged[at] ^= flip;
            assert!(read(&damaged).ok().is_none_or(|texture| texture.bytes.len() == texture.layout.bytes()));
        }
    }
    let message = |bytes: &[u8]| read(bytes).unwrap_err().message;
    assert_eq!(message(&dds[..130]), "it is a damaged DDS file: its texels need 16 bytes, and it has 2");
    assert!(message(b"#?RADIANCE\n\n-Y 99999 +X 99999\n").contains("past the limit of 16384"));
    assert!(message(b"#?RADIANCE\n\n-Y 16000 +X 16000\n").contains("past the limit of 536870912"));
}
