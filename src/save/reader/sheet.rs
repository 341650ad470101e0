//! Reads one character, setting aside each entry that the loaded rules lack.

use std::hash::Hash;
use std::sync::Arc;

use toml::Spanned;

use super::Reader;
use crate::character::{Build, CharRef, Character, Effect, EffectId, Map, Nature, Slot, Stamp};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ids::{StatId, unique};
use crate::name::Name;
use crate::number::Number;
use crate::ruleset::{Role, Type, TypeOption};
use crate::save::document::{self, Entries, Sheet, Word, unplaced};
use crate::save::names::{self, lacking};
use crate::save::{kept, writer};
use crate::value::Value;

/// The heading under which a stat's value stands.
#[derive(Clone, Copy)]
enum Heading {
    Inputs,
    Rolls,
    Spent,
    /// An effect's own values.
    Values,
}

impl Reader<'_> {
    pub(super) fn sheet(&mut self, who: &CharRef, sheet: &Sheet) -> Result<Character> {
        let warned = self.warnings.len();
        let mut aside = Sheet::default();
        let slots = |heading| {
            move |reader: &Self, name: &str, written: &toml::Value| {
                let slot = reader.slot(name)?;
                reader.stat_value(heading, slot.stat, written).map(|value| (slot, value))
            }
        };
        let mut build = Build {
            seed: self.seed(sheet)?,
            taken: self.entries(&sheet.holdings, &mut aside.holdings, |reader, name, level| {
                Ok((reader.holding(name)?, reader.value(level)?.number()?.clone()))
            })?,
            set: self.entries(&sheet.inputs, &mut aside.inputs, slots(Heading::Inputs))?,
            rolls: self.entries(&sheet.rolls, &mut aside.rolls, slots(Heading::Rolls))?,
            picks: self.choices(&sheet.choices, &mut aside.choices)?,
            ..Build::default()
        };
        let spent = self.entries(&sheet.spent, &mut aside.spent, slots(Heading::Spent))?;
        for name in &sheet.equipped {
            match self.fitting(name, self.holding(name.get_ref()))? {
                Some(holding) if build.equipped.contains(&holding) => {}
                Some(holding) => build.equipped.push(holding),
                None => aside.equipped.push(name.clone()),
            }
        }
        for effect in &sheet.effects {
            if let Some(effect) = self.effect(effect, &mut aside.effects)? {
                build.effects.retain(|earlier| earlier.what != effect.what);
                build.effects.push(Arc::new(effect));
            }
        }
        build.kept = kept::pack(&aside, |id| self.numbered(id))?;
        if who.nature() == Nature::Snapshot {
            self.warnings.truncate(warned);
        }
        Ok(Character { build: Arc::new(build), spent: Arc::new(spent), stamp: Stamp::fresh() })
    }

    fn seed(&self, sheet: &Sheet) -> Result<u64> {
        let Some(seed) = &sheet.seed else { return Ok(0) };
        let digits = seed.get_ref().to_string();
        digits.trim_matches('"').parse().map_err(|_| {
            let help = "Put back what was there, or remove the line.";
            Diagnostic::error(Code::BadSave, "A seed is a whole number of up to 19 digits.", help)
                .at(&self.place(seed))
        })
    }

    /// `None`, with a warning, if the rules lack the entry.
    fn fitting<T>(&mut self, name: &Word, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(warning) if !warning.is_error() => {
                self.warnings.push(warning.at(&self.place(name)));
                Ok(None)
            }
            result => self.needed(name, result).map(Some),
        }
    }

    fn entries<K: Hash + Eq, V>(
        &mut self,
        entries: &Entries,
        aside: &mut Entries,
        read: impl Fn(&Self, &str, &toml::Value) -> Result<(K, V)>,
    ) -> Result<Map<K, V>> {
        let mut found = Map::default();
        for (name, written) in flattened(entries) {
            let entry = read(self, name.get_ref(), written).and_then(|(key, value)| {
                if found.contains_key(&key) { Err(twice(&name)) } else { Ok((key, value)) }
            });
            match self.fitting(&name, entry)? {
                Some((key, value)) => drop(found.insert(key, value)),
                None => drop(aside.insert(name, written.clone())),
            }
        }
        Ok(found)
    }

    fn choices(&mut self, entries: &Entries, aside: &mut Entries) -> Result<Map<Slot, Vec<Value>>> {
        let lists = self.entries(entries, aside, |reader, name, written| {
            let slot = reader.slot(name)?;
            if !matches!(reader.rules[slot.stat].role, Role::Choice) {
                return Err(lacking(
                    format!("In the loaded rules, `{name}` is not a choice."),
                    None,
                ));
            }
            let picks = written.as_array().cloned().unwrap_or_else(|| vec![written.clone()]);
            Ok((slot, (name.to_owned(), picks)))
        })?;
        let mut choices = Map::default();
        for (slot, (name, written)) in lists {
            let name = unplaced(name);
            let place = entries.get_key_value(&name).map_or(&name, |(placed, _)| placed);
            let (mut picks, mut missing) = (Vec::new(), toml::Table::new());
            for (index, pick) in written.into_iter().enumerate() {
                match self.fitting(place, self.pick(&pick))? {
                    Some(pick) => picks.push(pick),
                    None => drop(missing.insert(index.to_string(), pick)),
                }
            }
            if !missing.is_empty() {
                let current = writer::Writer::new(self.rules, &self.world).slot(&slot)?;
                aside.insert(current, missing.into());
            }
            choices.insert(slot, picks);
        }
        Ok(choices)
    }

    fn effect(
        &mut self,
        written: &document::Effect,
        aside: &mut Vec<document::Effect>,
    ) -> Result<Option<Effect>> {
        let elapsed = written.elapsed.as_ref().map_or(Ok(Number::ZERO), |cell| self.time(cell))?;
        let left = written.time_left.as_ref().map(|cell| self.time(cell)).transpose()?;
        let parts = self.holding(written.what.get_ref()).and_then(|what| {
            Ok((what, written.applier.as_ref().map(|who| self.who(who.get_ref())).transpose()?))
        });
        let Some((what, applier)) = self.fitting(&written.what, parts)? else {
            let elapsed = Some(writer::time(&elapsed));
            aside.push(document::Effect { elapsed, turn_of: None, ..written.clone() });
            return Ok(None);
        };
        let stats = |heading| {
            move |reader: &Self, name: &str, written: &toml::Value| {
                let stat = names::stat(reader.rules, Some(what.def), &Name::new(name))?;
                Ok((stat, reader.stat_value(heading, stat, written)?))
            }
        };
        let (mut missing_values, mut missing_spent) = Default::default();
        let values = self.entries(&written.values, &mut missing_values, stats(Heading::Values))?;
        let spent = self.entries(&written.spent, &mut missing_spent, stats(Heading::Spent))?;
        if !(missing_values.is_empty() && missing_spent.is_empty()) {
            aside.push(document::Effect {
                what: writer::Writer::new(self.rules, &self.world).holding(&what)?,
                elapsed: None,
                values: missing_values,
                spent: missing_spent,
                ..written.clone()
            });
        }
        let clock = &self.world.clock;
        Ok(Some(Effect {
            id: EffectId(unique()),
            what,
            values,
            spent,
            applier,
            began: clock - &elapsed,
            ends: left.map(|left| clock + &left),
            place: self.turn_of(written.turn_of.as_ref())?,
        }))
    }

    /// A stat's value, if it is of a sort that the stat can have under this heading.
    fn stat_value(&self, heading: Heading, id: StatId, written: &toml::Value) -> Result<Value> {
        let stat = &self.rules[id];
        let is_text =
            stat.ty.as_ref().is_some_and(|Type(options)| options[..] == [TypeOption::Text]);
        let value = match written.as_str().filter(|text| is_text && !text.starts_with('"')) {
            Some(text) => Value::text(text)?,
            None => self.value(written)?,
        };
        let misfit = |why: String| Err(lacking(format!("`{}` {why}.", stat.name), None));
        let each_level = matches!(stat.role, Role::Rolled { each_level: true });
        match (heading, &stat.role, &value) {
            (Heading::Spent, Role::Pool { .. }, Value::Number(n) | Value::Quantity(n, _))
                if !n.is_negative() => {}
            (Heading::Spent, Role::Pool { .. }, _) => {
                return misfit(format!("cannot have {} spent from it", value.described()));
            }
            (Heading::Spent, ..) => return misfit("is not a pool in the loaded rules".into()),
            (Heading::Rolls, role, _) if !matches!(role, Role::Rolled { .. }) => {
                return misfit("is not rolled in the loaded rules".into());
            }
            (Heading::Inputs, Role::Key | Role::Choice, _) => {
                return misfit("cannot be set in the loaded rules".into());
            }
            (_, _, Value::List(_)) if each_level => {}
            (Heading::Rolls, ..) if each_level => {
                return misfit("is rolled each level, so it needs a list".into());
            }
            _ => {
                if let Some(wanted) = self.rules.must_be(id, &value) {
                    return misfit(format!("must be {wanted}, not {}", value.described()));
                }
                if let Some(ty) = stat.ty.as_ref().filter(|ty| !self.rules.admits(ty, &value)) {
                    return misfit(format!("must be `{ty}`, not {}", value.described()));
                }
            }
        }
        Ok(value)
    }
}

/// To TOML, `race.Troll = 1` with no quotes is a table inside a table.
fn flattened(entries: &Entries) -> Vec<(Word, &toml::Value)> {
    let mut pending: Vec<_> = entries.iter().rev().map(|(name, v)| (name.clone(), v)).collect();
    let mut flat = Vec::new();
    while let Some((name, value)) = pending.pop() {
        match value {
            toml::Value::Table(inner) => {
                pending.extend(inner.iter().rev().map(|(key, value)| {
                    (Spanned::new(name.span(), format!("{name}.{key}")), value)
                }))
            }
            _ => flat.push((name, value)),
        }
    }
    flat
}

fn twice(name: &Word) -> Box<Diagnostic> {
    lacking(format!("`{name}` means the same as an earlier entry."), None)
}
