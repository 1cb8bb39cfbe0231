//! Every question that the explorer asks about games.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use hyper::StatusCode;
use notation_core::collection::{OpeningTree, TopGame, TreeBuilder, TreeOptions};
use notation_core::search::Search;
use notation_core::{Copier, Diagnostic, Position, Record};
use notation_table::{Finding, Observer, QueryBuilder, Row, Scan, ScanProgress};

use crate::id::GameId;
use crate::reply::Refusal;
use crate::request::Request;
use crate::snapshot::Snapshot;

/// The games of a snapshot that a request's filters select.
pub struct Selection<'a> {
    snapshot: &'a Snapshot,
    request: &'a Request,
    query: QueryBuilder,
}

/// What was played in a position.
pub struct Played {
    /// One ply deep, with its top games.
    pub tree: OpeningTree,
    /// Those that the players' names matched, and the similar ones.
    pub spellings: [Vec<String>; 2],
    pub findings: Findings,
}

#[derive(Default)]
pub struct Findings {
    pub warnings: Vec<Diagnostic>,
    pub broken_games: u64,
}

/// Gathers a scan's findings, and stops it once nobody waits for it.
struct Watcher<'a>(&'a Request, &'a mut Findings);

impl Observer for Watcher<'_> {
    fn finding(&mut self, finding: Finding) {
        match finding {
            Finding::Summary(warning) => self.1.warnings.push(warning),
            Finding::Error(_) => self.1.broken_games += 1,
            _ => {}
        }
    }

    fn progress(&mut self, _: ScanProgress) -> io::Result<()> {
        if self.0.is_abandoned() { Err(io::ErrorKind::ConnectionAborted.into()) } else { Ok(()) }
    }
}

impl<'a> Selection<'a> {
    pub fn new(snapshot: &'a Snapshot, request: &'a Request) -> Result<Selection<'a>, Refusal> {
        let mut query = snapshot.query.clone();
        for name in request
            .filter("player")?
            .into_iter()
            .flat_map(|names| names.split(';'))
            .filter(|name| !name.trim().is_empty())
        {
            query = match request.text("color") {
                None => query.player(name.trim()),
                Some("white") => query.white(name.trim()),
                Some("black") => query.black(name.trim()),
                Some(_) => return Err(Refusal::bad_request("`color` is white or black")),
            };
        }
        for (name, test) in
            [("min_elo", "min_elo >="), ("max_elo", "max_elo <="), ("since", "year >="), ("until", "year <=")]
        {
            // A bound of 0 is how a client says that it has none.
            if let Some(bound @ 1..) = request.number::<u16>(name)? {
                query = query.condition(format!("{test} {bound}"));
            }
        }
        if let Some(condition) = request.filter("where")? {
            query = query.condition(condition);
        }
        Ok(Selection { snapshot, request, query })
    }

    pub fn finished(self) -> Selection<'a> {
        Selection { query: self.query.condition(r#"result in ("1-0", "0-1", "1/2-1/2")"#), ..self }
    }

    fn scan(&self, query: QueryBuilder) -> Result<Scan, Refusal> {
        Ok(query.build()?.scan([self.snapshot.source.clone()])?)
    }

    pub fn played(&self, position: &Position, top_games: usize) -> Result<Played, Refusal> {
        let options = TreeOptions::new().position(position).plies(1).top_games(top_games);
        let (mut scan, mut findings) = (self.scan(self.query.clone())?, Findings::default());
        let tree = scan.tree(&options, Watcher(self.request, &mut findings))?;
        let spellings = scan.spellings().map(|names| names.into_iter().map(str::to_owned).collect());
        Ok(Played { tree, spellings, findings })
    }

    /// The ids of games, by their numbers.
    pub fn ids<'g>(&self, games: impl Iterator<Item = &'g TopGame>) -> Result<HashMap<u64, String>, Refusal> {
        let ids = self.read(&games.map(|game| game.game).collect::<Vec<_>>(), GameId::of)?;
        Ok(ids.into_iter().map(|id| (id.number(), id.to_string())).collect())
    }

    /// What `read` makes of one game, whatever the filters are.
    pub fn game<T: Send + 'static>(
        &self,
        id: &str,
        read: impl Fn(&Record<'_>) -> T + Clone + Send + 'static,
    ) -> Result<T, Refusal> {
        let missing = || Refusal::new(StatusCode::NOT_FOUND, "the file has no such game, or no longer has it there");
        let id = GameId::parse(id).ok_or_else(missing)?;
        let mut found = self.read(&[id.number()], move |record| (GameId::of(record) == id).then(|| read(record)))?;
        found.pop().flatten().ok_or_else(missing)
    }

    fn read<T: Send + 'static>(
        &self,
        numbers: &[u64],
        read: impl Fn(&Record<'_>) -> T + Clone + Send + 'static,
    ) -> Result<Vec<T>, Refusal> {
        let (list, mut games) = (numbers.iter().map(u64::to_string).collect::<Vec<_>>(), Vec::new());
        if !numbers.is_empty() {
            let query = self
                .snapshot
                .query
                .clone()
                .condition(format!("game in ({})", list.join(", ")))
                .limit(numbers.iter().collect::<HashSet<_>>().len() as u64);
            let add = |_: &[u8], game| {
                games.push(game);
                Ok::<(), Diagnostic>(())
            };
            self.scan(query)?.for_each(
                move |row, _| Ok(read(row.record())),
                add,
                Watcher(self.request, &mut Findings::default()),
            )?;
        }
        Ok(games)
    }

    /// Checks the filters, and gives what writes the selected games that had a position, as the file has them.
    pub fn to_pgn(
        &self,
        position: &Position,
    ) -> Result<impl FnOnce(&mut dyn Write) -> Result<(), Diagnostic> + use<>, Refusal> {
        let query = self.query.clone().search(Search::new().position(position).variations(true)).build()?;
        let mut tree = TreeBuilder::new(&TreeOptions::new().position(position).plies(1))?.reader();
        let source = self.snapshot.source.clone();
        Ok(move |mut out: &mut dyn Write| {
            let mut copier = Copier::new();
            // The search only narrows. A game is saved if the tree counts it, as for the list.
            let step = move |row: &mut Row<'_>, text: &mut Vec<u8>| {
                let is_counted = tree.read(row.record(), None)?.move_at_root().is_some();
                Ok(is_counted.then(|| text.extend(row.record().text().bytes())))
            };
            let save = |text: &[u8], counted: Option<()>| {
                Ok::<(), Diagnostic>(counted.map_or(Ok(()), |()| copier.write(text, &mut out))?)
            };
            query.scan([source])?.for_each(step, save, |_| {})
        })
    }
}
