//! Warns of what is legal, and surely not what was meant.

mod changes;
mod choices;
mod conditions;
mod spelling;

use super::Packs;
use super::index::Index;
use crate::diagnostic::{Code, Diagnostic};
use crate::ruleset::{Owner, Ruleset};
use crate::source::Span;
use crate::syntax::COMMAND_WORDS;

pub fn check(rules: &Ruleset, index: &Index, packs: &Packs, files: &[Span]) -> Vec<Box<Diagnostic>> {
    let mut found = changes::check(rules, packs);
    found.extend(choices::check(rules, packs));
    found.extend(conditions::check(rules, packs));
    found.extend(spelling::check(rules, index, packs, files));
    found.extend(named_like_commands(rules, packs));
    found
}

fn named_like_commands(rules: &Ruleset, packs: &Packs) -> impl Iterator<Item = Box<Diagnostic>> {
    (rules.routines.iter())
        .filter(|routine| routine.owner == Owner::Character && packs.has(routine.origin.pack))
        .filter(|routine| COMMAND_WORDS.contains(&routine.name.key.as_str()))
        .map(|routine| {
            let name = &routine.name;
            Diagnostic::warning(
                Code::NamedLikeCommand,
                format!("At the prompt, `{name} …` is a command, so it will not reach this."),
                format!("Give it another name, or always type it with brackets: `{name}(…)`."),
            )
            .at(&routine.origin.name_span)
        })
}
