//! Lists and reads the files of one pack.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::built_in::{built_in_files, matches};
use super::place::Place;
use super::text::{read_text, shown, unreadable};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::Item;
use crate::syntax::{Parsed, parse_file, parse_matched};

#[derive(Clone)]
pub struct File {
    pub text: Span,
    /// Where it really is, unless it is built in.
    pub real: Option<PathBuf>,
    /// What the grammar matched in it, if it is built in.
    matches: Option<&'static [u8]>,
}

impl File {
    pub fn parse(&self) -> Parsed<Vec<Item>> {
        let ready = self.matches.and_then(|matches| parse_matched(&self.text, matches));
        ready.unwrap_or_else(|| parse_file(&self.text))
    }
}

/// What could be read of a pack, and what is wrong with the rest.
#[derive(Default)]
pub struct Contents {
    pub files: Vec<File>,
    /// Those that could not be read are here too.
    pub paths: Vec<PathBuf>,
    pub diagnostics: Vec<Box<Diagnostic>>,
}

/// `with_tests` says whether a built-in game's `tests/` folder is wanted.
pub fn read(place: &Place, with_tests: bool) -> Contents {
    let mut contents = Contents::default();
    match place {
        Place::BuiltIn(game) => {
            let files = built_in_files(game).unwrap_or_default().into_iter();
            let matches = matches();
            contents.files = files
                .filter(|(path, _)| with_tests || !path.starts_with("tests/"))
                .map(|(path, text)| Span::uncopied(&format!("{game}/{path}"), text.into()))
                .map(|text| File { matches: matches.get(text.file()).copied(), text, real: None })
                .collect();
        }
        Place::Disk { written, real } if real.is_dir() => {
            if let Err(error) = contents.add_folder(written) {
                contents.diagnostics.push(error);
            }
        }
        Place::Disk { written, .. } => contents.add_file(written),
    }
    contents
}

impl Contents {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let too_large = |what: String| {
            let message = format!("The folder `{}` holds more than {what}.", shown(folder));
            Diagnostic::error(Code::TooLarge, message, "Name the folder of just one pack.")
        };
        let (mut paths, mut strays, mut bytes) = (Vec::new(), Vec::new(), 0);
        for (count, entry) in walk(folder).enumerate() {
            if count >= limits::FOLDER_ENTRIES {
                return Err(too_large(format!("{} files", limits::FOLDER_ENTRIES)));
            }
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(folder).to_path_buf();
                unreadable(&path, &error.into())
            })?;
            let path = entry.path();
            if entry.file_type().is_dir() {
                continue;
            } else if is_rules(path) {
                bytes += fs::metadata(path).map_or(0, |metadata| metadata.len());
                paths.push(entry.into_path());
            } else if meant_name(path).is_some_and(|meant| !meant.exists()) {
                strays.push(entry.into_path());
            }
        }
        if bytes > limits::PACK_BYTES as u64 {
            return Err(too_large(format!("{} MB of rules", limits::PACK_BYTES >> 20)));
        }
        if paths.is_empty() && strays.is_empty() {
            return Err(Diagnostic::error(
                Code::NoRules,
                format!("The folder `{}` has no rules in it.", shown(folder)),
                "Rules go in text files whose names end in `.rules`, such as `house.rules`.",
            ));
        }
        for stray in strays {
            let mut diagnostic = misnamed(&stray);
            if !paths.is_empty() {
                diagnostic.severity = Severity::Warning;
            }
            self.diagnostics.push(diagnostic);
        }
        paths.sort_by_cached_key(|path| reading_order(path));
        paths.iter().for_each(|path| self.add_file(path));
        Ok(())
    }

    fn add_file(&mut self, path: &Path) {
        let read = || -> Result<File> {
            let real = fs::canonicalize(path).map_err(|error| unreadable(path, &error))?;
            // A link must not show a stranger's pack some other file, nor a pipe hang it.
            if !(real.is_file() && is_rules(&real)) {
                return Err(misnamed(path));
            }
            Ok(File { text: plain(read_text(path)?)?, real: Some(real), matches: None })
        };
        self.paths.push(path.to_path_buf());
        match read() {
            Ok(file) => self.files.push(file),
            Err(error) => self.diagnostics.push(error),
        }
    }
}

/// Everything in a folder but the hidden files and those that editors and archivers leave there.
fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    WalkDir::new(folder).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with(['.', '~']) || name == "__MACOSX")
    })
}

/// Refuses a file that would give a baffling syntax error on every line.
fn plain(file: Span) -> Result<Span> {
    let name = file.file();
    if file.text().starts_with(r"{\rtf") {
        return Err(Diagnostic::error(
            Code::BadFile,
            format!("`{name}` was saved as rich text, with fonts and styles."),
            "Save it as plain text. In TextEdit, first choose Format, then Make Plain Text.",
        ));
    }
    if file.text().contains('\0') {
        return Err(Diagnostic::error(
            Code::NotUnicode,
            format!("`{name}` is not plain text."),
            "Open it in a plain text editor, choose Save As, and save it as UTF-8.",
        ));
    }
    Ok(file)
}

pub fn holds_rules(folder: &Path) -> bool {
    walk(folder).take(limits::FOLDER_ENTRIES).flatten().any(|entry| is_rules(entry.path()))
}

pub fn is_rules(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules"))
}

/// Files load in the order of their paths, whatever their letter case.
pub fn reading_order(path: &Path) -> (Vec<String>, PathBuf) {
    (path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect(), path.to_path_buf())
}

/// `house.rules` for `house.rules.txt`, and for the like from a word processor.
fn meant_name(path: &Path) -> Option<PathBuf> {
    let ending = path.extension()?.to_ascii_lowercase();
    let meant = path.with_extension("");
    (["txt", "rtf", "doc", "docx", "odt"].iter().any(|added| ending == *added) && is_rules(&meant))
        .then_some(meant)
}

/// Says why a file is not read as rules.
pub fn misnamed(path: &Path) -> Box<Diagnostic> {
    let name = shown(path);
    let (message, help) = match meant_name(path) {
        Some(meant) => (
            format!(
                "`{name}` is not read as rules, because `.{}` was added to its name.",
                path.extension().unwrap_or_default().to_string_lossy()
            ),
            format!(
                "Save it as plain text named `{}`. In Notepad, set \"Save as type\" to \"All files\".",
                meant.file_name().unwrap_or_default().to_string_lossy()
            ),
        ),
        None if is_rules(path) => (
            format!("`{name}` stands for something that is not a `.rules` file."),
            "Put an ordinary text file in its place.".into(),
        ),
        None => (
            format!("`{name}` is not read as rules, because its name does not end in `.rules`."),
            format!("If it holds rules, rename it `{}`.", shown(&path.with_extension("rules"))),
        ),
    };
    Diagnostic::error(Code::WrongExtension, message, help)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::built_in;

    #[test]
    fn a_built_in_file_reads_as_its_text_does() {
        for (game, _) in built_in() {
            for file in read(&Place::BuiltIn(game), true).files {
                let ready = parse_matched(&file.text, file.matches.unwrap()).unwrap();
                let afresh = parse_file(&file.text);
                assert_eq!(format!("{:?}", ready.tree), format!("{:?}", afresh.tree));
            }
        }
    }
}
