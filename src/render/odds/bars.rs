//! The bar chart of one roll, or of several side by side.

use super::grid::{self, Column};
use crate::chart::{Contest, Layout, Panel, Summary, chance_of_true, label, panels};
use crate::eval::Odds;
use crate::render::style::{HEADING, Look, PLAIN, STRONG};

/// Rows in a chart, so that it fits a window.
const ROWS: usize = 32;

pub fn draw(rolls: &[String], sides: &[Odds], look: Look) -> String {
    let panels = panels(&sides.iter().collect::<Vec<_>>());
    let drawn: Vec<String> = panels.iter().map(|one| panel(rolls, one, look)).collect();
    match (rolls, &panels[0].field) {
        ([roll], Some(_)) => {
            look.wrap(&look.paint(HEADING, roll), "", "  ") + drawn.join("\n").as_str()
        }
        _ => drawn.join("\n"),
    }
}

fn panel(rolls: &[String], panel: &Panel, look: Look) -> String {
    let odds = panel.odds();
    let line = |name: &str, style, facts: Option<String>| {
        let facts = facts.map(|facts| format!(": {}", look.paint(PLAIN, &facts)));
        look.wrap(&(look.paint(style, name) + facts.unwrap_or_default().as_str()), "", "  ")
    };
    let mut out = String::new();
    if let [only] = odds[..] {
        out += &line(panel.field.as_ref().unwrap_or(&rolls[0]), STRONG, facts(only));
    } else {
        out.extend(panel.field.iter().map(|field| line(field, HEADING, None)));
        for (side, (roll, odds)) in rolls.iter().zip(&odds).enumerate() {
            out.extend(facts(odds).map(|facts| line(roll, grid::colour(side).bold(), Some(facts))));
        }
    }
    let said = |odds: &&Odds| chance_of_true(odds).is_some() || is_certain(odds);
    if !odds.iter().all(said) {
        out += &chart(rolls, &odds, look);
    }
    if let Some(contest) = Contest::between(&odds) {
        for (roll, wins) in rolls.iter().zip(&contest.wins) {
            out += &line(&format!("{roll} wins"), STRONG, Some(wins.sentence()));
        }
        out += &line("tie", STRONG, Some(contest.tie.sentence()));
    } else if odds.len() > 1 && odds.iter().all(|odds| facts(odds).is_some()) {
        out += &line("These results cannot be ranked against each other.", PLAIN, None);
    }
    out
}

fn is_certain(odds: &Odds) -> bool {
    odds.outcomes.len() == 1 && odds.samples.is_none() && odds.omitted.is_zero()
}

/// What can be said of a roll in one line.
fn facts(odds: &Odds) -> Option<String> {
    match chance_of_true(odds) {
        Some(chance) => Some(chance.sentence()),
        None if is_certain(odds) => Some(format!("always {}", label(&odds.outcomes[0].0))),
        None => Some(Summary::of(odds)?.sentence()),
    }
}

fn chart(rolls: &[String], odds: &[&Odds], look: Look) -> String {
    let layout = Layout::of(odds, ROWS);
    let labels = layout.rows.iter().map(|row| row.label.clone()).collect();
    let mut all = vec![match layout.ordered {
        true => Column::Figures("result".into(), labels),
        false => Column::Names("result".into(), labels),
    }];
    let peak = layout.peak();
    for (side, roll) in rolls.iter().enumerate() {
        let cells = || layout.rows.iter().map(|row| &row.cells[side]);
        let exactly = cells().map(|cell| match &cell.exactly {
            chance if chance.is_impossible() => "-".into(),
            chance => chance.percent(),
        });
        let heading = match (rolls.len(), layout.grouped || !layout.ordered) {
            (1, false) => "exactly",
            (1, true) => "chance",
            _ => roll,
        };
        all.push(Column::figures(heading, exactly.collect()));
        if odds[side].samples.is_some() {
            let intervals = cells().map(|cell| cell.exactly.interval_text().unwrap_or_default());
            all.push(Column::Figures("95% interval".into(), intervals.collect()));
        }
        if layout.ordered && rolls.len() <= 2 {
            let sums = cells().map(|cell| cell.at_least.percent());
            all.push(Column::figures("at least", sums.collect()));
        }
        if layout.ordered && rolls.len() == 1 {
            let sums = cells().map(|cell| cell.at_most.percent());
            all.push(Column::figures("at most", sums.collect()));
        }
        let lengths = cells().map(|cell| cell.exactly.to_f64() / peak);
        all.push(Column::Bars(grid::colour(side), lengths.collect()));
    }
    grid::draw(&all, look)
}
