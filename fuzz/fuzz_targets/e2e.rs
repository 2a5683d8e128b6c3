//! The fields of an e2e-coref line.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    triad_fuzz::converts(&[br#"{"doc_key":"#, bytes].concat());
});
