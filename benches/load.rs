//! Loading a pack of many spells, and many small packs over a large game.

use std::fmt::Write;
use std::process::{Command, Stdio};

use divan::Bencher;
use lorewright::Session;
use tempfile::TempDir;

/// The allocator that the program runs with.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SPELLS: [usize; 2] = [1_000, 10_000];

const CORE: &str = r#"
rolled might = 3d6
stat focus = might + level
pool mana = might * level
kind spell {
  stat circle: number
  stat cost = circle * 2
  stat range: distance or "touch" = "touch"
  stat duration: time = 0
  stat damage: dice = 0
}
race Human { focus += 1 }
action cast(s: spell) { requires mana >= s.cost; mana -= s.cost; roll s.damage }
"#;

fn main() {
    divan::main();
}

/// A folder that holds `game.rules`, with this many spells in the one file.
fn game_of(spells: usize) -> TempDir {
    let mut text = String::from(CORE);
    for n in 0..spells {
        let (circle, feet, sides) = (n % 9 + 1, n % 12 * 10 + 10, n % 5 * 2 + 4);
        let written = writeln!(
            text,
            "spell \"Spell {n}\" {{\n  summary = \"Spell number {n} of the book.\"\n  \
             circle = {circle}\n  range = {feet} ft * level\n  duration = {circle} minutes\n  \
             damage = {circle}d{sides} + focus\n}}"
        );
        assert!(written.is_ok());
    }
    let folder = TempDir::new().unwrap_or_else(|error| fail(error));
    write(&folder, "game.rules", &text);
    folder
}

fn write(folder: &TempDir, name: &str, text: &str) -> String {
    std::fs::write(folder.path().join(name), text).unwrap_or_else(|error| fail(error));
    path(folder, name)
}

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).display().to_string()
}

fn fail(error: std::io::Error) -> ! {
    eprintln!("{error}");
    std::process::exit(1)
}

fn session(packs: &[String]) -> Session {
    let mut session = Session::new(1);
    let reply = session.load(&packs.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(reply.is_ok(), "{}", reply.text());
    session
}

fn run(session: &mut Session, line: &str) {
    let reply = session.run(line);
    assert!(reply.is_ok(), "{}", reply.text());
}

/// Reading, parsing, resolving and checking.
#[divan::bench(args = SPELLS, sample_count = 10)]
fn pack_of_spells(bencher: Bencher, spells: usize) {
    let folder = game_of(spells);
    bencher.bench_local(|| session(&[path(&folder, "game.rules")]));
}

/// A thousand reads. Each is of a new what-if character, so that none is answered from a cache.
#[divan::bench(args = SPELLS, sample_count = 50)]
fn reading_a_stat(bencher: Bencher, spells: usize) {
    let folder = game_of(spells);
    let mut session = session(&[path(&folder, "game.rules")]);
    run(&mut session, "new Mira: human");
    let line = "for n in 1..1000 { self(level = n).Spell_500.damage }";
    bencher.bench_local(|| run(&mut session, line));
}

/// A game of 2,000 spells under this many packs of 20 changes each.
#[divan::bench(args = [0, 50], sample_count = 20)]
fn house_packs(bencher: Bencher, count: usize) {
    let folder = game_of(2_000);
    let packs = with_house_packs(&folder, count);
    bencher.bench_local(|| session(&packs));
}

/// Reading that game and 50 such packs again, with a character at the table.
#[divan::bench(sample_count = 10)]
fn reload_of_house_packs(bencher: Bencher) {
    let folder = game_of(2_000);
    let mut session = session(&with_house_packs(&folder, 50));
    run(&mut session, "new Mira: human");
    bencher.bench_local(|| run(&mut session, "reload"));
}

/// The whole program, comparing the last of 50 such packs with all the rest.
#[divan::bench(sample_count = 10)]
fn diff_of_a_house_pack(bencher: Bencher) {
    let folder = game_of(2_000);
    let packs = with_house_packs(&folder, 50);
    let mut command = Command::new(env!("CARGO_BIN_EXE_lorewright"));
    command.args(packs.iter().flat_map(|pack| ["-r", pack])).stdout(Stdio::null());
    command.args(["diff", &packs[50], "new(Human).Spell_999.damage"]);
    bencher.bench_local(|| assert!(command.status().is_ok_and(|status| status.success())));
}

/// The paths of the game and of this many packs over it.
fn with_house_packs(folder: &TempDir, count: usize) -> Vec<String> {
    let mut packs = vec![path(folder, "game.rules")];
    for pack in 0..count {
        let changes = (pack * 20..pack * 20 + 20)
            .map(|n| format!("change spell Spell_{n} {{ damage = old + 1d6; cost += 1 }}\n"));
        let text = format!("use \"game\"\n{}", changes.collect::<String>());
        packs.push(write(folder, &format!("house-{pack}.rules"), &text));
    }
    packs
}
