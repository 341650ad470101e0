//! The odds of the expressions asked about, before and after.

use serde_json::{Value as Json, json};

use super::figure::{Figure, Shift};
use crate::character::CharRef;
use crate::chart;
use crate::command::{Block, Line, Page, Session, Tone};
use crate::diagnostic::{Code, Result};
use crate::eval::Odds;
use crate::source::Span;

/// One expression for one subject.
#[derive(Default, PartialEq)]
struct Comparison {
    shifts: Vec<Shift>,
    notes: Vec<String>,
    assumptions: Vec<String>,
}

pub fn add(
    page: &mut Page,
    before: &mut Session,
    after: &mut Session,
    cast: &[(CharRef, CharRef)],
    expressions: &[String],
) -> Result<()> {
    let (mut lines, mut data, mut notes) = (Vec::new(), Vec::new(), indexmap::IndexSet::new());
    for expression in expressions {
        let text = Span::whole("expression", expression).trim();
        for (who, comparison) in for_each_subject(before, after, cast, &text)? {
            let title =
                who.as_ref().map_or(text.text().into(), |who| format!("{who}'s {}", text.text()));
            for shift in &comparison.shifts {
                let part = if shift.label.is_empty() {
                    String::new()
                } else {
                    format!(", {}", shift.label)
                };
                lines.push(Line(
                    [Line::from(format!("{title}{part}: ")).0, shift.line().0].concat(),
                ));
            }
            data.push(json!({
                "roll": text.text(),
                "character": who,
                "results": comparison.shifts.iter().map(Shift::data).collect::<Json>(),
                "assumptions": comparison.assumptions,
            }));
            notes.extend(comparison.notes);
        }
    }
    page.section("Odds", Block::Items(lines));
    notes.into_iter().for_each(|note| page.paragraph(Line::new(Tone::Faint, note)));
    page.set("odds", data);
    Ok(())
}

/// Once if the subject makes no difference, and otherwise for each character.
fn for_each_subject(
    before: &mut Session,
    after: &mut Session,
    cast: &[(CharRef, CharRef)],
    text: &Span,
) -> Result<Vec<(Option<String>, Comparison)>> {
    let alone = compare(odds(before, None, text), odds(after, None, text));
    let (mut each, mut failure) = (Vec::new(), None);
    for (was, is) in cast {
        match compare(odds(before, Some(was), text), odds(after, Some(is), text)) {
            Ok(comparison) => each.push((Some(is.to_string()), comparison)),
            Err(error) if error.code == Code::Interrupted => return Err(error),
            Err(error) => {
                let figure = Some(Figure::error(&error));
                let shift = Shift { label: String::new(), before: figure.clone(), after: figure };
                each.push((
                    Some(is.to_string()),
                    Comparison { shifts: vec![shift], ..Comparison::default() },
                ));
                failure = Some((failure.map_or(1, |(count, _)| count + 1), error));
            }
        }
    }
    match (alone, failure) {
        (Ok(alone), _) if each.iter().all(|(_, own)| *own == alone) => Ok(vec![(None, alone)]),
        (Err(mut error), _) if cast.is_empty() => {
            if error.code == Code::NoCharacter {
                error.help =
                    "Give a saved character with `-c FILE`, or make one in place with `new(…)`."
                        .into();
            }
            Err(error)
        }
        (_, Some((count, error))) if count == cast.len() => Err(error),
        _ => Ok(each),
    }
}

fn odds(session: &mut Session, subject: Option<&CharRef>, text: &Span) -> Result<Odds> {
    session.state.subject = subject.cloned();
    let formula = session.formula(text)?;
    session.look(|machine| machine.odds(&formula, subject, &[])).map_err(|error| error.at(text))
}

/// An error on one side only is itself a finding: the pack added or broke something.
fn compare(before: Result<Odds>, after: Result<Odds>) -> Result<Comparison> {
    let (before, after) = match (before, after) {
        (Err(error), _) | (_, Err(error)) if error.code == Code::Interrupted => return Err(error),
        (Err(_), Err(error)) => return Err(error),
        both => both,
    };
    let mut shifts = Shift::of_odds(before.as_ref().ok(), after.as_ref().ok());
    for shift in &mut shifts {
        if let Err(error) = &before {
            shift.before = Some(Figure::error(error));
        }
        if let Err(error) = &after {
            shift.after = Some(Figure::error(error));
        }
    }
    let sides: Vec<&Odds> = before.iter().chain(&after).collect();
    let assumptions = chart::assumptions(&sides).into_iter().map(String::from).collect();
    Ok(Comparison { shifts, notes: chart::notes(&sides), assumptions })
}
