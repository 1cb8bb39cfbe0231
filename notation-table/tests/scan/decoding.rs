//! What a scan says of the encodings that it met.

use notation_core::collection::Sorter;
use notation_core::{Code, Encoding};
use notation_table::{Decoding, Finding, Query, Rewrite, Scan, SortKey, Source};

const POLISH: &[u8] = b"[White \"\x8cwi\xb9tek, \xa3ukasz\"] *\n\n";
const WESTERN: &[u8] = b"[White \"Concei\xe7\xe3o\"] *\n\n";
const JAPANESE: &[u8] = b"[White \"\x89\x48\x90\xb6\"] *\n\n";
const UTF8: &[u8] = "[White \"Müller\"] *\n\n".as_bytes();

fn scan(bytes: &[u8], encoding: Option<&str>) -> Scan {
    let query = Query::builder().encoding(encoding.map(|label| label.parse::<Encoding>().unwrap()));
    query.build().unwrap().scan([Source::bytes("games", bytes.to_vec())]).unwrap()
}

#[test]
fn decoding_says_how_the_output_differs_from_the_file() {
    use Decoding::{Legacy, Mixed, Utf8};
    let utf16: Vec<_> = "\u{feff}[White \"Müller\"] *\n\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    // The input, the chosen encoding, and what a rewrite and a copy of it say.
    let table = [
        (UTF8.to_vec(), None, [Utf8, Utf8]),
        (POLISH.to_vec(), None, [Legacy, Utf8]),
        ([b"Caf\xe9\n\n", UTF8].concat(), None, [Legacy, Utf8]),
        (POLISH.to_vec(), Some("cp1250"), [Legacy, Utf8]),
        ([POLISH, UTF8].concat(), Some("cp1250"), [Mixed, Utf8]),
        (POLISH.to_vec(), Some("utf-8"), [Mixed, Utf8]),
        (JAPANESE.to_vec(), Some("shift_jis"), [Legacy, Legacy]),
        ([JAPANESE, UTF8].concat(), Some("shift_jis"), [Mixed, Mixed]),
        ([JAPANESE, b"\xff\n"].concat(), Some("shift_jis"), [Mixed, Mixed]),
        (utf16.clone(), None, [Utf8, Utf8]),
        ([&utf16, UTF8].concat(), None, [Mixed, Mixed]),
        ([UTF8, &utf16].concat(), None, [Mixed, Mixed]),
    ];
    for (bytes, encoding, expected) in table {
        let (mut rewrite, mut copy) = (scan(&bytes, encoding), scan(&bytes, encoding));
        rewrite.rewrite(&Rewrite::default(), Vec::new(), |_| {}).unwrap();
        copy.sort(&[SortKey::ascending("white")], Sorter::new(), Vec::new(), |_| {}).unwrap();
        assert_eq!([rewrite.decoding(), copy.decoding()], expected, "{} as {encoding:?}", bytes.escape_ascii());
    }
}

#[test]
fn the_last_finding_names_each_encoding_that_was_guessed() {
    let mut findings = Vec::new();
    let mut scan = scan(&[POLISH, UTF8, WESTERN, POLISH].concat(), None);
    scan.rewrite(&Rewrite::default(), Vec::new(), |finding| findings.push(finding)).unwrap();
    let Some(Finding::Summary(last)) = findings.last() else { panic!("{findings:?}") };
    assert_eq!(last.code(), Code::GuessedEncoding);
    assert!(last.message().ends_with("windows-1250 in 2 games, windows-1252 in 1 game"), "{last}");
}
