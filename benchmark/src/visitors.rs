//! The jobs on files as idiomatic `pgn-reader` visitors. Each does no more work than it must.

use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawTag, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use crate::files::Players;

fn take_tag(players: &mut Players, name: &[u8], value: RawTag<'_>) {
    let elo = || str::from_utf8(value.as_bytes()).ok()?.parse().ok();
    match name {
        b"White" => players.white = value.decode_utf8_lossy().into_owned(),
        b"Black" => players.black = value.decode_utf8_lossy().into_owned(),
        b"Result" => players.result = value.decode_utf8_lossy().into_owned(),
        b"WhiteElo" => players.white_elo = elo(),
        b"BlackElo" => players.black_elo = elo(),
        _ => {}
    }
}

pub fn read_start(fen: RawTag<'_>) -> Option<Chess> {
    Fen::from_ascii(fen.as_bytes()).ok()?.into_position(CastlingMode::Chess960).ok()
}

pub struct TagsVisitor;

impl Visitor for TagsVisitor {
    type Tags = Players;
    type Movetext = Players;
    type Output = Players;

    fn begin_tags(&mut self) -> ControlFlow<Players, Players> {
        Continue(Players::default())
    }

    fn tag(&mut self, players: &mut Players, name: &[u8], value: RawTag<'_>) -> ControlFlow<Players> {
        take_tag(players, name, value);
        Continue(())
    }

    /// Breaking here takes the reader's fast path over the movetext.
    fn begin_movetext(&mut self, players: Players) -> ControlFlow<Players, Players> {
        Break(players)
    }

    fn end_game(&mut self, players: Players) -> Players {
        players
    }
}

pub struct MovesVisitor;

impl Visitor for MovesVisitor {
    type Tags = Players;
    type Movetext = (Players, Vec<SanPlus>);
    type Output = (Players, Vec<SanPlus>);

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Players> {
        Continue(Players::default())
    }

    fn tag(&mut self, players: &mut Players, name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        take_tag(players, name, value);
        Continue(())
    }

    /// Most games fit without growing the vector.
    fn begin_movetext(&mut self, players: Players) -> ControlFlow<Self::Output, Self::Movetext> {
        Continue((players, Vec::with_capacity(128)))
    }

    fn san(&mut self, game: &mut Self::Movetext, san: SanPlus) -> ControlFlow<Self::Output> {
        game.1.push(san);
        Continue(())
    }

    fn end_game(&mut self, game: Self::Movetext) -> Self::Output {
        game
    }
}

pub struct FinalFenVisitor;

impl Visitor for FinalFenVisitor {
    type Tags = (Players, Option<Chess>);
    type Movetext = (Players, Chess);
    /// `None` for a game that cannot be played.
    type Output = Option<(Players, String)>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Self::Tags> {
        Continue(Default::default())
    }

    fn tag(&mut self, (players, start): &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        if name == b"FEN" {
            *start = read_start(value);
            return if start.is_some() { Continue(()) } else { Break(None) };
        }
        take_tag(players, name, value);
        Continue(())
    }

    fn begin_movetext(&mut self, (players, start): Self::Tags) -> ControlFlow<Self::Output, Self::Movetext> {
        Continue((players, start.unwrap_or_default()))
    }

    fn san(&mut self, (_, position): &mut Self::Movetext, san: SanPlus) -> ControlFlow<Self::Output> {
        let Ok(played) = san.san.to_move(position) else { return Break(None) };
        position.play_unchecked(played);
        Continue(())
    }

    fn end_game(&mut self, (players, position): Self::Movetext) -> Self::Output {
        Some((players, Fen::from_position(&position, EnPassantMode::Always).to_string()))
    }
}
