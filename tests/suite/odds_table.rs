//! `odds` against a table that icepool 2.2.2 worked out.

use serde_json::Value as Json;

const TABLE: &str = include_str!("../data/odds.tsv");
/// How close a figure must be where a roll has no end, and so cannot be listed in full.
const TOLERANCE: f64 = 1e-9;

fn odds(expression: &str) -> Json {
    let mut program = assert_cmd::Command::new(env!("CARGO_BIN_EXE_lorewright"));
    let run = program.args(["--json", "odds", expression]).assert().success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

/// Reads a fraction or a decimal.
fn approximately(number: &str) -> f64 {
    let (top, bottom) = number.split_once('/').unwrap_or((number, "1"));
    top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap()
}

#[test]
fn every_row_agrees_with_icepool() {
    let mut table = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .comment(Some(b'#'))
        .from_reader(TABLE.as_bytes());
    for row in table.deserialize::<[String; 4]>() {
        let [expression, mean, outcome, probability] = row.unwrap();
        let odds = odds(&expression);
        assert_eq!(odds["exact"], true, "{expression}");
        let listed =
            odds["outcomes"].as_array().unwrap().iter().find(|listed| listed["value"] == outcome);
        let found = listed.map_or("0", |listed| listed["probability"].as_str().unwrap());
        assert_eq!(found, probability, "{expression}");
        let omitted = approximately(odds["omitted"].as_str().unwrap());
        assert!(omitted < 1e-12, "{expression}");
        if mean == "-" {
            continue;
        }
        let found = odds["mean"].as_str().unwrap();
        if omitted == 0.0 {
            assert_eq!(found, mean, "{expression}");
        } else {
            assert!(
                (approximately(found) - approximately(&mean)).abs() < TOLERANCE,
                "{expression}: {found}"
            );
        }
    }
}
