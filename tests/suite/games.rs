//! Every built-in game and every example pack checks clean and passes its own tests.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::cli::{Folder, run};

#[test]
fn every_built_in_game_is_sound() {
    let games = entries("rulesets").into_iter().filter(|path| path.is_dir());
    let names: Vec<_> = games.map(|path| path.file_name().unwrap().to_owned()).collect();
    names.par_iter().for_each(|name| assert_sound(name.to_str().unwrap()));
}

#[test]
fn every_example_is_sound() {
    let is_pack = |path: &PathBuf| path.is_dir() || path.extension().is_some_and(|e| e == "rules");
    let packs = entries("examples").into_par_iter().filter(is_pack);
    packs.for_each(|path| assert_sound(path.to_str().unwrap()));
}

#[test]
fn a_spell_of_bare_figures_can_be_cast_in_elemental_magick() {
    let folder = Folder::new();
    let pack = r#"
        use elemental-magick
        spell Spark { cost = 2 * n, rolls = 4, range = 30 ft, damage = (n)d4, duration = "instant" }
        spell Ward { cost = 1, rolls = 4, duration = 1d4 rounds, when active { armor += 2 } }
        test "they use the open school" {
          let mage = new(Earth_Mage, Spark, Ward, stability = 24, place = "underground")
          let foe = new()
          rig(1)
          mage.cast(Earth_Renewal)
          assert probability(mage.cast(Spark, foe)) == 1 - (4/5)^4
          rig(1, 3, 4, 1, 2)
          mage.cast(Spark(n = 2), foe)
          mage.cast(Ward)
          assert foe.hp == 3 and mage.mana == 5 and mage.armor == 2
          assert mage.Ward.time_left == 2 rounds
        }"#;
    folder.write("spark.rules", pack);
    assert!(folder.run(&["test", "spark.rules"]).quiet().ends_with("1 passed, 0 failed\n"));
}

#[test]
fn a_chance_with_a_half_is_shown_as_a_decimal() {
    let chance = "new(intelligence = 17, intuition = 16).air_chance";
    assert_eq!(run(&["-r", "elemental-magick", "eval", chance]).quiet(), "19.5%\n");
}

fn entries(folder: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

fn assert_sound(pack: &str) {
    let checked = run(&["check", pack]);
    assert!(checked.out.ends_with(": 0 errors, 0 warnings\n"), "{}{}", checked.err, checked.out);

    let tested = run(&["test", pack]);
    assert_eq!(tested.status, 0, "{pack}\n{}{}", tested.out, tested.err);
    let summary = tested.out.lines().last().unwrap();
    let passed: usize = summary.strip_suffix(" passed, 0 failed").unwrap().parse().unwrap();
    assert!(passed > 0, "{pack} has no tests");
}
