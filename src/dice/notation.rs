//! Writes a roll as notation that reads back to the same meaning, with no needless brackets.

use std::fmt;

use super::{
    Arithmetic, Comparison, Condition, Die, End, Explosion, Modifier, Node, Pool, Roll, Sign, Term,
};

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.with_stack(|| write(self, &mut text));
        f.write_str(&text)
    }
}

/// Receives a roll's text, with the outermost dice terms set apart.
pub trait Sink {
    fn text(&mut self, text: &str);
    fn term(&mut self, term: &Term<Roll>);
}

/// How tightly something binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
    Atom,
}

pub fn write(roll: &Roll, sink: &mut impl Sink) {
    match roll.node() {
        Node::Constant(n) => sink.text(&n.to_string()),
        Node::Term(term, _) => sink.term(term),
        Node::Sum(items) => {
            for (index, (sign, item)) in items.iter().enumerate() {
                let plus = *sign == Sign::Plus;
                match item.as_constant() {
                    _ if index == 0 => operand(item, Binding::Sum, sink),
                    Some(n) if n.is_negative() => {
                        sink.text(&format!(" {} {}", if plus { '-' } else { '+' }, n.abs()));
                    }
                    _ => {
                        sink.text(if plus { " + " } else { " - " });
                        operand(item, Binding::Product, sink);
                    }
                }
            }
        }
        Node::Arithmetic(Arithmetic::Power, a, b) => {
            infix(a, Binding::Atom, "^", b, Binding::Power, sink)
        }
        Node::Arithmetic(op, a, b) => {
            infix(a, Binding::Product, &format!(" {op} "), b, Binding::Negation, sink);
        }
        Node::Compare(op, a, b) => {
            infix(a, Binding::Sum, &format!(" {op} "), b, Binding::Sum, sink)
        }
        Node::Negate(inner) => {
            sink.text("-");
            operand(inner, Binding::Power, sink);
        }
        Node::Function(function, arguments) => {
            sink.text(&format!("{function}("));
            separated(arguments, ", ", sink);
            sink.text(")");
        }
    }
}

fn binding(roll: &Roll) -> Binding {
    match roll.node() {
        Node::Constant(n) if !n.is_whole() => Binding::Product,
        Node::Constant(n) if n.is_negative() => Binding::Negation,
        Node::Constant(_) | Node::Term(..) | Node::Function(..) => Binding::Atom,
        Node::Sum(_) => Binding::Sum,
        Node::Arithmetic(Arithmetic::Power, ..) => Binding::Power,
        Node::Arithmetic(..) => Binding::Product,
        Node::Compare(..) => Binding::Comparison,
        Node::Negate(_) => Binding::Negation,
    }
}

fn infix(a: &Roll, left: Binding, sign: &str, b: &Roll, right: Binding, sink: &mut impl Sink) {
    operand(a, left, sink);
    sink.text(sign);
    operand(b, right, sink);
}

/// Brackets a roll that binds more loosely than `least`.
fn operand(roll: &Roll, least: Binding, sink: &mut impl Sink) {
    if binding(roll) >= least {
        return write(roll, sink);
    }
    sink.text("(");
    write(roll, sink);
    sink.text(")");
}

fn separated<'a>(rolls: impl IntoIterator<Item = &'a Roll>, separator: &str, sink: &mut impl Sink) {
    for (index, roll) in rolls.into_iter().enumerate() {
        if index > 0 {
            sink.text(separator);
        }
        write(roll, sink);
    }
}

impl Sink for String {
    fn text(&mut self, text: &str) {
        self.push_str(text);
    }

    fn term(&mut self, term: &Term<Roll>) {
        match &term.pool {
            Pool::Dice { count, die } => {
                let die = match die {
                    Die::Sides(sides) => number(sides),
                    Die::Fudge => "F".to_owned(),
                    Die::Listed(faces) => {
                        let face =
                            |f: &Roll| f.as_constant().map_or_else(|| number(f), |n| n.to_string());
                        format!("{{{}}}", faces.iter().map(face).collect::<Vec<_>>().join(","))
                    }
                };
                self.push_str(&format!("{}d{die}", number(count)));
            }
            Pool::Totals(members) => {
                self.push('{');
                separated(members, ", ", self);
                self.push('}');
            }
            Pool::Merged(sum) => {
                self.push('{');
                separated(sum.pooled_terms().unwrap_or_default(), "+", self);
                self.push('}');
            }
        }
        for (index, next) in term.modifiers.iter().enumerate() {
            match (next, term.modifiers.get(index + 1)) {
                // A bare `!` would run into the `!` after it.
                (Modifier::Explode(Explosion::Separate, None), Some(Modifier::Explode(..))) => {
                    self.push('e')
                }
                _ => self.push_str(&modifier(next)),
            }
        }
    }
}

fn modifier(modifier: &Modifier<Roll>) -> String {
    let (name, rest) = match modifier {
        Modifier::Keep(End::Highest, n) => ("kh", number(n)),
        Modifier::Keep(End::Lowest, n) => ("kl", number(n)),
        Modifier::Drop(End::Highest, n) => ("dh", number(n)),
        Modifier::Drop(End::Lowest, n) => ("dl", number(n)),
        Modifier::RerollOnce(on) => ("ro", condition(on)),
        Modifier::Reroll(on) => ("rr", condition(on)),
        Modifier::Explode(Explosion::Separate, on) => ("!", condition(on)),
        Modifier::Explode(Explosion::Once, on) => ("!o", condition(on)),
        Modifier::Explode(Explosion::Compound, on) => ("!!", condition(on)),
        Modifier::Explode(Explosion::Penetrating, on) => ("!p", condition(on)),
        Modifier::Min(n) => ("min", number(n)),
        Modifier::Max(n) => ("max", number(n)),
        Modifier::CountSuccesses(on) => ("cs", condition(on)),
        Modifier::CountFailures(on) => ("cf", condition(on)),
        Modifier::DeductFailures(on) => ("df", condition(on)),
    };
    format!("{name}{rest}")
}

fn condition(condition: &Option<Condition<Roll>>) -> String {
    match condition {
        None => String::new(),
        Some(Condition { comparison: Comparison::Equal, value }) => number(value),
        Some(Condition { comparison, value }) => format!("{comparison}{}", number(value)),
    }
}

/// A number inside a term, where only digits go without brackets.
fn number(roll: &Roll) -> String {
    match roll.as_constant() {
        Some(n) if n.is_whole() && !n.is_negative() => n.to_string(),
        _ => format!("({roll})"),
    }
}
