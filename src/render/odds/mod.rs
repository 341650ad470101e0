//! Draws the answer to `odds`.

mod bars;
mod curve;
mod grid;
mod json;

pub use json::json;

use super::style::{FAINT, Look, NOTICE, PLAIN};
use crate::chart::{Form, Report};

pub fn text(report: &Report, width: usize, colour: bool) -> String {
    let look = Look { width, colour };
    let mut out = match &report.form {
        Form::Once(sides) => bars::draw(&report.rolls, sides, look),
        Form::Sweep { variable, steps, .. } => curve::draw(report, variable, steps, look),
    };
    let sampled = report.all_odds().iter().any(|odds| odds.samples.is_some());
    for note in report.notes() {
        out += &look.wrap(&look.paint(if sampled { NOTICE } else { FAINT }, &note), "", "  ");
    }
    if let Some(file) = &report.file {
        out += &look.wrap(&look.paint(PLAIN, &format!("Wrote {file}.")), "", "  ");
    }
    out
}
