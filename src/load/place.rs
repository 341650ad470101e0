//! Works out which pack a name on the command line, or after `use`, means.

use std::fs;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::built_in::{built_in, game_named};
use super::files::{holds_rules, is_rules, misnamed};
use super::text::{shown, unreadable};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::name::{Key, Name, nearest};

/// Where a pack is. Two spellings of one path are the same place.
#[derive(Clone, Debug)]
pub enum Place {
    BuiltIn(&'static str),
    Disk {
        /// As the user wrote it, from the working folder.
        written: PathBuf,
        real: PathBuf,
    },
}

/// Which meaning wins when a name fits both a built-in game and a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefer {
    BuiltIn,
    Path,
}

impl Place {
    /// A built-in game, or from `folder` a folder, a file, or a file less its `.rules`.
    pub fn find(name: &str, folder: &Path, prefer: Prefer) -> Result<Place> {
        let game = game_named(name);
        if let (Some(game), Prefer::BuiltIn) = (game, prefer) {
            return Ok(Place::BuiltIn(game));
        }
        let with = |ending: &str| existing(folder, &format!("{name}{ending}"));
        // Looking for another spelling reads the whole folder, so that is put off.
        let only_file =
            !folder.join(name).exists() && folder.join(format!("{name}.rules")).exists();
        let exact = if name.is_empty() || only_file { None } else { with("") };
        let is_pack =
            |path: &PathBuf| if path.is_dir() { holds_rules(path) } else { is_rules(path) };
        let path = exact.clone().filter(is_pack).or_else(|| with(".rules"));
        if let (None, Some(game)) = (&path, game) {
            return Ok(Place::BuiltIn(game));
        }
        let written = (path.or(exact))
            .or_else(|| with(".txt").filter(|_| is_rules(Path::new(name))))
            .or_else(|| with(".rules.txt"))
            .ok_or_else(|| unknown(name, folder))?;
        let real = fs::canonicalize(&written).map_err(|error| unreadable(&written, &error))?;
        if real.is_dir() || (real.is_file() && is_rules(&real)) {
            Ok(Place::Disk { written, real })
        } else {
            Err(misnamed(&written))
        }
    }

    /// The pack's name in listings: the game's, the folder's, or the file's without `.rules`.
    pub fn name(&self) -> String {
        match self {
            Place::BuiltIn(game) => (*game).into(),
            Place::Disk { real, .. } => {
                let name = if real.is_dir() { real.file_name() } else { real.file_stem() };
                name.unwrap_or_default().to_string_lossy().into()
            }
        }
    }

    /// What finds it again from the working folder.
    pub fn address(&self) -> String {
        match self {
            Place::BuiltIn(game) => (*game).into(),
            Place::Disk { written, .. } => {
                let path = shown(written);
                if game_named(&path).is_some() { format!("./{path}") } else { path }
            }
        }
    }

    /// Whether `other` is this pack's own folder, or one of the files in it.
    pub fn includes(&self, other: &Place) -> bool {
        match (self, other) {
            (Place::Disk { real: folder, .. }, Place::Disk { real, .. }) if folder.is_dir() => {
                real == folder || (real.starts_with(folder) && real.is_file())
            }
            _ => false,
        }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        match (self, other) {
            (Place::BuiltIn(a), Place::BuiltIn(b)) => a == b,
            (Place::Disk { real: a, .. }, Place::Disk { real: b, .. }) => a == b,
            _ => false,
        }
    }
}

/// A note for one who names a built-in game while a folder of rules here has the same name.
pub fn hidden_folder(name: &str) -> Option<Box<Diagnostic>> {
    (game_named(name).is_some() && holds_rules(Path::new(name))).then(|| {
        Diagnostic::note(
            Code::HiddenFolder,
            format!("`{name}` means the built-in game, not the folder of that name here."),
            format!("For the folder, write `./{name}`."),
        )
    })
}

/// The path that `name` leads to from `folder`. Packs travel between systems that mind letter case
/// and the direction of slashes and systems that do not, so neither matters here.
fn existing(folder: &Path, name: &str) -> Option<PathBuf> {
    let folded = |name: &str| -> String { name.to_lowercase().nfc().collect() };
    let direct = folder.join(name);
    if direct.exists() {
        return Some(direct);
    }
    let mut path = folder.to_path_buf();
    for component in Path::new(&name.replace('\\', "/")).components() {
        if path.join(component).exists() || !matches!(component, Component::Normal(_)) {
            path.push(component);
        } else {
            let wanted = folded(&component.as_os_str().to_string_lossy());
            path.push(names_in(&path).filter(|name| folded(name) == wanted).min()?);
        }
    }
    path.exists().then_some(path)
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

fn unknown(name: &str, folder: &Path) -> Box<Diagnostic> {
    let (within, last) = name
        .rsplit_once('/')
        .map_or(("", name), |(_, last)| (name.strip_suffix(last).unwrap_or_default(), last));
    let beside = folder.join(within);
    let games: Vec<&str> = built_in().into_iter().map(|(game, _)| game).collect();
    let known: Vec<Name> = names_in(&beside)
        .filter(|name| is_rules(Path::new(name)) || beside.join(name).is_dir())
        .filter(|name| !name.starts_with('.'))
        .map(|name| {
            let short = Path::new(&name).file_stem().filter(|_| !is_rules(Path::new(last)));
            let key = Key::new(short.and_then(|stem| stem.to_str()).unwrap_or(&name));
            Name { text: name.as_str().into(), key }
        })
        .chain(games.iter().filter(|_| within.is_empty()).map(|game| Name::new(game)))
        .collect();
    let help = match nearest(&Key::new(last), &known) {
        Some(near) => format!("Did you mean `{within}{near}`?"),
        None => format!(
            "Give the path of a `.rules` file or of a folder of them, or name a built-in game: {}.",
            games.iter().map(|game| format!("`{game}`")).collect::<Vec<_>>().join(", ")
        ),
    };
    let message = if folder.as_os_str().is_empty() {
        format!("There is no game, folder or file called `{name}`.")
    } else {
        format!(
            "There is no game called `{name}`, and no such file or folder in `{}`.",
            shown(folder)
        )
    };
    Diagnostic::error(Code::UnknownPack, message, help)
}
