//! Lists what a formula reads whatever its conditions come to.

use crate::check::constant::conjuncts;
use crate::check::deeper;
use crate::ids::{DefId, RoutineId, StatId};
use crate::name::Name;
use crate::ruleset::{Builtin, Callee, Expr, ExprKind, Facet, definition_in};
use crate::source::Span;
use crate::syntax::ast::Operator;

#[derive(Clone, Copy)]
pub enum Read<'r> {
    /// A stat of the subject.
    Stat(StatId, Option<Facet>),
    Own(StatId, Option<Facet>),
    /// `Climb.bonus`.
    Of(DefId, &'r Name, Option<Facet>),
    /// A bare name in an `every`.
    Element(&'r Name, Option<Facet>),
    Has(DefId),
    Routine(RoutineId),
    Old,
}

pub fn reads(expr: &Expr) -> Vec<(Read<'_>, &Span)> {
    let mut found = Vec::new();
    collect(expr, &mut found);
    found
}

/// What a condition reads on the way to being true.
pub fn reads_when_true(condition: &Expr) -> Vec<(Read<'_>, &Span)> {
    conjuncts(condition).into_iter().flat_map(reads).collect()
}

fn collect<'r>(expr: &'r Expr, found: &mut Vec<(Read<'r>, &'r Span)>) {
    let (inner, facet) = match &expr.kind {
        ExprKind::Constant(_) => return,
        ExprKind::Facet(inner, facet) => (&**inner, Some(*facet)),
        _ => (expr, None),
    };
    let mut read = |read: Read<'r>| found.push((read, &expr.span));
    let always: Vec<&Expr> = match &inner.kind {
        ExprKind::Stat(stat) => return read(Read::Stat(*stat, facet)),
        ExprKind::OwnStat(stat) => return read(Read::Own(*stat, facet)),
        ExprKind::Element { element: 0, name, .. } => return read(Read::Element(name, facet)),
        ExprKind::Old => return read(Read::Old),
        ExprKind::Member { of, name, .. } => match definition_in(of) {
            Some(def) => return read(Read::Of(def, name, facet)),
            None => vec![of],
        },
        ExprKind::Call(call) => {
            match (&call.callee, call.arguments.first().and_then(|it| definition_in(&it.value))) {
                (Callee::Routine(routine), _) => read(Read::Routine(*routine)),
                (Callee::Old, _) => read(Read::Old),
                (Callee::Builtin { builtin: Builtin::Has, on: None, .. }, Some(def)) => {
                    read(Read::Has(def));
                }
                (Callee::Builtin { .. }, _) => return,
                _ => {}
            }
            inner.children()
        }
        ExprKind::Binary(Operator::And | Operator::Or, first, _)
        | ExprKind::If { condition: first, .. }
        | ExprKind::While { condition: first, .. }
        | ExprKind::By { of: first, .. }
        | ExprKind::Where { list: first, .. }
        | ExprKind::For { list: first, .. }
        | ExprKind::Repeat { times: first, .. } => vec![first],
        ExprKind::Block(statements) => {
            let may_leave = |statement: &Expr| {
                statement.descendants().any(|part| matches!(part.kind, ExprKind::Return(_)))
            };
            let reached =
                statements.iter().position(may_leave).map_or(statements.len(), |at| at + 1);
            statements[..reached].iter().collect()
        }
        ExprKind::Requires(needed) | ExprKind::Assert(needed) => vec![&needed.condition],
        ExprKind::Assign { value, .. } => vec![value],
        ExprKind::Element { .. } | ExprKind::Refill(_) => return,
        _ => inner.children(),
    };
    deeper(|| always.into_iter().for_each(|part| collect(part, found)));
}
