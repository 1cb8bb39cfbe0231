//! From bytes to text: which letters come out, and what is said of how they were found.

use encoding_rs::{GBK, KOI8_U, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254};
use notation_core::{Encoding, PieceLetters, ReadOptions, Reader, Recoding, WriteOptions};

use crate::support::check;

fn game(name: &str) -> String {
    format!("[White \"{name}\"]\n[Black \"?\"]\n\n{{{name}}} *\n\n")
}

fn chosen(label: &str) -> ReadOptions {
    ReadOptions::new().encoding(label.parse::<Encoding>().unwrap())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn each_game_gets_its_own_guess() {
    let table = [
        (
            WINDOWS_1252,
            &["Müller", "Ståhl, Åke", "Þórðarson", "Conceição", "Jääskeläinen", "Größe", "Šmíd", "Sørensen"][..],
        ),
        (WINDOWS_1250, &["Dvořáček, Jiří", "Świątek, Łukasz", "Erdős, Győző"]),
        (WINDOWS_1251, &["Ольхова", "Берёзин, Иван", "Ільїн, Олександр"]),
        (WINDOWS_1253, &["Παπαδόπουλος"]),
        (WINDOWS_1254, &["Yılmaz, Çağrı"]),
        (KOI8_U, &["Ольхова, Мария"]),
        (SHIFT_JIS, &["良い手です"]),
        (GBK, &["白方的局面更好"]),
    ];
    let games: Vec<_> = table
        .iter()
        .flat_map(|(encoding, names)| names.iter().map(|name| (encoding.encode(&game(name)).0.into_owned(), name)))
        .map(|(bytes, name)| (bytes, format!("{name}: {{{name}}} * <guessed-encoding>")))
        .collect();
    check(&ReadOptions::new(), games.clone());
    let (bytes, summaries): (Vec<_>, Vec<_>) = games.into_iter().unzip();
    check(
        &ReadOptions::new(),
        [(bytes.concat().repeat(2), [summaries.join(" | "), summaries.join(" | ")].join(" | "))],
    );
}

#[test]
fn a_stray_byte_costs_only_its_own_tag_or_comment() {
    let stray = |text: &str| text.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect::<Vec<_>>();
    let table = [
        ("[White \"Łęcka\"]\n\n1. e4 {R~ti} e5 {Żle} *", "Łęcka: 1. e4 {Réti} 1... e5 {Żle} * <guessed-encoding>"),
        ("[White \"R~ti\"]\n\n1. e4 {王} *", "Réti: 1. e4 {王} * <guessed-encoding>"),
        ("[White \"王\"]\n\n1. e4 ;R~ti {\ne5 {王} *", "王: 1. e4 {Réti {} 1... e5 {王} * <guessed-encoding>"),
        ("[White \"\\\"R~ti\\\"\"]\n\n{王}", "\"Réti\": {王} * <guessed-encoding> <missing-result>"),
    ];
    check(&ReadOptions::new(), table.map(|(text, expected)| (stray(text), expected)));
}

#[test]
fn a_byte_among_the_moves_is_western_unless_an_option_says_otherwise() {
    let polish = WINDOWS_1250.encode("[White \"Świątek, Łukasz\"]\n\n1. ").0;
    let table = [
        (
            [&polish, "♘f3 ".as_bytes(), b"\xb1 \xbd-\xbd"].concat(),
            "Świątek, Łukasz: 1. Nf3 $16 1/2-1/2 <guessed-encoding> <nonstandard-move> <nonstandard-symbol>",
        ),
        (
            b"[White \x93A\x94]\n1.\xa0e4 1\x85 e5 \xbd\x96\xbd".to_vec(),
            "A: 1. e4 e5 1/2-1/2 <repaired-tag> <guessed-encoding> <nonstandard-symbol>",
        ),
    ];
    check(&ReadOptions::new(), table);
    let russian = WINDOWS_1251.encode("[White \"A\"]\n\n1. Кf3 *").0;
    let mut reader = ReadOptions::new().pieces(PieceLetters::Russian).from_reader(&*russian);
    assert_eq!(reader.next_record().unwrap().unwrap().to_game().unwrap().movetext().to_string(), "1. Nf3 *");
}

#[test]
fn nothing_is_guessed_until_it_is_asked_for() {
    let text = "[White \"Ольхова\"]\n[WhiteElo \"2400\"]\n[Result \"1-0\"]\n\n1. e4 {Белые стоят лучше} 1-0";
    let bytes = WINDOWS_1251.encode(text).0;
    let mut reader = Reader::new(&*bytes);
    let record = reader.next_record().unwrap().unwrap();
    assert_eq!((record.tag("WhiteElo"), record.outcome().as_str()), (Some("2400"), "1-0"));
    assert_eq!((record.recoding(), record.has_warnings()), (Recoding::None, false));
    assert_eq!(record.tag("White"), Some("Ольхова"));
    assert_eq!((record.recoding(), record.text()), (Recoding::Guessed(Encoding::WINDOWS_1251), text));
    assert_eq!(reader.warnings().iter().map(|warning| warning.column()).collect::<Vec<_>>(), [Some(9)]);
}

#[test]
fn a_legacy_game_gives_what_its_utf8_does_whatever_is_asked_first() {
    let text = "[Event \"Кубок\"]\n[Date \"вчера\"]\n[Event \"Кубок города\"]\n\n1. e4 {Белые стоят лучше} e5 2. Ke3 *";
    let asks: [fn(&notation_core::Record<'_>) -> String; 5] = [
        |record| format!("{:?}", record.tags().collect::<Vec<_>>()),
        |record| record.movetext().to_owned(),
        |record| {
            format!(
                "{:?}",
                record
                    .append_to(&WriteOptions::new(), &mut Vec::new())
                    .map_err(|error| (error.column(), error.excerpt().map(|part| part.0.to_owned())))
            )
        },
        |record| format!("{:?}", record.to_movetext().map(|moves| moves.to_string())),
        |record| format!("{:?}", record.tag_error(1, notation_core::Code::BadValue, "").excerpt()),
    ];
    for ask in asks {
        let answer = |bytes: &[u8]| ask(&Reader::new(bytes).next_record().unwrap().unwrap());
        assert_eq!(answer(&WINDOWS_1251.encode(text).0), answer(text.as_bytes()));
    }
}

#[test]
fn a_chosen_encoding_is_used_for_all_that_is_not_utf8() {
    let [czech, western] = [(WINDOWS_1250, "Dvořák"), (WINDOWS_1252, "Müller")]
        .map(|(encoding, name)| encoding.encode(&game(name)).0.into_owned());
    let table = [
        (czech, "Dvořák: {Dvořák} *"),
        (game("Dvořák").into_bytes(), "Dvořák: {Dvořák} * <bad-encoding>"),
        (b"[White \"\xc5\x99\"] {\xf8} *".to_vec(), "ř: {ř} * <bad-encoding>"),
    ];
    check(&chosen("cp1250"), table);
    let table = [
        (SHIFT_JIS.encode(&game("表")).0.into_owned(), "表: {表} *"),
        (b"[White \"A\xff b\"] *\n[White \"B\"] *".to_vec(), "<bad-encoding> | B: *"),
        (game("Mü").into_bytes(), "Mﾃｼ: {Mﾃｼ} * <bad-encoding>"),
    ];
    check(&chosen("shift_jis"), table);
    check(&chosen("utf-8"), [([western, game("Ёж").into_bytes()].concat(), "<bad-encoding> | Ёж: {Ёж} *")]);
}

#[test]
fn utf16_is_told_by_its_start() {
    let (marked, bare) = (format!("\u{feff}{}", game("Ёж 王")), game("Ёж 王"));
    let files = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), utf16(&bare, u16::to_le_bytes)];
    check(&ReadOptions::new(), files.map(|bytes| (bytes, "Ёж 王: {Ёж 王} *")));
}

#[test]
fn a_game_appended_in_another_encoding_is_an_error() {
    let first = "[White \"A\"] *\n\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for second in
            ["[Event \"E\"]\n[White \"B\"]\n\n1-0\n", "\u{feff}[White \"B\"]\r\n\r\n1-0\r\n", "1. e4 e5 1-0\n"]
        {
            let table = [
                ([first.as_bytes(), &utf16(second, to_bytes)].concat(), "A: * | <bad-encoding>"),
                ([&utf16(first, to_bytes), second.as_bytes()].concat(), "A: * | <bad-encoding>"),
                ([&b"[White \"A\"] 1. e4\n"[..], &utf16(second, to_bytes)].concat(), "<bad-encoding>"),
                ([&utf16("[White \"A\"] 1. e4\n", to_bytes), second.as_bytes()].concat(), "<bad-encoding>"),
            ];
            check(&ReadOptions::new(), table);
        }
    }
}
