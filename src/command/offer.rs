//! What a character may pick from a list, and why not the rest.

use serde_json::json;

use super::{Block, Line, Page, Session, Tone, create, show, words};
use crate::character::CharRef;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Choice, Machine};
use crate::ruleset::{Ruleset, TypeOption};
use crate::value::Value;

/// A longer account of what falls short is left until the option is tried.
const LONGEST_DETAIL: usize = 45;

#[derive(Default)]
pub struct Offer {
    pub allowed: Vec<Value>,
    pub refused: Vec<(Value, Box<Diagnostic>)>,
}

impl Offer {
    /// Tries each option of a choice that is not picked yet.
    pub fn of(session: &mut Session, who: &CharRef, choice: &Choice) -> Result<Offer> {
        let mut options = session.look(|machine| machine.options(who, choice))?;
        options.retain(|option| !choice.picks.iter().any(|pick| pick.equals(option)));
        Offer::trying(session, options, |machine, it| machine.choose(who, choice, it.clone()))
    }

    /// Sorts options by whether `gain` works, each with the dice that it would really get.
    pub fn trying(
        session: &mut Session,
        options: Vec<Value>,
        gain: impl Fn(&mut Machine, &Value) -> Result<()>,
    ) -> Result<Offer> {
        let rules = session.rules();
        let mut offer = Offer::default();
        for option in options {
            let keyed = create::with_keys(&rules, option.clone());
            if keyed.is_empty() {
                // It cannot be tried until the player has typed its key.
                offer.allowed.push(option);
            }
            for option in keyed {
                match session.look(|machine| gain(machine, &option)) {
                    Ok(()) => offer.allowed.push(option),
                    Err(error) if error.code == Code::Interrupted => return Err(error),
                    Err(error) => offer.refused.push((option, error)),
                }
            }
        }
        Ok(offer)
    }

    /// The options come last, where they stay on the screen. They are numbered from `first`, if given.
    pub fn add_to(
        &self,
        session: &mut Session,
        page: &mut Page,
        first: Option<usize>,
    ) -> Result<()> {
        let rules = session.rules();
        let rows = session.look(|machine| {
            let row = |(place, option): (usize, &Value)| {
                let summary = option
                    .definition()
                    .ok()
                    .map(|def| show::description(machine, &rules, def, "summary").join(" "));
                let number = first.map(|first| Line::from((first + place).to_string()));
                let name = Line::new(Tone::Strong, option.plain());
                number.into_iter().chain([name, summary.unwrap_or_default().into()]).collect()
            };
            Ok(self.allowed.iter().enumerate().map(row).collect())
        })?;
        let brief = |why: &Diagnostic| match why.help.chars().count() <= LONGEST_DETAIL {
            true => Line::new(Tone::Faint, words::shortfall(why)),
            false => Line::new(Tone::Faint, &why.message),
        };
        let refused = self.refused.iter().map(|(it, why)| (it.plain(), brief(why)));
        page.section("Not allowed", Block::Fields(refused.collect()));
        let table = Block::Table { columns: Vec::new(), rows };
        match self.refused.is_empty() {
            true => page.push(table),
            false => page.section("Options", table),
        }
        page.set("options", self.allowed.iter().map(Value::plain).collect::<Vec<_>>());
        let refused = self
            .refused
            .iter()
            .map(|(it, why)| json!({"name": it.plain(), "message": words::shortfall(why)}));
        page.set("refused", refused.collect::<Vec<_>>());
        Ok(())
    }
}

/// What to do about a choice that has room, and no option that can be picked as it stands.
pub fn way_on(session: &mut Session, who: &CharRef, choice: &Choice, name: &str) -> Result<String> {
    let rules = session.rules();
    let options = session.look(|machine| machine.options(who, choice))?;
    Ok(match options.iter().find_map(|option| Some((option, free_key(&rules, option)?))) {
        Some((option, key)) => format!(
            "The next pick for {name} needs its {key}: `choose {name}: {}(\"…\")`.",
            option.plain()
        ),
        None => format!("Nothing is left that {who} may pick for {name}."),
    })
}

/// The name of a definition's key, if that is still to be given and can be any text.
fn free_key(rules: &Ruleset, option: &Value) -> Option<String> {
    let def = option.definition().ok().filter(|def| def.key().is_none())?;
    let key = &rules[rules.key_of(def.id())?];
    key.ty.as_ref().is_none_or(|ty| ty.0.contains(&TypeOption::Text)).then(|| key.name.to_string())
}
