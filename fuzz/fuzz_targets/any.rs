//! A whole file, with its packing, its encoding and the telling of its format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    triad_fuzz::converts(bytes);
});
