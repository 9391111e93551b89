//! Valid DXIL text with a few edits, which gets past the parser and so exercises the validator.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::check_dxil(bytes));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    fuzz::mutate_dxil(data, size, max_size, seed)
});
