//! Items, in files and at the prompt.

use super::{EXAMPLES, file, line, reads};

#[test]
fn the_examples_read_the_same_however_they_were_saved() {
    for text in EXAMPLES {
        let (tree, diagnostics) = file(text);
        assert_eq!(diagnostics, []);
        let saved = text.replace('\n', "\r\n").replace("  ", "\t").replace(" = ", "\u{a0}=\u{a0}");
        let (other, diagnostics) = file(saved.trim_end());
        assert_eq!(diagnostics, []);
        assert!(other.split_whitespace().eq(tree.split_whitespace()));
        assert_eq!(file(&text.to_uppercase()).1, []);
    }
}

#[test]
fn declarations() {
    reads(
        file,
        &[
            ("use elemental-magick; use \"../a b\"", "(use elemental-magick) (use \"../a b\")"),
            (
                "unit melee, melees = 60 seconds\nunit gold",
                "(unit melee melees (seconds 60)) (unit gold)",
            ),
            ("stacking morale, luck", "(stacking morale luck)"),
            ("section \"A\" { iq as \"I.Q.\", me }", "(section A iq=Some(\"I.Q.\") me=None)"),
            (
                "kind weapon extends item { limit 1; key tongue: text }",
                "(kind weapon extends:item (limit 1) (key tongue <text>))",
            ),
            ("skill \"W.P. Lance\"\nskill Swim\n{ }", "(skill WP_Lance) (skill Swim)"),
            (
                "hidden stat a was \"b\", \"c\": held skill or none = none",
                "(stat hidden a (was b c) <held skill|none> #none)",
            ),
            ("rolled a = 1d6 each level", "(rolled a (d 1 6) each-level)"),
            ("pool a = 10 at least 0", "(pool a 10 floor:0)"),
            (
                "choose a from skill; choose b = 2\n  from [A]",
                "(choose a from:skill) (choose b 2 from:[A])",
            ),
            ("expect a <= 30 else \"b\"", "(expect (<= a 30) \"b\")"),
            ("rule a = 1; rule b() { 1 }", "(rule a 1) (rule b [] {1})"),
            ("action a(b, c: list = [],) rhai { 1 }", "(action a [b c<list>=[]] rhai« 1 »)"),
            (
                "table T { ..-1: A, 0: if a { 1 }\n else: 2 }",
                "(table T ..-1:A 0:(if a {1}) else:2)",
            ),
            (
                "table T { 1 ft..2 ft: 1, \"a\": 2, true: 3, spell.B: 4, 1/2: 5, 01…05: 6 }",
                "(table T (ft 1)..(ft 2):1 \"a\":2 #true:3 spell.B:4 1/2:5 1..5:6)",
            ),
        ],
    );
}

#[test]
fn what_a_definition_holds() {
    reads(
        file,
        &[
            (
                "a /= 2, A.b at least 5 ft, c at most 1 as luck",
                "(Divide a 2) (AtLeast A.b (ft 5)) (AtMost c 1 as:luck)",
            ),
            ("grant A, B(n = 2),\n  C, a += 1", "(grants A (call B n=2) C) (Add a 1)"),
            ("grant A, requires b, was \"c\", d = 1", "(grants A) (requires b) (was c) (Set d 1)"),
            (
                "when a { b = 1 } else when c { }\nelse { d = 2 }",
                "(when a (Set b 1) (else (when c (else (Set d 2)))))",
            ),
            ("every spell { a += 1 }", "(every spell (Add a 1))"),
            ("each 1 round rhai { }", "(each (round 1) rhai« »)"),
            ("before spell.effect { n = 1 }", "(before spell effect {(= n 1)})"),
            (
                "remove A.b; remove requires; remove grant A, B",
                "(remove-modifiers A.b) (remove-modifiers requires) (remove-grants A B)",
            ),
            (
                "remove after soak; remove spell \"A b\"",
                "(remove-named after soak) (remove-named spell A_b)",
            ),
            ("change every spell { a = 1 }", "(change-where spell (Set a 1))"),
            (
                "change spell where a { }; change pool hp = old",
                "(change-where spell a) (change (pool hp old))",
            ),
        ],
    );
}

#[test]
fn contextual_keywords_are_ordinary_names() {
    let names = "range limit key pool test unit table stat use each grant change section hidden \
        action rule choose refill expect when kind was every before revoke dodge dex d20_bonus \
        damage df_x d order iffy lettuce notes rolls hash";
    for n in names.split_whitespace() {
        reads(
            file,
            &[
                (&format!("{n} = 3; {n} += {n}"), &format!("(Set {n} 3) (Add {n} {n})")),
                (&format!("{n} at least 1; {n}.a = 2"), &format!("(AtLeast {n} 1) (Set {n}.a 2)")),
                (
                    &format!("stat {n} = 1; remove {n}"),
                    &format!("(stat {n} 1) (remove-modifiers {n})"),
                ),
            ],
        );
        reads(
            line,
            &[
                (&format!("{n} -= 3; {n} - 1; {n}"), &format!("(-= {n} 3) (- {n} 1) {n}")),
                (&format!("{n} in a; {n} == 1"), &format!("(in {n} a) (== {n} 1)")),
            ],
        );
    }
}

#[test]
fn at_the_prompt_a_statement_wins() {
    reads(
        line,
        &[
            ("x = 1; grant A; requires a", "(= x 1) (grant A) (requires a)"),
            ("remove spell Charm", "item(remove-named spell Charm)"),
            ("spell Foo { a = 1 }; Foo.a", "item(spell Foo (Set a 1)) Foo.a"),
            (
                "stat a = 1; rule b = 2; test \"c\" { }",
                "item(stat a 1) item(rule b 2) item(test c {})",
            ),
            ("change stat a = 2; table T { 1: 2 }", "item(change (stat a 2)) item(table T 1:2)"),
            ("if a { b }", "(if a {b})"),
            ("  // nothing", ""),
        ],
    );
}

#[test]
fn a_script_ends_at_its_own_brace() {
    for script in [
        "if a { #{ b: 1 } }",
        r#" "}" + "\"}" "#,
        r"'}' + '\'' + '{'",
        "`} ${ `${ 1 }}` } `` }`",
        "/* } /* } */ } */",
        "// it's }\n",
        r###"##" "# } "##"###,
    ] {
        reads(
            file,
            &[(
                &format!("rule a rhai {{{script}}}\nb = 1"),
                &format!("(rule a rhai«{script}») (Set b 1)"),
            )],
        );
    }
}
