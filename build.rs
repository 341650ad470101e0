//! The built-in games are compiled in, so a change to one must rebuild the program.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
}
