//! Pools, which save the amount spent.

use std::sync::Arc;

use super::Wanted;
use crate::character::CharRef;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dice::Arithmetic;
use crate::eval::cache::Reach;
use crate::eval::frame::Frame;
use crate::eval::{Event, Machine, Mode, Step};
use crate::ids::StatId;
use crate::ruleset::Role;
use crate::syntax::ast::{Operation, Operator};
use crate::value::{self, DefRef, Value};

const MINUS: Operator = Operator::Arithmetic(Arithmetic::Subtract);

impl Machine<'_> {
    pub(super) fn left(&mut self, wanted: Wanted) -> Result<Value> {
        self.depend_on(Reach::World);
        let work = |m: &mut Self| {
            let most = m.most(wanted)?;
            let spent = match (wanted.def.and_then(|def| m.effect_of(def)), wanted.who) {
                (Some(effect), _) => effect.spent.get(&wanted.stat).cloned(),
                (None, Some(who)) => m.world().get(who).spent.get(&wanted.slot()).cloned(),
                (None, None) => None,
            };
            let Some(spent) = spent else { return m.floored(wanted, most) };
            m.note(|_| Step { label: "spent".into(), ..Step::default() }.giving(&spent));
            m.floored(wanted, value::binary(MINUS, &most, &spent)?)
        };
        self.traced(work, |m, left| {
            Step::new(
                m.rules[wanted.stat].name.text.as_str(),
                &m.rules[wanted.stat].origin.name_span,
            )
            .giving(left)
            .of_a_stat()
        })
    }

    /// Leaves so much in a pool, within its bounds, and gives back what is then left.
    pub(in crate::eval) fn leave_in_pool(
        &mut self,
        who: &CharRef,
        def: Option<&DefRef>,
        stat: StatId,
        amount: &Value,
    ) -> Result<Value> {
        let wanted = Wanted { who: Some(who), def, stat };
        let (before, most) = (self.left(wanted)?, self.most(wanted)?);
        let after = self.floored(wanted, amount.clone())?;
        let after = if after.order(&most)?.is_gt() { most.clone() } else { after };
        let spent = Some(value::binary(MINUS, &most, &after)?).filter(|_| !after.equals(&most));
        if let Some(id) = def.and_then(DefRef::effect) {
            self.alter_effect(who, id, |effect| {
                match spent {
                    Some(spent) => effect.spent.insert(stat, spent),
                    None => effect.spent.shift_remove(&stat),
                };
            })?;
        } else {
            self.write(who, |state| {
                let all = Arc::make_mut(&mut state.spent);
                match spent {
                    Some(spent) => all.insert(wanted.slot(), spent),
                    None => all.shift_remove(&wanted.slot()),
                };
            })?;
        }
        let is_upkeep = self.state.waiting && self.rules[stat].hidden;
        if !before.equals(&after) && !is_upkeep {
            self.report(|m| Event::Pool {
                who: m.known_as(who),
                of: def.cloned(),
                stat,
                before,
                after: after.clone(),
            });
        }
        Ok(after)
    }

    pub(in crate::eval) fn refill(
        &mut self,
        who: &CharRef,
        def: Option<&DefRef>,
        stat: StatId,
    ) -> Result<()> {
        if !matches!(self.rules[stat].role, Role::Pool { .. }) {
            return Err(not_a_pool(&self.rules[stat].name.text));
        }
        self.untraced(|m| {
            let most = m.most(Wanted { who: Some(who), def, stat })?;
            m.leave_in_pool(who, def, stat, &most).map(drop)
        })
    }

    fn most(&mut self, wanted: Wanted) -> Result<Value> {
        let declared = &self.rules[wanted.stat];
        match self.worked(wanted, false)? {
            most @ (Value::Number(_) | Value::Quantity(..)) => Ok(most),
            other => Err(Diagnostic::error(
                Code::WrongType,
                format!("The pool `{}` needs an amount as its maximum, but has {}.", declared.name, other.described()),
                "For dice that are rolled once, declare a `rolled` stat and use that in the pool's formula.",
            )
            .at(&declared.origin.name_span)),
        }
    }

    fn floored(&mut self, wanted: Wanted, amount: Value) -> Result<Value> {
        let Role::Pool { floor: Some(floor) } = &self.rules[wanted.stat].role else {
            return Ok(amount);
        };
        let floor = self.deeper(|m| {
            m.in_mode(Mode::Deriving, |m| m.rolled(floor, &mut Frame::new(wanted.who, wanted.def)))
        })?;
        value::modify(Operation::AtLeast, &amount, &floor)
    }
}

pub fn not_a_pool(name: &str) -> Box<Diagnostic> {
    Diagnostic::error(
        Code::WrongType,
        format!("`{name}` is not a pool, so it has no maximum."),
        "To give it one, declare it with `pool`.",
    )
}
