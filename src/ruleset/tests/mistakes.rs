//! What is reported within one pack, and what is not. `tests/diagnostics` has the wording.

use super::*;

fn mistakes(text: &str) -> Vec<Box<Diagnostic>> {
    add(&mut layered(&[]), &[], text)
}

#[test]
fn order_within_a_pack_does_not_matter() {
    let lines = [
        "change spell Blaze { circle = old + 1 }",
        "spell Blaze extends Spark { circle = old + 1; rule power = old + bonus }",
        "spell Spark { circle = 1; rule power(extra) = extra }",
        "rule best = swing.damage",
        "kind spell { stat circle: number; rule power(bonus: number = 0) = 1 }",
        "rule swing = (damage = 1)",
    ];
    for lines in [lines.to_vec(), lines.iter().rev().copied().collect()] {
        // `Spark` has renamed the parameter, and `Blaze` takes its parameters from `Spark`.
        assert_reports(&mistakes(&lines.join("\n")), &[(Code::UnknownName, "bonus")]);
    }
}

#[test]
fn a_broken_item_silences_the_uses_of_its_name() {
    let found = mistakes("stat carry = 1 +* 2\nstat load = carry\nrace Ogre { carry += 1 }");
    assert_eq!(found.len(), 1, "{found:#?}");
    let found = mistakes("race Troll extends Ogre { rage += fury }");
    assert_reports(&found, &[(Code::UnknownName, "Ogre")]);
}

#[test]
fn a_needed_stat_may_be_inherited_or_set_under_a_when() {
    let found = mistakes(
        "kind spell { stat circle: number }
         spell A { when level > 1 { circle = 2 } }
         spell B extends A {}
         spell C extends A { remove circle }",
    );
    assert_reports(&found, &[(Code::MissingStat, "C")]);
}

#[test]
fn the_game_may_be_changed_inside_a_trial() {
    let game = "pool hp = 5\naction harm { hp -= 1 }\n";
    assert_reports(&mistakes(&format!("{game}rule risk = mean(harm)")), &[]);
    assert_reports(&mistakes(&format!("{game}after harm {{ hp += 1 }}")), &[]);
    let found = mistakes(&format!("{game}rule soak = 1\nafter soak {{ harm }}"));
    assert_reports(&found, &[(Code::ChangesGame, "harm")]);
}

#[test]
fn a_long_line_or_circle_of_parents_is_one_mistake() {
    let line: String = (1..5000).map(|n| format!("race R{n} extends R{} {{}}\n", n - 1)).collect();
    assert_reports(&mistakes(&format!("race R0 {{}}\n{line}")), &[(Code::TooDeep, "R64")]);

    let mut rules = layered(&[]);
    let found = add(&mut rules, &[], &format!("race R0 extends R4999 {{}}\n{line}"));
    assert_reports(&found, &[(Code::BadExtends, "R0")]);
    let longest = (0..5000).map(|def| rules.lineage(DefId(def)).count()).max();
    assert_eq!(longest, Some(65 + 2), "64 parents, itself, `race` and `definition`");
}

#[test]
fn suggestions_stop_after_a_hundred_mistakes() {
    let text: String = (0..150).map(|n| format!("stat s{n} = levle\n")).collect();
    let found = mistakes(&text);
    assert_eq!(found.len(), 150);
    assert_eq!(found.iter().filter(|it| it.help.contains("`level`")).count(), 100);
}

#[test]
fn a_gap_is_between_whole_numbers_with_no_else() {
    assert_reports(&mistakes("table t { 4..6: 1, -2..3: 0, 7: 2 }"), &[]);
    assert_reports(&mistakes("table t { 1: 1, 5: 2, else: 0 }"), &[]);
    assert_reports(&mistakes("table t { 1/2: 1, 3: 2 }"), &[]);
    assert_reports(&mistakes("table t { 1: 1, 3: 2 }"), &[(Code::TableGap, "3")]);
    let found = mistakes("table t { 1..9: 1, 2: 2, 5: 3 }");
    assert_reports(&found, &[(Code::TableOverlap, "2"), (Code::TableOverlap, "5")]);
    assert_reports(&mistakes("table t { 3 ft: 1, 1 yard: 2 }"), &[(Code::TableOverlap, "1 yard")]);
}

#[test]
fn named_arguments_must_be_stats() {
    let found = mistakes(
        "skill Climb { input rating = 1 }
         class Thief { grant Climb(ratng = 2) }
         rule sample = new(Thief, levl = 2)",
    );
    assert_reports(&found, &[(Code::UnknownName, "ratng"), (Code::UnknownName, "levl")]);
}
