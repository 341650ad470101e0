//! `why`: the working behind a number, a roll or an action. It changes nothing.

use serde_json::json;

use super::session::State;
use super::{Block, Body, Line, Node, Page, Session, Tone, phrase, words};
use crate::diagnostic::Result;
use crate::dice::Luck;
use crate::eval::{Caches, Event, Machine, Options, Step};
use crate::ruleset::{Expr, ExprKind};
use crate::source::Span;
use crate::syntax::ast;
use crate::value::Value;

/// A formula, and the state in which it ran. Running it again gives the same dice.
#[derive(Clone)]
pub(super) struct Replay {
    pub state: State,
    pub formula: Expr,
}

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    if rest.text().is_empty() {
        let last = session.last.as_ref().ok_or_else(|| {
            words::misuse(
                "There is no roll or action to explain yet.",
                "Name what you want explained, as in `why level`.",
            )
        })?;
        return explain(session, last, true).map(Body::Page);
    }
    let mut formula = session.formula(rest)?;
    if matches!(formula.kind, ExprKind::Constant(Value::Definition(_))) {
        let kind = ast::ExprKind::Has(Box::new(phrase::definition(session, rest)?));
        formula = session.resolve(&ast::Expr { kind, span: rest.clone() })?;
    }
    // With the table's own dice, this would give away the next roll.
    let mut state = session.state.clone();
    state.game.luck = Luck::new(state.game.luck.next_seed());
    explain(session, &Replay { state, formula }, false).map(Body::Page)
}

fn explain(session: &Session, replay: &Replay, happened: bool) -> Result<Page> {
    let Replay { state, formula } = replay;
    let options = Options { trace: true, interactive: false, ..session.options.clone() };
    let mut machine =
        Machine::new(&state.library.rules, state.game.clone(), Caches::default(), options);
    let mut value = machine.run(formula, state.subject.as_ref(), &mut state.values.clone())?;
    if happened {
        value = machine.roll(value)?;
    }
    let finished = machine.finish();

    let whole = Step {
        label: words::one_line(&formula.span),
        value: Some(value.clone()).filter(|value| *value != Value::None),
        span: None,
        skipped: None,
        replaced: Vec::new(),
        children: finished.trace,
    };
    let root = match &whole.children[..] {
        [only] if only.value == whole.value => only,
        _ => &whole,
    };
    let mut page = Page::default();
    page.push(Block::Tree(node(root)));
    if !happened && finished.events.iter().any(|event| matches!(event, Event::Rolled { .. })) {
        page.paragraph(Line::new(Tone::Faint, "These dice were a trial. Nothing has changed."));
    }
    page.set("value", words::data(&value));
    page.set("why", data(root));
    Ok(page)
}

fn node(step: &Step) -> Node {
    let (tone, strong) = match step.skipped {
        Some(_) => (Tone::Faint, Tone::Faint),
        None => (Tone::Plain, Tone::Strong),
    };
    let mut line = Line::new(tone, &step.label);
    if let Some(value) = &step.value {
        line = line.and(tone, " → ").and(strong, value.plain());
    }
    if let Some(reason) = &step.skipped {
        line = line.and(Tone::Warning, format!("  (not applied: {reason})"));
    }
    if let Some(span) = &step.span {
        line = line.and(Tone::Faint, format!("  {span}"));
    }
    let replaced = step.replaced.iter().map(|span| Node {
        line: Line::new(Tone::Faint, format!("replaces {}  {span}", words::one_line(span))),
        children: Vec::new(),
    });
    Node { line, children: replaced.chain(step.children.iter().map(node)).collect() }
}

fn data(step: &Step) -> serde_json::Value {
    let replaced =
        |span: &Span| json!({"text": span.text(), "file": span.file(), "line": span.line()});
    json!({
        "label": step.label,
        "value": step.value.as_ref().map(words::data),
        "file": step.span.as_ref().map(Span::file),
        "line": step.span.as_ref().map(Span::line),
        "skipped": step.skipped,
        "replaced": step.replaced.iter().map(replaced).collect::<Vec<_>>(),
        "steps": step.children.iter().map(data).collect::<Vec<_>>(),
    })
}
