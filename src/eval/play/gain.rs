//! Taking, dropping, equipping and choosing.

use std::sync::Arc;

use crate::character::{Build, CharRef, Holding, Slot};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::stats::same_key;
use crate::eval::{Choice, Event, How, Machine};
use crate::name::{Name, nearest};
use crate::value::{DefRef, Value};

impl Machine<'_> {
    /// Where a character may hold only one of the kind, the new one replaces the old.
    pub fn take(&mut self, who: &CharRef, def: &DefRef) -> Result<()> {
        if def.with().is_empty()
            && self.world().get(who).build.taken.contains_key(&def.holding())
            && self.has(who, def)?
        {
            let message = format!("{} already has {}.", self.called(who), plain(def));
            return Err(Diagnostic::error(
                Code::Refused,
                message,
                "`sheet` shows what a character has.",
            ));
        }
        self.grant(who, def)
    }

    /// Drops something that was taken, chosen or applied.
    pub fn give_up(&mut self, who: &CharRef, def: &DefRef) -> Result<()> {
        let before = self.world().stamp;
        self.remove(def, who)?;
        self.revoke(who, def)?;
        if self.world().stamp != before {
            return Ok(());
        }
        match self
            .contexts(who, def.id())?
            .iter()
            .find(|context| same_key(def, &context.view))
            .map(|context| context.how)
        {
            Some(How::Granted(by)) => {
                let giver =
                    by.map_or("the game itself".into(), |by| self.rules[by].head.name.to_string());
                let message =
                    format!("{} comes with {giver}, so it cannot be dropped alone.", plain(def));
                let help = format!(
                    "A house rule can take it out, with `remove grant {}`.",
                    def.head.name.identifier()
                );
                Err(Diagnostic::error(Code::Refused, message, help))
            }
            _ => Err(self.not_held(who, def)),
        }
    }

    pub fn equip(&mut self, who: &CharRef, def: &DefRef, on: bool) -> Result<()> {
        let def = self.particular(&self.view_of(who, &def.holding()), false)?;
        if on && !self.untraced(|m| m.has(who, &def))? {
            return Err(self.not_held(who, &def));
        }
        self.rebuild(who, |build| {
            build.equipped.retain(|holding| *holding != def.holding());
            build.equipped.extend(on.then(|| def.holding()));
        })?;
        if on { self.check_requirements(who, &def, false) } else { Ok(()) }
    }

    /// Fills the first free slot of a choice.
    pub fn choose(&mut self, who: &CharRef, choice: &Choice, pick: Value) -> Result<()> {
        let name = &self.rules[choice.stat].name;
        let refuse =
            |message: String, help: &str| Err(Diagnostic::error(Code::BadChoice, message, help));
        let slot = Slot { of: choice.of.as_ref().map(DefRef::holding), stat: choice.stat };
        let mut picks = self.world().get(who).build.picks.get(&slot).cloned().unwrap_or_default();
        let place = picks.iter().position(|pick| *pick == Value::None).unwrap_or(picks.len());
        if place >= self.open_slots(who, &slot)? {
            return refuse(
                format!("Every slot of `{name}` is filled."),
                "Drop one of its picks first.",
            );
        }
        let options = self.options(who, choice)?;
        let Some(pick) = options.iter().find_map(|option| self.as_option(&pick, option)) else {
            return refuse(
                format!("{} is not one of the options for `{name}`.", pick.plain()),
                "`choose` lists the options.",
            );
        };
        let def = pick.definition().ok().cloned();
        let saved = def.as_ref().map_or(pick, |def| Value::Definition(self.bare(&def.holding())));
        let is_held = match &def {
            Some(def) => self
                .contexts(who, def.id())?
                .iter()
                .any(|context| context.held && context.view.holding() == def.holding()),
            None => false,
        };
        if is_held || picks.iter().any(|earlier| earlier.equals(&saved)) {
            return refuse(
                format!("{} already has {}.", self.called(who), saved.plain()),
                "Choose another; `choose` lists the options.",
            );
        }
        picks.resize(picks.len().max(place + 1), Value::None);
        picks[place] = saved;
        let mut build = Build::clone(&self.world().get(who).build);
        build.picks.insert(slot, picks);
        match def {
            Some(def) => self.gain(who, &def, build),
            None => self.rerolling(who, |m| m.rebuild(who, |old| *old = build)),
        }
    }

    /// Fills a choice found by name: each pick goes to the first such choice with a free slot.
    pub(in crate::eval) fn fill(
        &mut self,
        who: &CharRef,
        name: &Name,
        of: Option<&DefRef>,
        picks: &[Value],
    ) -> Result<()> {
        for pick in picks.iter().flat_map(|pick| pick.items().unwrap_or(std::slice::from_ref(pick)))
        {
            let all = self.untraced(|m| m.choices(who))?;
            let is_of = |choice: &Choice| {
                of.is_none_or(|of| {
                    choice.of.as_ref().is_some_and(|def| def.id() == of.id() && same_key(of, def))
                })
            };
            let named: Vec<&Choice> = all
                .iter()
                .filter(|choice| self.rules[choice.stat].name == *name && is_of(choice))
                .collect();
            let Some(choice) =
                named.iter().find(|choice| choice.picks.len() < choice.count).or(named.first())
            else {
                let help = match nearest(
                    &name.key,
                    all.iter().map(|choice| &self.rules[choice.stat].name),
                ) {
                    Some(near) => format!("Did you mean `{}`?", near.identifier()),
                    None => "At the prompt, `choose` lists the open choices.".into(),
                };
                return Err(Diagnostic::error(
                    Code::BadChoice,
                    format!("{} has no choice called `{name}`.", self.called(who)),
                    help,
                ));
            };
            self.untraced(|m| m.choose(who, choice, pick.clone()))?;
        }
        Ok(())
    }

    /// Like `take`, but what is taken already only gets its inputs.
    pub(in crate::eval) fn grant(&mut self, who: &CharRef, def: &DefRef) -> Result<()> {
        let mut build = Build::clone(&self.world().get(who).build);
        let (holding, level) = (def.holding(), self.level_of(who)?.into());
        if build.taken.get(&holding).is_some_and(|since| *since <= level) {
            self.put_inputs(&mut build, def);
            return self.rebuild(who, |old| *old = build);
        }
        let only_one = self
            .rules
            .kind_lineage(def.head.kind)
            .filter(|&kind| self.rules[kind].limit == Some(1))
            .last();
        let is_rival = |other: &Holding| {
            *other != holding && only_one.is_some_and(|kind| self.rules.is_a(other.def, kind))
        };
        for lost in lose(&mut build, is_rival) {
            self.report(|m| Event::Lost { who: m.known_as(who), what: m.bare(&lost) });
        }
        build.taken.insert(holding, level);
        self.gain(who, def, build)
    }

    /// Takes away what was taken or chosen; what is not is left alone.
    pub(in crate::eval) fn revoke(&mut self, who: &CharRef, def: &DefRef) -> Result<()> {
        self.may_write()?;
        let mut build = Build::clone(&self.world().get(who).build);
        let lost = lose(&mut build, |holding| {
            holding.def == def.id() && (def.key().is_none() || *holding == def.holding())
        });
        if lost.is_empty() {
            return Ok(());
        }
        for holding in &lost {
            self.report(|m| Event::Lost { who: m.known_as(who), what: m.bare(holding) });
        }
        self.rerolling(who, |m| {
            m.write(who, |state| {
                state.build = Arc::new(build);
                Arc::make_mut(&mut state.spent)
                    .retain(|slot, _| slot.of.as_ref().is_none_or(|of| !lost.contains(of)));
            })
        })
    }

    pub(super) fn check_limit(&mut self, who: &CharRef, def: &DefRef) -> Result<()> {
        for kind in self.rules.kind_lineage(def.head.kind) {
            let Some(limit) = self.rules[kind].limit else { continue };
            let mut held = Vec::new();
            for other in self
                .roster(Some(who))?
                .defs()
                .filter(|&other| self.rules.is_a(other, kind))
                .collect::<Vec<_>>()
            {
                held.extend(
                    self.contexts(who, other)?
                        .iter()
                        .filter(|context| context.held)
                        .map(|context| plain(&context.view)),
                );
            }
            if held.len() > limit {
                let message = format!(
                    "A character may have only {limit} of the kind {}, and this makes {}.",
                    self.rules[kind].name,
                    held.join(" and ")
                );
                return Err(Diagnostic::error(
                    Code::Refused,
                    message,
                    "Leave one out, or drop one first.",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn rebuild(&mut self, who: &CharRef, change: impl FnOnce(&mut Build)) -> Result<()> {
        self.write(who, |state| change(Arc::make_mut(&mut state.build)))
    }

    pub(super) fn bare(&self, holding: &Holding) -> DefRef {
        DefRef::bare(&self.rules[holding.def].head)
            .altered(|view| view.key.clone_from(&holding.key))
    }

    /// Takes on a build that holds one more definition, if the character may have it.
    fn gain(&mut self, who: &CharRef, def: &DefRef, mut build: Build) -> Result<()> {
        self.put_inputs(&mut build, def);
        self.report(|m| Event::Gained { who: m.known_as(who), what: m.bare(&def.holding()) });
        self.untraced(|m| {
            m.rerolling(who, |m| {
                m.rebuild(who, |old| *old = build)?;
                m.check_limit(who, def)
            })?;
            m.check_requirements(who, &m.view_of(who, &def.holding()), true)
        })
    }

    /// The pick as this option allows it, if it does. Text may name a definition.
    fn as_option(&self, pick: &Value, option: &Value) -> Option<Value> {
        match (pick, option) {
            (Value::Definition(def), Value::Definition(offered)) if def.id() == offered.id() => {
                let keyed = def
                    .altered(|view| view.key = view.key.take().or_else(|| offered.key().cloned()));
                same_key(offered, &keyed).then_some(Value::Definition(keyed))
            }
            (Value::Text(text), Value::Definition(offered)) => {
                (Name::new(text) == offered.head.name).then(|| option.clone())
            }
            _ => pick.equals(option).then(|| option.clone()),
        }
    }
}

fn plain(def: &DefRef) -> String {
    Value::Definition(def.altered(|view| view.with.clear())).plain()
}

/// Takes holdings out of what was taken and picked, with all that was saved for them.
fn lose(build: &mut Build, is_lost: impl Fn(&Holding) -> bool) -> Vec<Holding> {
    let mut lost: Vec<Holding> =
        build.taken.keys().filter(|holding| is_lost(holding)).cloned().collect();
    for pick in build.picks.values_mut().flatten() {
        if let Some(holding) =
            (if let Value::Definition(def) = pick { Some(def.holding()) } else { None })
                .filter(&is_lost)
        {
            lost.push(holding);
            *pick = Value::None;
        }
    }
    let is_kept = |slot: &Slot| slot.of.as_ref().is_none_or(|of| !lost.contains(of));
    build.taken.retain(|holding, _| !lost.contains(holding));
    build.equipped.retain(|holding| !lost.contains(holding));
    build.set.retain(|slot, _| is_kept(slot));
    build.rolls.retain(|slot, _| is_kept(slot));
    build
        .picks
        .retain(|slot, picks| is_kept(slot) && picks.iter().any(|pick| *pick != Value::None));
    lost
}
