//! Text in; trees, codes and messages out.

mod show;

use show::Show;

use super::*;
use crate::source::Span;

#[test]
fn the_examples_parse_clean() {
    for text in [
        include_str!("../../../examples/tour/game.rules"),
        include_str!("../../../examples/tour/tests.rules"),
        include_str!("../../../examples/house.rules"),
    ] {
        let parsed = parse_file(&Span::whole("example", text));
        println!("{}", parsed.tree.show());
        assert_eq!(parsed.diagnostics, []);
    }
}
