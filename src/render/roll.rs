//! Draws the working of a roll: `4d6kh3 [6, 4, 3, (1)] + 2`.
//!
//! Without colour the marks still tell all: `(1)` was dropped, `(1r)` rerolled, `6!` exploded,
//! `5*` counts as a success and `1-` takes one away.

use super::style::{ACCENT, BAD, FAINT, GOOD, Look, NOTICE, PLAIN};
use crate::dice::{Piece, Shown, ShownDie};

/// The most dice of one term that are all shown.
const ALL_DICE: usize = 100;
/// How many are shown of more than that.
const FIRST_DICE: usize = 20;

pub fn working(shown: &Shown, look: Look) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => look.paint(PLAIN, text),
        Piece::Dice { notation, dice } => {
            let drawn = if dice.len() > ALL_DICE { FIRST_DICE } else { dice.len() };
            let mut faces: Vec<String> = dice[..drawn].iter().map(|one| die(one, look)).collect();
            if drawn < dice.len() {
                faces.push(look.paint(FAINT, &format!("… {} more", dice.len() - drawn)));
            }
            format!("{} [{}]", look.paint(ACCENT, notation), faces.join(", "))
        }
    };
    shown.pieces.iter().map(piece).collect()
}

fn die(die: &ShownDie, look: Look) -> String {
    let face = format!("{}{}", die.value, if die.exploded { "!" } else { "" });
    match die.counted {
        _ if die.rerolled => look.paint(FAINT, &format!("({face}r)")),
        _ if !die.kept => look.paint(FAINT, &format!("({face})")),
        Some(true) => look.paint(GOOD, &format!("{face}*")),
        Some(false) => look.paint(BAD, &format!("{face}-")),
        None => look.paint(if die.exploded { NOTICE } else { PLAIN }, &face),
    }
}
