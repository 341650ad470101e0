//! How a save records its packs: a built-in game by name, any other by its path from the save.

use std::fs;
use std::path::{Path, PathBuf};

use super::document::{Word, unplaced};
use crate::load::{built_in_files, shown};

pub fn recorded(pack: &str, save: &Path) -> Word {
    let from_save = || {
        let pack = fs::canonicalize(pack).ok()?;
        let folder = fs::canonicalize(Path::new(".").join(save.parent()?)).ok()?;
        let way = pathdiff::diff_paths(pack, folder)?;
        // `./` keeps a folder from being read as a built-in game of the same name.
        Some(shown(&if way.starts_with("..") { way } else { Path::new(".").join(way) }))
    };
    let path = if built_in_files(pack).is_some() { None } else { from_save() };
    unplaced(path.unwrap_or_else(|| pack.into()))
}

pub fn found(pack: &str, save: &Path) -> String {
    match save.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        Some(folder) if built_in_files(pack).is_none() => {
            shown(&folder.join(pack).components().collect::<PathBuf>())
        }
        _ => pack.into(),
    }
}
