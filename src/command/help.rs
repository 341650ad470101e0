//! `help`: the way in for a newcomer, each command, and the dice notation.

use serde_json::json;

use super::table::{self, Command};
use super::{Block, Body, Line, Page, Session, Tone, create, list, phrase, show, usage, words};
use crate::diagnostic::Result;
use crate::load;
use crate::name::{self, Key, Name};
use crate::ruleset::{Meaning, Ruleset};
use crate::source::Span;

const NOTATION: &[(&str, &str)] = &[
    ("3d6 + 2", "three six-sided dice, plus 2"),
    ("d%", "1 to 100"),
    ("4dF", "Fate dice: -1, 0 or 1"),
    ("d{0,0,1,2}", "a die with these faces"),
    ("(level)d6", "any number can be a formula in brackets"),
    ("4d6kh3", "keep the highest three; also kl, dl and dh"),
    ("2d6ro1", "reroll ones once; rr rerolls until they are gone"),
    ("3d6!", "each 6 adds another die; !! adds it to the same die"),
    ("10d6cs>=5", "count the dice that show 5 or more"),
    ("1d20 + 3 >= 15", "true or false"),
    ("chance(35%)", "true when a d100 is at most 35"),
];

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    let topic = Key::new(rest.text());
    Ok(Body::Page(match (topic.as_str(), table::find(rest.text())) {
        (_, Some(command)) => about(command),
        ("", _) => overview(session),
        ("dice", _) => {
            let mut page = Page::titled("Dice");
            page.push(examples(NOTATION));
            page.set("examples", example_data(NOTATION));
            page
        }
        _ if phrase::is_known(session, &topic) => {
            let rules = session.rules();
            match rules.meaning(&topic, Ruleset::EVERY_PACK) {
                Meaning::Routine(id) => usage::page(&rules, id),
                _ => return show::run(session, rest),
            }
        }
        _ => {
            let names: Vec<Name> = table::all().map(|command| Name::new(command.name)).collect();
            let help = match name::nearest(&topic, &names) {
                Some(meant) => format!("Did you mean `help {meant}`?"),
                None => "`help` alone lists the commands.".to_owned(),
            };
            let message = format!("There is no help on `{}`.", rest.text());
            return Err(words::misuse(message, help).at(rest));
        }
    }))
}

fn overview(session: &Session) -> Page {
    let mut page = Page::default();
    page.paragraph(
        Line::from("Type dice to roll them, such as ")
            .and(Tone::Code, "3d6 + 2")
            .and(Tone::Plain, ". ")
            .and(Tone::Code, "help dice")
            .and(Tone::Plain, " has the notation, and ")
            .and(Tone::Code, "help new")
            .and(Tone::Plain, " explains one command."),
    );
    for (family, commands) in table::FAMILIES {
        let row =
            |command: &Command| vec![Line::new(Tone::Code, command.name), command.about.into()];
        page.section(*family, plain_table(commands.iter().map(row).collect()));
    }
    page.set("commands", table::all().map(command_data).collect::<Vec<_>>());

    // What a newcomer needs next comes last, where it stays on the screen.
    let rules = session.rules();
    if rules.packs.len() == 1 {
        let games = games(session);
        page.blocks.extend(games.blocks);
        page.data.extend(games.data);
        return page;
    }
    page.set("rules", list::routines_data(&rules, false));
    page.set("actions", list::routines_data(&rules, true));
    let actions = list::routines(&rules, true);
    let mut names: Vec<_> = actions.map(|id| rules[id].name.identifier()).collect();
    names.sort();
    let names = Line::new(Tone::Code, words::joined(names));
    page.section("Actions of this game", Block::Paragraph(names));
    page.paragraph(
        "Type an action or a rule, a space, and its arguments with commas between. `help NAME` \
         explains one, and `list action` and `list rule` name them all.",
    );
    if session.state.subject.is_none() {
        page.paragraph(create::advice(session));
    }
    page
}

/// The built-in games, and what is loaded.
pub fn games(session: &Session) -> Page {
    let mut page = Page::default();
    let games = load::built_in();
    let row = |(name, about): &(&str, &str)| {
        vec![Line::new(Tone::Code, format!("use {name}")), Line::from(*about)]
    };
    let mut rows: Vec<Vec<Line>> = games.iter().map(row).collect();
    rows.push(row(&("FILE", "Your own rules, from a file or a folder.")));
    page.section("Games", plain_table(rows));
    let loaded = session.state.library.requested();
    if !loaded.is_empty() {
        page.paragraph(format!("Loaded: {}.", words::joined(loaded)));
    }
    let data = games.iter().map(|(name, about)| json!({"name": name, "summary": about}));
    page.set("games", data.collect::<Vec<_>>());
    page.set("packs", loaded.to_vec());
    page
}

fn about(command: &Command) -> Page {
    let mut page = Page::titled(command.synopsis());
    page.paragraph(command.about);
    page.push(examples(command.examples));
    page.set("command", command_data(command));
    page
}

fn examples(examples: &[(&str, &str)]) -> Block {
    let row =
        |(line, meaning): &(&str, &str)| vec![Line::new(Tone::Code, *line), (*meaning).into()];
    plain_table(examples.iter().map(row).collect())
}

fn plain_table(rows: Vec<Vec<Line>>) -> Block {
    Block::Table { columns: Vec::new(), rows }
}

fn command_data(command: &Command) -> serde_json::Value {
    json!({
        "name": command.name,
        "usage": command.synopsis(),
        "summary": command.about,
        "examples": example_data(command.examples),
    })
}

fn example_data(examples: &[(&str, &str)]) -> serde_json::Value {
    examples.iter().map(|(line, meaning)| json!({"text": line, "summary": meaning})).collect()
}
