//! A file added to a folder that the binary embeds must cause a rebuild.

fn main() {
    for folder in ["migrations", "ui/dist", "examples/shop"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
