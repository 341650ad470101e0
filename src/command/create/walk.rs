//! The walk-through. Each answer becomes an ordinary line, which is what a transcript keeps.

use super::defining_kinds;
use crate::character::CharRef;
use crate::command::choose::{self, Offer};
use crate::command::session::PROMPT;
use crate::command::{Block, Body, Page, Question, Session, line, sheet, words};
use crate::diagnostic::Result;
use crate::eval::Choice;
use crate::ids::KindId;
use crate::name::Name;
use crate::source::Span;
use crate::value::{DefRef, Value};

const SKIP: &str = "skip";

pub(super) fn run(session: &mut Session) -> Result<Body> {
    let rules = session.rules();
    session.turn.script = Some(Vec::new());
    let welcome = |_: &mut Session| {
        let mut page = Page::default();
        page.paragraph("Enter takes the answer in brackets. Ctrl-C gives up.");
        Ok(page)
    };
    let name = super::numbered(session, "Character").to_string();
    let made = session.ask(question("Name?", name), welcome, |session, name| {
        super::checked_name(session, Name::new(words::unquoted(name)))?;
        step(session, format!("new {name}:"))
    })?;
    if let Body::Page(page) = made {
        // The rolls decide what can be picked next, so they are shown first.
        for block in page.blocks {
            if let Block::Paragraph(stats) = block {
                session.changed(stats.plain());
            }
        }
    }
    let who = session.subject()?;

    for kind in defining_kinds(&rules) {
        let held = session.look(|machine| machine.holdings(&who))?;
        if !held.iter().any(|held| rules.is_a(held.def.id(), kind)) {
            let offer = of_kind(session, &who, kind)?;
            pick(session, &offer, &words::heading(&rules[kind].name), "take")?;
        }
    }
    if let Some(level) = rules.stat_named("level") {
        let now = session.look(|machine| machine.stat(Some(&who), None, level, None))?.plain();
        session.ask(
            question("Level?", &now),
            |_| Ok(Page::default()),
            |session, level| {
                if level == now {
                    Ok(Body::Nothing)
                } else {
                    step(session, format!("set level = {level}"))
                }
            },
        )?;
    }

    let mut skipped = Vec::new();
    loop {
        let choices = session.look(|machine| machine.choices(&who))?;
        let is_open = |it: &&Choice| choose::room(it) > 0 && !skipped.contains(&choose::slot(it));
        let Some(choice) = choices.iter().find(is_open) else { break };
        let name = choose::name(&rules, choice, &choices);
        let title = format!("{name} ({} of {})", choice.picks.len() + 1, choice.count);
        let offer = choose::offer(session, &who, choice)?;
        if !pick(session, &offer, &title, &format!("choose {name}:"))? {
            skipped.push(choose::slot(choice));
        }
    }
    sheet::page(session, &who).map(Body::Page)
}

fn question(text: &str, default: impl Into<String>) -> Question {
    Question { text: text.to_owned(), default: Some(default.into()) }
}

fn step(session: &mut Session, line: String) -> Result<Body> {
    let body = line::run(session, &Span::whole(PROMPT, line.as_str()))?;
    session.turn.script.get_or_insert_default().push(line);
    Ok(body)
}

fn of_kind(session: &mut Session, who: &CharRef, kind: KindId) -> Result<Offer> {
    let rules = session.rules();
    let all = rules[kind].definitions.iter().map(|&id| DefRef::bare(&rules[id].head));
    let options = all.map(Value::Definition).collect();
    Offer::trying(session, options, |machine, option| machine.take(who, option.definition()?))
}

/// Asks for one of those offered, by name or number, and gives whether one was picked.
fn pick(session: &mut Session, offer: &Offer, title: &str, command: &str) -> Result<bool> {
    let page = |session: &mut Session| {
        let mut page = Page::titled(title);
        offer.add_to(session, &mut page, true)?;
        Ok(page)
    };
    session.ask(
        question(&format!("{title}: a name or a number?"), SKIP),
        page,
        |session, answer| {
            if answer.eq_ignore_ascii_case(SKIP) {
                return Ok(false);
            }
            let written = match answer.parse::<usize>() {
                Err(_) => answer.to_owned(),
                Ok(number) => {
                    let option = number.checked_sub(1).and_then(|place| offer.allowed.get(place));
                    spelt(option.ok_or_else(|| {
                        let help = "Type a number or a name from the list, or `skip`.";
                        words::misuse(format!("Nothing on the list has the number {number}."), help)
                    })?)
                }
            };
            step(session, format!("{command} {written}")).map(|_| true)
        },
    )
}

/// An option as a line can name it, whatever else has that name.
fn spelt(option: &Value) -> String {
    match option {
        Value::Definition(def) if def.key().is_none() => {
            format!("{} {}", def.head.kind_name.identifier(), def.head.name.identifier())
        }
        other => other.to_string(),
    }
}
