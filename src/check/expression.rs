//! Walks expressions: what each gives, and whether its operators can work.

use super::index::kind_of;
use super::operators::Trial;
use super::shapes::Shapes;
use super::ty::{Detail, Ty};
use super::walk::{Walk, unlisted_text};
use super::{brief, deeper};
use crate::diagnostic::{Code, Diagnostic};
use crate::dice::{Comparison, Term};
use crate::ruleset::{Expr, ExprKind};
use crate::source::Span;
use crate::syntax::ast::Operator;
use crate::value::Unit;

impl Walk<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) -> Ty {
        match &expr.kind {
            ExprKind::Constant(value) => self.known.operators.of_value(value),
            ExprKind::Local(local) => self.local(*local),
            _ => deeper(|| self.compound(expr)),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Ty {
        match &expr.kind {
            ExprKind::Template(parts) => {
                parts.iter().for_each(|part| drop(self.expr(part)));
                Ty::of(Shapes::TEXT)
            }
            ExprKind::WithUnit(amount, unit) => self.with_unit(amount, unit),
            ExprKind::Dice(term) => self.dice(term),
            ExprKind::List(items) => {
                Ty::list(items.iter().fold(Ty::NEVER, |all, item| all.or(self.rolled(item))))
            }
            ExprKind::Record(fields) => {
                Ty::record(fields.iter().map(|(name, value)| (name.clone(), self.rolled(value))))
            }
            ExprKind::Stat(stat) | ExprKind::OwnStat(stat) => self.known.stat(*stat),
            ExprKind::Element { element, name, otherwise, .. } => {
                self.element(*element, name, otherwise.as_deref(), &expr.span)
            }
            ExprKind::Table(_) => Ty::of(Shapes::TABLE),
            ExprKind::Kind(kind) => Ty::list(Ty::of_kind(*kind)),
            ExprKind::Subject => Ty::of(Shapes::CHARACTER),
            ExprKind::Own => kind_of(self.known.rules, self.own).map_or(Ty::ANY, Ty::of_kind),
            ExprKind::Old if self.old.shapes != Shapes::NEVER => self.old.clone(),
            ExprKind::Everyone => Ty::list(Ty::of(Shapes::CHARACTER)),
            ExprKind::Member { .. } => self.member(expr).0,
            ExprKind::Facet(of, facet) => self.facet(of, *facet, &expr.span),
            ExprKind::Index(of, key) => self.index(of, key),
            ExprKind::Lookup(table, key) => self.lookup(*table, key),
            ExprKind::Call(call) => self.call(call, &expr.span),
            ExprKind::Negate(inner) => self.negate(inner),
            ExprKind::Not(inner) => self.logic(inner, None),
            ExprKind::Roll(inner) => self.rolled(inner),
            ExprKind::Binary(Operator::And | Operator::Or, a, b) => self.logic(a, Some(b)),
            ExprKind::Binary(Operator::In, item, list) => self.membership(item, list),
            ExprKind::Binary(operator, a, b) => self.binary(*operator, a, b, &expr.span),
            ExprKind::Where { list, element, filter } => {
                let items = self.items_of(list, "`where` picks from a list");
                self.bind(*element, items.clone());
                self.perhaps(|walk| walk.condition(filter));
                Ty::list(items)
            }
            ExprKind::By { of, rows, .. } => {
                let help = "Use a plain number, such as `level`.";
                self.demand(of, Shapes::NUMBERS, "`by` counts with a number", help);
                let rows = self.perhaps(|walk| {
                    rows.iter().fold(Ty::NEVER, |all, (_, row)| all.or(walk.expr(row)))
                });
                // Before its first row it gives the zero of that row's type.
                let has_zero =
                    rows.shapes.rolled().must_be(Shapes::AMOUNTS | Shapes::TRUTH | Shapes::LIST);
                let zero =
                    if has_zero { rows.shapes.rolled() & !Shapes::LIST } else { Shapes::NONE };
                rows.or(Ty::of(zero))
            }
            ExprKind::If { condition, then, otherwise } => {
                self.condition(condition);
                self.perhaps(|walk| {
                    let then = walk.expr(then);
                    // Without `else` it gives nothing of use, which is no sure mistake.
                    then.or(otherwise.as_ref().map_or(Ty::ANY, |otherwise| walk.expr(otherwise)))
                })
            }
            ExprKind::Block(statements) => {
                statements.iter().fold(Ty::of(Shapes::NONE), |_, statement| self.expr(statement))
            }
            _ => self.statement(expr),
        }
    }

    /// Walks what must be a list, and gives what its items are.
    pub fn items_of(&mut self, list: &Expr, need: &str) -> Ty {
        let help = "Write a list in square brackets, as in `[1, 2]`, or a range, as in `1..5`.";
        self.demand(list, Shapes::LIST, need, help).items()
    }

    fn with_unit(&mut self, amount: &Expr, unit: &Unit) -> Ty {
        let ty = self.expr(amount);
        if ty.shapes.rolled().cannot_be(Shapes::NUMBERS) {
            return self.report(&amount.span, |walk| {
                let has_unit = ty.shapes.rolled().must_be(Shapes::QUANTITY);
                Diagnostic::error(
                    if has_unit { Code::WrongUnit } else { Code::WrongType },
                    format!("A unit goes after a plain number, but {}.", walk.is(amount, &ty)),
                    "Leave out the unit after it.",
                )
            });
        }
        let quantity = self.known.operators.quantity(&unit.dimension);
        let plain = if ty.shapes.may_be(Shapes::NUMBERS) { quantity } else { Shapes::NEVER };
        let dice = if ty.shapes.may_be(Shapes::DICE) { quantity.diced() } else { Shapes::NEVER };
        Ty::of(plain | dice)
    }

    fn dice(&mut self, term: &Term<Expr>) -> Ty {
        term.for_each(|part| {
            let ty = self.expr(part);
            if ty.shapes.rolled().cannot_be(Shapes::NUMBERS) {
                self.report(&part.span, |walk| {
                    Diagnostic::error(
                        Code::WrongType,
                        format!("Dice are written with plain numbers, but {}.", walk.is(part, &ty)),
                        "Use a number, and put any unit after the dice, as in `(level)d6 ft`.",
                    )
                });
            }
        });
        Ty::of(Shapes::NUMBER.diced())
    }

    fn negate(&mut self, inner: &Expr) -> Ty {
        let ty = self.expr(inner);
        if ty.shapes.may_be(Shapes::TABLE) {
            return Ty::ANY;
        }
        match self.known.operators.outcome(Trial::Negate, ty.shapes, Shapes::NONE) {
            Ok(shapes) => Ty::of(shapes),
            Err(code) => self.report(&inner.span, |walk| {
                let message = format!("A minus sign needs a number, but {}.", walk.is(inner, &ty));
                Diagnostic::error(code, message, "Take it out. The opposite of true is `not`.")
            }),
        }
    }

    /// `not`, `and` and `or`.
    fn logic(&mut self, first: &Expr, second: Option<&Expr>) -> Ty {
        self.condition(first);
        if let Some(second) = second {
            self.perhaps(|walk| walk.condition(second));
        }
        Ty::of(Shapes::TRUTH)
    }

    fn membership(&mut self, item: &Expr, list: &Expr) -> Ty {
        let ty = self.expr(item);
        self.items_of(list, "`in` looks in a list");
        if let ExprKind::List(candidates) = &list.kind {
            candidates.iter().for_each(|candidate| self.compare_text(item, &ty, candidate));
        }
        let plain = if ty.shapes.must_be(Shapes::DICE) { Shapes::NEVER } else { Shapes::TRUTH };
        Ty::of(if ty.shapes.may_be(Shapes::DICE) { plain | Shapes::TRUTH.diced() } else { plain })
    }

    /// Refuses a text that the type of what it is compared with does not list.
    fn compare_text(&mut self, subject: &Expr, ty: &Ty, other: &Expr) {
        if let (Detail::Texts(declared), ExprKind::Constant(text)) = (&ty.detail, &other.kind)
            && let Some(error) = unlisted_text(brief(&subject.span), declared, text)
        {
            self.report(&other.span, |_| error);
        }
    }

    fn binary(&mut self, operator: Operator, a: &Expr, b: &Expr, span: &Span) -> Ty {
        let (left, right) = (self.expr(a), self.expr(b));
        let shapes = match self.try_on(Trial::Binary(operator), &left, &right) {
            Ok(shapes) => shapes,
            Err(code) => {
                return self
                    .report(span, |walk| walk.clash(code, operator, (a, &left), (b, &right)));
            }
        };
        match operator {
            Operator::Compare(comparison) => {
                if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                    self.compare_text(a, &left, b);
                    self.compare_text(b, &right, a);
                    self.never_equal((a, &left), (b, &right), span);
                }
                let dice =
                    if shapes.may_be(Shapes::DICE) { Shapes::TRUTH.diced() } else { Shapes::NEVER };
                Ty::of(shapes & Shapes::TRUTH | dice)
            }
            Operator::Range if shapes == Shapes::LIST => Ty::list(Ty::of(Shapes::NUMBER)),
            _ if shapes == Shapes::LIST => Ty::list(left.items().or(right.items())),
            _ => Ty::of(shapes),
        }
    }

    /// What an operation gives. Dice from a table may show anything, and so may what comes of them.
    pub fn try_on(&mut self, trial: Trial, left: &Ty, right: &Ty) -> Result<Shapes, Code> {
        let is_open = |ty: &Ty| ty.shapes.may_be(Shapes::TABLE);
        let shapes = |ty: &Ty| if is_open(ty) { Shapes::ANY } else { ty.shapes };
        let result = self.known.operators.outcome(trial, shapes(left), shapes(right))?;
        Ok(if is_open(left) || is_open(right) { Shapes::ANY } else { result })
    }

    fn never_equal(&mut self, a: (&Expr, &Ty), b: (&Expr, &Ty), span: &Span) {
        let widened = |ty: &Ty| match ty.shapes.rolled() {
            shapes if shapes.may_be(Shapes::AMOUNTS) => shapes | Shapes::AMOUNTS,
            shapes => shapes,
        };
        let (left, right) = (widened(a.1), widened(b.1));
        let literal = |expr: &Expr| matches!(expr.kind, ExprKind::Constant(_));
        if left.cannot_be(right)
            && right.cannot_be(left)
            && !(left | right).may_be(Shapes::NONE)
            && !(literal(a.0) && literal(b.0))
        {
            self.report(span, |walk| {
                let help = if left | right == Shapes::TEXT | Shapes::DEFINITION {
                    "Write the name without quotes, with `_` for each space."
                } else {
                    "Compare two things of one sort. Anything in quotes is text."
                };
                let (first, second) = (walk.is(a.0, a.1), walk.is(b.0, b.1));
                let message = format!("These can never be the same: {first}, and {second}.");
                Diagnostic::warning(Code::NeverHolds, message, help)
            });
        }
    }
}
