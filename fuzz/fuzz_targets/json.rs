//! The fields of a line with character offsets.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    triad_fuzz::converts(&[br#"{"id":"#, bytes].concat());
});
