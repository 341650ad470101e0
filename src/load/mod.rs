//! Finds packs, reads them, and folds them into one ruleset, each after those that it uses.

mod built_in;
mod files;
mod loader;
mod place;
mod text;
mod typed;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

pub use built_in::{built_in, built_in_files};
pub use text::{read_text, shown};

use crate::diagnostic::Diagnostic;
use crate::ids::PackId;
use crate::ruleset::Ruleset;
use crate::syntax::ast;
use loader::{Loader, Pack};
use typed::Typed;

/// The loaded rules, and what is needed to load them again. Loading more gives a new library.
#[derive(Clone)]
pub struct Library {
    pub rules: Arc<Ruleset>,
    requested: Vec<String>,
    packs: Vec<Arc<Pack>>,
    /// Every file of the user's that was read, those of broken packs included.
    paths: Vec<PathBuf>,
    typed: Typed,
}

/// The outcome of loading. If it has [`failed`](Loaded::failed), its library must not be played.
pub struct Loaded {
    pub library: Library,
    /// By file and place.
    pub diagnostics: Vec<Box<Diagnostic>>,
    /// The packs asked for.
    pub packs: Vec<PackId>,
    /// The ruleset was built afresh, so ids from the old one mean nothing in it.
    pub renumbered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Built-in games skip their tests and the static checks.
    Play,
    /// Everything, with scripts compiled and with warnings, for the packs asked for.
    Check,
}

impl Library {
    /// The prelude alone.
    pub fn new() -> Library {
        Loader::fresh(Depth::Play).finish().library
    }

    /// Adds built-in games, folders or files. One that is already loaded is not loaded again.
    pub fn with(&self, packs: &[String], depth: Depth) -> Loaded {
        let mut loader = Loader::over(self, depth);
        loader.request(packs);
        loader.finish()
    }

    /// The rules up to and including `pack`, and the same rules without it, whose ids hold in both.
    /// Every game comes with its tests. There is no second library if `pack` could not be added,
    /// or is only a file of one of the `others`.
    pub fn around(pack: &str, others: &[String]) -> (Loaded, Option<Library>) {
        Loader::fresh(Depth::Play).around(pack, others)
    }

    pub fn is_built_in(&self, id: PackId) -> bool {
        self.packs.iter().any(|pack| pack.is_built_in(id))
    }

    /// Adds what was typed at the prompt. A name that was typed before is replaced.
    pub fn define(&self, items: Vec<ast::Item>) -> Loaded {
        if let Some(typed) = self.typed.replacing(&items) {
            return self.rebuild(typed, &self.packs);
        }
        let mut loader = Loader::over(self, Depth::Play);
        loader.add_typed(items);
        loader.finish()
    }

    /// Reads every pack again, and lays what was typed over them.
    pub fn reload(&self) -> Loaded {
        self.rebuild(self.typed.clone(), &[])
    }

    /// The packs asked for, in a form that [`Library::with`] accepts.
    pub fn requested(&self) -> &[String] {
        &self.requested
    }

    /// The user's files from which the rules came.
    pub fn files(&self) -> Vec<PathBuf> {
        self.paths.clone()
    }

    /// Starts again from the prelude. The text of `remembered` packs is not read again.
    fn rebuild(&self, typed: Typed, remembered: &[Arc<Pack>]) -> Loaded {
        let mut loader = Loader::fresh(Depth::Play);
        loader.remembered = remembered.to_vec();
        loader.request(&self.requested);
        for items in typed.into_layers() {
            loader.add_typed(items);
        }
        Loaded { renumbered: true, ..loader.finish() }
    }
}

impl Default for Library {
    fn default() -> Library {
        Library::new()
    }
}

impl Loaded {
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.is_error())
    }
}
