//! Users' structs as lines of EPD.

use std::collections::BTreeMap;

use notation_serde::{Code, Game, Position, San, epd};
use serde::{Deserialize, Serialize};

use crate::support::{cases, random};

const ROOK: &str = "6k1/5ppp/8/8/8/8/2P5/R3K3 w Q -";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Test {
    position: Position,
    #[serde(default)]
    bm: Vec<San>,
    id: Option<String>,
    ce: Option<i32>,
    #[serde(default)]
    resign: bool,
    other_tags: BTreeMap<String, String>,
}

#[test]
fn a_line_fills_a_struct_and_is_written_back() {
    let test: Test = epd::from_str(&format!("{ROOK} 0 7 ID one; bm a1a8 + c4; resign; c0 \"a; b\"; ce -5")).unwrap();
    assert_eq!((test.position.fullmove_number(), test.ce, test.resign), (7, Some(-5), true));
    let written = format!("{ROOK} fmvn 7; bm Ra8# c4; id \"one\"; ce -5; resign; c0 \"a; b\";\n");
    assert_eq!(epd::to_string(&test).unwrap(), written);
}

#[test]
fn what_is_written_reads_back() {
    let tests = cases(100).map(|mut rng| {
        let position = random::<Game>(&mut rng).final_position().unwrap();
        let bm =
            position.legal_moves().into_iter().take(rng.usize(..3)).map(|legal| position.san(legal).unwrap()).collect();
        let id = Some(format!("n{}", random::<String>(&mut rng).replace(['\n', '\r'], "")));
        Test { position, bm, id, ce: random(&mut rng), resign: rng.bool(), other_tags: BTreeMap::new() }
    });
    let tests: Vec<_> = tests.collect();
    let text = epd::to_string(&tests).unwrap();
    assert_eq!(epd::from_str::<Vec<Test>>(&text).unwrap(), tests);
    let positions: Vec<Position> = epd::from_str(&text).unwrap();
    assert!(positions.iter().eq(tests.iter().map(|test| &test.position)));
    assert_eq!(epd::from_str::<Vec<Position>>(&epd::to_string(&positions).unwrap()).unwrap(), positions);
}

#[test]
fn an_error_names_its_line_and_field() {
    let error = epd::from_str::<Vec<Test>>(&format!("{ROOK} am Qh5\n\n{ROOK} bm Qh5")).unwrap_err();
    assert_eq!((error.code(), error.line()), (Code::IllegalMove, Some(3)));
    assert!(error.message().starts_with("field `bm`: `Qh5` is illegal"), "{error}");
    assert_eq!(epd::from_str::<Test>(&format!("{ROOK}\n{ROOK}")).unwrap_err().code(), Code::GameCount);

    for (line, code) in
        [([("position", ROOK), ("bm", "Qh5")], Code::IllegalMove), ([("id", "a"), ("ce", "1")], Code::MissingTag)]
    {
        assert_eq!(epd::to_string(&BTreeMap::from(line)).unwrap_err().code(), code);
    }
}
