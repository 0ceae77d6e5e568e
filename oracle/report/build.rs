//! Finds the source of `physics`, which the page shows.

use std::path::PathBuf;

fn main() {
    let here = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    // A package holds a copy of what the link points at. On Windows, git writes a link as a file.
    let folder = match here.join("physics") {
        link if link.is_dir() => link,
        _ => here.join("../../physics/src"),
    };
    println!("cargo::rustc-env=PHYSICS_SOURCE={}", folder.display());
    println!("cargo::rerun-if-changed={}", folder.display());
}
