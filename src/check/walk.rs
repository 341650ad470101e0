//! The state of a walk over one formula or body, and the demands that it makes of values.

use rustc_hash::FxHashSet;

use super::brief;
use super::constant::literal_results;
use super::index::overlap;
use super::inference::Inference;
use super::shapes::Shapes;
use super::ty::Ty;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::english::{listed, with_article};
use crate::name::{Key, Name, nearest};
use crate::ruleset::{Expr, ExprKind, Local, Owner, Parameter, Type, TypeOption};
use crate::source::Span;
use crate::value::Value;

pub struct Walk<'a, 'r> {
    pub known: &'a mut Inference<'r>,
    /// The kind or definition that the code is written in.
    pub own: Owner,
    /// The least that is reported; `None` when the walk only asks what the code gives.
    reports: Option<Severity>,
    locals: Vec<Ty>,
    /// Locals that are assigned to somewhere, and so may hold anything unless they have a type.
    reassigned: FxHashSet<Local>,
    /// Locals of which a part is assigned to, as in `xs[1] = 2`.
    altered: FxHashSet<Local>,
    pub old: Ty,
    pub returned: Ty,
    pub has_returned: bool,
    /// Whether this point is reached whatever the conditions before it come to.
    pub certain: bool,
    /// Inside `probability` and its like, where nothing is really rolled.
    pub supposing: bool,
    /// The first place that rolls, and the place in a rule that it leads to.
    pub any_roll: Option<(Span, Option<Span>)>,
    pub sure_roll: Option<Span>,
}

impl<'a, 'r> Walk<'a, 'r> {
    pub fn quiet(known: &'a mut Inference<'r>, own: Owner) -> Self {
        Walk {
            known,
            own,
            reports: None,
            locals: Vec::new(),
            reassigned: FxHashSet::default(),
            altered: FxHashSet::default(),
            old: Ty::ANY,
            returned: Ty::NEVER,
            has_returned: false,
            certain: true,
            supposing: false,
            any_roll: None,
            sure_roll: None,
        }
    }

    pub fn reporting(known: &'a mut Inference<'r>, own: Owner, warnings: bool) -> Self {
        let least = if warnings { Severity::Warning } else { Severity::Error };
        Walk { reports: Some(least), ..Walk::quiet(known, own) }
    }

    pub fn old(self, old: Ty) -> Self {
        Walk { old, ..self }
    }

    /// Walks a whole formula or body, and gives what it gives.
    pub fn body(&mut self, body: &Expr) -> Ty {
        if !matches!(body.kind, ExprKind::Constant(_)) {
            self.find_assignments(body);
        }
        let last = self.expr(body);
        last.or(std::mem::replace(&mut self.returned, Ty::NEVER))
    }

    fn find_assignments(&mut self, body: &Expr) {
        for expr in body.descendants() {
            if let ExprKind::Assign { place, ty, .. } = &expr.kind {
                let mut root = &**place;
                while let ExprKind::Index(of, _) | ExprKind::Member { of, .. } = &root.kind {
                    root = of;
                }
                match root.kind {
                    ExprKind::Local(local) if !std::ptr::eq(root, &**place) => {
                        self.altered.insert(local)
                    }
                    ExprKind::Local(local) if ty.is_none() => self.reassigned.insert(local),
                    _ => continue,
                };
            }
        }
        for local in 0..self.locals.len() {
            self.bind(local, self.local(local));
        }
    }

    pub fn parameters(&mut self, parameters: &[Parameter]) {
        for (local, Parameter { ty, .. }) in parameters.iter().enumerate() {
            let ty = ty.as_ref().map_or(Ty::ANY, |ty| self.held_as(ty));
            self.bind(local, ty);
        }
    }

    /// What a parameter or a local of a declared type holds.
    pub fn held_as(&self, declared: &Type) -> Ty {
        let ty = self.known.operators.of_declared(declared);
        if declared.keeps_dice() { ty } else { ty.rolled() }
    }

    pub fn bind(&mut self, local: Local, ty: Ty) {
        if self.locals.len() <= local {
            self.locals.resize(local + 1, Ty::ANY);
        }
        self.locals[local] = match ty {
            _ if self.reassigned.contains(&local) => Ty::ANY,
            ty if self.altered.contains(&local) => ty.flat(),
            ty => ty,
        };
    }

    pub fn local(&self, local: Local) -> Ty {
        self.locals.get(local).cloned().unwrap_or(Ty::ANY)
    }

    /// Walks something that may be skipped.
    pub fn perhaps<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let certain = std::mem::replace(&mut self.certain, false);
        let result = walk(self);
        self.certain = certain && !self.has_returned;
        result
    }

    pub fn rolls_at(&mut self, span: &Span, inside: Option<&Span>) {
        if !self.supposing {
            self.any_roll.get_or_insert_with(|| (span.clone(), inside.cloned()));
            if self.certain {
                self.sure_roll.get_or_insert_with(|| inside.unwrap_or(span).clone());
            }
        }
    }

    /// Walks an expression in a place that holds one result, and so rolls dice.
    pub fn rolled(&mut self, expr: &Expr) -> Ty {
        let ty = self.expr(expr);
        if ty.shapes.must_be(Shapes::DICE) {
            self.rolls_at(&expr.span, None);
        }
        ty.rolled()
    }

    /// Reports a mistake, and gives the type that keeps it from being reported again further out.
    pub fn report(&mut self, at: &Span, make: impl FnOnce(&Self) -> Box<Diagnostic>) -> Ty {
        if let Some(least) = self.reports {
            let found = make(self).at(at);
            if found.severity >= least {
                self.known.found.push(found);
            }
        }
        Ty::NEVER
    }

    pub fn describe(&self, ty: &Ty) -> String {
        self.known.operators.describe(self.known.rules, ty)
    }

    /// "`speed` is a distance", or for a long formula "this is a distance".
    pub fn is(&self, expr: &Expr, ty: &Ty) -> String {
        let what = brief(&expr.span).map_or("this".into(), |text| format!("`{text}`"));
        format!("{what} is {}", self.describe(ty))
    }

    /// Walks and rolls an expression that must be one of `shapes`. `need` says who needs what.
    pub fn demand(&mut self, expr: &Expr, shapes: Shapes, need: &str, help: &str) -> Ty {
        let ty = self.rolled(expr);
        if !ty.shapes.cannot_be(shapes) {
            return ty;
        }
        let amounts = Shapes::NUMBER | Shapes::QUANTITY;
        let of_units = ty.shapes.must_be(amounts) && shapes.must_be(amounts | Shapes::ZERO);
        self.report(&expr.span, |walk| {
            let code = if of_units { Code::WrongUnit } else { Code::WrongType };
            Diagnostic::error(code, format!("{need}, but {}.", walk.is(expr, &ty)), help)
        })
    }

    pub fn condition(&mut self, expr: &Expr) {
        let ty = self.rolled(expr);
        self.must_be_truth(expr, &ty);
    }

    pub fn must_be_truth(&mut self, expr: &Expr, ty: &Ty) {
        if ty.shapes.rolled().cannot_be(Shapes::TRUTH) {
            self.report(&expr.span, |walk| {
                let text = brief(&expr.span).unwrap_or("…");
                let help = match ty.shapes.rolled() {
                    Shapes::DEFINITION => format!("To ask whether it is held, write `has {text}`."),
                    Shapes::LIST => {
                        format!("To ask whether it has items, write `count({text}) > 0`.")
                    }
                    Shapes::TEXT => "Compare it with something, using `==`.".into(),
                    _ if walk.known.operators.is_percent(ty.shapes) => {
                        format!("To roll against it, write `chance({text})`.")
                    }
                    shapes if shapes.may_be(Shapes::NUMBER | Shapes::ZERO | Shapes::QUANTITY) => {
                        format!("Compare it with something, as in `{text} > 0`.")
                    }
                    _ => format!("Compare it with something, as in `{text} != none`."),
                };
                let message =
                    format!("A condition must be true or false, but {}.", walk.is(expr, ty));
                Diagnostic::error(Code::WrongType, message, help)
            });
        }
    }

    /// Checks a value that is given to `name`, which has a declared type.
    pub fn give(&mut self, name: &Name, declared: &Type, expr: &Expr, ty: &Ty, rolls: bool) {
        if self.reports.is_none() {
            return;
        }
        if !self.fits(declared, ty) {
            self.report(&expr.span, |walk| walk.misfit(name, declared, expr, ty));
            return;
        }
        for (literal, value) in literal_results(expr) {
            let ty = self.known.operators.of_value(value);
            let ty = if rolls { ty.rolled() } else { ty };
            if !self.fits(declared, &ty) {
                self.report(&literal.span, |walk| walk.misfit(name, declared, literal, &ty));
            } else if let Some(error) = unlisted_text(Some(&name.text), declared, value) {
                self.report(&literal.span, |_| error);
            }
        }
    }

    fn fits(&self, declared: &Type, ty: &Ty) -> bool {
        let operators = &self.known.operators;
        let fits = |option: &TypeOption| match option {
            TypeOption::Kind { kind, .. } => {
                ty.shapes.may_be(Shapes::TEXT)
                    || ty.shapes.may_be(Shapes::DEFINITION)
                        && ty.kind().is_none_or(|given| overlap(self.known.rules, given, *kind))
            }
            TypeOption::Number | TypeOption::Dimension(_) => ty.shapes.may_be(Shapes::ZERO),
            _ => false,
        };
        let allowed = operators.of_declared(declared).shapes & !Shapes::DEFINITION;
        !ty.shapes.cannot_be(allowed) || declared.0.iter().any(fits)
    }

    fn misfit(&self, name: &Name, declared: &Type, expr: &Expr, ty: &Ty) -> Box<Diagnostic> {
        let operators = &self.known.operators;
        let wanted = operators.of_declared(declared).shapes;
        let text = brief(&expr.span).unwrap_or("…");
        let numbers = Shapes::NUMBER | Shapes::ZERO;
        let (code, help) = match operators.unit(wanted) {
            Some(unit) if ty.shapes.rolled().must_be(numbers) => {
                (Code::WrongUnit, format!("Give it a unit, as in `{}`.", in_unit(expr, unit)))
            }
            Some(unit) if ty.shapes.rolled().must_be(Shapes::QUANTITY) => (
                Code::WrongUnit,
                format!("Use a unit of {}, such as `{}`.", unit.dimension, unit.plural),
            ),
            _ if declared.0.contains(&TypeOption::Dice)
                && let Some(unit) = operators.unit(ty.shapes) =>
            {
                let (name, dimension) = (name.identifier(), unit.dimension.identifier());
                let help = format!(
                    "To allow a fixed amount with a unit, declare it as `{name}: {declared} or {dimension}`."
                );
                (Code::WrongUnit, help)
            }
            _ if wanted.may_be(Shapes::NUMBER) && ty.shapes.must_be(Shapes::QUANTITY) => {
                (Code::WrongUnit, "Leave the unit out.".into())
            }
            _ if ty.shapes.may_be(Shapes::DICE) && wanted.may_be(ty.shapes.rolled()) => (
                Code::WrongType,
                format!("Give it a fixed value, or declare it as `{}: dice`.", name.identifier()),
            ),
            _ if ty.shapes == Shapes::NONE => (
                Code::WrongType,
                format!(
                    "To allow that, declare it as `{}: {declared} or none`.",
                    name.identifier()
                ),
            ),
            _ if wanted == Shapes::LIST => {
                (Code::WrongType, format!("Put it in square brackets, as in `[{text}]`."))
            }
            _ if declared.0.contains(&TypeOption::Text)
                && matches!(expr.kind, ExprKind::Constant(_)) =>
            {
                (Code::WrongType, format!("Put it in quotes, as in `\"{text}\"`."))
            }
            _ if ty.shapes == Shapes::TEXT
                && text.starts_with('"')
                && !wanted.may_be(Shapes::TEXT) =>
            {
                (
                    Code::WrongType,
                    format!(
                        "Anything in quotes is text. Write {} without them.",
                        wanted_words(declared)
                    ),
                )
            }
            _ => (Code::WrongType, format!("Give it {}.", wanted_words(declared))),
        };
        let message =
            format!("`{name}` must be {}, but {}.", wanted_words(declared), self.is(expr, ty));
        Diagnostic::error(code, message, help)
    }
}

/// A formula with a unit put after it: `30 ft`, `(level + 1) ft`, `35%`.
pub fn in_unit(expr: &Expr, unit: &crate::value::Unit) -> String {
    let text = brief(&expr.span).unwrap_or("…");
    let bare = matches!(expr.kind, ExprKind::Constant(_)) && !text.contains(' ');
    let amount = if bare { text.into() } else { format!("({text})") };
    if unit.dimension.is("percent") {
        format!("{amount}%")
    } else {
        format!("{amount} {}", unit.plural)
    }
}

/// A declared type in words: `a distance or "touch"`.
fn wanted_words(declared: &Type) -> String {
    let one = |option: &TypeOption| match option {
        TypeOption::None => "`none`".into(),
        TypeOption::Truth => "true or false".into(),
        TypeOption::Text => "text".into(),
        TypeOption::Dice => "dice or a number".into(),
        TypeOption::Literal(text) => format!("`\"{text}\"`"),
        TypeOption::Kind { name, .. } => with_article(&name.text),
        TypeOption::Dimension(name)
            if !["distance", "time", "weight", "percent"].contains(&name.key.as_str()) =>
        {
            format!("an amount of {name}")
        }
        other => with_article(&Type([other.clone()].into()).to_string()),
    };
    listed(declared.0.iter().map(one), "or")
}

/// An error if `value` is a text, and the type allows only certain others.
pub fn unlisted_text(
    what: Option<&str>,
    declared: &Type,
    value: &Value,
) -> Option<Box<Diagnostic>> {
    let Value::Text(text) = value else { return None };
    let mut literals = Vec::new();
    for option in declared.0.iter() {
        match option {
            TypeOption::Text | TypeOption::Kind { .. } => return None,
            TypeOption::Literal(literal) if value.equals(&Value::Text(literal.clone())) => {
                return None;
            }
            TypeOption::Literal(literal) => literals.push(literal),
            _ => {}
        }
    }
    let names: Vec<Name> = literals.into_iter().map(|literal| Name::new(literal)).collect();
    let help = match nearest(&Key::new(text), &names) {
        Some(near) => format!("Did you mean `\"{near}\"`?"),
        None => format!("Use one of those, or add `or \"{text}\"` where its type is declared."),
    };
    let what = what.map_or("This".into(), |what| format!("`{what}`"));
    let message = format!("{what} is never `\"{text}\"`: it must be {}.", wanted_words(declared));
    Some(Diagnostic::error(Code::WrongType, message, help))
}
