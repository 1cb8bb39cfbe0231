//! What must hold for any input. The property tests and the fuzz targets both assert these.

use std::io::{self, Read};

use notation_core::{
    Code, Copier, EnPassant, Entry, FenError, FenRepair, Game, MainLine, Movetext, Position, ReadOptions, Reader,
    Record, San, Severity, TagSelector, Uci, Variant, WriteOptions,
};

/// Gives at most so many bytes a read.
pub struct Trickle<R>(pub R, pub usize);

impl<R: Read> Read for Trickle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

/// All that can be seen of an entry without reading its moves.
pub fn describe(entry: &Entry<'_>) -> String {
    match entry {
        Entry::Game(record) => {
            let tags: Vec<_> = record.tags().collect();
            format!("{record:?} at {} {tags:?} {:?}", record.offset(), record.warnings())
        }
        Entry::Unreadable(passage) | Entry::Text(passage) => {
            format!("{:?} {:?} {:?}", passage.game(), passage.to_text(), passage.diagnostic())
        }
    }
}

pub fn entries(mut reader: Reader<impl Read>) -> Vec<String> {
    let mut all = Vec::new();
    while let Some(entry) = reader.next_entry() {
        all.push(entry.map_or_else(|error| format!("{error:?}"), |entry| describe(&entry)));
    }
    all
}

pub fn read_fen(fen: &str, chess960: bool) -> Result<(Position, Vec<FenRepair>), FenError> {
    if chess960 { Position::from_chess960_fen(fen) } else { Position::from_fen(fen) }
}

/// Every law of reading, for any bytes at all.
pub fn reads_soundly(input: &[u8], options: &ReadOptions, bytes_a_read: usize) {
    let whole = entries(options.from_reader(input));
    assert_eq!(entries(options.from_reader(Trickle(input, bytes_a_read))), whole, "the size of reads matters");

    let (mut reader, mut seen, mut games) = (options.from_reader(input), Vec::new(), Vec::new());
    while let Some(entry) = reader.next_entry() {
        match entry {
            Ok(Entry::Game(record)) => {
                depths_agree(&record);
                seen.extend_from_slice(record.bytes());
                games.push(record.bytes().to_vec());
            }
            Ok(Entry::Unreadable(passage) | Entry::Text(passage)) => {
                seen.extend_from_slice(passage.bytes());
                if passage.is_whole_game() {
                    games.push(passage.bytes().to_vec());
                }
            }
            Err(_) => return,
        }
    }
    // Compressed and UTF-16 input is not the text that was read.
    if !input.contains(&0) && input.first().is_none_or(|first| !b"\xff\xfe\x1fB(P".contains(first)) {
        assert_eq!(ink(&seen), ink(input), "text is lost");
    }
    copies_are_the_same_games(&games);
    games.reverse();
    copies_are_the_same_games(&games);
}

/// The bytes that are no white space, Ctrl-Z or part of a byte-order mark.
fn ink(bytes: &[u8]) -> String {
    bytes.iter().filter(|byte| !b" \t\n\r\x0b\x0c\x1a\xef\xbb\xbf".contains(byte)).map(|&byte| byte as char).collect()
}

/// Whatever games are copied, broken or not, the copy holds those games and nothing else.
pub fn copies_are_the_same_games(games: &[Vec<u8>]) {
    let (mut copier, mut copy) = (Copier::new(), Vec::new());
    games.iter().for_each(|game| copier.write(game, &mut copy).unwrap());
    let (mut reader, shown) = (Reader::new(copy.as_slice()), copy.escape_ascii());
    for game in games {
        let mut read = match reader.next_entry() {
            Some(Ok(Entry::Game(record))) => record.bytes(),
            Some(Ok(Entry::Unreadable(passage))) => passage.bytes(),
            other => panic!("{other:?} in place of a game in {shown}"),
        };
        // After a game, a line of FEN or EPD is written as a game with the same tags.
        if !game.starts_with(b"[") && !read.ends_with(game) && read.windows(6).any(|text| text == b"[FEN \"") {
            assert_eq!(notation_core::Digest::of_game_bytes(read), notation_core::Digest::of_game_bytes(game));
            continue;
        }
        // The copier may add two tags that say nothing, and a `*`.
        for _ in 0..if read.starts_with(game) { 0 } else { 2 } {
            let (tag, rest) = read.split_at(read.iter().position(|&byte| byte == b']').map_or(0, |end| end + 1));
            assert!(tag.ends_with(b" \"?\"]"), "{} is changed in {shown}", game.escape_ascii());
            read = rest.trim_ascii_start();
        }
        let added = read.strip_prefix(game.as_slice()).map(<[u8]>::trim_ascii);
        assert!(matches!(added, Some(b"" | b"*")), "{} became {} in {shown}", game.escape_ascii(), read.escape_ascii());
    }
    assert!(reader.next_entry().is_none(), "more than was copied is in {shown}");
}

/// A movetext that the parser takes by itself is, after tags, that one game to the splitter, with nothing left over.
pub fn splitter_agrees_with_parser(movetext: &str, bytes_a_read: usize) {
    let Ok(parsed) = movetext.parse::<Movetext>() else { return };
    // Two tag pairs start a game even inside a comment, where the parser by itself takes any text.
    if movetext.matches(['"', '“', '”', '„']).count() > 1 {
        return;
    }
    for next in ["", "\n[Event \"next\"]\n[Site \"?\"]\n\n1. d4 *"] {
        let input = format!("[Event \"?\"]\n[Site \"?\"]\n\n{movetext}{next}");
        let options = ReadOptions::new().max_depth(usize::MAX);
        let mut reader = options.from_reader(Trickle(input.as_bytes(), bytes_a_read));
        let record = reader.next_record().unwrap().unwrap();
        if next.is_empty() && record.to_movetext().is_err_and(|error| error.code() == Code::CutGame) {
            continue;
        }
        let (tags, read) =
            (record.tags().len(), record.to_movetext().unwrap_or_else(|error| panic!("{error:?} in {input:?}")));
        let kept = |movetext: &Movetext| format!("{:?} {}", movetext.line().nodes(), movetext.outcome());
        assert_eq!((tags, kept(&read)), (2, kept(&parsed)), "{input:?}");
        if !next.is_empty() {
            assert!(
                matches!(reader.next_entry(), Some(Ok(Entry::Game(record))) if record.text() == &next[1..]),
                "{input:?}"
            );
        }
        assert!(reader.next_entry().is_none(), "{input:?}");
    }
}

/// Tags, the main line, the tree and the linter tell the same story.
fn depths_agree(record: &Record<'_>) {
    writes_as_its_tree_does(record);
    let mut selector = TagSelector::new(["White", "Result"]);
    selector.select(record);
    assert!(record.tag("White").is_none() || selector.value(record, 0).is_some());

    let mut written = MainLine::new().annotations(true).comments(true);
    let (mut played, mut canonical) = (MainLine::new().replay(true), MainLine::new().canonical(true));
    let (parses, plays) = (written.read(record).is_ok(), played.read(record).is_ok());
    assert_eq!(canonical.read(record).is_ok(), plays);
    assert_eq!(canonical.moves(), played.moves());
    assert_eq!(
        record.to_movetext().map_or_else(|error| parses && error.code() == Code::UnsupportedVariant, |_| true),
        parses
    );
    assert!(parses || !plays);
    let mut bare = MainLine::new();
    assert_eq!((bare.read(record).is_ok(), bare.sans()), (parses, written.sans()));
    if plays {
        assert_eq!(played.sans(), written.sans(), "replay changes the moves as written");
        let mut position = played.start().unwrap().clone();
        let moves: Vec<_> = written.sans().iter().map(|&san| position.play_san(san).unwrap()).collect();
        assert_eq!(moves, played.moves());
    }

    let findings = record.check();
    let is_variant =
        findings.iter().any(|finding| matches!(finding.code(), Code::UnsupportedVariant | Code::TeachingDiagram));
    let is_broken = findings.iter().any(|finding| finding.severity() == Severity::Error);
    for finding in findings.iter().chain(&record.check_strict()) {
        assert!(!finding.to_string().contains(char::is_control), "{finding:?}");
        assert!(finding.excerpt().is_some_and(|(text, underline)| text.get(underline).is_some()));
    }
    let is_cut = findings.iter().any(|finding| finding.code() == Code::CutGame);
    let Ok(game) = record.to_game() else {
        return assert!(is_broken || is_variant || is_cut, "the linter sees no fault");
    };
    assert_eq!(game.main_line().is_err(), is_variant, "{findings:?}");
    assert!(!is_broken, "{findings:?}");
    assert_eq!(game.outcome(), record.outcome());
    if !is_variant {
        assert_eq!(game.main_line().unwrap().map(|step| step.node().san()).collect::<Vec<_>>(), canonical.sans());
        assert_eq!(game.final_position().as_ref(), played.end());
    }
    let mut rewritten = Vec::new();
    record.append_to(&WriteOptions::new(), &mut rewritten).unwrap();
    assert_eq!(str::from_utf8(&rewritten).unwrap().parse::<Game>().unwrap(), game);
    survives_writing(&game, &WriteOptions::new());
}

/// Writing with no tree changes nothing, whether it succeeds or not.
fn writes_as_its_tree_does(record: &Record<'_>) {
    let unusual = WriteOptions::new().compact(true).keep_tag_order(true).width(Some(20));
    let long = WriteOptions::new().move_style(notation_core::MoveStyle::Long);
    let figurines = unusual.clone().piece_style(notation_core::PieceLetters::Figurines);
    for options in [WriteOptions::new(), unusual, long, figurines] {
        // Each way gets a record of its own, since a record gathers warnings.
        let outcome = |is_direct: bool| {
            let (mut reader, mut out) = (Reader::new(record.bytes()), b"before".to_vec());
            let record = reader.next_record()?.ok()?;
            let result = if is_direct {
                record.append_to(&options, &mut out)
            } else {
                record.rewrite(&options, |_| (), &mut out)
            };
            Some(format!("{result:?} {:?} {}", record.warnings(), String::from_utf8_lossy(&out)))
        };
        assert_eq!(outcome(true), outcome(false), "{record:?}");
    }
}

pub fn written(game: &Game, options: &WriteOptions) -> String {
    let mut text = Vec::new();
    game.append_to(options, &mut text);
    String::from_utf8(text).unwrap()
}

/// A written game reads back the same, alone and among others, and is then written the same.
pub fn survives_writing(game: &Game, options: &WriteOptions) {
    let text = written(game, options);
    let twice = text.repeat(2);
    let mut reader = ReadOptions::new().max_depth(usize::MAX).from_reader(twice.as_bytes());
    for _ in 0..2 {
        let read = reader.next_record().unwrap().and_then(|record| record.to_game());
        let read = read.unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
        assert_eq!(written(&read, options), text);
        assert_eq!(&read, game, "in\n{text}");
    }
    assert!(reader.next_entry().is_none(), "{text}");
    assert_eq!(&game.movetext().to_string().parse::<Movetext>().unwrap(), game.movetext());
}

/// A FEN that is accepted prints as one that needs no repair, and its moves can be named and played.
pub fn fen_is_sound(text: &str, chess960: bool) {
    let Ok((position, repairs)) = read_fen(text, chess960) else { return };
    let (again, left) = read_fen(&position.to_string(), position.is_chess960()).unwrap();
    assert_eq!(again, position);
    assert!(left.iter().all(|repair| *repair == FenRepair::Unreachable), "{left:?}");
    if !repairs.contains(&FenRepair::Unreachable) {
        assert_eq!(position.to_string().parse().as_ref(), Ok(&position));
        assert_eq!(position.to_fen(EnPassant::Legal).parse::<Position>().unwrap().key(), position.key());
    }
    for legal in position.legal_moves() {
        let (san, uci) = (position.san(legal).unwrap(), position.uci(legal));
        assert_eq!(position.resolve_san(san.to_string().parse().unwrap()), Ok(legal), "{san}");
        assert_eq!(position.resolve_uci(uci.to_string().parse().unwrap()), Ok(legal), "{uci}");
        let mut after = position.clone();
        after.play_move(legal).unwrap();
        assert_eq!(read_fen(&after.to_string(), after.is_chess960()).unwrap().0, after);
        assert_eq!((san.is_check(), san.is_checkmate()), (after.is_check(), after.is_checkmate()));
    }
}

/// The same for a FEN of any variant.
pub fn variant_fen_is_sound(text: &str, variant: Variant) {
    let Ok((position, _)) = Position::from_variant_fen(text, variant) else { return };
    let reread = |position: &Position| Position::from_variant_fen(&position.to_string(), position.variant()).unwrap().0;
    assert_eq!(reread(&position), position);
    assert_eq!(position.count_legal_moves(), position.legal_moves().len());
    for legal in position.legal_moves() {
        let (san, uci) = (position.san(legal).unwrap(), position.uci(legal));
        assert_eq!(position.resolve_san(san.to_string().parse().unwrap()), Ok(legal), "{san} in {position}");
        assert_eq!(position.resolve_uci(uci.to_string().parse().unwrap()), Ok(legal), "{uci} in {position}");
        let mut after = position.clone();
        let key = after.play_move_with_key(legal, position.polyglot_key()).unwrap();
        assert_eq!((reread(&after), after.polyglot_key()), (after.clone(), key), "{san} in {position}");
        assert_eq!(san.is_checkmate(), after.winner().is_some(), "{san} in {position}");
    }
}

/// A move that is accepted prints as itself, and is played only as one of the legal moves.
pub fn san_is_sound(text: &str, position: &Position) {
    if let Ok(uci) = text.parse::<Uci>() {
        assert_eq!(uci.to_string().parse(), Ok(uci));
    }
    let Ok(san) = text.parse::<San>() else { return };
    assert_eq!(san.to_string().parse(), Ok(san));
    assert_eq!(san.to_string().parse::<Movetext>().unwrap().line().nodes()[0].san(), san);
    if let Ok(played) = position.resolve_san(san) {
        assert!(played.is_null() || position.legal_moves().contains(&played), "{san} in {position}");
    }
}

/// A line of EPD that is accepted prints as one that reads the same.
pub fn epd_is_sound(line: &str) {
    let Ok(epd) = line.parse::<notation_core::Epd>() else { return };
    assert_eq!(epd.to_string().parse::<notation_core::Epd>().unwrap(), epd, "{line:?}");
}
