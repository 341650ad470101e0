//! Answers lines as a chat bot would: only those that start with `!`.
//!
//! ```text
//! echo '!odds 2d20kh1 >= 15' | cargo run --example chat_bot -- elemental-magick
//! ```

use std::io::{self, BufRead};
use std::process::ExitCode;

use lorewright::Session;

fn main() -> ExitCode {
    let packs: Vec<String> = std::env::args().skip(1).collect();
    let packs: Vec<&str> = packs.iter().map(String::as_str).collect();

    let mut session = Session::new(rand::random());
    let loaded = session.load(&packs);
    if !loaded.is_ok() {
        eprint!("{}", loaded.text());
        return ExitCode::FAILURE;
    }
    // Anyone in the channel can type, so keep them from this computer's files.
    session.forbid_files();

    for message in io::stdin().lock().lines().map_while(Result::ok) {
        if let Some(line) = message.strip_prefix('!') {
            print!("{}", session.run(line).text());
        }
    }
    ExitCode::SUCCESS
}
