//! `enter`: brings newcomers to the table, and into any fight.

use super::{Body, Session, create, phrase, words};
use crate::diagnostic::Result;
use crate::eval::Event;
use crate::name::{Key, Name};
use crate::source::Span;
use crate::value::Value;

/// `3 Grub: troll, knight, level = 3`.
struct Newcomer {
    count: usize,
    label: Option<Span>,
    /// Never empty.
    parts: Vec<Span>,
    /// Whether a part is a race or a creature, so that another starts somebody else.
    has_body: bool,
}

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    for newcomer in newcomers(session, rest)? {
        let name = newcomer.label.as_ref().map(|label| {
            let name = Name::new(words::unquoted(label.text()));
            create::checked_name(session, name).map_err(|error| error.at(label))
        });
        let name = name.transpose()?;
        for _ in 0..newcomer.count {
            bring(session, &newcomer, name.clone())
                .map_err(|error| error.at(&newcomer.parts[0]))?;
        }
    }
    Ok(Body::Nothing)
}

/// Commas part one creature from the next, and also the parts of one.
fn newcomers(session: &mut Session, text: &Span) -> Result<Vec<Newcomer>> {
    let mut all: Vec<Newcomer> = Vec::new();
    for whole in phrase::names(session, text) {
        let (count, part) = phrase::counted(&whole)?;
        let (label, what) = match phrase::labelled(&part) {
            Some((label, what)) => (Some(label), what),
            None => (None, part),
        };
        if what.text().is_empty() {
            let help = "For example, `enter 3 goblin`.";
            return Err(words::misuse("Who should enter?", help).at(text));
        }
        let kinds = kinds_of(session, &what)?;
        let is = |word: &str| kinds.iter().any(|kind| kind.is(word));
        let stands_alone = what != whole || is("creature") || is_formula(session, &what);
        match all.last_mut() {
            Some(last) if !(stands_alone || (is("race") && last.has_body)) => {
                last.has_body |= is("race");
                last.parts.push(what);
            }
            _ => {
                let has_body = is("race") || is("creature");
                all.push(Newcomer { count, label, parts: vec![what], has_body });
            }
        }
    }
    Ok(all)
}

/// The kind of the definition that a part names, and those which that extends.
fn kinds_of(session: &mut Session, part: &Span) -> Result<Vec<Name>> {
    if is_formula(session, part) || phrase::assignment(part).is_some() {
        return Ok(Vec::new());
    }
    let (before, told) = (session.state.clone(), session.turn.reply.events.len());
    let kind = session.definition(part)?.head.kind;
    session.restore(before);
    session.turn.reply.events.truncate(told);
    let rules = session.rules();
    Ok(rules.kind_lineage(kind).map(|kind| rules[kind].name.clone()).collect())
}

fn is_formula(session: &Session, part: &Span) -> bool {
    phrase::is_variable(session, &Key::new(part.text()))
        || part.text().to_lowercase().starts_with("new(")
}

fn bring(session: &mut Session, newcomer: &Newcomer, name: Option<Name>) -> Result<()> {
    let is_news = |event: &Event| !matches!(event, Event::Rolled { .. } | Event::Gained { .. });
    let numbered = |session: &Session, stem: Option<&Name>| match name.as_ref().or(stem) {
        Some(stem) if newcomer.count > 1 => Some(create::numbered(session, &stem.text)),
        _ => name.clone(),
    };
    if let [formula] = &newcomer.parts[..]
        && is_formula(session, formula)
    {
        let what = session.rolled(formula)?;
        let name = numbered(session, what.definition().ok().map(|def| &def.head.name));
        return session.play_telling(is_news, |machine| machine.enter(&what, name, None).map(drop));
    }
    let recipe = create::recipe(session, &newcomer.parts)?;
    let name = numbered(session, recipe.definitions.first().map(|def| &def.head.name));
    session.play_telling(is_news, |machine| {
        let who = machine.create(None, &recipe.definitions, &recipe.bases)?;
        machine.enter(&Value::Character(who), name, None).map(drop)
    })
}
