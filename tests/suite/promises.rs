//! What every later version must keep. Add to these pins; never alter one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use crate::cli::{Folder, TOUR};

const MOD: &str = "\
race Sprite { might = 1d6 }
remove skill WP_Lance
change stat carry = old * 2
change rule critical(natural) = natural >= 19
change spell Fire_Ball { circle = old + 1; damage = old + 1d6 }
change spell where circle > 99 { cost = 1 }
test \"fails\" { assert new().level == 2 }";

const PARTY: [&str; 3] = [
    "new Ilsa: human, hedge mage",
    "new Rurik: troll, knight, might = 18",
    "apply Bless to self lasting 2 rounds",
];

/// Keys whose own keys are a game's names.
const NAMED_BY_THE_GAME: [&str; 3] = ["stats", "pools", "fields"];

/// `replies.json` has a sample of each sort of reply, in which only the keys and types count.
#[test]
fn json_replies_keep_their_keys_and_each_key_has_one_type() {
    let folder = Folder::new();
    folder.write("mod.rules", &format!("use {TOUR:?}\n{MOD}"));
    let at_the_table = |line: &str| {
        let options = ["--json", "--seed", "1", "-r", "mod.rules", "eval"];
        folder.run(&[&options[..], &PARTY, &[line]].concat())
    };
    assert_eq!(at_the_table("save rurik.toml").status, 0);

    let pins: Vec<Json> = serde_json::from_str(include_str!("../promises/replies.json")).unwrap();
    let (mut broken, mut types) = (Vec::new(), BTreeMap::new());
    for pin in &pins {
        let run = match pin["arguments"].as_array() {
            Some(words) => {
                let words = words.iter().map(|word| word.as_str().unwrap());
                folder.run(&["--json"].into_iter().chain(words).collect::<Vec<_>>())
            }
            None => at_the_table(pin["line"].as_str().unwrap()),
        };
        let found = shape(&run.objects().pop().unwrap(), &[]);
        for (path, ty) in shape(&pin["reply"], &[]).difference(&found) {
            broken.push(format!("{} {}: no {ty} at {path:?}", pin["line"], pin["arguments"]));
        }
        for (path, ty) in found.into_iter().filter(|(_, ty)| *ty != "null") {
            let key = match &path[..] {
                [.., outer, _] if NAMED_BY_THE_GAME.contains(&outer.as_str()) => continue,
                [.., key] if key != "[]" => key.clone(),
                _ => continue,
            };
            let first = *types.entry(key.clone()).or_insert(ty);
            broken.extend((first != ty).then(|| format!("`{key}` is both {first} and {ty}")));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

/// The path to every value, and its type.
fn shape(value: &Json, path: &[String]) -> BTreeSet<(Vec<String>, &'static str)> {
    let inner = |key: &str, value| shape(value, &[path, &[key.to_owned()]].concat());
    let (ty, mut all) = match value {
        Json::Null => ("null", BTreeSet::new()),
        Json::Bool(_) => ("boolean", BTreeSet::new()),
        Json::Number(_) => ("number", BTreeSet::new()),
        Json::String(_) => ("string", BTreeSet::new()),
        Json::Array(items) => ("array", items.iter().flat_map(|it| inner("[]", it)).collect()),
        Json::Object(keys) => {
            ("object", keys.iter().flat_map(|(key, it)| inner(key, it)).collect())
        }
    };
    all.insert((path.to_vec(), ty));
    all
}
