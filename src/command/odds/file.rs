//! Writes odds to a file, but never over a file that is something else.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::chart::{Format, Report};
use crate::command::Session;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::source::Span;

pub struct Target {
    path: PathBuf,
    format: Format,
    span: Span,
}

impl Target {
    /// Refuses a bad name before any time is spent on the odds.
    pub fn check(span: &Span) -> Result<Target> {
        let name = span.text().trim_matches(['"', '“', '”']);
        let path = PathBuf::from(name);
        let refuse =
            |message: String, help: &str| Diagnostic::error(Code::BadFile, message, help).at(span);
        let format = match path.extension().map(|end| end.to_ascii_lowercase()) {
            Some(end) if end == "svg" => Format::Svg,
            Some(end) if end == "csv" => Format::Csv,
            _ => {
                return Err(refuse(
                    format!("Odds cannot be written as `{name}`."),
                    "End the name with `.svg` for a picture, or `.csv` for a spreadsheet.",
                ));
            }
        };
        if !may_replace(&path, |first_line| format.began(first_line)) {
            return Err(refuse(
                format!("`{name}` already exists, and `odds` did not write it."),
                "Choose another name, or move that file out of the way.",
            ));
        }
        Ok(Target { path, format, span: span.clone() })
    }

    pub fn write(&self, session: &mut Session, report: &Report) -> Result<()> {
        let written = session.write_file(&self.path, &self.format.draw(report));
        written.map_err(|error| error.at(&self.span))
    }
}

/// Whether the file is absent, or empty, or by its first line one that we wrote.
pub fn may_replace(path: &Path, is_ours: impl Fn(&str) -> bool) -> bool {
    let mut line = String::new();
    let read =
        |file: File| BufReader::new(file.take(limits::TEXT_BYTES as u64)).read_line(&mut line);
    !path.exists()
        || (path.is_file()
            && File::open(path).and_then(read).is_ok()
            && (line.is_empty() || is_ours(&line)))
}
