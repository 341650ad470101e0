//! What has been done so far: `undo`, `transcript` and `quit`.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use super::session::State;
use super::{Block, Body, Page, Session, phrase, words};
use crate::character::World;
use crate::diagnostic::Result;
use crate::limits;
use crate::source::Span;

pub(super) struct History {
    steps: VecDeque<Step>,
    /// Lines that lead from a new session to the present state.
    script: Vec<String>,
}

/// A line that changed something. Its state shares all that the line left alone with the next.
struct Step {
    line: String,
    before: State,
    script_length: usize,
}

impl History {
    pub fn new(seed: u64) -> History {
        History { steps: VecDeque::new(), script: vec![format!("seed {seed}")] }
    }

    pub fn record(
        &mut self,
        before: State,
        after: &State,
        line: &Span,
        script: Vec<String>,
        undoable: Option<bool>,
    ) {
        if undoable.unwrap_or_else(|| differ(&before, after)) {
            if self.steps.len() == limits::UNDO_STEPS {
                self.steps.pop_front();
            }
            let line = words::one_line(line);
            self.steps.push_back(Step { line, before, script_length: self.script.len() });
        }
        self.script.extend(script);
    }
}

/// Rolling dice is no change.
fn differ(a: &State, b: &State) -> bool {
    !Arc::ptr_eq(&a.library.rules, &b.library.rules)
        || (&a.subject, &a.variables, &a.values) != (&b.subject, &b.variables, &b.values)
        || worlds_differ(&a.game.world, &b.game.world)
}

fn worlds_differ(a: &World, b: &World) -> bool {
    let states_differ = |who| {
        let (a, b) = (a.get(who), b.get(who));
        a.stamp != b.stamp || !(Arc::ptr_eq(&a.spent, &b.spent) || a.spent == b.spent)
    };
    a.stamp != b.stamp
        && ((&a.clock, &a.fight, &a.everyone) != (&b.clock, &b.fight, &b.everyone)
            || b.written().any(states_differ))
}

pub fn undo(session: &mut Session, rest: &Span) -> Result<Body> {
    let wanted = match rest.text() {
        "" => 1,
        number => number.parse::<usize>().ok().filter(|count| *count > 0).ok_or_else(|| {
            words::misuse("`undo` takes a number of lines.", "Type `undo`, or `undo 3`.").at(rest)
        })?,
    };
    let kept = session.history.steps.len().checked_sub(wanted).ok_or_else(|| {
        let message = match session.history.steps.len() {
            0 => "There is nothing to undo.".to_owned(),
            count => format!("Only {} can be undone.", words::counted(count, "line")),
        };
        words::misuse(message, "`undo` takes back lines that changed something.")
    })?;
    for step in session.history.steps.split_off(kept).into_iter().rev() {
        session.changed(format!("Took back `{}`.", step.line));
        session.history.script.truncate(step.script_length);
        session.restore(step.before);
    }
    session.last = None;
    session.turn.undoable = Some(false);
    session.leave_unrecorded();
    Ok(Body::Nothing)
}

pub fn transcript(session: &mut Session, rest: &Span) -> Result<Body> {
    session.leave_unrecorded();
    let rest = &phrase::after_word(rest, "to").unwrap_or_else(|| rest.clone());
    let text = session.history.script.join("\n");
    if rest.text().is_empty() {
        let mut page = Page::default();
        page.set("lines", session.history.script.clone());
        page.push(Block::Source(text));
        return Ok(Body::Page(page));
    }
    let path = Path::new(words::unquoted(rest.text()));
    if overwrite(session, path, &format!("{text}\n"))? {
        session.notice(format!("`lorewright run {}` replays it.", path.display()));
    }
    Ok(Body::Nothing)
}

/// Writes a file, asking first if there is one of that name. Gives whether it did.
pub fn overwrite(session: &mut Session, path: &Path, text: &str) -> Result<bool> {
    session.may_use_files()?;
    session.leave_unrecorded();
    let name = path.display();
    if path.exists() && !session.confirm(&format!("{name} exists. Replace it?"))? {
        session.notice("Nothing was written.");
        return Ok(false);
    }
    session.write_file(path, text)?;
    session.notice(format!("Wrote {name}."));
    Ok(true)
}

pub fn quit(session: &mut Session, _: &Span) -> Result<Body> {
    session.leave_unrecorded();
    let unsaved = session.unsaved();
    let question = match &unsaved[..] {
        [] => return Ok(Body::Quit),
        [only] => format!("{only} has changes that are not saved. Quit anyway?"),
        [first, others @ ..] => {
            let others = words::counted(others.len(), "other");
            format!("{first} and {others} have changes that are not saved. Quit anyway?")
        }
    };
    Ok(if session.confirm(&question)? { Body::Quit } else { Body::Nothing })
}
