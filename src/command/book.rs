//! `book`: everything in a game, gathered into chapters for the players.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::changes::{Change, Status, Thing, changes};
use super::{Block, Body, Line, Page, Reply, Session, Tone, odds, packs, show, words};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ids::PackId;
use crate::load::Depth;
use crate::name::Key;
use crate::ruleset::{Owner, Ruleset};

pub struct Book {
    pub title: String,
    pub subtitle: Option<String>,
    pub chapters: Vec<Chapter>,
}

pub struct Chapter {
    pub title: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    /// `spell`, `rule`, `table`. With the name, it is unique in the book.
    pub sort: String,
    /// Whether its name alone means it outside a formula too, as a definition's or a table's does.
    pub is_proper: bool,
    pub blocks: Vec<Block>,
    /// What a house rule did to it.
    pub status: Option<Status>,
    pub changes: Vec<Line>,
}

pub struct BookRequest {
    pub pack: String,
    pub file: Option<PathBuf>,
    pub changes_only: bool,
    /// Gives the whole text of the file. Its first line must not vary.
    pub draw: fn(&Book) -> String,
}

impl Session {
    /// Writes the book of a pack and of everything loaded beneath it.
    pub fn book(&mut self, request: &BookRequest) -> Reply {
        self.report_on(|session| {
            let loaded =
                session.state.library.with(std::slice::from_ref(&request.pack), Depth::Play);
            let pack = loaded.packs.last().copied();
            packs::adopt(session, loaded)?;
            // A book gives formulas, never one character's numbers.
            session.state.subject = None;
            let book = gather(session, pack.unwrap_or(PackId(0)), request.changes_only)?;
            let named = || PathBuf::from(format!("{}.html", book.title));
            write(session, &book, &request.file.clone().unwrap_or_else(named), request.draw)
        })
    }
}

fn write(
    session: &mut Session,
    book: &Book,
    path: &Path,
    draw: fn(&Book) -> String,
) -> Result<Body> {
    let text = draw(book);
    if !odds::may_replace(path, |first| Some(first.trim_end()) == text.lines().next()) {
        return Err(Diagnostic::error(
            Code::BadFile,
            format!("`{}` already exists, and `book` did not write it.", path.display()),
            "Give another name with `-o`, or move that file out of the way.",
        ));
    }
    session.write_file(path, &text)?;
    let entries: usize = book.chapters.iter().map(|chapter| chapter.entries.len()).sum();
    let mut page = Page::default();
    let noun = if entries == 1 { "entry" } else { "entries" };
    page.paragraph(format!("Wrote {}, with {entries} {noun}.", path.display()));
    page.set("entries", entries);
    Ok(Body::Page(page))
}

fn gather(session: &mut Session, pack: PackId, changes_only: bool) -> Result<Book> {
    let rules = session.rules();
    let library = session.state.library.clone();
    // A house rule is a pack of the user's that builds on a game.
    let loaded = || (1..rules.packs.len() as u32).map(PackId);
    let is_house = |id: PackId| {
        (!library.is_built_in(id) || (changes_only && id == pack))
            && loaded().any(|other| other != id && rules.sees(id, other))
    };
    let (house, games): (Vec<PackId>, Vec<PackId>) = loaded().partition(|id| is_house(*id));
    if changes_only && house.is_empty() {
        return Err(Diagnostic::error(
            Code::BadCommand,
            format!("`{}` is a whole game, so it has no house rules to show.", rules[pack].name),
            "Leave out `--changes-only`, or name a pack that has `use` at its top.",
        ));
    }
    let mut marks: FxHashMap<Thing, Vec<Change>> = FxHashMap::default();
    for change in changes(&rules, &|id| house.contains(&id)) {
        marks.entry(change.thing.owner(&rules).unwrap_or(change.thing)).or_default().push(change);
    }

    let mut chapters: IndexMap<(Vec<usize>, String), Vec<Entry>> = IndexMap::new();
    for thing in Thing::all(&rules).filter(|thing| thing.owner(&rules).is_none()) {
        let marks = marks.remove(&thing).unwrap_or_default();
        if !marks.is_empty() || (!changes_only && is_of_interest(&rules, thing)) {
            chapters
                .entry(chapter(&rules, thing))
                .or_default()
                .push(entry(session, thing, &marks)?);
        }
    }
    chapters.sort_keys();
    let chapters = chapters.into_iter().map(|((_, title), mut entries)| {
        entries.sort_by_cached_key(|entry| Key::new(&entry.name));
        Chapter { title, entries }
    });
    let games = games.iter().map(|id| rules[*id].name.as_str()).collect::<Vec<_>>().join(", ");
    let subtitle = (!house.is_empty()).then(|| match changes_only {
        true => format!("House rules for {games}"),
        false => format!("{games}, with house rules"),
    });
    Ok(Book { title: rules[pack].name.to_string(), subtitle, chapters: chapters.collect() })
}

fn is_of_interest(rules: &Ruleset, thing: Thing) -> bool {
    match thing {
        _ if thing.is_removed(rules) => false,
        Thing::Stat(id) => !rules[id].hidden,
        Thing::Routine(id) => !rules[id].hidden,
        Thing::Table(id) => !rules[id].hidden,
        Thing::Everyone => !rules.clauses_of(Owner::Character).is_empty(),
        Thing::Kind(id) => {
            let (kind, prelude) = (&rules[id], PackId(0));
            let declares = kind.members.iter().any(|(_, it)| rules.origin_of(*it).pack != prelude);
            declares || kind.clauses.iter().any(|clause| clause.pack != prelude)
        }
        _ => true,
    }
}

/// Its place in the book, and its title. A kind follows the one that it extends, and conditions of
/// every kind share a chapter.
fn chapter(rules: &Ruleset, thing: Thing) -> (Vec<usize>, String) {
    let after_kinds =
        |place: usize, title: &str| (vec![rules.kinds.len() + place], title.to_owned());
    match thing {
        Thing::Definition(id) => {
            let own = rules[id].head.kind;
            let kind =
                rules.kind_lineage(own).find(|it| rules[*it].name.is("condition")).unwrap_or(own);
            let mut place: Vec<usize> = rules.kind_lineage(kind).map(|it| it.index()).collect();
            place.reverse();
            (place, words::heading(&rules[kind].name))
        }
        Thing::Table(_) => after_kinds(0, "Tables"),
        Thing::Routine(_) => after_kinds(1, "Rules and actions"),
        Thing::Stat(_) => after_kinds(2, "Stats"),
        Thing::Kind(_) | Thing::Everyone => after_kinds(3, "Common rules"),
    }
}

fn entry(session: &mut Session, thing: Thing, marks: &[Change]) -> Result<Entry> {
    let rules = session.rules();
    let own = marks.iter().find(|change| change.thing == thing).map(|change| change.status);
    let mut changes = Vec::new();
    for change in marks {
        let member = (change.thing != thing).then(|| change.thing.bare_name(&rules)).flatten();
        let lead = member.map(|name| format!("{name}: ")).unwrap_or_default();
        let details = change.details.iter().flat_map(|detail| detail.lines()).map(|line| line.0);
        changes.extend(details.map(|line| Line([Line::from(lead.as_str()).0, line].concat())));
        if member.is_some() && change.details.is_empty() {
            changes.push(Line::from(lead).and(Tone::Plain, change.status.to_string()));
        }
    }
    let name = match thing {
        Thing::Kind(_) | Thing::Everyone => format!("Every {}", thing.name(&rules)),
        _ => thing.name(&rules),
    };
    Ok(Entry {
        name,
        sort: thing.sort(&rules).to_owned(),
        is_proper: matches!(thing, Thing::Definition(_) | Thing::Table(_)),
        blocks: if thing.is_removed(&rules) {
            Vec::new()
        } else {
            show::for_players(session, thing)?
        },
        status: own.or((!marks.is_empty()).then_some(Status::Changed)),
        changes,
    })
}
