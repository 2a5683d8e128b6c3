//! The lines of a CoNLL-U document.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    triad_fuzz::converts(&[b"# newdoc\n", bytes].concat());
});
