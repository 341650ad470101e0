//! Moves the one clock, running `each` blocks and ending effects in the order that they fall due.

use std::sync::Arc;

use crate::character::{CharId, CharRef, Effect};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dice::Arithmetic;
use crate::eval::frame::Frame;
use crate::eval::stats::Source;
use crate::eval::{Machine, Mode, Step};
use crate::number::Number;
use crate::ruleset::ClauseKind;
use crate::value::DefRef;

/// The clock, and a place in the turn order; outside a fight, the place is 0.
pub type Moment = (Number, usize);

struct Tick {
    due: Moment,
    who: CharRef,
    source: Source,
    own: Option<DefRef>,
}

impl Machine<'_> {
    pub fn wait(&mut self, seconds: &Number) -> Result<()> {
        if seconds.is_negative() {
            return Err(Diagnostic::error(
                Code::Arithmetic,
                "Time cannot run backwards.",
                "To take back a `wait`, use `undo`.",
            ));
        }
        let (clock, place) = self.now();
        self.advance((Arithmetic::Add.apply(&clock, seconds)?, place))?;
        self.close_ranks()
    }

    pub(super) fn now(&self) -> Moment {
        (self.world().clock.clone(), self.world().fight.as_ref().map_or(0, |fight| fight.turn))
    }

    pub(super) fn advance(&mut self, to: Moment) -> Result<()> {
        self.may_write()?;
        if self.state.waiting {
            return Err(Diagnostic::error(
                Code::NotAllowedHere,
                "An `each` block cannot wait, because the clock is already moving.",
                "To make something happen later, apply an effect that lasts that long.",
            ));
        }
        self.state.waiting = true;
        let result = self.run_until(&to);
        self.state.waiting = false;
        result.map(|()| self.move_to(&to))
    }

    fn run_until(&mut self, to: &Moment) -> Result<()> {
        loop {
            let (now, living) = (self.now(), self.world().living());
            let mut ticks = Vec::new();
            let mut ends: Vec<Moment> = self
                .world()
                .visitors
                .iter()
                .map(|(_, time, place)| (time.clone(), self.place(*place)))
                .collect();
            for who in &living {
                self.spend(10)?;
                self.untraced(|m| m.coming_ticks(who, &now, &mut ticks))?;
                ends.extend(
                    self.world()
                        .get(who)
                        .build
                        .effects
                        .iter()
                        .filter_map(|effect| self.end_of(effect)),
                );
            }
            let next = ticks.iter().map(|tick| &tick.due).chain(&ends).min();
            let Some(due) = next.filter(|due| *due <= to).map(|due| due.max(&now).clone()) else {
                return Ok(());
            };

            self.move_to(&due);
            for tick in ticks.iter().filter(|tick| tick.due == due) {
                self.run_tick(tick)?;
            }
            for who in &living {
                let effects = &self.world().get(who).build.effects;
                let over: Vec<_> = effects
                    .iter()
                    .filter(|effect| self.end_of(effect).is_some_and(|end| end <= due))
                    .map(|effect| effect.id)
                    .collect();
                self.end_effects(who, true, |effect| over.contains(&effect.id))?;
            }
            for (id, time, place) in self.world().visitors.clone().iter() {
                if (time.clone(), self.place(*place)) <= due {
                    self.unseat(*id);
                }
            }
        }
    }

    /// When each of a character's `each` blocks is next due. An effect's are counted from when it
    /// began, and the rest from the start of the clock.
    fn coming_ticks(&mut self, who: &CharRef, now: &Moment, ticks: &mut Vec<Tick>) -> Result<()> {
        for source in self.roster(Some(who))?.ticks() {
            let ClauseKind::Each { period, .. } = &source.clause.kind else { continue };
            let mut owners = self.applying(source, Some(who), |_| String::new())?;
            let in_force = owners.len();
            // An effect's `when` may read its time left, and so come true by the clock alone.
            for view in
                self.effects(who).into_iter().filter(|view| Some(view.id()) == source.holder)
            {
                if self.effect_of(&view).is_some_and(|effect| effect.ends.is_some())
                    && !owners.contains(&Some(view.clone()))
                {
                    owners.push(Some(view));
                }
            }
            for (index, own) in owners.into_iter().enumerate() {
                let mut frame = Frame::new(Some(who), own.as_ref());
                let every = self.in_mode(Mode::Deriving, |m| {
                    m.rolled_as(period, &mut frame, |time| time.seconds())
                })?;
                if every <= Number::ZERO && index >= in_force {
                    continue;
                }
                if every <= Number::ZERO {
                    return Err(Diagnostic::error(
                        Code::Arithmetic,
                        "`each` needs a time greater than zero.",
                        "Write, for example, `each 1 minute`.",
                    )
                    .at(&period.span));
                }
                let effect = own.as_ref().and_then(|own| self.effect_of(own));
                let (start, place) = effect.map_or((Number::ZERO, 0), |effect| {
                    (effect.began.clone(), self.place(effect.place))
                });
                let passed =
                    Arithmetic::Divide.apply(&(&now.0 - &start), &every)?.floor().max(Number::ONE);
                let mut due = (&start + &(&passed * &every), place);
                if due <= *now {
                    due.0 = &due.0 + &every;
                }
                ticks.push(Tick { due, who: who.clone(), source: source.clone(), own });
            }
        }
        Ok(())
    }

    fn run_tick(&mut self, Tick { who, source, own, .. }: &Tick) -> Result<()> {
        let ClauseKind::Each { period, body } = &source.clause.kind else { return Ok(()) };
        if !self.untraced(|m| m.applying(source, Some(who), |_| String::new()))?.contains(own) {
            return Ok(());
        }
        let label =
            |m: &Self| format!("each {}{}", period.span.text(), m.origin_label(source.holder));
        let run = |m: &mut Self| m.run_body(body, &mut Frame::new(Some(who), own.as_ref()));
        let ran = self.deeper(|m| m.traced(run, |m, _| Step::new(label(m), &period.span)));
        ran.map(drop).map_err(|error| self.through(error, Some(&period.span), || label(self)))
    }

    fn end_of(&self, effect: &Effect) -> Option<Moment> {
        Some((effect.ends.clone()?, self.place(effect.place)))
    }

    fn place(&self, of: Option<CharId>) -> usize {
        let order = self.world().fight.as_ref().map(|fight| &fight.order);
        order.and_then(|order| order.iter().position(|(who, _)| Some(who.id()) == of)).unwrap_or(0)
    }

    fn move_to(&mut self, (clock, place): &Moment) {
        let world = self.write_world();
        world.clock = clock.clone();
        if let Some(fight) = world.fight.as_mut().filter(|fight| fight.turn != *place) {
            Arc::make_mut(fight).turn = *place;
        }
    }
}
