//! Decides by their tags whether two games with the same moves are one game or two.

use smallvec::SmallVec;

use crate::collection::hash::short_hash;
use crate::collection::player::{GivenNames, ParsedName, may_be_respelling, trimmed};
use crate::text::is_unknown;
use crate::values::{Date, parse_rating};

/// From this many plies on, equal moves are evidence enough, and outweigh the spelling of one name.
pub(crate) const LONG_GAME: usize = 60;

crate::text::named_enum! {
    as_str:
    /// Why a [`Deduper`](super::Deduper) kept both of two games with the same moves and family names.
    ///
    /// ```
    /// assert_eq!(notation_core::collection::Difference::TimeControl.as_str(), "time_control");
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Difference {
        /// The day on which they began or ended.
        Date = "date",
        /// The round or the board.
        Round = "round",
        /// The time at which they began or ended, or how long they took.
        Time = "time",
        /// A link.
        Url = "url",
        /// The id of the game, a player or the event.
        Id = "id",
        /// The result.
        Result = "result",
        /// The time control.
        TimeControl = "time_control",
        /// How they ended.
        Termination = "termination",
        /// A player's rating on a server.
        Rating = "rating",
        /// A player's given names, or the first words of the family name.
        Name = "name",
        /// Nothing differs, but too few tags agree for games of this length.
        Unconfirmed = "unconfirmed",
        /// They are one game, but this copy has moves, a result or notes that the master's lacks.
        Fuller = "fuller",
        /// They are one game, but no one game can hold what both do, as when it would pass the limit on size.
        Unjoinable = "unjoinable",
    }
}

/// Names one value that games are compared by: its kind, the tag that it is from, and its part
/// of that tag, such as the month of a date.
const fn key(kind: Difference, tag: u32, part: usize) -> u32 {
    (kind as u32) << 28 | (tag & 0x03ff_ffff) << 2 | part as u32
}

/// In place of a tag in a [`key`]: whichever tag of the kind a game has, since sources name them differently.
const ANY_TAG: u32 = 0;

/// The known values of a game's identifying tags, as pairs of a [`key`] and a hash, sorted by key.
#[derive(Clone, Debug, Default)]
pub(super) struct IdentityTags(SmallVec<[[u32; 2]; 16]>);

impl IdentityTags {
    fn find(&self, key: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |&[key, _]| key)
    }

    fn has(&self, kind: Difference, part: usize) -> bool {
        self.find(key(kind, ANY_TAG, part)).is_ok()
    }

    pub fn has_result(&self) -> bool {
        self.has(Difference::Result, 0)
    }

    /// The first kind of value that both games have and that differs.
    pub fn difference(&self, other: &IdentityTags) -> Option<Difference> {
        let (mut ours, mut theirs) = (&self.0[..], &other.0[..]);
        while let ([[our_key, our_value], our_rest @ ..], [[their_key, their_value], their_rest @ ..]) = (ours, theirs)
        {
            if our_key == their_key && our_value != their_value {
                return Some(Difference::ALL[(our_key >> 28) as usize]);
            }
            ours = if our_key <= their_key { our_rest } else { ours };
            theirs = if their_key <= our_key { their_rest } else { theirs };
        }
        None
    }

    /// Adds the values that only `other` has, and says whether there were any.
    pub fn merge(&mut self, other: &IdentityTags) -> bool {
        let new: SmallVec<[_; 16]> = other.0.iter().copied().filter(|&[key, _]| self.find(key).is_err()).collect();
        if !new.is_empty() {
            self.0.extend_from_slice(&new);
            self.0.sort_unstable();
        }
        !new.is_empty()
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        self.0.iter().for_each(|pair| out.extend_from_slice(pair.map(u32::to_ne_bytes).as_flattened()));
    }

    pub fn decode(bytes: &[u8]) -> IdentityTags {
        let pairs = bytes.as_chunks().0.as_chunks().0.iter();
        IdentityTags(pairs.map(|pair: &[[u8; 4]; 2]| pair.map(u32::from_ne_bytes)).collect())
    }

    /// Adds a tag's value in a form that does not depend on its spelling. Unknown parts are left out,
    /// so that `1993.??.??` or round `6` fits a fuller value.
    fn push(&mut self, kind: Difference, tag: u32, value: &str) {
        let mut push = |part, hash: Option<u32>| {
            if let Some(hash) = hash {
                self.0.push([key(kind, tag, part), hash]);
            }
        };
        match kind {
            Difference::Date => match value.parse::<Date>() {
                Ok(date) => {
                    push(0, date.year().map(u32::from));
                    push(1, date.month().map(u32::from));
                    push(2, date.day().map(u32::from));
                }
                Err(_) => push(0, Some(short_hash(value))),
            },
            Difference::Round => {
                for (part, text) in value.splitn(3, '.').enumerate() {
                    push(part, (!is_unknown(text)).then(|| short_hash(text.trim_start_matches('0'))));
                }
            }
            Difference::Url => push(0, Some(short_hash(address(value).unwrap_or(value)))),
            Difference::Rating => push(0, parse_rating(value).unwrap_or_else(|_| Some(short_hash(value)))),
            Difference::Time => push(0, (!value.starts_with('?')).then(|| short_hash(value))),
            Difference::TimeControl => push(0, Some(short_hash(value.strip_suffix("+0").unwrap_or(value)))),
            Difference::Termination => {
                let text = lower_case(value);
                push(0, (&text[..] != b"unterminated").then(|| short_hash(text)));
            }
            _ => push(0, (value != "0").then(|| short_hash(value))),
        }
    }
}

/// Picks the players and the [`IdentityTags`] from a game's tags.
#[derive(Default)]
pub(super) struct IdentityBuilder<'a> {
    tags: IdentityTags,
    players: [&'a str; 2],
    ratings: [Option<&'a str>; 2],
    is_from_server: bool,
    /// Tags that mean the same, best first. The first that the game has is compared under [`ANY_TAG`].
    dates: [Option<&'a str>; 2],
    times: [Option<&'a str>; 4],
    urls: [Option<&'a str>; 4],
}

impl<'a> IdentityBuilder<'a> {
    /// Takes a tag whose value is known.
    #[inline]
    pub fn add(&mut self, name: &str, value: &'a str) {
        let (name, value) = (lower_case(name), trimmed(value));
        let name = &name[..];
        match name {
            b"white" => self.players[0] = value,
            b"black" => self.players[1] = value,
            b"whiteelo" => self.ratings[0] = Some(value),
            b"blackelo" => self.ratings[1] = Some(value),
            b"date" => self.dates[0] = Some(value),
            b"utcdate" => self.dates[1] = Some(value),
            b"utctime" => self.times[0] = Some(value),
            b"starttime" => self.times[1] = Some(value),
            b"time" => self.times[2] = Some(value),
            b"gamestarttime" => self.times[3] = Some(value),
            b"gameurl" => self.urls[0] = Some(value),
            b"link" => self.urls[1] = Some(value),
            b"chapterurl" => self.urls[2] = Some(value),
            b"site" => self.urls[3] = Some(value),
            _ => {}
        }
        self.is_from_server = self.is_from_server
            || matches!(name, b"link" | b"whiteratingdiff" | b"blackratingdiff")
            || name == b"site" && is_server(value);
        let kind = match name {
            b"round" => return self.tags.push(Difference::Round, ANY_TAG, value),
            b"board" => Difference::Round,
            b"utcdate" | b"startdate" | b"enddate" => Difference::Date,
            b"site" if address(value).is_some() => Difference::Url,
            // Chess.com's link to the opening, which changes as a game goes on.
            b"ecourl" => return,
            _ if name.ends_with(b"url") || name.ends_with(b"link") => Difference::Url,
            _ if name.ends_with(b"id") || name.ends_with(b"gameno") || name.ends_with(b"gamenumber") => Difference::Id,
            _ if name.ends_with(b"time") || name.ends_with(b"duration") => Difference::Time,
            _ if name.ends_with(b"timecontrol") => Difference::TimeControl,
            _ if name.starts_with(b"termination") => Difference::Termination,
            _ => return,
        };
        self.tags.push(kind, short_hash(name) | 1, value);
    }

    /// White's and Black's names, and the rest.
    pub fn finish(mut self, result: Option<&str>) -> ([&'a str; 2], IdentityTags) {
        let rating = |side: usize| self.ratings[side].filter(|_| self.is_from_server);
        let values = [
            (Difference::Date, ANY_TAG, self.dates.into_iter().flatten().next()),
            (Difference::Time, ANY_TAG, self.times.into_iter().flatten().next()),
            (Difference::Url, ANY_TAG, self.urls.into_iter().flatten().find(|url| address(url).is_some())),
            (Difference::Result, ANY_TAG, result),
            // Over the board, sources quote different rating lists. On a server, each game changes the ratings.
            (Difference::Rating, 1, rating(0)),
            (Difference::Rating, 2, rating(1)),
        ];
        for (kind, tag, value) in values {
            if let Some(value) = value {
                self.tags.push(kind, tag, value);
            }
        }
        // Of repeated tags the last counts.
        self.tags.0.reverse();
        self.tags.0.sort_by_key(|&[key, _]| key);
        self.tags.0.dedup_by_key(|&mut [key, _]| key);
        (self.players, self.tags)
    }
}

/// All that identifies a game but its moves and its players' family names, by which games are grouped.
#[derive(Clone, Debug)]
pub(super) struct Identity {
    pub tags: IdentityTags,
    players: [GivenNames; 2],
    named_players: u8,
    /// The name of the player by whom the game is not grouped, if there is one.
    loose_name: String,
}

impl Identity {
    pub fn new(tags: IdentityTags, players: [&ParsedName; 2]) -> Identity {
        let named_players = players.iter().filter(|player| player.family != 0).count() as u8;
        Identity { tags, players: players.map(|player| player.given.clone()), named_players, loose_name: String::new() }
    }

    /// For a long game that is grouped by one player. The other's name only has to resemble that of a copy.
    pub fn with_loose_name(tags: IdentityTags, player: &ParsedName, opponent: &str) -> Identity {
        Identity { loose_name: opponent.into(), ..Identity::new(tags, [player, &ParsedName::default()]) }
    }

    /// Why `other`, which has the first `plies` of this game's moves, is another game; `None` if it is a copy.
    pub fn difference(&self, other: &Identity, plies: usize, is_cut_short: bool) -> Option<Difference> {
        if let Some(difference) = self.tags.difference(&other.tags) {
            return Some(difference);
        }
        if !self.players.iter().zip(&other.players).all(|(ours, theirs)| ours.fit(theirs))
            || !self.loose_name.is_empty() && !may_be_respelling(&self.loose_name, &other.loose_name)
        {
            return Some(Difference::Name);
        }
        let both_have = |kind, part| self.tags.has(kind, part) && other.tags.has(kind, part);
        let same_url = both_have(Difference::Url, 0);
        // A result with no moves may be a forfeit, whose moves begin every other game's.
        if plies == 0 && is_cut_short && other.tags.has_result() {
            return (!same_url).then_some(Difference::Unconfirmed);
        }
        let points = self.named_players
            + u8::from((0..3).all(|part| both_have(Difference::Date, part)))
            + u8::from(both_have(Difference::Round, 0))
            + u8::from(both_have(Difference::Time, 0))
            + 2 * u8::from(same_url);
        let needed = match plies {
            ..20 => 3,
            20..LONG_GAME => 2,
            LONG_GAME.. => 0,
        };
        (points < needed + u8::from(is_cut_short)).then_some(Difference::Unconfirmed)
    }

    /// Adds what a copy's tags say, so that a game with no round can stand for round 1 or round 2, but
    /// not both. Says whether [`Identity::tags`] changed.
    pub fn merge(&mut self, copy: &Identity) -> bool {
        self.players.iter_mut().zip(&copy.players).for_each(|(ours, theirs)| ours.merge(theirs));
        self.tags.merge(&copy.tags)
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        out.push(self.named_players);
        self.players.iter().for_each(|player| player.encode(out));
        out.extend_from_slice(self.loose_name.as_bytes());
        out.push(0);
        self.tags.encode(out);
    }

    pub fn decode(bytes: &[u8]) -> Option<Identity> {
        let (&named_players, bytes) = bytes.split_first()?;
        let (white, bytes) = GivenNames::decode(bytes)?;
        let (black, bytes) = GivenNames::decode(bytes)?;
        let (name, tags) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
        let (loose_name, tags) = (str::from_utf8(name).ok()?.into(), IdentityTags::decode(&tags[1..]));
        Some(Identity { tags, players: [white, black], named_players, loose_name })
    }
}

#[inline(always)]
fn lower_case(text: &str) -> SmallVec<[u8; 32]> {
    // Lowering the whole buffer compiles to a few vector instructions; lowering a slice of it needs a loop.
    let mut buffer = [0; 32];
    let Some(start) = buffer.get_mut(..text.len()) else { return text.as_bytes().to_ascii_lowercase().into() };
    start.copy_from_slice(text.as_bytes());
    buffer.make_ascii_lowercase();
    SmallVec::from_buf_and_len(buffer, text.len())
}

/// Whether a Site tag names a chess server: `Chess.com`, a URL, `FICS`, or the country code `INT`.
fn is_server(site: &str) -> bool {
    let is_name = |word: &str| {
        ["INT", "Internet", "online", "server", "FICS", "ICC", "lichess", "chess24", "playchess"]
            .iter()
            .any(|name| word.eq_ignore_ascii_case(name))
    };
    let has_domain = site.as_bytes().windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_lowercase());
    has_domain || site.split(|c: char| !c.is_alphanumeric()).any(is_name)
}

/// A URL without what varies between copies of it. A bare host names a site, not a game.
fn address(url: &str) -> Option<&str> {
    let after_scheme = url.bytes().position(|byte| byte == b':').and_then(|colon| url[colon..].strip_prefix("://"));
    let address = after_scheme.or(url.starts_with("www.").then_some(url))?;
    let address = address.strip_prefix("www.").unwrap_or(address).trim_end_matches('/');
    address.bytes().any(|byte| byte == b'/').then_some(address)
}
