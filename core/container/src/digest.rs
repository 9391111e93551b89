//! The digest in a container's header, without which Direct3D refuses it.

const BLOCK: usize = 64;

/// MD5's rounds over `data`. The padding is not MD5's: the last block starts with the length in bits,
/// and ends with twice the length in bytes, plus one.
pub(crate) fn container_digest(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    let (blocks, tail) = data.as_chunks::<BLOCK>();
    md5::block_api::compress(&mut state, blocks);

    let mut padding = [[0; BLOCK]; 2];
    let shares_last_block = tail.len() < BLOCK - 8;
    let start = if shares_last_block { BLOCK + 4 } else { 0 };
    let flat = padding.as_flattened_mut();
    flat[start..][..tail.len()].copy_from_slice(tail);
    flat[start + tail.len()] = 0x80;
    let length = data.len() as u32;
    padding[1][..4].copy_from_slice(&(length << 3).to_le_bytes());
    padding[1][BLOCK - 4..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    md5::block_api::compress(&mut state, &padding[usize::from(shares_last_block)..]);

    let mut digest = [0; 16];
    digest.copy_from_slice(state.map(u32::to_le_bytes).as_flattened());
    digest
}
