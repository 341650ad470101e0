//! The roller, the checks and the notation, against results worked out by hand.

use super::testing::{parse, try_parse};
use super::*;
use crate::diagnostic::Code;
use crate::number::Number;

fn rigged(faces: &[i64]) -> Luck {
    let mut luck = Luck::new(0);
    luck.rig(faces.iter().map(|&face| face.into()));
    luck
}

#[test]
fn a_seed_gives_the_same_faces_for_good() {
    assert_eq!(Luck::new(42).next_seed(), 15021278609987233951);
    // That number is 0.8143 of the way to 2^64.
    assert_eq!(parse("1d100").roll(&mut Luck::new(42)).unwrap(), Number::from(82i64));
}

#[test]
fn modifiers_apply_left_to_right() {
    let cases: &[(&str, &[i64], &str)] = &[
        ("4d6kh3 + 2", &[6, 1, 4, 3], "15"),
        ("5d6dl1dh1", &[1, 2, 3, 4, 6], "9"),
        ("2d6kh5", &[2, 3], "5"),
        ("2d6ro<=2", &[1, 5, 2], "7"),
        ("1d6ro1ro2", &[1, 2], "2"),
        ("1d6rr1rr2", &[2, 1, 2, 5], "5"),
        ("2d6!", &[6, 3, 6, 1], "16"),
        ("2d6!o", &[6, 3, 6], "15"),
        ("1d6!p", &[6, 6, 1], "11"),
        ("2d6!kh1", &[6, 3, 5], "6"),
        ("2d6!!kh1", &[6, 3, 5], "11"),
        ("2d6kh1!", &[6, 6, 2], "8"),
        ("1d6min3!", &[6, 1], "7"),
        ("6d10cs>=6df1", &[1, 1, 1, 6, 5, 10], "-1"),
        ("3d6cs>=5kl1", &[6, 6, 2], "0"),
        ("4dF", &[-1, -1, 0, 1], "-1"),
        ("(1d4)d(1d6)", &[2, 3, 3, 1], "4"),
        ("{2d6, 1d12 / 2}kl1", &[3, 4, 9], "9/2"),
        ("{2d8+2d6}kh2", &[7, 1, 6, 2], "13"),
        ("max(1, 1d4 - 2, 0)", &[1], "1"),
        ("1d20 + 3 >= 15", &[12], "1"),
        ("20d6kh2", &[1, 2, 3, 4, 5, 1, 2, 3, 4, 1, 1, 2, 3, 4, 1, 1, 2, 3, 4, 6], "11"),
    ];
    for (text, faces, total) in cases {
        let mut luck = rigged(faces);
        assert_eq!(parse(text).roll(&mut luck).unwrap().to_string(), *total, "{text}");
        assert_eq!((luck.rigged(), luck.thrown()), (0, faces.len() as u64), "{text}");
        let shown = parse(text).roll_shown(&mut rigged(faces)).unwrap();
        assert_eq!(shown.total.to_string(), *total, "{text}");
    }
}

#[test]
fn the_working_shows_each_die() {
    let shown = parse("(3d6ro1kh2 + 2) * 2").roll_shown(&mut rigged(&[1, 5, 2, 4])).unwrap();
    let [Piece::Text(open), Piece::Dice { notation, dice }, Piece::Text(rest)] = &shown.pieces[..]
    else {
        panic!("{shown:?}")
    };
    assert_eq!([open, notation, rest], ["(", "3d6ro1kh2", " + 2) * 2"]);
    let marks: Vec<_> = dice.iter().map(|die| (die.kept, die.rerolled)).collect();
    assert_eq!(marks, [(false, true), (true, false), (false, false), (true, false)]);
    assert_eq!(shown.kept(), [5i64.into(), 4i64.into()]);
}

#[test]
fn a_rigged_face_must_be_on_the_die() {
    assert_eq!(parse("1d6").roll(&mut rigged(&[7])).unwrap_err().code, Code::BadRig);
}

#[test]
fn bad_dice_are_refused_before_rolling() {
    let bad = [
        "(-1)d6",
        "(1/2)d6",
        "1d0",
        "(1d4)d0",
        "1d1!",
        "(1d4)d1!",
        "1d6rr<7",
        "1d2rr1rr2",
        "1d6!>=8",
        "1d6min3ro1",
        "4d6kh(-1)",
        "4d6cs6cf1",
        "4d6df1",
        "{1d6, 1d8}!",
        "{1d6, 1d8}cs",
        "{1d6+1}kh1",
        "{1d6-1d4}kh1",
        "1d{1/2,1}",
    ];
    for text in bad {
        assert_eq!(try_parse(text).unwrap_err().code, Code::BadDice, "{text}");
    }
    for text in ["1000001d6", "600000d6 + 600000d6", "1d1000000000001"] {
        assert_eq!(try_parse(text).unwrap_err().code, Code::TooLarge, "{text}");
    }
    assert_eq!(try_parse("1d6 / 0").unwrap_err().code, Code::Arithmetic);
    assert!(try_parse("1d6!!ro>=8").is_ok());
}

#[test]
fn a_computed_condition_may_match_nothing() {
    let below_one = Condition { comparison: Comparison::Less, value: parse("1") };
    let roll = Roll::term(Term {
        pool: Pool::Dice { count: parse("2"), die: Die::Sides(parse("6")) },
        modifiers: vec![Modifier::RerollOnce(Some(below_one))],
    });
    assert_eq!(roll.unwrap().roll(&mut rigged(&[1, 2])).unwrap(), Number::from(3i64));
}

#[test]
fn rolled_numbers_are_checked_when_rolled() {
    for text in ["(1d4 - 2)d6", "1d(1d4)!"] {
        assert_eq!(parse(text).roll(&mut rigged(&[1])).unwrap_err().code, Code::BadDice, "{text}");
    }
    let endless = parse("1d1000000000!>1").roll(&mut Luck::new(1));
    assert_eq!(endless.unwrap_err().code, Code::TooLarge);
}

#[test]
fn growth_is_refused_but_a_long_sum_is_not() {
    let grow = |op| (0..200).try_fold(parse("1d6"), |d, _| Roll::arithmetic(op, d.clone(), d));
    assert_eq!(grow(Arithmetic::Add).unwrap_err().code, Code::TooLarge);
    let deep = (0..200).try_fold(parse("1d6"), |d, _| Roll::function(Function::Abs, vec![d]));
    assert_eq!(deep.unwrap_err().code, Code::TooDeep);
    let long = parse(&["1d1"; 900].join(" + "));
    assert_eq!(long.roll(&mut Luck::new(0)).unwrap(), Number::from(900i64));
}

#[test]
fn notation_reads_back() {
    let texts = [
        "3d6 + 2",
        "floor(8d6 / 2)",
        "1d100 <= 35",
        "-2d4 - (1d6 - 1)",
        "(1d6 + 1) * 1d4 / (1/2)",
        "(-1d4)^2",
        "(1d4)d(1d6)kh(1d2)",
        "4dFro(-1)",
        "3d{-1,0,2}",
        "1d6e!o1",
        "{2d6, 1d12}kh1",
        "{2d8+2d6}kh2cs>=5df1",
        "3d6! > 4",
    ];
    for text in texts {
        assert_eq!(parse(text).to_string(), text);
    }
    assert_eq!(parse("1d20 + -2").to_string(), "1d20 - 2");
}

#[test]
fn exploding_and_counting_dice() {
    let exploded = parse("2d6 + 2d20kh1 + 1d4!o + 5d10cs>=8 + (1d4)d6 + 1").exploded().unwrap();
    assert_eq!(exploded.to_string(), "2d6! + 2d20!!kh1 + 1d4!o + 5d10!cs>=8 + (1d4)d6! + 1");
    assert_eq!(parse("2 * 4d6kh3 + {1d8, 2d4}kh1").dice_count().unwrap(), Number::from(7i64));
    assert_eq!(parse("(1d4)d6").dice_count().unwrap_err().code, Code::BadDice);
}

#[test]
fn bounds_are_tight_for_usual_rolls() {
    let cases = [
        ("4d6kh3 + 2", Some(5), Some(20)),
        ("3d6!", Some(3), None),
        ("4dF!", Some(-4), None),
        ("2d6!kh1", Some(1), Some(6)),
        ("2d6rr<3", Some(6), Some(12)),
        ("4d6!!cs>=8", Some(0), Some(4)),
        ("(1d4)d6", Some(1), Some(24)),
        ("2d(1d4)", Some(2), Some(8)),
        ("10 - 1d6!", None, Some(9)),
        ("min(1d6!, 10)", Some(1), Some(10)),
        ("{2d6, 1d20}kh1", Some(2), Some(20)),
        ("floor(1d6 * 1d6 / 2)", Some(0), Some(18)),
        ("10d6 > 4", Some(1), Some(1)),
    ];
    for (text, low, high) in cases {
        let number = |n: Option<i64>| n.map(Number::from);
        assert_eq!(parse(text).bounds(), (number(low), number(high)), "{text}");
    }
}
