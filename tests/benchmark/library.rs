//! Three structs through the public serde interface, against `pgn-reader`, on one thread. Nested
//! structs and those of moves run against the flat ones that hold the same values.

use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::path::Path;

use notation_serde::{Clock, Reader, San, Uci};
use pgn_reader::Visitor;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::peer::{FinalFenVisitor, MovesVisitor, TagsVisitor};
use crate::report::{Runner, megabytes, race};
use crate::{Outcome, Settings};

/// Declares a struct with the five tags, and any further field. As with the peer, a missing name is empty.
macro_rules! game {
    ($name:ident $(, $field:ident: $kind:ty)?) => {
        #[derive(Default, Deserialize)]
        pub struct $name {
            #[serde(default)]
            pub white: String,
            #[serde(default)]
            pub black: String,
            pub result: String,
            pub white_elo: Option<u16>,
            pub black_elo: Option<u16>,
            $($field: $kind,)?
        }

        impl $name {
            fn tags(&self) -> ([&str; 3], [Option<u16>; 2]) {
                ([&self.white, &self.black, &self.result], [self.white_elo, self.black_elo])
            }
        }
    };
}

game!(Players);
game!(WithMoves, moves: Vec<San>);
game!(WithFinalFen, final_fen: String);

#[derive(Deserialize)]
#[expect(dead_code)]
struct Nested {
    white: Side,
    black: Side,
    result: String,
}

#[derive(Deserialize)]
#[expect(dead_code)]
struct Side {
    name: String,
    elo: Option<u16>,
}

#[derive(Deserialize)]
#[expect(dead_code)]
struct WithLists {
    uci_moves: Vec<Uci>,
    clocks: Vec<Option<Clock>>,
}

#[derive(Deserialize)]
#[expect(dead_code)]
struct WithPlies {
    moves: Vec<Ply>,
}

#[derive(Deserialize)]
#[expect(dead_code)]
struct Ply {
    uci: Uci,
    clock: Option<Clock>,
}

pub fn run(settings: &Settings, file: &Path) -> Outcome {
    crate::positions::run(settings, file)?;
    job(settings, "tags", file, || TagsVisitor, |ours: Players, peer| ours.tags() == peer.tags())?;
    job(
        settings,
        "moves",
        file,
        || MovesVisitor,
        |ours: WithMoves, (players, moves)| {
            ours.tags() == players.tags()
                && ours.moves.iter().map(San::to_string).eq(moves.iter().map(ToString::to_string))
        },
    )?;
    job(
        settings,
        "final-fen",
        file,
        || FinalFenVisitor,
        |ours: WithFinalFen, peer| {
            peer.is_some_and(|(players, fen)| ours.tags() == players.tags() && ours.final_fen == fen)
        },
    )?;
    against_flat::<Nested, Players>(settings, "nested", file)?;
    against_flat::<WithPlies, WithLists>(settings, "move-structs", file)?;
    if settings.once.is_none() && settings.wants("library", "tags") {
        let size = megabytes(file)?;
        let (ours, ceiling) = (|| read_ours::<Players>(file), || read_bytes(file));
        race(settings.rounds, "tags", Runner(size, &ours), "read() alone", Runner(size, &ceiling))?;
    }
    Ok(())
}

fn job<T: DeserializeOwned, V: Visitor>(
    settings: &Settings,
    name: &str,
    file: &Path,
    visitor: fn() -> V,
    agree: fn(T, V::Output) -> bool,
) -> Outcome {
    let (ours, peer) = (|| read_ours::<T>(file), || read_peer(file, visitor()));
    match settings.once.as_deref() {
        _ if !settings.wants("library", name) => Ok(()),
        Some("peer") => peer(),
        Some(_) => ours(),
        None => {
            let peer_name = match compare(file, visitor(), agree)? {
                (0, _) => "pgn-reader".into(),
                (differing, games) => format!("pgn-reader, which differs on {differing} of {games} games"),
            };
            let size = megabytes(file)?;
            race(settings.rounds, name, Runner(size, &ours), &peer_name, Runner(size, &peer))
        }
    }
}

fn against_flat<T: DeserializeOwned, Flat: DeserializeOwned>(settings: &Settings, name: &str, file: &Path) -> Outcome {
    let (ours, flat, size) = (|| read_ours::<T>(file), || read_ours::<Flat>(file), megabytes(file)?);
    match settings.once.as_deref() {
        _ if !settings.wants("library", name) => Ok(()),
        Some(side) => {
            if side == "peer" {
                flat()
            } else {
                ours()
            }
        }
        None => race(settings.rounds, name, Runner(size, &ours), "the flat struct", Runner(size, &flat)),
    }
}

/// How many games the two read differently, as they do with broken ones, and how many there are.
fn compare<T: DeserializeOwned, V: Visitor>(
    file: &Path,
    mut visitor: V,
    agree: fn(T, V::Output) -> bool,
) -> Outcome<(u64, u64)> {
    let (mut peer, mut differing, mut games) = (pgn_reader::Reader::new(File::open(file)?), 0, 0);
    for ours in Reader::from_path(file)?.deserialize() {
        let theirs = peer.read_game(&mut visitor).ok().flatten();
        differing += u64::from(!ours.ok().zip(theirs).is_some_and(|(ours, theirs)| agree(ours, theirs)));
        games += 1;
    }
    while peer.has_more()? {
        _ = peer.read_game(&mut visitor);
        (differing, games) = (differing + 1, games + 1);
    }
    Ok((differing, games))
}

fn read_ours<T: DeserializeOwned>(file: &Path) -> Outcome {
    for game in Reader::from_path(file)?.deserialize::<T>() {
        black_box(&game);
    }
    Ok(())
}

fn read_peer(file: &Path, mut visitor: impl Visitor) -> Outcome {
    let mut reader = pgn_reader::Reader::new(File::open(file)?);
    while let Some(game) = reader.read_game(&mut visitor).transpose() {
        black_box(&game);
    }
    Ok(())
}

fn read_bytes(file: &Path) -> Outcome {
    let (mut file, mut buffer) = (File::open(file)?, vec![0; (128 << 10) + 64]);
    // Some processors copy to an aligned place four times as fast, and our reader uses one.
    let start = buffer.as_ptr().align_offset(64);
    while file.read(&mut buffer[start..][..128 << 10])? > 0 {}
    Ok(())
}
