//! House rules: `change`, `old`, `change … where` and `remove`, over layered packs.

use std::fs;

use lorewright::{Reply, Session};
use serde_json::Value;
use tempfile::TempDir;

const GAME: &str = r#"
input might = 10
stat carry = might * 10 lb
stat will = 0
pool hp = 10
rolled luck = 3d6

table might_bonus { ..15: 0, 16..17: 1, 18..: 2 }
table Fumble on 1d6 { 1..3: "slip", 4..5: "drop", 6: "break" }

rule critical(natural: number) = natural == 20
rule soak(amount: number) = amount
action harm(amount: number) { hp -= soak(amount) }

kind spell {
  stat circle: number
  stat cost = circle * 2
  stat damage: dice = 0
  rule power = circle
}
spell Spark { circle = 1; damage = 1d6 }
spell Blaze { circle = 3; cost = 10 }
spell Inferno extends Blaze { circle = 5; cost = old * 2 }
spell Ember extends Blaze { circle = 2 }
spell Charm { circle = 1 }

skill Climb {}
skill Swim {}
class Knight {
  requires might >= 12
  grant Climb
  will += 1
  after soak { result -= 1 }
}
class Mage {
  grant spell where circle == 1
  choose studies = 1 from spell where circle == 2
  every spell where circle == 1 { cost -= 1 }
}
"#;

/// A folder with the game in it, and a session.
struct Table {
    folder: TempDir,
    session: Session,
}

impl Table {
    fn new() -> Table {
        let table = Table { folder: TempDir::new().unwrap(), session: Session::new(1) };
        table.write("game", &[], GAME);
        table
    }

    /// The game, with one pack of house rules loaded over it.
    #[track_caller]
    fn with(house: &str) -> Table {
        let mut table = Table::new();
        table.write("house", &["game"], house);
        table.loads(&["house"]);
        table
    }

    /// The `use` lines go last, so that line numbers are those of the text.
    fn write(&self, name: &str, uses: &[&str], text: &str) {
        let uses: String = uses.iter().map(|used| format!("use \"{used}.rules\"\n")).collect();
        fs::write(self.folder.path().join(format!("{name}.rules")), format!("{text}\n{uses}"))
            .unwrap();
    }

    fn load(&mut self, packs: &[&str]) -> Reply {
        let path = |name| self.folder.path().join(format!("{name}.rules")).display().to_string();
        let paths: Vec<String> = packs.iter().map(path).collect();
        self.session.load(&paths.iter().map(String::as_str).collect::<Vec<_>>())
    }

    #[track_caller]
    fn loads(&mut self, packs: &[&str]) {
        let reply = self.load(packs);
        assert!(reply.is_ok(), "{}", reply.text());
    }

    #[track_caller]
    fn run(&mut self, line: &str) -> Reply {
        let reply = self.session.run(line);
        assert!(reply.is_ok(), "{line}: {}", reply.text());
        reply
    }

    #[track_caller]
    fn gives(&mut self, line: &str, expected: &str) {
        assert_eq!(json(&self.run(line))["value"], expected, "{line}");
    }
}

fn json(reply: &Reply) -> Value {
    serde_json::from_str(&reply.json()).unwrap()
}

#[track_caller]
fn assert_refused(reply: &Reply, code: &str, shown: &[&str]) {
    let text = reply.text();
    assert_eq!(json(reply)["error"]["code"], code, "{text}");
    for part in shown {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn old_is_what_stood_before_through_every_layer() {
    let mut table = Table::new();
    table.write("first", &["game"], "change stat carry = old * 2");
    table.write("second", &["first"], "change stat carry = old + 5 lb");
    table.loads(&["second"]);
    table.gives("new(might = 12).carry", "245 lb");
}

#[test]
fn old_in_a_definition_may_be_the_default_of_its_kind() {
    let mut table = Table::with("change spell Spark { cost = old + 1; damage = old + 1d6 }");
    table.gives("Spark.cost", "3");
    table.gives("mean(Spark.damage)", "7");
    table.gives("Charm.cost", "2");
}

#[test]
fn a_change_to_a_parent_reaches_its_children() {
    let mut table = Table::with("change spell Blaze { cost = old + 1 }");
    table.gives("[Blaze.cost, Ember.cost, Inferno.cost]", "[11, 11, 22]");
}

#[test]
fn a_change_to_a_kind_reaches_those_that_keep_its_default() {
    let mut table = Table::with(
        "change kind spell { stat cost = old + 1; rule power = old * 10; stat loud = true }",
    );
    table.gives("[Spark.cost, Blaze.cost, Blaze.power, Blaze.loud]", "[3, 10, 30, true]");
}

#[test]
fn change_where_alters_exactly_what_it_selects_once() {
    let mut table = Table::with("change spell where circle >= 3 { cost = old + 1 }");
    table.gives("[Spark.cost, Blaze.cost, Inferno.cost, Ember.cost]", "[2, 11, 21, 10]");

    let mut table = Table::with("change every spell { cost += 1 }");
    table.gives("[Spark.cost, Blaze.cost, Inferno.cost, Ember.cost]", "[3, 11, 21, 11]");
}

#[test]
fn change_where_selects_by_what_stood_before_the_pack() {
    let mut table = Table::with(
        "change spell Spark { circle = 9 }
         change spell where circle >= 5 { cost = 0 }",
    );
    table.gives("[Spark.cost, Inferno.cost]", "[18, 0]");
}

#[test]
fn a_change_by_name_lies_over_a_change_where_in_its_pack() {
    let mut table = Table::with(
        "change spell Spark { cost = old * 10 }
         change every spell { cost = old + 1 }",
    );
    table.gives("[Spark.cost, Charm.cost]", "[30, 3]");
}

#[test]
fn change_where_reads_no_character() {
    let mut table = Table::new();
    table.write("house", &["game"], "change spell where circle > level { cost = 0 }");
    assert_refused(&table.load(&["house"]), "no-character", &["house.rules:1"]);
}

#[test]
fn modifiers_grants_and_hooks_are_added() {
    let mut table =
        Table::with("change class Knight { will += 2; grant Swim; after soak { result *= 2 } }");
    table.run("new Rurik: knight, might = 12");
    table.gives("[will, has Climb, has Swim, soak(5)]", "[3, true, true, 8]");
}

#[test]
fn each_sort_of_clause_can_be_removed() {
    let mut table = Table::with(
        "change class Knight { remove grant Climb; remove will; remove after soak; remove requires }
         change class Mage { remove grant Charm }",
    );
    table.run("new Rurik: knight, mage, might = 3");
    table.gives("[will, has Climb, soak(5), has Spark, has Charm]", "[0, false, 5, true, false]");
}

#[test]
fn a_changed_rule_or_action_is_used_by_all_that_call_it() {
    let mut table = Table::with(
        "change rule critical(natural) = old or natural == 1
         change rule soak(amount) = old(amount * 2) + 1
         change action harm(amount) { old; hp -= 1 }",
    );
    table.run("new Rurik");
    table.gives("probability(critical(1d20))", "1/10");
    table.run("harm(2)");
    table.gives("hp", "4");
}

#[test]
fn a_changed_table_keeps_its_other_keys() {
    let mut table = Table::with(
        r#"change table Fumble { 3..4: "fall" }
           change table might_bonus { 17..20: old + 10 }"#,
    );
    table.gives("[Fumble[2], Fumble[3], Fumble[5]]", r#"["slip", "fall", "drop"]"#);
    table.gives(r#"probability(Fumble == "fall")"#, "1/3");
    table.gives(
        "[might_bonus[16], might_bonus[17], might_bonus[20], might_bonus[21]]",
        "[1, 11, 12, 2]",
    );
}

#[test]
fn a_rolled_stat_can_become_an_input() {
    Table::with("change input luck = 25").gives("new().luck", "25");
}

#[test]
fn what_is_removed_leaves_every_list_and_name() {
    let mut table = Table::with("remove spell Charm\nremove rule critical\nremove table Fumble");
    table.gives("count(spell)", "4");
    table.run("new Ada: mage");
    table.gives("count(held(spell))", "1");
    for line in ["Charm.cost", "critical(20)", "Fumble"] {
        assert_refused(&table.session.run(line), "removed", &["house.rules"]);
    }
}

#[test]
fn a_use_of_something_removed_shows_both_places() {
    let mut table = Table::new();
    table.write("house", &["game"], "remove skill Climb");
    assert_refused(&table.load(&["house"]), "removed", &["grant Climb", "remove skill Climb"]);
}

#[test]
fn a_missing_target_offers_the_nearest() {
    let mut table = Table::new();
    table.write("house", &["game"], "change spell Blaez { cost = 1 }");
    assert_refused(&table.load(&["house"]), "missing-target", &["`Blaze`"]);
}

#[test]
fn a_duplicate_shows_both_places_and_offers_change() {
    let mut table = Table::new();
    table.write("house", &["game"], "spell Spark { circle = 2 }");
    assert_refused(
        &table.load(&["house"]),
        "duplicate",
        &["game.rules", "house.rules", "change spell"],
    );
}

#[test]
fn the_last_pack_never_silently_wins() {
    let mut table = Table::new();
    table.write("cheap", &["game"], "change spell Spark { cost = 0 }");
    table.write("dear", &["game"], "change spell Spark { cost = old + 5 }");
    for packs in [["cheap", "dear"], ["dear", "cheap"]] {
        assert_refused(&table.load(&packs), "conflict", &["cheap.rules", "dear.rules", "`use`"]);
    }
    table.write("dear", &["cheap"], "change spell Spark { cost = old + 5 }");
    table.loads(&["dear", "cheap"]);
    table.gives("Spark.cost", "5");
}

#[test]
fn a_pack_reached_twice_loads_once() {
    let mut table = Table::new();
    table.write("shared", &["game"], "change spell Spark { cost += 1 }");
    table.write("left", &["shared"], "change spell Spark { cost += 10 }");
    table.write("right", &["shared", "game"], "change spell Spark { cost += 100 }");
    table.loads(&["left", "right"]);
    table.gives("Spark.cost", "113");
}

#[test]
fn packs_may_not_use_each_other_in_a_circle() {
    let mut table = Table::new();
    table.write("hen", &["egg"], "");
    table.write("egg", &["hen"], "");
    let reply = table.load(&["hen"]);
    assert!(!reply.is_ok());
    assert!(reply.text().contains("hen.rules") && reply.text().contains("egg.rules"));
}

#[test]
fn a_new_spell_joins_every_list_and_choice() {
    let mut table = Table::with("spell Glow { circle = 1 }\nspell Gust { circle = 2 }");
    table.run("new Ada: mage");
    table.gives("[count(spell), has Glow, Glow.cost]", "[7, true, 1]");
    table.run("choose(studies, Gust)");
    table.gives("has Gust", "true");
}

#[test]
fn new_names_change_nothing_beneath() {
    let mut table = Table::with("spell Climb { circle = 9 }\nstat Swim = 1");
    table.run("new Rurik: knight, might = 12");
    table.gives("[has skill.Climb, has spell.Climb]", "[true, false]");
    table.run("new Ada: mage");
    assert_refused(
        &table.session.run("has Climb"),
        "ambiguous-name",
        &["skill.Climb", "spell.Climb"],
    );
}

#[test]
fn why_and_show_lead_to_each_change_and_what_it_replaced() {
    let mut table = Table::with("change stat carry = old * 2\nchange spell Blaze { cost = 7 }");
    table.run("new Rurik");
    let why = table.run("why carry").text();
    assert!(why.contains("house.rules:1") && why.contains("game.rules:3"), "{why}");
    let why = table.run("why Blaze.cost").text();
    assert!(why.contains("house.rules:2") && why.contains("game.rules:22"), "{why}");
    let shown = table.run("show Blaze").text();
    assert!(shown.contains("house.rules:2") && shown.contains("10"), "{shown}");
}
