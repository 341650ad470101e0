//! `diff`: what a pack changes in the rules, the characters, the odds and the tests beneath it.

mod characters;
mod figure;
mod rolls;
mod rules;
mod tests_beneath;

use std::path::PathBuf;

use super::{Body, Page, Reply, Session};
use crate::character::CharRef;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ids::PackId;
use crate::load::Library;

pub struct DiffRequest {
    pub pack: String,
    /// Other packs, which are loaded on both sides.
    pub others: Vec<String>,
    pub characters: Vec<PathBuf>,
    pub expressions: Vec<String>,
}

impl Session {
    pub fn diff(&mut self, request: &DiffRequest) -> Reply {
        self.report_on(|session| compare(session, request).map(Body::Page))
    }

    /// Another table with the same seed, under other rules.
    fn under(&self, library: Library) -> Session {
        let mut other = Session::new(self.state.seed, self.export);
        other.state.library = library;
        other.options = self.options.clone();
        other
    }
}

fn compare(session: &mut Session, request: &DiffRequest) -> Result<Page> {
    let (loaded, before) = Library::around(&request.pack, &request.others);
    session.accept(loaded.diagnostics)?;
    let before = before.ok_or_else(|| {
        let message = format!("`{}` is a part of a pack that was given with `-r`.", request.pack);
        Diagnostic::error(Code::BadCommand, message, "Keep house rules outside the game's folder.")
    })?;
    let (mut before, mut after) = (session.under(before), session.under(loaded.library));
    let rules = after.rules();
    // The pack is the last one loaded, and every id from before it still holds.
    let pack = PackId(before.rules().packs.len() as u32);

    let mut page = Page::titled(rules[pack].name.as_str());
    let beneath: Vec<&str> = rules.packs[1..pack.index()].iter().map(|it| it.name.as_str()).collect();
    page.subtitle = match beneath[..] {
        [] => None,
        [first, _, _, _, ..] => Some(format!("over {first} and {} more", beneath.len() - 1)),
        _ => Some(format!("over {}", beneath.join(", "))),
    };
    page.set("pack", rules[pack].name.as_str());
    page.set("beneath", beneath);

    let cast = cast(session, &mut before, &mut after, &request.characters)?;
    rules::add(&mut page, &mut before, &mut after, pack);
    characters::add(&mut page, &mut before, &mut after, &cast)?;
    rolls::add(&mut page, &mut before, &mut after, &cast, &request.expressions)?;
    tests_beneath::add(&mut page, &before, &after)?;
    Ok(page)
}

/// Each saved character under the old rules and under the new.
fn cast(
    session: &mut Session,
    before: &mut Session,
    after: &mut Session,
    files: &[PathBuf],
) -> Result<Vec<(CharRef, CharRef)>> {
    let _ = (session, files);
    let (old, new) = (&before.state.game.world.everyone, &after.state.game.world.everyone);
    Ok(old.iter().cloned().zip(new.iter().cloned()).collect())
}
