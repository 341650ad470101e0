//! Turns the state of a game into a document.

use indexmap::IndexSet;

use super::document::{
    self, Cell, Document, Entries, FORMAT, Likeness, Sheet, Table, Word, unplaced,
};
use super::{Part, kept};
use crate::character::{CharId, CharRef, Effect, Fight, Map, Nature, Slot, World};
use crate::diagnostic::Result;
use crate::ids::StatId;
use crate::number::Number;
use crate::ruleset::Ruleset;
use crate::value::Value;

pub struct Writer<'a> {
    pub rules: &'a Ruleset,
    world: &'a World,
    /// Everyone referred to so far. A character's number is its place here, from 1.
    mentioned: IndexSet<CharRef>,
    /// Whose turn it was matters only when the fight is saved too.
    fight: Option<&'a Fight>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Ruleset, world: &'a World) -> Writer<'a> {
        Writer { rules, world, mentioned: IndexSet::new(), fight: None }
    }

    pub fn document(mut self, part: Part) -> Result<Document> {
        let (main, table) = match part {
            Part::Character(who) => (std::slice::from_ref(who), None),
            Part::Table { subject } => (&self.world.everyone[..], Some(self.table(subject)?)),
        };
        let mut characters = main.iter().map(|who| self.sheet(who)).collect::<Result<Vec<_>>>()?;
        if table.is_some() {
            for (sheet, who) in characters.iter_mut().zip(main) {
                if let Some((_, ends, place)) = self.world.visitors.iter().find(|v| v.0 == who.id())
                {
                    sheet.time_left = Some(time(&(ends - &self.world.clock)));
                    sheet.turn_of = self.turn_of(*place);
                }
            }
        }
        let mut mentioned = Vec::new();
        let mut next = 0;
        while let Some(who) = self.mentioned.get_index(next).cloned() {
            next += 1;
            let id = Some(next as u32).filter(|_| !self.goes_by_name(&who));
            match main.iter().position(|other| *other == who) {
                Some(place) => characters[place].id = id,
                None => mentioned.push(Sheet { id, copy: likeness(&who), ..self.sheet(&who)? }),
            }
        }
        Ok(Document { format: FORMAT, packs: Vec::new(), table, characters, mentioned })
    }

    /// Notes that the character is referred to, and tells whether its name is enough to find it.
    pub fn goes_by_name(&mut self, who: &CharRef) -> bool {
        self.number(who);
        let bearer = who.name().and_then(|name| self.world.named(&name.key));
        bearer == Some(who) || (bearer.is_none() && self.world.awaited.contains(who))
    }

    pub fn number(&mut self, who: &CharRef) -> usize {
        self.mentioned.insert_full(who.clone()).0 + 1
    }

    fn table(&mut self, subject: Option<&CharRef>) -> Result<Table> {
        self.fight = self.world.fight.as_deref();
        let fight = self.fight.zip(self.world.turn()).map(|(fight, turn)| {
            let order = fight.order.iter().map(|(who, initiative)| {
                Ok((self.who(who), self.value(&initiative.clone().into())?))
            });
            let order = order.collect::<Result<_>>()?;
            let round = u32::try_from(fight.round).unwrap_or(u32::MAX);
            Result::Ok(document::Fight { round, turn: self.who(turn), order })
        });
        let subject = subject.map(|who| self.who(who));
        Ok(Table { clock: time(&self.world.clock), subject, fight: fight.transpose()? })
    }

    fn sheet(&mut self, who: &CharRef) -> Result<Sheet> {
        let state = self.world.get(who);
        let build = &state.build;
        let mut sheet = Sheet {
            name: who.name().map(|name| unplaced(name.to_string())),
            seed: Some(unplaced(build.seed.to_string().into())),
            equipped: build
                .equipped
                .iter()
                .map(|held| self.holding(held))
                .collect::<Result<_>>()?,
            inputs: self.slots(&build.set)?,
            rolls: self.slots(&build.rolls)?,
            spent: self.slots(&state.spent)?,
            effects: build
                .effects
                .iter()
                .map(|effect| self.effect(effect))
                .collect::<Result<_>>()?,
            ..Sheet::default()
        };
        for (holding, level) in &build.taken {
            sheet.holdings.insert(self.holding(holding)?, self.value(&level.clone().into())?);
        }
        for (slot, picks) in &build.picks {
            let picks = picks.iter().map(|pick| self.pick(pick)).collect::<Result<Vec<_>>>()?;
            sheet.choices.insert(self.slot(slot)?, picks.into());
        }
        if let Some(entries) = &build.kept {
            kept::unpack(entries, &mut sheet, |who| self.number(who));
        }
        Ok(sheet)
    }

    fn effect(&mut self, effect: &Effect) -> Result<document::Effect> {
        let clock = &self.world.clock;
        Ok(document::Effect {
            what: self.holding(&effect.what)?,
            elapsed: Some(time(&(clock - &effect.began))),
            time_left: effect.ends.as_ref().map(|ends| time(&(ends - clock))),
            turn_of: self.turn_of(effect.place),
            applier: effect.applier.as_ref().map(|who| self.who(who)),
            values: self.stats(&effect.values)?,
            spent: self.stats(&effect.spent)?,
        })
    }

    fn turn_of(&mut self, place: Option<CharId>) -> Option<Word> {
        let (who, _) = self.fight?.order.iter().find(|(who, _)| Some(who.id()) == place)?;
        Some(self.who(who))
    }

    /// Where nothing but a character can stand, its bare name will do.
    fn who(&mut self, who: &CharRef) -> Word {
        let name = who.name().filter(|name| !name.text.starts_with("character["));
        let name = name.filter(|_| self.goes_by_name(who)).map(ToString::to_string);
        unplaced(name.unwrap_or_else(|| format!("character[{}]", self.number(who))))
    }

    fn slots(&mut self, values: &Map<Slot, Value>) -> Result<Entries> {
        values.iter().map(|(slot, value)| Ok((self.slot(slot)?, self.value(value)?))).collect()
    }

    fn stats(&mut self, values: &Map<StatId, Value>) -> Result<Entries> {
        let named = |(&stat, value)| Ok((self.slot(&Slot { of: None, stat })?, self.value(value)?));
        values.iter().map(named).collect()
    }

    /// `level`, or `skill.Climb.rating`.
    pub fn slot(&mut self, slot: &Slot) -> Result<Word> {
        let stat = self.rules[slot.stat].name.identifier();
        Ok(unplaced(match &slot.of {
            Some(holding) => format!("{}.{stat}", self.holding(holding)?),
            None => stat.into(),
        }))
    }
}

pub fn time(seconds: &Number) -> Cell {
    unplaced(format!("{seconds} seconds").into())
}

fn likeness(who: &CharRef) -> Option<Likeness> {
    match who.nature() {
        Nature::Real => None,
        Nature::WhatIf => Some(Likeness::WhatIf),
        Nature::Snapshot => Some(Likeness::Snapshot),
    }
}
