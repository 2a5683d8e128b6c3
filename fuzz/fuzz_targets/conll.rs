//! The rows of a CoNLL-2012 document.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    triad_fuzz::converts(&[b"#begin document ", bytes, b"\n#end document\n"].concat());
});
