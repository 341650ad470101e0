//! The `lorewright` program.

fn main() -> std::process::ExitCode {
    lorewright::main()
}
