//! Every broken file in `tests/diagnostics`, and what the program says of it.
//!
//! A case is named `CODE` or `CODE--what`. `NAME.rules` is checked, and tested if it loads;
//! `NAME.lines` is run as lines at the prompt; a folder holds a `main.rules` or a `main.lines`, and
//! the files that it uses. To add one, drop it there, run the tests with `INSTA_UPDATE=always`, and
//! read the snapshot that appears beside it.

use std::path::Path;
use std::process::Command;

/// Wording that would mean nothing to someone who has never programmed.
const JARGON: [&str; 8] =
    ["i64", "Some(", "Rule::", "ImmutableString", "Dynamic", "panicked", "EOI", "os error"];

#[test]
fn each_broken_file_is_explained() {
    insta::glob!("../diagnostics", "*", |path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        // The pattern also matches the folder itself.
        if name.contains(".snap") || name == "diagnostics" {
            return;
        }
        let output = match ["main.rules", "main.lines"].iter().find(|main| path.join(main).exists())
        {
            Some(main) => explanation(path, main),
            None => explanation(path.parent().unwrap(), name),
        };
        let stem = name.split('.').next().unwrap();
        let code = stem.split("--").next().unwrap();
        let is_heading = |line: &str| line.split([' ', '[', ']', ':']).any(|word| word == code);
        assert!(output.lines().any(is_heading), "{name} should give `{code}`:\n{output}");
        assert!(!JARGON.iter().any(|word| output.contains(word)), "{name} has jargon:\n{output}");

        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("../diagnostics");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.remove_snapshot_suffix();
        settings.remove_input_file();
        settings.bind(|| insta::assert_snapshot!(name, output));
    });
}

fn explanation(folder: &Path, file: &str) -> String {
    if file.ends_with(".lines") {
        return run(folder, "run", file).1;
    }
    match run(folder, "check", file) {
        (true, checked) if has_tests(&folder.join(file)) => {
            checked + run(folder, "test", file).1.as_str()
        }
        (_, checked) => checked,
    }
}

fn has_tests(file: &Path) -> bool {
    std::fs::read_to_string(file).unwrap().contains("test \"")
}

/// Whether the command succeeded, and all that it wrote, in the order written.
fn run(folder: &Path, command: &str, file: &str) -> (bool, String) {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_lorewright"))
        .args(["--seed", "1", command, file])
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .env_remove("CLICOLOR_FORCE")
        .stdin(std::process::Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let output = std::io::read_to_string(reader).unwrap();
    let status = child.wait().unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{file} ended with {status}:\n{output}");
    (status.success(), output)
}
