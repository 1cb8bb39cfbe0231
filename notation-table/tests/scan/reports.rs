use notation_core::collection::TreeOptions;
use notation_table::{Query, Report, ReportFormat, ReportTable};
use serde_json::json;

use crate::support::{GAMES, ignore, scan};

#[test]
fn text_from_a_file_stays_text_in_each_format() {
    let mut table = ReportTable::new(["player", "change"]);
    table.push_row([json!("=1+1\u{1b}"), json!(-5)]);
    table.push_row([json!("王")]);
    assert_eq!(table.to_csv(), "player,change\n\"'=1+1\u{1b}\",-5\n王,\n");
    assert_eq!(table.to_text(), "player  change\n=1+1␛       -5\n王\n");
    assert_eq!(
        table.to_json(),
        r#"[{"player":"=1+1\u001b","change":-5},{"player":"王","change":null}]"#.to_owned() + "\n"
    );
}

#[test]
fn one_huge_cell_does_not_pad_every_row() {
    let mut table = ReportTable::new(["event", "games"]);
    table.push_row([json!("x".repeat(100_000)), json!(1)]);
    (0..100).for_each(|games| table.push_row([json!("Open"), json!(games)]));
    assert!((100_000..200_000).contains(&table.to_text().len()));
}

#[test]
fn the_overview_is_one_long_table() {
    let csv = scan(Query::builder(), GAMES).overview(ignore).unwrap().top(1).table().to_csv();
    let expected = "section,value,count,wins,draws,losses,unfinished,score,score_of\n\
                    games,,3,1,1,1,0,0.5,white\n\
                    player,Ash,1,1,0,0,0,1.0,player\n\
                    players,,3,,,,,,\n\
                    first_date,1993.??.??,,,,,,,\n\
                    last_date,2024.03.05,,,,,,,\n\
                    rating,2300-2399,1,,,,,,\n\
                    length,0-9,3,,,,,,\n";
    assert_eq!(csv, expected);
}

#[test]
fn a_tree_is_written_as_its_report_gives_it() {
    let tree = scan(Query::builder(), GAMES).tree(&TreeOptions::new(), ignore).unwrap();
    let lines: Vec<_> = tree.table().rows().iter().map(|row| row[1].clone()).collect();
    assert_eq!(lines, ["", "d4", "e4", "e4 e5"]);
    let reports = [
        (ReportFormat::Csv, tree.table().to_csv()),
        (ReportFormat::Text, tree.to_text()),
        (ReportFormat::Json, tree.to_json()),
    ];
    for (format, report) in reports {
        let mut written = Vec::new();
        format.write_tree(&tree, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), report);
    }
}
