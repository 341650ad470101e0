//! Text in; trees, codes and messages out.

mod dice;
mod expressions;
mod items;
mod limits;
mod mistakes;
mod show;
mod tokens;

use show::Show;

use super::{parse_file, parse_line};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const EXAMPLES: [&str; 3] = [
    include_str!("../../../examples/tour/game.rules"),
    include_str!("../../../examples/tour/tests.rules"),
    include_str!("../../../examples/house.rules"),
];

/// A tree, and its errors and notes.
type Outcome = (String, Vec<Box<Diagnostic>>);

fn line(text: &str) -> Outcome {
    let parsed = parse_line(&Span::whole("line", text));
    (parsed.tree.show(), parsed.diagnostics)
}

fn file(text: &str) -> Outcome {
    let parsed = parse_file(&Span::whole("file", text));
    (parsed.tree.show(), parsed.diagnostics)
}

/// Each text gives its tree, with no error and no note.
#[track_caller]
fn reads(parse: fn(&str) -> Outcome, cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(text, tree)| (text, *tree, parse(text)));
    let wrong: Vec<_> =
        outcomes.filter(|(_, tree, got)| *tree != got.0 || !got.1.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each text gives one diagnostic: its code, the text that it points at, and words that it says.
#[track_caller]
fn reports(parse: fn(&str) -> Outcome, cases: &[(&str, &str, &str, &str)]) {
    let is_right = |(text, code, place, words): &&(&str, &str, &str, &str)| {
        matches!(parse(text).1.as_slice(), [d] if d.code.to_string() == *code
            && d.span.as_ref().unwrap().text() == *place
            && format!("{} {}", d.message, d.help).contains(words))
    };
    let wrong: Vec<_> =
        cases.iter().filter(|case| !is_right(case)).map(|case| (case, parse(case.0).1)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
