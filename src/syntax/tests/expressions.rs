//! Expressions and statements.

use super::show::Show;
use super::{line, reads};
use crate::source::Span;
use crate::syntax::ast::ExprKind;
use crate::syntax::parse_expression;

#[test]
fn precedence() {
    reads(
        line,
        &[
            ("a or b and not c == d", "(or a (and b (not (== c d))))"),
            ("not a and b", "(and (not a) b)"),
            ("1 - 2 - 3 * 4 / 5", "(- (- 1 2) (/ (* 3 4) 5))"),
            ("-2^2", "(- (^ 2 2))"),
            ("2^3^4", "(^ 2 (^ 3 4))"),
            ("2^-1 * 3", "(* (^ 2 (- 1)) 3)"),
            ("-a * b", "(* (- a) b)"),
            ("1 + 50% of hp * 2", "(+ 1 (* (of (percent 50) hp) 2))"),
            ("x in 1..n + 1", "(in x (range 1 (+ n 1)))"),
            ("x not in xs and y", "(and (not (in x xs)) y)"),
            ("has A and not has B.c", "(and (has A) (not (has B.c)))"),
            ("a + xs where it > 3 or b", "(+ a (where xs (or (> it 3) b)))"),
            ("1 + roll 1d6 + 2 > 3", "(+ 1 (roll (> (+ (d 1 6) 2) 3)))"),
            ("(1 + 2) * +3", "(* (+ 1 2) 3)"),
            ("(a < b) == c", "(== (< a b) c)"),
        ],
    );
}

#[test]
fn units() {
    reads(
        line,
        &[
            ("90ft", "(ft 90)"),
            ("1.5 lb", "(lb 3/2)"),
            ("1/2 hour", "(hour 1/2)"),
            ("1 / 2 hour", "(/ 1 (hour 2))"),
            ("1/2", "(/ 1 2)"),
            ("1/2d6", "(/ 1 (d 2 6))"),
            ("2^3 ft", "(^ 2 (ft 3))"),
            ("(n + 1) lb", "(lb (+ n 1))"),
            ("floor(n / 2) ft", "(ft (call floor (/ n 2)))"),
            ("1d6 minutes", "(minutes (d 1 6))"),
            ("1d6rounds", "(rounds (d 1 6))"),
            ("2d6ft", "(ft (d 2 6))"),
            ("3days", "(days 3)"),
            ("1d4%", "(percent (d 1 4))"),
            ("3\nft", "3 ft"),
        ],
    );
}

#[test]
fn brackets_and_texts() {
    reads(
        line,
        &[
            ("(a = 1)", "(record a=1)"),
            ("(a == 1)", "(== a 1)"),
            ("f(\n  1, // one\n\n  b = 2,\n)", "(call f 1 b=2)"),
            ("[]", "[]"),
            ("[1, 900,]", "[1 900]"),
            ("hero[s].has(X)", "(call (index hero s).has X)"),
            ("[TRUE, false, None]", "[#true #false #none]"),
            (r#""a {b + 1} c{"d"}""#, r#"(text "a " (+ b 1) " c" "d")"#),
            (r#""\{ \" \\ \n // } it's""#, r#""{ \" \\ \n // } it's""#),
            (r#""""#, r#""""#),
            ("by level { 1: 0\n 4: 2, }", "(by level 1:0 4:2)"),
            ("by a - 1 [5%, 9%] * 2", "(* (by (- a 1) 1:(percent 5) 2:(percent 9)) 2)"),
            ("{ let a = 1; a }", "{(let a 1) a}"),
            ("{ 1\n 2 }", "{1 2}"),
        ],
    );
}

#[test]
fn where_a_line_goes_on() {
    reads(
        line,
        &[
            ("1 +\n\n  2", "(+ 1 2)"),
            ("1 // one\n  + 2", "(+ 1 2)"),
            ("a\n  and b\n  or c", "(or (and a b) c)"),
            ("a and\n  not b", "(and a (not b))"),
            ("1\n-2", "1 (- 2)"),
            ("(1\n-2)", "(- 1 2)"),
            ("f\n(2)", "f 2"),
            ("if a { 1 }\nelse if b\n{ 2 }\nelse { 3 }", "(if a {1} (if b {2} {3}))"),
            ("requires a\n  else \"no\"", "(requires a \"no\")"),
            ("return\n1", "(return) 1"),
        ],
    );
}

#[test]
fn statements() {
    reads(
        line,
        &[
            ("let x: dice = 1d6", "(let x <dice> (d 1 6))"),
            (
                "foe.hp -= 3; xs[1] = a == b; x /= 2",
                "(-= foe.hp 3) (= (index xs 1) (== a b)) (/= x 2)",
            ),
            ("for x in 1..3 { say x }", "(for x (range 1 3) {(say x)})"),
            ("repeat 3 { while a { return 1 } }", "(repeat 3 {(while a {(return 1)})})"),
            ("if a { 1d6 }", "(if a {(d 1 6)})"),
            (
                "apply Hex(n = 1) to foe lasting 1d4 rounds",
                "(apply (call Hex n=1) to:foe lasting:(rounds (d 1 4)))",
            ),
            ("apply Hex lasting 1 round", "(apply Hex lasting:(round 1))"),
            ("remove Hex from foe; remove Hex", "(remove Hex foe) (remove Hex)"),
            ("grant A to foe; revoke A; refill mana", "(grant A foe) (revoke A) (refill mana)"),
            ("assert a else \"b\"", "(assert a \"b\")"),
        ],
    );
}

#[test]
fn word_processor_forms_mean_what_they_look_like() {
    reads(
        line,
        &[
            ("6\u{a0}−\u{2009}2 × 3 ÷ 4 – 1", "(- (- 6 (/ (* 2 3) 4)) 1)"),
            ("a ≤ b AND c ≥ d Or e ≠ “f”", "(or (and (<= a b) (>= c d)) (!= e \"f\"))"),
            ("1…3", "(range 1 3)"),
            ("x\t−= 1\r\ny ×= 2\r\n", "(-= x 1) (*= y 2)"),
            ("e\u{301}pe\u{301}e + сила + 力", "(+ (+ e\u{301}pe\u{301}e сила) 力)"),
        ],
    );
}

#[test]
fn spans_point_into_the_larger_source() {
    let whole = Span::whole("line", "odds (1 + 2) * é  and more");
    let parsed = parse_expression(&whole.part(4, 18));
    let ExprKind::Binary(_, left, right) = &parsed.tree.kind else {
        panic!("{}", parsed.tree.show())
    };
    assert_eq!([left, right].map(|side| side.span.text()), ["(1 + 2)", "é"]);
    assert_eq!(right.span.column(), 16);

    let parsed = parse_expression(&whole.part(15, 27).part(0, 7));
    assert_eq!(parsed.diagnostics[0].span.as_ref().unwrap().column(), 19);
}

#[test]
fn an_expression_is_the_whole_of_its_text() {
    for text in ["", "1, 2", "1\n2", "x = 1", "1 }"] {
        let parsed = parse_expression(&Span::whole("line", text));
        assert_eq!((parsed.tree.show().as_str(), parsed.diagnostics.len()), ("?", 1), "{text}");
    }
}
