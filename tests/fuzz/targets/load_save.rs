#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| lorewright::fuzz::load_save(input));
