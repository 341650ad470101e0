//! Draws the answer to `odds`.

mod bars;
mod curve;
mod grid;
mod json;

use std::path::PathBuf;

pub use json::json;

use super::style::{FAINT, Look, NOTICE, PLAIN};
use crate::chart::{Form, Report};

/// `files` are those that it was written to.
pub fn text(report: &Report, files: &[PathBuf], look: Look) -> String {
    let mut out = match &report.form {
        Form::Once(sides) => bars::draw(&report.rolls, sides, look),
        Form::Sweep { variable, steps, .. } => curve::draw(report, variable, steps, look),
    };
    let sampled = report.all_odds().iter().any(|odds| odds.samples.is_some());
    for note in report.notes() {
        out += &look.wrap(&look.paint(if sampled { NOTICE } else { FAINT }, &note), "", "  ");
    }
    for file in files {
        out += &look.wrap(&look.paint(PLAIN, &format!("Wrote {}.", file.display())), "", "  ");
    }
    out
}
