//! Containers and bare bitcode.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = compiler::disassemble(compiler::Input { name: "input.dxil", bytes });
    fuzz::check("input.dxil", bytes, "");
});
