crate::text::named_enum! {
    as_str:
    /// The kind of a [`Diagnostic`](crate::Diagnostic). It prints as a stable name, like `illegal-move`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Code {
        /// The input could not be read, or the output written.
        Io = "io",
        /// The input is not PGN at all.
        NotPgn = "not-pgn",
        /// Compressed input ends early, as a partial download does.
        CutArchive = "cut-archive",
        /// The input ends in the middle of a game: on a move number, or short of its PlyCount.
        CutGame = "cut-game",
        /// Compressed input is corrupt.
        DamagedArchive = "damaged-archive",
        /// A game is longer than the limit.
        GameTooLarge = "game-too-large",
        /// Variations are nested deeper than the limit.
        TooDeep = "too-deep",
        /// A game is not valid in the encoding that was asked for.
        BadEncoding = "bad-encoding",
        /// A tag pair is torn, or a tag's name is one that PGN cannot hold.
        BadTag = "bad-tag",
        /// The movetext holds something that is no move, comment or symbol.
        UnexpectedText = "unexpected-text",
        /// A `{` has no `}`.
        UnclosedComment = "unclosed-comment",
        /// A `(` has no `)`.
        UnclosedVariation = "unclosed-variation",
        /// A variation follows no move, or a `)` closes none.
        MisplacedVariation = "misplaced-variation",
        /// No legal move fits.
        IllegalMove = "illegal-move",
        /// More than one legal move fits.
        AmbiguousMove = "ambiguous-move",
        /// The FEN tag, or a line of a file of positions, is badly written or impossible.
        BadFen = "bad-fen",
        /// The game is of a variant that is not played.
        UnsupportedVariant = "unsupported-variant",
        /// A tag's or a command's value does not fit its type.
        BadValue = "bad-value",
        /// A struct needs a tag that the game lacks.
        MissingTag = "missing-tag",
        /// A struct denies unknown fields, and the game has another tag.
        UnknownTag = "unknown-tag",
        /// A Rust type has no form in PGN.
        UnsupportedType = "unsupported-type",
        /// Exactly one game was asked for, and the input holds none or several.
        GameCount = "game-count",
        /// Text stands between games.
        FreeText = "free-text",
        /// The text is not UTF-8, and its encoding was guessed.
        GuessedEncoding = "guessed-encoding",
        /// A game has no tags, or does not start its line, or has several tags on a line.
        Layout = "layout",
        /// A tag pair's quotes or backslashes are wrong, but its value is clear.
        RepairedTag = "repaired-tag",
        /// A tag occurs twice; the last value counts.
        RepeatedTag = "repeated-tag",
        /// A standard tag is spelled in another letter case.
        TagCase = "tag-case",
        /// A value is written in another form than the standard's.
        NonstandardValue = "nonstandard-value",
        /// The FEN tag lacks counters or a SetUp tag, or has stale castling rights.
        RepairedFen = "repaired-fen",
        /// A move is not spelled as canonical SAN.
        NonstandardMove = "nonstandard-move",
        /// A check, mate or capture mark is wrong or missing.
        WrongMark = "wrong-mark",
        /// A move number is not that of its move.
        WrongMoveNumber = "wrong-move-number",
        /// A glyph, result or space is written with a symbol that the standard lacks.
        NonstandardSymbol = "nonstandard-symbol",
        /// A NAG, result or empty variation stands where it has no meaning.
        MisplacedAnnotation = "misplaced-annotation",
        /// A `;` comment holds a `}`, which is written as `)`.
        RepairedComment = "repaired-comment",
        /// The movetext does not end with a result, so the game may be cut short.
        MissingResult = "missing-result",
        /// The Result tag contradicts the movetext's result or the final position.
        ResultMismatch = "result-mismatch",
        /// The PlyCount tag is not the length of the main line.
        WrongPlyCount = "wrong-ply-count",
        /// The game is valid, but not in export format.
        ExportFormat = "export-format",
        /// The Seven Tag Roster is incomplete, out of order, or breaks its conventions.
        Roster = "roster",
        /// A frame of a pzstd file is corrupt. Reading goes on after it, and ends with [`Code::DamagedArchive`].
        DamagedFrame = "damaged-frame",
        /// A member of an archive may hold games, and cannot be read.
        UnreadMember = "unread-member",
        /// What follows the position on a line of EPD is not an operation.
        BadOperation = "bad-operation",
        /// A game with no moves has a board that lacks a king. It is kept, with no position.
        TeachingDiagram = "teaching-diagram",
        /// Two lines of a merged tree reach one position, and go on with different moves.
        ConflictingLines = "conflicting-lines",
        /// A move of a merged tree has glyphs that contradict each other.
        ConflictingGlyphs = "conflicting-glyphs",
        /// An engine could not be started, died, hung, or gave an answer that cannot be.
        Engine = "engine",
        /// A puzzle's solution is illegal, or does not do its task.
        UnsoundPuzzle = "unsound-puzzle",
    }
}
