//! A position or moves that are typed as arguments, in place of a file.

use std::path::Path;

use notation_core::diagram::Diagram;
use notation_core::{Board, Code, Diagnostic, Game, MainLine, Movetext, Position, Reader, Record, Severity, Variant};
use notation_table::__private::invalid;

use crate::context::Context;
use crate::options::{Input, Origin};

/// Reads a FEN or a line of EPD, and warns of what had to be repaired. `variant` counts before the line's own.
pub fn read_position(text: &str, mut variant: Option<Variant>, context: &Context<'_>) -> Result<Position, Diagnostic> {
    let (mut reader, mut fen) = (Reader::new(text.as_bytes()), text);
    // A word after one counter is a wrong second counter, not an operation.
    let first_word = text.split_whitespace().skip(4).position(|word| word.starts_with(char::is_alphabetic));
    let has_operations = text.contains(';') || first_word.is_some_and(|counters| counters != 1);
    if has_operations && let Some(record) = reader.next_record() {
        let record = record?;
        fen = record.tag("FEN").unwrap_or(text);
        variant = variant.map(Ok).or_else(|| record.tag("variant").map(str::parse)).transpose().map_err(invalid)?;
    }
    let (position, repairs) = Position::from_variant_fen(fen, variant.unwrap_or(Variant::Standard)).map_err(invalid)?;
    repairs.iter().for_each(|repair| context.warn(repair));
    Ok(position)
}

/// A position, moves, or a position and moves, in place of files.
pub struct Typed<'a> {
    position: Option<&'a str>,
    pub moves: String,
}

impl<'a> Typed<'a> {
    /// `None` if a file has the first argument's name, or that looks like neither a position nor moves.
    pub fn from_arguments(input: &'a Input) -> Option<Typed<'a>> {
        let arguments =
            input.files.iter().map(|origin| if let Origin::Path(path) = origin { path.to_str() } else { None });
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        arguments.first().filter(|first| !Path::new(first).exists())?;
        let is_board = |board: &str| board.matches('/').count() > 3 && !board.starts_with('/') && !board.contains('.');
        if arguments[0] == "start" || arguments[0].split_whitespace().next().is_some_and(is_board) {
            return Some(Typed { position: Some(arguments[0]), moves: arguments[1..].join(" ") });
        }
        let moves = arguments.join(" ");
        let has_move = |text: &str| text.parse::<Movetext>().is_ok_and(|movetext| !movetext.line().nodes().is_empty());
        // A wrong move further on is then reported as that, and not as a missing file.
        let opening: Vec<_> = moves.split_whitespace().take(2).collect();
        (has_move(&opening.join(" ")) || has_move(&moves)).then_some(Typed { position: None, moves })
    }

    fn start(&self, context: &Context<'_>) -> Result<Position, Diagnostic> {
        self.position
            .filter(|&text| text != "start")
            .map_or(Ok(Position::new()), |text| read_position(text, None, context))
    }

    pub fn diagram(&self, context: &Context<'_>) -> Result<Diagram, Diagnostic> {
        let text = self.position.unwrap_or_default();
        if let Ok(board) = text.parse::<Board>() {
            return Ok(Diagram::from_board(&board));
        }
        self.start(context).map(|position| Diagram::new(&position)).or_else(|error| {
            let teaching = text.parse::<Game>().ok().and_then(|game| Diagram::from_game(&game, 0));
            teaching.inspect(|_| context.warn(format_args!("{error}; it is drawn as a board alone"))).ok_or(error)
        })
    }

    pub fn game(&self, context: &Context<'_>) -> Result<Drawable, Diagnostic> {
        let (tags, _) = Game::from_position(&self.start(context)?).into_parts();
        let tag_section: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        let game = self.moves.parse().and_then(|movetext| Game::from_parts(tags, movetext));
        game.and_then(|game| game.main_line().map(drop).map(|()| (game, None))).or_else(|error| {
            // A game that is read from text has mends. Its lines and columns would mean nothing here.
            let pgn = format!("{tag_section}\n{}", self.moves);
            let part = Reader::new(pgn.as_bytes()).next_record().and_then(|record| drawable(&record.ok()?).ok());
            let Some((game, Some(found))) = part else { return Err(error) };
            let error = Diagnostic::new(found.code(), found.message());
            Ok((
                game,
                Some(match found.hint() {
                    Some(hint) => error.with_hint(hint),
                    None => error,
                }),
            ))
        })
    }
}

/// A game, or the part of its main line that can be played and its error.
pub type Drawable = (Game, Option<Diagnostic>);

/// The game, if it has a position or is a teaching diagram.
pub fn drawable(record: &Record<'_>) -> Result<Drawable, Diagnostic> {
    let game = match MainLine::new().replay(true).read(record) {
        Err(error) if error.code() == Code::BadFen => {
            record.to_game().ok().filter(|game| Diagram::from_game(game, 0).is_some()).ok_or(error)
        }
        played => played.and_then(|()| record.to_game()).and_then(|game| game.main_line().map(drop).map(|()| game)),
    };
    game.map(|game| (game, None)).or_else(|error| {
        let Ok(game) = record.legal_part() else { return Err(error) };
        Ok((game, record.check().into_iter().find(|found| found.severity() == Severity::Error).or(Some(error))))
    })
}
