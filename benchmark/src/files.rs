//! Whole files on one thread, against `pgn-reader`.

use std::fs::File;
use std::hint::black_box;

use notation_core::{Game, Record, WriteOptions};
use notation_serde::{Reader, San};
use pgn_reader::Visitor;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::inputs::Input;
use crate::peer_tree::TreeVisitor;
use crate::race::{Table, Work, figure, ratio};
use crate::visitors::{FinalFenVisitor, MovesVisitor, TagsVisitor};
use crate::{Fallible, Settings};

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

pub fn run(settings: &Settings, inputs: &[Input]) -> Fallible {
    let mut table = Table::new(settings, "files", &["file", "tags", "moves", "position", "tree", "export"]);
    for input in inputs {
        let job = Job { table: &table, input };
        let cells = [
            job.structs("file-tags", || TagsVisitor, |ours: Players, peer| ours.tags() == peer.tags())?,
            job.structs(
                "file-moves",
                || MovesVisitor,
                |ours: WithMoves, (players, moves)| {
                    ours.tags() == players.tags()
                        && ours.moves.iter().map(San::to_string).eq(moves.iter().map(ToString::to_string))
                },
            )?,
            job.structs(
                "file-position",
                || FinalFenVisitor,
                |ours: WithFinalFen, peer| {
                    peer.is_some_and(|(players, fen)| ours.tags() == players.tags() && ours.final_fen == fen)
                },
            )?,
            job.structs(
                "file-tree",
                || TreeVisitor,
                |ours: Game, peer| {
                    peer.is_some_and(|tree| tree.line.nodes.len() == ours.movetext().line().nodes().len())
                },
            )?,
            job.export()?,
        ];
        if cells.iter().any(Option::is_some) {
            let cells = cells.iter().map(|cell| cell.as_deref().unwrap_or_default());
            table.print(&[&*input.name].into_iter().chain(cells).collect::<Vec<_>>());
        }
    }
    Ok(())
}

struct Job<'a> {
    table: &'a Table<'a>,
    input: &'a Input,
}

impl Job<'_> {
    fn cell(&self, row: &str, ours: Work<'_>, peer: Work<'_>) -> Fallible<Option<String>> {
        let times = self.table.race(row, ours, &[("pgn-reader", peer)])?;
        Ok(times.map(|times| {
            format!("{}, {} MB/s", ratio(times.peer / times.ours), figure(self.input.megabytes / times.ours))
        }))
    }

    fn structs<T: DeserializeOwned, V: Visitor>(
        &self,
        row: &str,
        visitor: fn() -> V,
        agree: fn(T, V::Output) -> bool,
    ) -> Fallible<Option<String>> {
        let ours = || {
            for game in Reader::from_path(&self.input.path)?.deserialize::<T>() {
                black_box(&game);
            }
            Ok(())
        };
        let cell = self.cell(row, &ours, &|| self.visit_all(visitor(), |game| _ = black_box(game)))?;
        if cell.is_some() {
            self.compare(row, visitor(), agree)?;
        }
        Ok(cell)
    }

    fn export(&self) -> Fallible<Option<String>> {
        let ours = || {
            let (mut reader, mut text) = (notation_core::Reader::from_path(&self.input.path)?, Vec::new());
            while let Some(record) = reader.next_record() {
                text.clear();
                black_box(&record.and_then(|record: Record<'_>| record.append_to(&WriteOptions::new(), &mut text)));
            }
            Ok(())
        };
        let peer = || self.visit_all(TreeVisitor, |tree| _ = black_box(tree.as_ref().map(|tree| tree.to_pgn())));
        self.cell("file-export", &ours, &peer)
    }

    fn visit_all<V: Visitor>(&self, mut visitor: V, take: impl Fn(&V::Output)) -> Fallible {
        let mut reader = pgn_reader::Reader::new(File::open(&self.input.path)?);
        while let Some(game) = reader.read_game(&mut visitor).transpose() {
            game.iter().for_each(&take);
        }
        Ok(())
    }

    /// Says how many games the two sides read differently, as they do with broken ones.
    fn compare<T: DeserializeOwned, V: Visitor>(
        &self,
        row: &str,
        mut visitor: V,
        agree: fn(T, V::Output) -> bool,
    ) -> Fallible {
        let (mut peer, mut differing, mut games) = (pgn_reader::Reader::new(File::open(&self.input.path)?), 0, 0);
        for ours in Reader::from_path(&self.input.path)?.deserialize() {
            let theirs = peer.read_game(&mut visitor).ok().flatten();
            differing += u64::from(!ours.ok().zip(theirs).is_some_and(|(ours, theirs)| agree(ours, theirs)));
            games += 1;
        }
        if differing > 0 {
            eprintln!("note: {}, {row}: the peer reads {differing} of {games} games differently", self.input.name);
        }
        Ok(())
    }
}
