//! Calls on one position or one move, against shakmaty and cozy-chess.

use std::hint::black_box;

use cozy_chess::Board;
use cozy_chess::util::{display_san_move, parse_san_move, parse_uci_move};
use notation_core::{EnPassant, Epd, Position, Reader, San, Uci};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use crate::Fallible;
use crate::race::{Table, each};
use crate::sample::Sample;

const SHAKMATY: &str = "shakmaty";
const COZY: &str = "cozy-chess";

/// Perft starts from one position in so many.
const PERFT_SPACING: usize = 500;

pub fn run(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    read_positions(table, sample)?;
    write_positions(table, sample)?;
    read_and_write_moves(table, sample)?;
    play(table, sample)?;
    ask_the_rules(table, sample)
}

fn shakmaty_position(fen: &str) -> Fallible<Chess> {
    Ok(Fen::from_ascii(fen.as_bytes())?.into_position(CastlingMode::Standard)?)
}

fn read_positions(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let fens = sample.list(|ply| ply.fen.clone());
    table.call(
        "fen-read",
        "`str::parse::<Position>`",
        fens.len(),
        &|| each(&fens, |fen| Ok(fen.parse::<Position>()?)),
        &[
            (SHAKMATY, &|| each(&fens, |fen| shakmaty_position(fen))),
            (COZY, &|| each(&fens, |fen| Ok(Board::from_fen(fen, false)?))),
        ],
    )?;

    let file = fens.join("\n");
    table.call(
        "fen-lines",
        "a line of FEN through `Reader`",
        fens.len(),
        &|| {
            let mut reader = Reader::new(file.as_bytes());
            while let Some(record) = reader.next_record() {
                black_box(&record?.start_position()?);
            }
            Ok(())
        },
        &[
            (SHAKMATY, &|| each(file.lines(), shakmaty_position)),
            (COZY, &|| each(file.lines(), |fen| Ok(Board::from_fen(fen, false)?))),
        ],
    )?;

    // shakmaty reads no operations, so the lines have none.
    let lines = sample.list(|ply| ply.fen.split(' ').take(4).collect::<Vec<_>>().join(" "));
    let shakmaty_epd = |line: &String| -> Fallible<Chess> {
        Ok(shakmaty::fen::Epd::from_ascii(line.as_bytes())?.into_position(CastlingMode::Standard)?)
    };
    table.call(
        "epd-read",
        "`str::parse::<Epd>`",
        lines.len(),
        &|| each(&lines, |line| Ok(line.parse::<Epd>()?)),
        &[(SHAKMATY, &|| each(&lines, shakmaty_epd))],
    )?;

    let ours = lines.iter().map(|line| line.parse()).collect::<Result<Vec<Epd>, _>>()?;
    let theirs = sample.list(|ply| ply.shakmaty.0.clone());
    table.call(
        "epd-write",
        "`Epd::to_string`",
        lines.len(),
        &|| each(&ours, |epd| Ok(epd.to_string())),
        &[(SHAKMATY, &|| {
            each(&theirs, |chess| Ok(shakmaty::fen::Epd::from_position(chess, EnPassantMode::Always).to_string()))
        })],
    )
}

/// Has a function append each item to one buffer.
#[inline(always)]
fn append_each<T>(items: &[T], append: impl Fn(&T, &mut Vec<u8>) -> Fallible) -> Fallible {
    let mut text = Vec::new();
    each(items, |item| {
        text.clear();
        append(item, &mut text).map(|()| black_box(&text).len())
    })
}

fn write_positions(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let (ours, shakmaty) = (sample.list(|ply| ply.notation.0.clone()), sample.list(|ply| ply.shakmaty.0.clone()));
    let cozy = sample.list(|ply| ply.cozy.0.clone());
    let fen_of = |chess: &Chess| Fen::from_position(chess, EnPassantMode::Always);
    table.call(
        "fen-write",
        "`Position::to_string`",
        ours.len(),
        &|| each(&ours, |position| Ok(position.to_string())),
        &[
            (SHAKMATY, &|| each(&shakmaty, |chess| Ok(fen_of(chess).to_string()))),
            (COZY, &|| each(&cozy, |board| Ok(board.to_string()))),
        ],
    )?;
    table.call(
        "fen-append",
        "`Position::append_fen_to`",
        ours.len(),
        &|| {
            append_each(&ours, |position, text| {
                position.append_fen_to(EnPassant::Always, text);
                Ok(())
            })
        },
        &[(SHAKMATY, &|| {
            append_each(&shakmaty, |chess, text| {
                fen_of(chess).append_ascii_to(text);
                Ok(())
            })
        })],
    )?;
    table.call(
        "polyglot-key",
        "`Position::polyglot_key`",
        ours.len(),
        &|| each(&ours, |position| Ok(position.polyglot_key())),
        &[(SHAKMATY, &|| each(&shakmaty, |chess| Ok(chess.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal))))],
    )
}

fn read_and_write_moves(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let (sans, ucis) = (sample.list(|ply| ply.san.clone()), sample.list(|ply| ply.uci.clone()));
    table.call(
        "san-read",
        "`str::parse::<San>`",
        sans.len(),
        &|| each(&sans, |san| Ok(san.parse::<San>()?)),
        &[(SHAKMATY, &|| each(&sans, |san| Ok(san.parse::<SanPlus>()?)))],
    )?;
    table.call(
        "uci-read",
        "`str::parse::<Uci>`",
        ucis.len(),
        &|| each(&ucis, |uci| Ok(uci.parse::<Uci>()?)),
        &[
            (SHAKMATY, &|| each(&ucis, |uci| Ok(uci.parse::<UciMove>()?))),
            (COZY, &|| each(&ucis, |uci| Ok(uci.parse::<cozy_chess::Move>()?))),
        ],
    )?;

    let (ours, shakmaty) = (sample.list(|ply| ply.notation.clone()), sample.list(|ply| ply.shakmaty.clone()));
    let cozy = sample.list(|ply| ply.cozy.clone());
    table.call(
        "san-write",
        "`Position::san`, as text",
        ours.len(),
        &|| append_each(&ours, |(position, legal), text| Ok(position.san(*legal).map(|san| san.append_to(text))?)),
        &[
            (SHAKMATY, &|| {
                append_each(&shakmaty, |(chess, legal), text| {
                    SanPlus::from_move(chess.clone(), *legal).append_ascii_to(text);
                    Ok(())
                })
            }),
            (COZY, &|| each(&cozy, |(board, legal)| Ok(display_san_move(board, *legal).to_string()))),
        ],
    )?;
    table.call(
        "uci-write",
        "`Position::uci`, as text",
        ours.len(),
        &|| {
            append_each(&ours, |(position, legal), text| {
                position.uci(*legal).append_to(text);
                Ok(())
            })
        },
        &[(SHAKMATY, &|| {
            append_each(&shakmaty, |(_, legal), text| {
                legal.to_uci(CastlingMode::Standard).append_ascii_to(text);
                Ok(())
            })
        })],
    )
}

/// Plays each line from the start.
#[inline(always)]
fn play_lines<P: Default + Clone, M>(lines: &[Vec<M>], play: impl Fn(&mut P, &M) -> Fallible) -> Fallible {
    let start = P::default();
    each(lines, |line| {
        let mut position = start.clone();
        line.iter().try_for_each(|played| play(&mut position, played)).map(|()| position)
    })
}

fn play(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let (sans, ucis) = (sample.lines(|ply| ply.san.clone()), sample.lines(|ply| ply.uci.clone()));
    let plies = sans.iter().map(Vec::len).sum();
    let play_text = |position: &mut Position, text: &String| Ok(position.play(text).map(drop)?);
    table.call(
        "play-san",
        "`Position::play` of SAN",
        plies,
        &|| play_lines(&sans, play_text),
        &[
            (SHAKMATY, &|| {
                play_lines(&sans, |chess: &mut Chess, san| {
                    Ok(san.parse::<SanPlus>()?.san.to_move(chess).map(|legal| chess.play_unchecked(legal))?)
                })
            }),
            (COZY, &|| {
                play_lines(&sans, |board: &mut Board, san| {
                    Ok(parse_san_move(board, san).map(|legal| board.play_unchecked(legal))?)
                })
            }),
        ],
    )?;
    table.call(
        "play-uci",
        "`Position::play` of UCI",
        plies,
        &|| play_lines(&ucis, play_text),
        &[
            (SHAKMATY, &|| {
                play_lines(&ucis, |chess: &mut Chess, uci| {
                    Ok(uci.parse::<UciMove>()?.to_move(chess).map(|legal| chess.play_unchecked(legal))?)
                })
            }),
            (COZY, &|| play_lines(&ucis, |board: &mut Board, uci| Ok(board.try_play(parse_uci_move(board, uci)?)?))),
        ],
    )?;

    let (ours, shakmaty) = (sample.lines(|ply| ply.notation.1), sample.lines(|ply| ply.shakmaty.1));
    let cozy = sample.lines(|ply| ply.cozy.1);
    table.call(
        "play-move",
        "`Position::play_move`",
        plies,
        &|| play_lines(&ours, |position: &mut Position, &legal| Ok(position.play_move(legal)?)),
        &[
            (SHAKMATY, &|| {
                play_lines(&shakmaty, |chess: &mut Chess, &legal| {
                    Ok(chess.is_legal(legal).then(|| chess.play_unchecked(legal)).ok_or("an illegal move")?)
                })
            }),
            (COZY, &|| play_lines(&cozy, |board: &mut Board, &legal| Ok(board.try_play(legal)?))),
        ],
    )
}

fn cozy_moves(board: &Board, mut visit: impl FnMut(cozy_chess::PieceMoves)) {
    board.generate_moves(|moves| {
        visit(moves);
        false
    });
}

fn cozy_perft(board: &Board, depth: u8) -> u64 {
    let mut count = 0;
    if depth == 1 {
        cozy_moves(board, |moves| count += moves.len() as u64);
        return count;
    }
    cozy_moves(board, |moves| {
        for legal in moves {
            let mut next = board.clone();
            next.play_unchecked(legal);
            count += cozy_perft(&next, depth - 1);
        }
    });
    count
}

fn ask_the_rules(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let (ours, shakmaty) = (sample.list(|ply| ply.notation.0.clone()), sample.list(|ply| ply.shakmaty.0.clone()));
    let cozy = sample.list(|ply| ply.cozy.0.clone());
    let cozy_list = |board| {
        let mut list = Vec::with_capacity(64);
        cozy_moves(board, |moves| list.extend(moves));
        Ok(list)
    };
    table.call(
        "legal-moves",
        "`Position::legal_moves`",
        ours.len(),
        &|| each(&ours, |position| Ok(position.legal_moves())),
        &[(SHAKMATY, &|| each(&shakmaty, |chess| Ok(chess.legal_moves()))), (COZY, &|| each(&cozy, cozy_list))],
    )?;
    table.call(
        "count-moves",
        "`Position::count_legal_moves`",
        ours.len(),
        &|| each(&ours, |position| Ok(position.count_legal_moves())),
        &[
            (SHAKMATY, &|| each(&shakmaty, |chess| Ok(chess.legal_moves().len()))),
            (COZY, &|| each(&cozy, |board| Ok(cozy_perft(board, 1)))),
        ],
    )?;
    table.call(
        "ending",
        "`Position::ending`",
        ours.len(),
        &|| each(&ours, |position| Ok(position.ending())),
        &[
            (SHAKMATY, &|| each(&shakmaty, |chess| Ok(chess.outcome()))),
            (COZY, &|| each(&cozy, |board| Ok(board.status()))),
        ],
    )?;

    let starts = || (0..ours.len()).step_by(PERFT_SPACING);
    let perft = |count: &dyn Fn(usize) -> u64| starts().map(count).sum::<u64>();
    let leaves = perft(&|index| ours[index].perft(3));
    let agrees = |found: u64| if found == leaves { Ok(()) } else { Err("perft: the counts differ".into()) };
    table.call(
        "perft",
        "`Position::perft`, for each leaf",
        leaves as usize,
        &|| agrees(perft(&|index| ours[index].perft(3))),
        &[
            (SHAKMATY, &|| agrees(perft(&|index| shakmaty::perft(&shakmaty[index], 3)))),
            (COZY, &|| agrees(perft(&|index| cozy_perft(&cozy[index], 3)))),
        ],
    )
}
