//! Rolling an already parsed roll, beside the `tyche` crate. `icepool_compare.py` times the odds.

use divan::{Bencher, black_box};
use tyche::dice::roller::FastRand;

/// Dice, sides, dice kept and bonus: `4d6kh3+2` and `30d20kh10+2`.
const ROLLS: [[i64; 4]; 2] = [[4, 6, 3, 2], [30, 20, 10, 2]];

fn main() {
    divan::main();
}

#[divan::bench(args = ROLLS, min_time = 1, sample_size = 1000)]
fn roll_lorewright(bencher: Bencher, [count, sides, keep, bonus]: [i64; 4]) {
    if let Some(roll) = lorewright::bench::roller(count, sides, keep, bonus) {
        bencher.counter(1u32).bench_local(roll);
    }
}

#[divan::bench(args = ROLLS, min_time = 1, sample_size = 1000)]
fn roll_tyche(bencher: Bencher, [count, sides, keep, bonus]: [i64; 4]) {
    if let Ok(roll) = format!("{count}d{sides}kh{keep}+{bonus}").parse::<tyche::Expr>() {
        let mut luck = FastRand::with_seed(1);
        bencher.counter(1u32).bench_local(|| black_box(&roll).eval(&mut luck).ok()?.calc().ok());
    }
}
