//! Games as a web page. What a browser makes of it is tested in `tests/browser`.

use std::collections::BTreeMap;

use notation_core::html::{Page, PageOptions, Section};
use notation_core::{Game, Position, ReadOptions};

use crate::support::{cases, random};

fn page_of(games: &[Game], options: &PageOptions) -> String {
    page_of_sections(games.iter().map(|game| Section::new(game, options)), options)
}

fn page_of_text(text: &str, options: &PageOptions) -> String {
    let (mut reader, mut sections) = (ReadOptions::new().from_reader(text.as_bytes()), Vec::new());
    while let Some(record) = reader.next_record() {
        sections.push(Section::from_record(&record.unwrap(), options).0);
    }
    page_of_sections(sections, options)
}

/// The page from its heading on, without the style, script and drawings that every page has.
fn page_of_sections(sections: impl IntoIterator<Item = Section>, options: &PageOptions) -> String {
    let (mut page, mut html) = (Page::new(options), Vec::new());
    sections.into_iter().for_each(|section| page.push(section).unwrap());
    page.write(&mut html).unwrap();
    let html = String::from_utf8(html).unwrap();
    let heading = between(&html, "<h1", "</h1>").next().unwrap();
    format!("<h1{heading}</h1>{}", &html[html.find("<nav").unwrap()..])
}

fn read(text: &str) -> Vec<Game> {
    let (mut reader, mut games) = (ReadOptions::new().max_depth(usize::MAX).from_reader(text.as_bytes()), Vec::new());
    while let Some(record) = reader.next_record() {
        games.push(record.unwrap().to_game().unwrap());
    }
    games
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

/// The words that a reader sees, with `[]` for a diagram, `|` for the start of a variation and `/` for a line break.
fn words(html: &str) -> String {
    let scripts: Vec<_> = between(html, "<script", "</script>").collect();
    let html = scripts.iter().fold(html.replace("<br>", " / "), |html, script| html.replace(script, ">"));
    let html = html.replace("<figure", " []<").replace("<div class=\"variation", " |<").replace("<figcaption", " <");
    let text = ["</h1>", "</h2>", "</p>", "</div>", "</dt>", "</a>", "</figure>"]
        .iter()
        .fold(html, |html, end| html.replace(end, " "));
    let text: String = text.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn shown(text: &str, options: PageOptions) -> String {
    let html = page_of_text(text, &options.piece_style("en".parse().unwrap()));
    words(&html[html.find("<main").unwrap()..])
}

#[test]
fn the_changes_of_each_move_give_its_position() {
    let apply = |mut board: BTreeMap<String, char>, element: &str| {
        for change in between(element, "data-set=\"", "\"").next().unwrap().as_bytes().chunks(3) {
            board.insert(String::from_utf8_lossy(&change[..2]).into(), change[2].into());
        }
        board.retain(|_, piece| *piece != '-');
        board
    };
    let board_of = |position: &Position| -> BTreeMap<_, _> {
        position.pieces().map(|(square, piece)| (square.to_string(), piece.to_string().remove(0))).collect()
    };
    let variants = "[Variant \"Atomic\"]\n\n1. Nf3 a6 2. Ne5 a5 3. Nxd7# 1-0\n\n\
                    [Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n\n\
                    [Variant \"Chess960\"]\n[FEN \"4k3/8/8/8/8/8/8/6KR w H - 0 1\"]\n\n1. O-O *";
    for game in cases(200).map(|mut rng| random::<Game>(&mut rng)).chain(read(variants)) {
        let Some(start) = game.start_position() else { continue };
        let html = page_of(std::slice::from_ref(&game), &PageOptions::new());
        let mut boards = vec![apply(BTreeMap::new(), between(&html, "<article", ">").next().unwrap())];
        for element in between(&html, "<b ", ">") {
            let after = between(element, "data-after=\"", "\"").next().map(|number| number.parse().unwrap());
            boards.push(apply(boards[after.unwrap_or(boards.len() - 1)].clone(), element));
        }
        let positions = [board_of(start)].into_iter().chain(game.walk().unwrap().map(|step| board_of(step.after())));
        assert_eq!(boards, positions.collect::<Vec<_>>(), "{game}");
    }
}

#[test]
fn a_game_reads_as_in_a_book() {
    let pgn = "[White \"Ash\"] [Black \"Birch\"] [WhiteElo \"1500\"] [Date \"2024.03.??\"] [Round \"2\"]\n\
               {A trap.} 1. e4 {[%clk 0:05:00]} e5 2. Qh5 $14 $6 ($142 2. Nf3 Nc6 (2... d6) 3. Bb5) Nc6 $71 \
               3. Bc4 {aims at f7 [%cal Gc4f7]} Nf6 4. Qxf7# 1-0";
    assert_eq!(
        shown(pgn, PageOptions::new()),
        "1 Ash 1500 – Birch round 2 · Mar 2024 A trap. 1.e4 e5 2.Qh5?!+= |⌓2.Nf3 Nc6 (2…d6) 3.Bb5 \
         2…Nc6 Black: unsafe king 3.Bc4 [] After 3.Bc4 aims at f7 3…Nf6 4.Qxf7# 1–0 [] After 4.Qxf7# \
         ?! dubious move += White is slightly better ⌓ better is"
    );
}

#[test]
fn positions_are_puzzles_with_their_solutions_apart() {
    let epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; dm 1; id \"Back rank\"; c0 \"no air\";\n\
               4k3/8/8/8/8/8/4p3/K7 b - - bm e1=Q+ e1=R+; pv e1=Q+ Kb2; am e1=N;\n\
               4k3/8/8/8/8/8/8/K7 w - - am Kb1;\n\
               4k3/8/8/8/8/8/8/K7 w - -\n";
    assert_eq!(
        shown(epd, PageOptions::new()),
        "1 Back rank [] White to move and mate in 1 Solution Puzzle 2 [] Black to move Solution \
         Puzzle 3 [] White to move and avoid Kb1 Solution Puzzle 4 [] White to move \
         Solutions 1 1.Ra8# no air 2 1…e1=Q+ |or 1…e1=R+ |not 1…e1=N? 2.Kb2 3 not 1.Kb1? ? mistake"
    );
}

#[test]
fn a_game_from_a_fen_is_a_puzzle_only_if_asked() {
    let pgn = "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 30\"]\n\n{Mate!} 30. Ra8# {no air} *";
    let game = "Game 1 [] White to move Mate! 30.Ra8# no air [] After 30.Ra8#";
    assert_eq!(shown(pgn, PageOptions::new()), game);
    let puzzle = "Puzzle 1 [] White to move and mate in 1 Mate! Solution Solutions 1 30.Ra8# no air";
    assert_eq!(shown(pgn, PageOptions::new().puzzles(true)), puzzle);
}

#[test]
fn a_game_that_is_not_played_keeps_its_moves() {
    assert_eq!(shown("[Variant \"Duck\"]\n\n1. e4 {quack} Ke3 *", PageOptions::new()), "Game 1 Duck 1.e4 quack 1…Ke3");
}

#[test]
fn no_text_of_a_game_becomes_markup() {
    let text = "\"><blink>&amp;\u{202e}";
    let mut games = read("[FEN \"4k3/8/8/8/8/8/8/K7 w - - 0 1\"]\n\n*\n\n[Event \"?\"]\n\n1. e4 (1. d4) *\n\n1. c4 *");
    games[1].edit().unwrap().comment(text);
    for (index, game) in games.iter_mut().enumerate() {
        let players = ["White", "Black", "WhiteElo", "BlackElo"].iter().filter(|_| index == 1);
        let others = "Event Site Date Round ECO Opening Annotator StudyName id c1 bm c0".split(' ');
        others.chain(players.copied()).for_each(|tag| game.set_tag(tag, text).unwrap());
    }
    for options in [PageOptions::new(), PageOptions::new().title(text)] {
        let html = page_of(&games, &options);
        assert!(html.matches("&quot;&gt;&lt;blink&gt;&amp;amp;�").count() > 30);
        assert!(!html.contains("<blink") && !html.contains('\u{202e}'), "{html}");
    }
}

#[test]
fn the_deepest_game_nests_only_a_few_elements() {
    let pgn = format!("1. e4 {}{} *", "(1. d4 ".repeat(999), ")".repeat(999));
    let html = page_of(&read(&pgn), &PageOptions::new());
    assert_eq!((html.matches("<b ").count(), html.matches("\"variation\"").count()), (1000, 7));
}

#[test]
fn the_heading_is_the_event_if_all_games_share_it() {
    for (events, heading) in [(["Club", "Club", "Club"], "Club"), (["Club", "Open", "Club"], "Chess games")] {
        let games = read(&events.map(|event| format!("[Event \"{event}\"]\n\n1. e4 *\n\n")).concat());
        assert!(words(&page_of(&games, &PageOptions::new())).starts_with(heading));
    }
}

#[test]
fn a_puzzle_of_lichess_starts_after_the_opponents_move() {
    let pgn =
        "[FEN \"6k1/4rppp/8/8/8/8/5PPP/R5K1 b - - 0 30\"] [PuzzleId \"ab12C\"] 30... Re6 31. Ra8+ Re8 32. Rxe8# *";
    let sheet = words(&page_of(&read(pgn), &PageOptions::new().puzzles(true)));
    assert!(sheet.contains("White to move") && sheet.contains("31.♖a8+") && !sheet.contains("e6"), "{sheet}");
}

#[test]
fn a_game_that_was_not_played_is_no_puzzle() {
    let start =
        "[FEN \"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1\"]\n[White \"Ash\"]\n[Black \"Birch\"]";
    for (result, end, shown_result) in [("1-0", "1-0", " 1–0"), ("+/-", "*", " +/-"), ("*", "*", "")] {
        let pgn = format!("{start}\n[Result \"{result}\"]\n\n{end}");
        for options in [PageOptions::new(), PageOptions::new().puzzles(true)] {
            assert_eq!(shown(&pgn, options), format!("1 Ash – Birch [] White to move{shown_result}"));
        }
    }
}

#[test]
fn a_game_that_cannot_be_read_keeps_its_place_and_its_text() {
    assert_eq!(
        shown("[Variant \"Sittuyin\"]\n\n1. F@g3 S@b6 {<quiet>} 1-0", PageOptions::new()),
        "Game 1 Sittuyin 1–0 This variant has no board here. Its moves are given as written. 1. F@g3 S@b6 {&lt;quiet&gt;} 1-0"
    );
    let broken = shown("1. e4 e5 2. Bc5 Nc6 *", PageOptions::new());
    assert!(broken.starts_with("Game 1 1.e4 e5 [] After 1…e5 This game has an error: "), "{broken}");
    assert!(broken.ends_with("as written. 1. e4 e5 2. Bc5 Nc6 *"), "{broken}");
}

#[test]
fn a_code_in_a_comment_is_its_symbol_and_money_is_money() {
    for (comment, read_as) in [
        ("$140 f4 $16", "∆ f4 ±"),
        ("$140 an attack", "∆ an attack"),
        ("$142 22... Nb4 $15, or $140 Nd2-f1", "⌓ 22... Nb4 =+, or ∆ Nd2-f1"),
        ("He won $20, and $1,000 or $140 more", "He won $20, and $1,000 or $140 more"),
        ("$5 was the prize", "$5 was the prize"),
    ] {
        let text = shown(&format!("1. e4 {{{comment}}} *"), PageOptions::new());
        assert!(text.starts_with(&format!("Game 1 1.e4 {read_as} []")), "{text}");
    }
}

#[test]
fn an_authors_line_breaks_stay_and_those_that_wrap_the_file_do_not() {
    let typed = "1. e4 {Two plans:\r\na) d4 [%cal\nGd2d4]\nb) f4} *";
    assert!(shown(typed, PageOptions::new()).ends_with("Two plans: / a) d4 / b) f4"));
    for mut rng in cases(100) {
        let mut game: Game = "1. e4 *".parse().unwrap();
        let words: Vec<_> = (0..rng.usize(1..60)).map(|_| "word.".repeat(rng.usize(1..5))).collect();
        game.edit().unwrap().comment(&*words.join(" "));
        assert!(!page_of_text(&game.to_string(), &PageOptions::new()).contains("<br>"), "{game}");
    }
}

#[test]
fn arrows_before_a_move_are_drawn_on_the_position_before_it() {
    let pgn = "1. e4 e5 ({Or [%cal Gc7c5]} 1... c5 2. Nf3) *";
    assert_eq!(shown(pgn, PageOptions::new()), "Game 1 1.e4 e5 |Or [] Before 1…c5 1…c5 2.Nf3 [] After 1…e5");
    assert!(page_of_text(pgn, &PageOptions::new()).contains("<figure data-move=\"1 3\">"));
}

#[test]
fn each_chapter_of_a_study_has_its_own_heading() {
    for tags in [
        "[StudyName \"Endings\"] [ChapterName \"NAME\"] [White \"Me\"] [Black \"You\"]",
        "[Event \"Endings\"] [ChapterName \"NAME\"] [White \"My lines\"]",
        "[Event \"Endings: NAME\"] [Site \"https://lichess.org/study/abcdefgh\"]",
        "[Event \"Endings: NAME\"] [StudyName \"Endings\"]",
    ] {
        let pgn = ["Rooks", "Pawns"].map(|name| format!("{}\n\n1. e4 *\n\n", tags.replace("NAME", name))).concat();
        let html = page_of_text(&pgn, &PageOptions::new());
        let headings: Vec<_> = between(&html, "<h2", "</h2>").map(|heading| words(&format!("<{heading}"))).collect();
        assert!(words(&html).starts_with("Endings 1") && headings == ["1 Rooks", "2 Pawns"], "{tags}: {headings:?}");
    }
}

#[test]
fn a_puzzle_lists_the_legal_moves_and_marks_the_right_ones() {
    let pgn = "[FEN \"7k/8/6K1/8/8/8/8/R7 w - - 0 1\"]\n\n1. Ra7 (1. Ra8#!) (1. Ra2) Kg8 2. Ra8# *";
    let html = page_of_text(pgn, &PageOptions::new().puzzles(true));
    let tries: Vec<_> = between(&html, "data-uci=\"", ">").map(|rest| (&rest[..4], rest.contains("right"))).collect();
    assert_eq!(tries, [("a1a7", true), ("a1a8", true), ("a1a2", false), ("a7a8", true)]);
    let legal: Vec<Vec<_>> = between(&html, "data-legal=\"", "\"").map(|list| list.split(' ').collect()).collect();
    assert!(legal[0].len() == 20 && legal[0].contains(&"a1a8#") && legal[1].contains(&"a7a8#"), "{legal:?}");
}
