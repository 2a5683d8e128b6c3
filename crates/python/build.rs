//! Passes on what `triad-models` needs in order to find libtorch.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let arguments = std::env::var("DEP_TRIAD_MODELS_LINK_ARGUMENTS").unwrap_or_default();
    for argument in arguments.split_terminator('\t') {
        println!("cargo::rustc-link-arg={argument}");
    }
}
