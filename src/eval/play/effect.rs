//! Applying and removing effects.

use std::sync::Arc;

use crate::character::{CharRef, Character, Effect, EffectId, Map, Nature};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dice::Arithmetic;
use crate::eval::cache::Reach;
use crate::eval::frame::Frame;
use crate::eval::stats::same_key;
use crate::eval::{Event, Machine};
use crate::ids::StatId;
use crate::limits;
use crate::name::Key;
use crate::number::Number;
use crate::ruleset::{Facet, Role};
use crate::value::{DefRef, Value};

impl Machine<'_> {
    pub fn effects(&self, who: &CharRef) -> Vec<DefRef> {
        self.world()
            .get(who)
            .build
            .effects
            .iter()
            .map(|effect| self.view_of_effect(who, effect))
            .collect()
    }

    pub(in crate::eval) fn applied_among(
        &mut self,
        who: &CharRef,
        wanted: &[DefRef],
    ) -> Vec<DefRef> {
        self.look(who);
        let mut effects = self.effects(who);
        effects.retain(|effect| {
            wanted.iter().any(|def| def.id() == effect.id() && same_key(def, effect))
        });
        effects
    }

    pub(in crate::eval) fn apply(
        &mut self,
        def: &DefRef,
        to: &CharRef,
        lasting: Option<&Value>,
        frame: &Frame,
    ) -> Result<()> {
        self.may_write()?;
        // `apply Bless` within Bless means this Bless, at whatever power it was cast.
        let own = frame.own.filter(|own| own.id() == def.id() && own.effect().is_none());
        let def = match own {
            Some(own) if def.owner().is_none() => own.altered(|view| {
                view.key = def.key().or(own.key()).cloned();
                view.with.retain(|(stat, ..)| def.with().iter().all(|(given, ..)| given != stat));
                view.with.extend_from_slice(def.with());
            }),
            _ => def.clone(),
        };
        let def = def.or_owned_by(frame.subject);
        let lasting = lasting.filter(|time| **time != Value::None);
        let seconds = lasting.map(duration).transpose()?;
        if seconds.as_ref().is_some_and(Number::is_zero) {
            return Ok(());
        }

        let (values, applier) = match self.effect_of(&def) {
            Some(passed_on) => (passed_on.values.clone(), passed_on.applier.clone()),
            None => (self.untraced(|m| m.freeze(&def))?, self.applier(&def)),
        };
        let (began, place) = (self.world().clock.clone(), self.world().turn().map(CharRef::id));
        let ends = seconds.map(|seconds| &began + &seconds);
        let id = EffectId(self.state.stamper.advance().number());
        let effect = Arc::new(Effect {
            id,
            what: def.holding(),
            values,
            spent: Map::default(),
            applier,
            began,
            ends,
            place,
        });
        self.end_effects(to, false, |old| old.what == effect.what)?;
        self.rebuild(to, |build| build.effects.push(effect.clone()))?;
        let view = self.view_of_effect(to, &effect);
        self.report(|m| Event::Applied {
            who: m.known_as(to),
            what: view.clone(),
            lasting: lasting.cloned(),
        });
        self.settle(to)?;
        self.check_requirements(to, &view, self.is_condition(def.id()))
    }

    /// With no key, removes every application. A condition that was taken goes too.
    pub(in crate::eval) fn remove(&mut self, def: &DefRef, from: &CharRef) -> Result<()> {
        self.may_write()?;
        self.end_effects(from, true, |effect| {
            effect.what.def == def.id() && (def.key().is_none() || effect.what == def.holding())
        })?;
        if self.is_condition(def.id()) { self.revoke(from, def) } else { Ok(()) }
    }

    pub(super) fn end_effects(
        &mut self,
        who: &CharRef,
        tell: bool,
        is_over: impl Fn(&Effect) -> bool,
    ) -> Result<()> {
        let over: Vec<Arc<Effect>> = self
            .world()
            .get(who)
            .build
            .effects
            .iter()
            .filter(|effect| is_over(effect))
            .cloned()
            .collect();
        if over.is_empty() {
            return Ok(());
        }
        self.rebuild(who, |build| build.effects.retain(|effect| !is_over(effect)))?;
        for effect in over {
            if tell {
                self.report(|m| Event::Ended { who: m.known_as(who), what: m.bare(&effect.what) });
            }
            self.state.ended.insert(effect.id, effect);
        }
        Ok(())
    }

    pub(in crate::eval) fn alter_effect(
        &mut self,
        who: &CharRef,
        id: EffectId,
        change: impl FnOnce(&mut Effect),
    ) -> Result<()> {
        self.rebuild(who, |build| {
            if let Some(effect) = build.effects.iter_mut().find(|effect| effect.id == id) {
                change(Arc::make_mut(effect));
            }
        })
    }

    /// The application that a view is of, even if it has just ended.
    pub(in crate::eval) fn effect_of(&mut self, def: &DefRef) -> Option<Arc<Effect>> {
        let (id, who) = (def.effect()?, def.owner()?);
        let live = self.look(who).build.effects.iter().find(|effect| effect.id == id).cloned();
        live.or_else(|| {
            self.depend_on(Reach::Path);
            self.state.ended.get(&id).cloned()
        })
    }

    pub(in crate::eval) fn application(
        &mut self,
        who: &CharRef,
        def: &DefRef,
    ) -> Result<Arc<Effect>> {
        let meant = match (def.effect(), &self.applied_among(who, std::slice::from_ref(def))[..]) {
            (Some(_), _) | (None, []) => def.clone(),
            (None, [only]) => only.clone(),
            (None, [first, ..]) => {
                let message =
                    format!("{} is under {} more than once.", self.called(who), def.head.name);
                let help = format!("Say which, as in `{}`.", Value::Definition(first.clone()));
                return Err(Diagnostic::error(Code::AmbiguousName, message, help));
            }
        };
        self.effect_of(&meant).ok_or_else(|| {
            Diagnostic::error(
                Code::NotApplied,
                format!("{} is not under the effect of {}.", self.called(who), def.head.name),
                "Only an effect has `applier` and `time_left`; read them inside `when active`.",
            )
        })
    }

    /// `none` for an effect that lasts until it is removed.
    pub(in crate::eval) fn time_left(&mut self, who: &CharRef, def: &DefRef) -> Result<Value> {
        self.depend_on(Reach::World);
        let Some(ends) = self.application(who, def)?.ends.clone() else { return Ok(Value::None) };
        self.as_time(&ends - &self.world().clock)
    }

    pub(in crate::eval) fn view_of_effect(&self, who: &CharRef, effect: &Effect) -> DefRef {
        self.view_of(who, &effect.what).altered(|view| view.effect = Some(effect.id))
    }

    /// Seconds, in the largest of the usual units (or the game's rounds) that they fill exactly.
    fn as_time(&self, seconds: Number) -> Result<Value> {
        let units = ["second", "round", "minute", "hour", "day"]
            .map(|name| self.rules.units.get(&Key::new(name)));
        let mut units: Vec<_> = units
            .into_iter()
            .flatten()
            .map(|(_, unit)| unit)
            .filter(|unit| unit.dimension.is("time"))
            .collect();
        units.sort_by(|a, b| a.size.cmp(&b.size));
        let mut best = Value::None;
        for unit in units {
            let amount = Arithmetic::Divide.apply(&seconds, &unit.size)?;
            if best == Value::None || (amount.is_whole() && !amount.is_zero()) {
                best = Value::Quantity(amount, unit.clone());
            }
        }
        Ok(best)
    }

    /// What an effect must keep: its inputs and rolls, and each stat that its applier made a
    /// difference to. The rest are worked out as they are read, and so follow its inputs.
    fn freeze(&mut self, def: &DefRef) -> Result<Map<StatId, Value>> {
        let nobodys = def.altered(|view| view.owner = None);
        let mut values = Map::default();
        for stat in self.rules.stats_of(Some(def.id())) {
            let role = &self.rules[stat].role;
            let facet = matches!(role, Role::Pool { .. }).then_some(Facet::Max);
            let value = match role {
                Role::Key | Role::Choice => continue,
                Role::Rolled { .. }
                    if !def.owner().map_or(Ok(false), |who| self.has(who, def))? =>
                {
                    self.fresh_roll(def, stat).map(Ok)?
                }
                _ => self.attempt(|m| m.stat(None, Some(def), stat, facet))?,
            };
            // What only the effect itself can answer, such as `time_left`, fails here.
            let Ok(value) = value else { continue };
            let is_kept = matches!(role, Role::Input | Role::Rolled { .. })
                || def.with().iter().any(|(given, ..)| *given == stat)
                || self.attempt(|m| m.stat(None, Some(&nobodys), stat, facet))?.ok().as_ref()
                    != Some(&value);
            if is_kept {
                values.insert(stat, value);
            }
        }
        Ok(values)
    }

    fn applier(&self, def: &DefRef) -> Option<CharRef> {
        let is_read =
            self.rules.lineage(def.id()).any(|owner| self.rules.reads_applier.contains(&owner));
        let who = self.known_as(def.owner().filter(|_| is_read)?);
        Some(snapshot(&who, self.world().get(&who), limits::APPLIER_DEPTH))
    }
}

pub(super) fn duration(time: &Value) -> Result<Number> {
    let seconds = time.seconds()?;
    if seconds.is_negative() {
        return Err(Diagnostic::error(
            Code::Arithmetic,
            format!("Time cannot run backwards, and this is {time}."),
            "Use `max` to keep it from falling below zero.",
        ));
    }
    Ok(seconds)
}

/// A character as it is now. The appliers of its own effects are kept only so many deep.
fn snapshot(who: &CharRef, state: &Character, depth: usize) -> CharRef {
    let mut state = state.clone();
    if state.build.effects.iter().any(|effect| effect.applier.is_some()) {
        let effects = &mut Arc::make_mut(&mut state.build).effects;
        effects.retain(|effect| depth > 0 || effect.applier.is_none());
        for effect in effects.iter_mut() {
            if let Some(applier) = effect.applier.clone() {
                Arc::make_mut(effect).applier = Some(snapshot(&applier, applier.born(), depth - 1));
            }
        }
    }
    CharRef::new(who.name().cloned(), Nature::Snapshot, state)
}
