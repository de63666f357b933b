//! Gives a shared library the name by which programs ask for it, whichever alias they linked.

fn main() {
    let name = std::env::var("CARGO_MANIFEST_LINKS").expect("the manifest names the library");
    // Threads and their destructors run its code, so dlclose must leave it loaded.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,lib{name}.so,-z,nodelete");
    println!("cargo::rerun-if-env-changed=CARGO_MANIFEST_LINKS");
}
