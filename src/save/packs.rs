//! How a save records its packs: a built-in game by name, any other by its path from the save.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::document::{Word, unplaced};
use crate::load::built_in_files;

pub fn recorded(pack: &str, save: &Path) -> Word {
    let from_save = || {
        let pack = fs::canonicalize(pack).ok()?;
        let folder = fs::canonicalize(Path::new(".").join(save.parent()?)).ok()?;
        let (up, common) = folder.ancestors().enumerate().find(|(_, at)| pack.starts_with(at))?;
        let start: PathBuf = if up == 0 { ".".into() } else { vec![".."; up].iter().collect() };
        Some(shown(&start.join(pack.strip_prefix(common).ok()?)))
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

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
