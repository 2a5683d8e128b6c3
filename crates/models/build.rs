//! Lets a program that is built with `torch` find libtorch where it was at the build.
//!
//! Link arguments do not pass from a library to its dependents, so their build scripts get these
//! in `DEP_TRIAD_MODELS_LINK_ARGUMENTS`, separated by tabs.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let (Ok(folder), Ok(_)) = (var("DEP_TCH_LIBTORCH_LIB"), var("CARGO_CFG_UNIX")) else {
        return;
    };
    let mut arguments = vec!["-Xlinker", "-rpath", "-Xlinker", &folder];
    if var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The old kind of path also serves the libraries that libtorch loads in turn.
        arguments.push("-Wl,--disable-new-dtags");
    }
    for argument in &arguments {
        println!("cargo::rustc-link-arg={argument}");
    }
    println!("cargo::metadata=link_arguments={}", arguments.join("\t"));
}
