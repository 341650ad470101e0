//! The games that are compiled into the program: the folders of `rulesets/`.

use std::path::Path;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::files::{is_rules, reading_order};
use super::text::shown;
use crate::name::Key;

static RULESETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/rulesets");
/// For each of those files, its path and what the grammar matched in it, from `build.rs`.
static MATCHES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/matches"));

/// Each game's name, and one line about it: the first comment in its `game.rules`.
pub fn built_in() -> Vec<(&'static str, &'static str)> {
    let about = |game: &Dir<'static>| -> Option<&'static str> {
        let text = RULESETS.get_file(game.path().join("game.rules"))?.contents_utf8()?;
        let comment = |line: &'static str| line.strip_prefix("//").or(line.strip_prefix('#'));
        text.lines().find_map(comment).map(str::trim)
    };
    let mut games: Vec<_> = (RULESETS.dirs())
        .filter_map(|game| Some((game.path().to_str()?, about(game).unwrap_or_default())))
        .collect();
    games.sort_unstable();
    games
}

/// A game's files in the order in which they load: the path within the game, and the text.
pub fn built_in_files(name: &str) -> Option<Vec<(String, &'static str)>> {
    let game = RULESETS.get_dir(game_named(name)?)?;
    let mut files = Vec::new();
    let mut folders = vec![game];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files().filter(|file| is_rules(file.path())) {
            let path = file.path().strip_prefix(game.path()).ok()?;
            files.push((shown(path), file.contents_utf8()?));
        }
    }
    files.sort_by_cached_key(|(path, _)| reading_order(Path::new(path)));
    Some(files)
}

/// What the grammar matched in each built-in file, by a path that starts with its game.
pub(super) fn matches() -> FxHashMap<&'static str, &'static [u8]> {
    postcard::from_bytes(MATCHES).unwrap_or_default()
}

/// The game that a name means, in any letter case and with `_` or `-`. A path means none.
pub(super) fn game_named(name: &str) -> Option<&'static str> {
    if name.contains(['.', '/', '\\']) {
        return None;
    }
    let key = Key::new(name);
    RULESETS.dirs().filter_map(|game| game.path().to_str()).find(|game| Key::new(game) == key)
}

/// For each name that starts a line after one word, as in `spell Bless {`, the games that have it.
pub(super) fn games_by_name() -> FxHashMap<Key, Vec<&'static str>> {
    let mut games: FxHashMap<Key, Vec<&str>> = FxHashMap::default();
    for (game, _) in built_in() {
        let files = built_in_files(game).unwrap_or_default();
        let lines = files.iter().flat_map(|(_, text)| text.lines());
        for line in lines.filter(|line| line.starts_with(char::is_alphabetic)) {
            let Some((_, rest)) = line.split_once(' ') else { continue };
            let name = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split([' ', '(', ':']).next(),
            };
            let known = games.entry(Key::new(name.unwrap_or_default())).or_default();
            known.extend((!known.contains(&game)).then_some(game));
        }
    }
    games
}
