//! `choose`: the choices that a character has open, and filling them.

use serde_json::json;

use super::outcome::{is_news, reporting};
use super::{Block, Body, Line, Page, Session, Tone, create, phrase, show, words};
use crate::character::{CharRef, Slot};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Choice, Machine};
use crate::name::{self, Key};
use crate::ruleset::Ruleset;
use crate::source::Span;
use crate::value::{DefRef, Value};

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    let rules = session.rules();
    let who = session.subject()?;
    let choices = session.look(|machine| machine.choices(&who))?;
    if rest.text().is_empty() {
        return overview(session, &who, &choices).map(Body::Page);
    }
    let (label, picks) = phrase::labelled(rest)
        .or_else(|| phrase::assignment(rest).filter(|(label, _)| !label.text().contains('(')))
        .or_else(|| phrase::first_word(rest).filter(|_| named(&rules, &choices, rest).is_none()))
        .unwrap_or_else(|| (rest.clone(), rest.part(0, 0)));
    match named(&rules, &choices, &label) {
        Some(choice) if picks.text().is_empty() => {
            let title = name(&rules, choice, &choices);
            return options_page(session, &who, choice, title).map(Body::Page);
        }
        Some(choice) => reporting(session, &who, |session| {
            let names = phrase::names(session, &picks);
            names.iter().try_for_each(|pick| fill(session, &who, &slot(choice), pick))
        })?,
        None if rest.text().eq_ignore_ascii_case("random") => {
            reporting(session, &who, |session| create::fill_choices(session, &who))?;
        }
        None => reporting(session, &who, |session| {
            phrase::names(session, rest).iter().try_for_each(|pick| {
                let slot = offering(session, &who, pick, &label)?;
                fill(session, &who, &slot, pick)
            })
        })?,
    }
    Ok(Body::Nothing)
}

pub fn slot(choice: &Choice) -> Slot {
    Slot { of: choice.of.as_ref().map(DefRef::holding), stat: choice.stat }
}

/// How many more picks it takes.
pub fn room(choice: &Choice) -> usize {
    choice.count.saturating_sub(choice.picks.len())
}

/// What to type for a choice: `hobbies`, or `Knight.hobbies` if two have that name.
pub fn name(rules: &Ruleset, choice: &Choice, among: &[Choice]) -> String {
    let own = &rules[choice.stat].name;
    match among.iter().filter(|other| rules[other.stat].name == *own).count() {
        0 | 1 => own.identifier().to_string(),
        _ => full_name(rules, choice),
    }
}

fn full_name(rules: &Ruleset, choice: &Choice) -> String {
    let of = choice.of.as_ref().map(|of| format!("{}.", of.head.name.identifier()));
    format!("{}{}", of.unwrap_or_default(), rules[choice.stat].name.identifier())
}

pub fn invitation(name: &str, room: usize) -> String {
    format!("{room} to choose for {name}; `choose {name}` shows the options.")
}

/// Of the choices with this name, the first that has room.
fn named<'a>(rules: &Ruleset, choices: &'a [Choice], label: &Span) -> Option<&'a Choice> {
    let key = Key::new(label.text());
    let fits = |choice: &&Choice| {
        rules[choice.stat].name.key == key || Key::new(&full_name(rules, choice)) == key
    };
    choices.iter().filter(fits).min_by_key(|choice| room(choice) == 0)
}

/// The one open choice that has this among its options.
fn offering(session: &mut Session, who: &CharRef, pick: &Span, label: &Span) -> Result<Slot> {
    let rules = session.rules();
    let choices = session.look(|machine| machine.choices(who))?;
    let (mut found, mut mistake) = (Vec::new(), None);
    for choice in choices.iter().filter(|choice| room(choice) > 0) {
        let before = session.state.clone();
        let told = (session.turn.reply.events.len(), session.turn.reply.diagnostics.len());
        match fill(session, who, &slot(choice), pick) {
            Ok(()) => found.push(choice),
            Err(error) => mistake = Some(error),
        }
        session.restore(before);
        session.turn.reply.events.truncate(told.0);
        session.turn.reply.diagnostics.truncate(told.1);
    }
    let written = pick.text();
    let names = choices.iter().map(|choice| &rules[choice.stat].name);
    let (message, help) = match (&found[..], name::nearest(&Key::new(label.text()), names), mistake)
    {
        ([only], ..) => return Ok(slot(only)),
        ([], Some(meant), _) => (
            format!("{who} has no choice called `{}`.", label.text()),
            format!("Did you mean `{meant}`?"),
        ),
        ([], None, Some(mistake)) => return Err(mistake),
        ([], None, None) => (
            format!("{who} has no open choice."),
            "`drop` gives up a pick, and `take` gives something outright.".to_owned(),
        ),
        (several, ..) => {
            let lines = several
                .iter()
                .map(|it| format!("`choose {}: {written}`", name(&rules, it, &choices)));
            let lines: Vec<String> = lines.collect();
            (
                format!("`{written}` fits more than one choice."),
                format!("Type {}.", lines.join(" or ")),
            )
        }
    };
    Err(Diagnostic::error(Code::BadChoice, message, help).at(pick))
}

fn fill(session: &mut Session, who: &CharRef, wanted: &Slot, pick: &Span) -> Result<()> {
    let choices = session.look(|machine| machine.choices(who))?;
    let Some(choice) = choices.iter().find(|choice| slot(choice) == *wanted) else {
        let message = "An earlier pick has closed this choice.";
        return Err(Diagnostic::error(Code::BadChoice, message, "`choose` lists them.").at(pick));
    };
    let options = session.look(|machine| machine.options(who, choice))?;
    let key = Key::new(words::unquoted(pick.text()));
    let is_name = |option: &&Value| {
        matches!(option, Value::Text(_) | Value::Definition(_)) && Key::new(&option.plain()) == key
    };
    let value = match (options.iter().find(is_name), options.first().or(choice.picks.first())) {
        (Some(option), _) => option.clone(),
        (None, Some(Value::Text(_))) => Value::text(words::unquoted(pick.text()))?,
        (None, Some(Value::Definition(_)) | None) => Value::Definition(session.definition(pick)?),
        (None, Some(_)) => session.rolled(pick)?,
    };
    make(session, who, choice, value).map_err(|error| error.at(pick))
}

/// Makes one pick. A definition is reported as gained; anything else is reported here.
pub fn make(session: &mut Session, who: &CharRef, choice: &Choice, pick: Value) -> Result<()> {
    session.play_telling(is_news, |machine| machine.choose(who, choice, pick.clone()))?;
    if !matches!(pick, Value::Definition(_)) {
        let name = &session.rules()[choice.stat].name;
        session.changed(format!("{who} chooses {} for {name}.", pick.plain()));
    }
    Ok(())
}

fn overview(session: &mut Session, who: &CharRef, choices: &[Choice]) -> Result<Page> {
    let rules = session.rules();
    let mut page = Page::default();
    add_choices(&mut page, &rules, choices);
    match choices.iter().find(|choice| room(choice) > 0) {
        None => page.paragraph(format!("{who} has no open choice.")),
        Some(choice) => {
            let name = name(&rules, choice, choices);
            let options = offer(session, who, choice)?.allowed;
            let example = options.first().map_or("…".to_owned(), Value::plain);
            page.paragraph(format!(
                "`choose {name}` shows the options, and `choose {name}: {example}` picks one."
            ));
        }
    }
    Ok(page)
}

/// Each choice with its picks, and how many are still to be made.
pub fn add_choices(page: &mut Page, rules: &Ruleset, choices: &[Choice]) {
    let (mut fields, mut data) = (Vec::new(), Vec::new());
    for choice in choices.iter().filter(|choice| choice.count > 0 || !choice.dormant.is_empty()) {
        let mut line = Line::from(words::joined(choice.picks.iter().map(Value::plain)));
        let gap = if choice.picks.is_empty() { "" } else { "; " };
        if room(choice) > 0 {
            line = line.and(Tone::Warning, format!("{gap}{} to choose", room(choice)));
        } else if !choice.dormant.is_empty() {
            let dormant = words::joined(choice.dormant.iter().map(Value::plain));
            line = line.and(Tone::Faint, format!("{gap}dormant: {dormant}"));
        }
        fields.push((name(rules, choice, choices), line));
        data.push(json!({
            "name": rules[choice.stat].name.text.as_str(),
            "of": choice.of.as_ref().map(words::definition),
            "count": choice.count,
            "open": room(choice),
            "picks": choice.picks.iter().map(Value::plain).collect::<Vec<_>>(),
            "dormant": choice.dormant.iter().map(Value::plain).collect::<Vec<_>>(),
        }));
    }
    page.section("Choices", Block::Fields(fields));
    page.set("choices", data);
}

fn options_page(
    session: &mut Session,
    who: &CharRef,
    choice: &Choice,
    title: String,
) -> Result<Page> {
    let mut page = Page::titled(title);
    page.subtitle = Some(format!("{} of {} to choose", room(choice), choice.count));
    let offer = offer(session, who, choice)?;
    offer.add_to(session, &mut page, false)?;
    page.set("picks", choice.picks.iter().map(Value::plain).collect::<Vec<_>>());
    Ok(page)
}

/// Tries each option that is not picked yet.
pub fn offer(session: &mut Session, who: &CharRef, choice: &Choice) -> Result<Offer> {
    let mut options = session.look(|machine| machine.options(who, choice))?;
    options.retain(|option| !choice.picks.iter().any(|pick| pick.equals(option)));
    Offer::trying(session, options, |machine, option| machine.choose(who, choice, option.clone()))
}

/// What may be picked, and why the rest may not.
#[derive(Default)]
pub struct Offer {
    pub allowed: Vec<Value>,
    pub refused: Vec<(Value, String)>,
}

impl Offer {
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
                    Err(error) => offer.refused.push((option, words::shortfall(&error))),
                }
            }
        }
        Ok(offer)
    }

    pub fn add_to(&self, session: &mut Session, page: &mut Page, numbered: bool) -> Result<()> {
        let rules = session.rules();
        let rows = session.look(|machine| {
            let row = |(place, option): (usize, &Value)| {
                let summary = option
                    .definition()
                    .ok()
                    .map(|def| show::description(machine, &rules, def, "summary").join(" "));
                let number = numbered.then(|| Line::from((place + 1).to_string()));
                let name = Line::new(Tone::Strong, option.plain());
                number.into_iter().chain([name, summary.unwrap_or_default().into()]).collect()
            };
            Ok(self.allowed.iter().enumerate().map(row).collect())
        })?;
        page.push(Block::Table { columns: Vec::new(), rows });
        if self.allowed.is_empty() {
            page.paragraph("Nothing is left to pick.");
        }
        let refused =
            self.refused.iter().map(|(it, why)| (it.plain(), Line::new(Tone::Faint, why)));
        page.section("Not allowed", Block::Fields(refused.collect()));
        page.set("options", self.allowed.iter().map(Value::plain).collect::<Vec<_>>());
        let refused = self.refused.iter().map(|(it, why)| json!({"name": it.plain(), "why": why}));
        page.set("refused", refused.collect::<Vec<_>>());
        Ok(())
    }
}
