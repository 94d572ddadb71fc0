#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| redcar_fuzz::read(bytes, Some(redcar::format::Format::Poj)));
