fn main() {
    // Cargo sees edits to embedded files by itself, but not files that are added.
    println!("cargo::rerun-if-changed=data");
}
