use notation_core::Reader;
use notation_core::collection::{Aliases, Pairing, Standing, StandingsBuilder, TieBreak, Tournament};

use crate::support::{cases, pick};

/// Each game is `White Black result`, and then tags as `Name=value`. `_` stands for a space, and `Moves` for the moves.
fn pgn(game: &str) -> String {
    let words: Vec<_> = game.split(' ').map(|word| word.replace('_', " ")).collect();
    let more = words[3..].iter().map(|pair| pair.split_once('=').unwrap());
    let (moves, tags): (Vec<_>, Vec<_>) = ["White", "Black", "Result"]
        .into_iter()
        .zip(words.iter().map(String::as_str))
        .chain(more)
        .partition(|tag| tag.0 == "Moves");
    let tags: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    format!("{tags}\n{} {}\n\n", moves.first().map_or("", |moves| moves.1), words[2])
}

fn events_of(mut builder: StandingsBuilder, games: &[impl AsRef<str>]) -> Vec<Tournament> {
    let text: String = games.iter().map(|game| pgn(game.as_ref())).collect();
    let mut reader = Reader::new(text.as_bytes());
    while let Some(record) = reader.next_record() {
        builder.push(Pairing::from_record(&record.unwrap())).unwrap();
    }
    builder.finish().unwrap()
}

fn event(games: &[&str]) -> Tournament {
    let [event] = events_of(StandingsBuilder::new(), games).try_into().unwrap();
    event
}

/// `1 Ash 2, 2 Birch 0.5`
fn table(event: &Tournament) -> String {
    let rows = event.players().iter().map(|row| format!("{} {} {}", row.rank(), row.player(), row.points()));
    rows.collect::<Vec<_>>().join(", ")
}

fn notes(event: &Tournament) -> Vec<&str> {
    event.notes().iter().map(|note| note.kind()).collect()
}

fn player<'a>(event: &'a Tournament, name: &str) -> &'a Standing {
    event.players().iter().find(|row| row.player() == name).unwrap()
}

const SWISS: [&str; 6] = [
    "Ash Dale 1-0 Round=1",
    "Birch Elm 1-0 Round=1",
    "Cedar Fir 1-0 Round=1",
    "Ash Birch 1/2-1/2 Round=2",
    "Dale Cedar 1-0 Round=2",
    "Fir Elm 1-0 Round=2",
];

#[test]
fn a_double_round_robin_goes_by_sonneborn_berger() {
    let event =
        event(&["Ash Elm 1-0", "Elm Ash 1/2-1/2", "Ash Fir 0-1", "Fir Ash 1/2-1/2", "Elm Fir 1-0", "Fir Elm 0-1"]);
    assert_eq!((event.is_all_play_all(), event.tie_breaks()), (true, &[TieBreak::SonnebornBerger][..]));
    assert_eq!(table(&event), "1 Elm 2.5, 2 Ash 2, 3 Fir 1.5");
    assert_eq!(event.players().iter().map(Standing::sonneborn_berger).collect::<Vec<_>>(), [4.0, 4.5, 3.0]);
    assert!(event.notes().is_empty());
}

#[test]
fn a_swiss_goes_by_buchholz_or_by_what_is_chosen() {
    let by =
        |tie_breaks: &[TieBreak]| table(&events_of(StandingsBuilder::new().tie_breaks(tie_breaks.to_vec()), &SWISS)[0]);
    assert_eq!(table(&event(&SWISS)), "1 Ash 1.5, 2 Birch 1.5, 3 Dale 1, 4 Cedar 1, 5 Fir 1, 6 Elm 0");
    assert_eq!(by(&[]), "1 Ash 1.5, 1 Birch 1.5, 3 Cedar 1, 3 Dale 1, 3 Fir 1, 6 Elm 0");
    assert_eq!(by(&[TieBreak::DirectEncounter]), by(&[]), "Dale and Fir did not meet");
    assert_eq!(
        by(&[TieBreak::BuchholzCut1, TieBreak::DirectEncounter]),
        "1 Ash 1.5, 1 Birch 1.5, 3 Dale 1, 4 Cedar 1, 5 Fir 1, 6 Elm 0"
    );
    assert!(TieBreak::ALL.iter().all(|known| known.to_string().parse() == Ok(*known)));
}

#[test]
fn forfeits_and_byes_give_points_but_no_performance() {
    for (result, points) in [("+/-", 1.0), ("+--", 1.0), ("-:+", 0.0), ("1F-0F", 1.0), ("0-0", 0.0), ("-/-", 0.0)] {
        let event = event(&[&format!("Ash Elm {result} BlackElo=2000")]);
        let ash = player(&event, "Ash");
        assert_eq!((ash.points(), ash.games(), ash.unplayed(), ash.performance()), (points, 0, 1, None), "{result}");
    }
    let unplayed = |tag| player(&event(&[&format!("Ash Elm 1-0 Termination={tag}")]), "Ash").unplayed();
    assert_eq!([unplayed("Unplayed"), unplayed("forfeit"), unplayed("Time_forfeit")], [1, 1, 0]);

    let event =
        event(&["Ash BYE 1-0 Round=1", "Elm Fir 1-0 Round=1", "Ash Elm 1-0 Round=2", "Fir bye 1/2-1/2 Round=2"]);
    assert_eq!((table(&event).as_str(), notes(&event)), ("1 Ash 2, 2 Elm 1, 3 Fir 0.5", vec![]));
    assert_eq!(player(&event, "Ash").buchholz(), 1.0 + 1.0, "a bye counts for at most a draw in every round");
}

#[test]
fn performance_counts_only_rated_opponents() {
    let games =
        ["Ash Elm 1-0 BlackElo=2000", "Elm Ash 1/2-1/2", "Ash Fir 1/2-1/2 BlackElo=2101", "Ash Oak 0-1 BlackElo=0"];
    let event = event(&games);
    assert_eq!((player(&event, "Ash").performance(), player(&event, "Ash").rated_games()), (Some(2034 + 125), 3));
    assert_eq!(player(&event, "Elm").performance(), None);
    let swept = self::event(&["Ash Elm 1-0 WhiteElo=1500 BlackElo=1600"]);
    assert_eq!(swept.players().iter().map(Standing::performance).collect::<Vec<_>>(), [Some(2400), Some(700)]);
}

#[test]
fn every_doubt_has_its_note() {
    let table_of_cases: &[(&[&str], &str, &[&str])] = &[
        (&["Ash Elm *"], "1 Ash 0, 1 Elm 0", &["unfinished"]),
        (&["Ash Elm adjourned"], "1 Ash 0, 1 Elm 0", &["unfinished", "doubtful-result"]),
        (&["Ash Elm 1-0 Round=3"], "1 Ash 1, 2 Elm 0", &["missing-rounds"]),
        (&["Ash Elm 1-0 Round=1", "Ash Fir 1-0 Round=2"], "1 Ash 2, 2 Elm 0, 2 Fir 0", &["missing-games"]),
        (&["Ash Elm 1-0 Moves=e4", "Elm Ash 1-0"], "1 Ash 1, 1 Elm 1", &["no-moves"]),
        (&["Ash Elm 1-0 Moves=e5", "Ash Elm 1-0 Moves=e5"], "1 Ash 1, 2 Elm 0", &["broken", "copies"]),
        (&["Ash Elm 1-0 Round=1 Moves=e4", "Ash Elm 1-0 Round=1 Moves=e4_{!}"], "1 Ash 1, 2 Elm 0", &["copies"]),
        (&["Ash Elm * Round=1 Moves=e4_{!}", "Ash Elm 0-1 Round=1 Moves=e4"], "1 Elm 1, 2 Ash 0", &["copies"]),
        (&["Ash Elm 1-0 Round=1 Moves=e4", "Ash Elm 1-0 Round=1 Moves=d4"], "1 Ash 2, 2 Elm 0", &["repeated"]),
        (&["Ash Elm 1-0", "Ash Elm 1-0"], "1 Ash 2, 2 Elm 0", &["repeated"]),
        (&["Ash NN 1-0"], "1 Ash 1", &["unknown-player"]),
        (&["Ash Ash 1-0", "? ? 1-0"], "", &["left-out"]),
        (&["Ash,M Elm 1-0", "Elm Ash,_Mira 0-1"], "1 Ash, Mira 1, 1 Ash,M 1, 3 Elm 0", &["similar-names"]),
        (&["Ash,M Ash,_Mira 1-0"], "1 Ash,M 1, 2 Ash, Mira 0", &[]),
        (
            &["Ash,M Elm 1-0 WhiteFideId=7", "Elm Ash,_Mira 0-1 BlackFideId=7"],
            "1 Ash, Mira 2, 2 Elm 0",
            &["joined-by-id"],
        ),
        (&["Ash Elm 1-0 WhiteFideId=7", "Elm Ash 0-1"], "1 Ash 2, 2 Elm 0", &[]),
        (&["Ash Elm 1-0 WhiteFideId=7 BlackFideId=7"], "1 Ash 1, 2 Elm 0", &["shared-id"]),
        (&["Li,C Li,C 1-0 WhiteFideId=7 BlackFideId=8"], "1 Li,C 1, 2 Li,C 0", &["namesakes"]),
        (&["Ash Elm 1-0 WhiteTeam=North"], "1 Ash 1, 2 Elm 0", &["no-team-table"]),
    ];
    for &(games, expected, kinds) in table_of_cases {
        let event = event(games);
        assert_eq!((table(&event).as_str(), &notes(&event)[..]), (expected, kinds), "{games:?}");
    }
}

#[test]
fn aliases_join_spellings() {
    let mut aliases = Aliases::new();
    aliases.insert(Some("Mimi"), None, "Ash").unwrap();
    let events = events_of(StandingsBuilder::new().aliases(aliases), &["Mimi Elm 1-0", "Elm Ash 0-1"]);
    assert_eq!(table(&events[0]), "1 Ash 2, 2 Elm 0");
}

#[test]
fn events_are_told_apart_by_name_section_and_date() {
    let sizes = |tags: &[&str]| {
        let games: Vec<_> = tags.iter().map(|tags| format!("Ash Elm 1-0 {tags}")).collect();
        assert_eq!(events_of(StandingsBuilder::new().combine(true), &games).len(), 1);
        events_of(StandingsBuilder::new(), &games).iter().map(Tournament::games).collect::<Vec<_>>()
    };
    assert_eq!(sizes(&["Event=A Round=1", "Event=B Round=1", "Event=B Section=U12 Round=1"]), [1, 1, 1]);
    assert_eq!(sizes(&["Date=2024.03.01", "Date=2023.03.01", "Date=2024.03.08", "Date=?"]), [1, 2, 1]);
    assert_eq!(sizes(&["Date=2023.??.??", "Date=2024.??.??"]), [1, 1]);
    assert_eq!(sizes(&["Date=2023.10.01", "Date=2024.02.01", "Date=?"]), [3]);
    assert_eq!(sizes(&["Date=2020.03.25 Round=7", "Date=2021.04.19 Round=8"]), [2]);

    let week = |day| SWISS.map(|game| format!("{game} Date=2024.03.{day}"));
    let events = events_of(StandingsBuilder::new(), &[week("05"), week("12")].concat());
    assert_eq!(
        events.iter().map(|event| (event.games(), notes(event))).collect::<Vec<_>>(),
        vec![(6, vec!["shared-name"]); 2]
    );
}

#[test]
fn teams_go_by_match_points_and_then_by_points() {
    let game = |round: &str, white: &str, black: &str, result: &str| {
        format!("{white}{0} {black}{0} {result} Round={round} WhiteTeam={white} BlackTeam={black}", &round[2..])
    };
    let games = [
        game("1.1", "North", "South", "1-0"),
        game("1.2", "South", "North", "1/2-1/2"),
        game("2.1", "West", "North", "1-0"),
        game("2.2", "North", "West", "1-0"),
        game("3.1", "South", "West", "1-0"),
        game("3.2", "West", "South", "*"),
    ];
    let events = events_of(StandingsBuilder::new(), &games);
    let teams = events[0]
        .teams()
        .iter()
        .map(|team| (team.rank(), team.team(), team.match_points(), team.points(), team.matches()));
    assert_eq!(teams.collect::<Vec<_>>(), [(1, "North", 3, 2.5, 2), (2, "West", 1, 1.0, 1), (3, "South", 0, 1.5, 1)]);
}

#[test]
fn every_result_is_counted_once_in_any_order_and_with_any_copies() {
    for mut rng in cases(40) {
        let mut names = ["Ash", "Birch", "Cedar", "Dale", "Elm"];
        let results = [("1-0", 1.0), ("0-1", 1.0), ("1/2-1/2", 1.0), ("+/-", 1.0), ("0-0", 0.0), ("*", 0.0)];
        let (mut games, mut total) = (Vec::new(), 0.0);
        for round in 1..=rng.usize(1..15) {
            rng.shuffle(&mut names);
            let (result, points) = pick(&mut rng, &results);
            games.push(format!("{} {} {result} Round={round}", names[0], names[1]));
            total += points;
        }
        let event = events_of(StandingsBuilder::new(), &games).remove(0);
        assert_eq!((event.games(), event.players().iter().map(Standing::points).sum()), (games.len() as u64, total));
        for (index, row) in event.players().iter().enumerate() {
            for result in row.results() {
                let theirs = event.players()[result.opponent().unwrap()].results();
                assert!(theirs.iter().any(|other| (other.opponent(), other.round()) == (Some(index), result.round())));
            }
        }
        games.extend_from_within(rng.usize(..games.len())..);
        rng.shuffle(&mut games);
        assert_eq!(events_of(StandingsBuilder::new(), &games)[0].players(), event.players());
    }
}

/// Buchholz, Buchholz Cut-1 and Sonneborn-Berger.
fn tie_breaks(event: &Tournament, name: &str) -> [f64; 3] {
    let row = player(event, name);
    [row.buchholz(), row.buchholz_cut_1(), row.sonneborn_berger()]
}

#[test]
fn unplayed_rounds_count_by_the_rules_of_the_events_date() {
    let games = [
        "Ash Fir +/- Round=1",
        "Birch Dale 1-0 Round=1",
        "Cedar Elm 1-0 Round=1",
        "Ash Birch 1-0 Round=2",
        "Cedar bye 1-0 Round=2",
        "Elm Dale 1/2-1/2 Round=2",
        "Ash Cedar 1-0 Round=3",
        "Birch Elm 1/2-1/2 Round=3",
        "Dale bye 0-1 Round=3",
    ];
    // For opponents, Fir has 1 and not 0, and Dale 1 and not a half. Ash has 3, Cedar 2, Birch 1.5 and Elm 1.
    let on =
        |date: &str| events_of(StandingsBuilder::new(), &games.map(|game| format!("{game} Date={date}"))).remove(0);
    let (before, since) = (on("2026.02.28"), on("2026.03.01"));
    assert_eq!([tie_breaks(&before, "Ash"), tie_breaks(&since, "Ash")], [[6.5, 5.0, 6.5], [4.5, 3.5, 4.5]]);
    assert_eq!([tie_breaks(&before, "Cedar"), tie_breaks(&since, "Cedar")], [[6.0, 5.0, 3.0], [5.5, 4.5, 2.5]]);
    assert_eq!(tie_breaks(&since, "Birch"), [5.0, 4.0, 1.5]);
    assert_eq!(tie_breaks(&on("?"), "Ash"), tie_breaks(&since, "Ash"));
}

/// A round of one player in a made-up Swiss.
#[derive(Clone, Copy)]
struct Card {
    opponent: Option<usize>,
    points: f64,
    is_played: bool,
}

/// Article 16 of FIDE's C.07, round by round.
fn by_the_handbook(cards: &[Vec<Card>], player: usize) -> [f64; 3] {
    let is_voluntary = |card: &Card| !card.is_played && card.points < 1.0;
    let adjusted = |rounds: &Vec<Card>| -> f64 {
        let is_draw = |round: usize| rounds[round].opponent.is_none() && rounds[round..].iter().all(is_voluntary);
        (0..rounds.len()).map(|round| if is_draw(round) { 0.5 } else { rounds[round].points }).sum()
    };
    let (rounds, own) = (&cards[player], cards[player].iter().map(|card| card.points).sum::<f64>());
    let value = |card: &Card| match card.opponent.map(|opponent| adjusted(&cards[opponent])) {
        Some(score) if card.is_played => score,
        due => own.min(due.unwrap_or(rounds.len() as f64 / 2.0)),
    };
    let buchholz: f64 = rounds.iter().map(value).sum();
    let lowest = |of: &dyn Fn(&Card) -> bool| rounds.iter().filter(|card| of(card)).map(value).reduce(f64::min);
    let cut = lowest(&is_voluntary).or(lowest(&|_| true)).unwrap();
    [buchholz, buchholz - cut, rounds.iter().map(|card| value(card) * card.points).sum()]
}

#[test]
fn tie_breaks_of_a_swiss_with_absences_are_those_of_the_handbook() {
    const NAMES: [&str; 10] = ["Ash", "Birch", "Cedar", "Dale", "Elm", "Fir", "Gum", "Hazel", "Ivy", "Larch"];
    let results = [("1-0", 1.0, 0.0), ("0-1", 0.0, 1.0), ("1/2-1/2", 0.5, 0.5), ("+/-", 1.0, 0.0), ("-/-", 0.0, 0.0)];
    for mut rng in cases(200) {
        let absent = Card { opponent: None, points: 0.0, is_played: false };
        let (mut cards, mut games) = (vec![Vec::new(); NAMES.len()], Vec::new());
        for round in 0..4 {
            cards.iter_mut().for_each(|rounds| rounds.push(absent));
            let mut present = Vec::from_iter(0..NAMES.len());
            rng.shuffle(&mut present);
            for pair in present[rng.usize(..5)..].chunks(2) {
                let choice = rng.usize(..if pair.len() == 2 { 5 } else { 3 });
                let ((result, white, black), is_played) = (results[choice], choice < 3 && pair.len() == 2);
                *cards[pair[0]].last_mut().unwrap() = Card { opponent: pair.get(1).copied(), points: white, is_played };
                let other = pair.get(1).map_or("bye", |&other| {
                    *cards[other].last_mut().unwrap() = Card { opponent: Some(pair[0]), points: black, is_played };
                    NAMES[other]
                });
                games.push(format!("{} {other} {result} Round={}", NAMES[pair[0]], round + 1));
            }
        }
        let event = events_of(StandingsBuilder::new(), &games).remove(0);
        for name in event.players().iter().map(Standing::player) {
            let index = NAMES.iter().position(|&known| known == name).unwrap();
            assert_eq!(tie_breaks(&event, name), by_the_handbook(&cards, index), "{name} in {games:#?}");
        }
    }
}

#[test]
fn direct_encounter_takes_what_is_certain_and_is_applied_again() {
    // Games against others bring Ash, Birch and Cedar to three points each.
    let ranks = |games: &[&str], more_wins: [usize; 3]| {
        let mut games: Vec<_> = games.iter().map(|game| game.to_string()).collect();
        for (name, wins) in ["Ash", "Birch", "Cedar"].into_iter().zip(more_wins) {
            games.extend((0..wins).map(|number| format!("{name} {name}{number} 1-0")));
        }
        let event = events_of(StandingsBuilder::new().tie_breaks(vec![TieBreak::DirectEncounter]), &games).remove(0);
        ["Ash", "Birch", "Cedar"]
            .map(|name| player(&event, name))
            .map(|row| row.rank() * usize::from(row.points() == 3.0))
    };
    assert_eq!(ranks(&["Cedar Ash 1-0", "Cedar Birch 1-0"], [3, 3, 1]), [2, 2, 1], "nobody can catch Cedar");
    assert_eq!(ranks(&["Cedar Ash 1-0", "Cedar Birch +/-"], [3, 3, 1]), [1, 1, 1], "a forfeit is no encounter");
    assert_eq!(ranks(&["Ash Birch 1-0", "Birch Cedar 1-0"], [2, 2, 3]), [1, 1, 1], "Cedar might beat Ash");
    // On average Ash and Birch have 1.25 of 2, and Cedar 0.5. Between the first two, Birch has 0.75.
    let twice = ["Birch Ash 1-0", "Ash Birch 1/2-1/2", "Ash Cedar 1-0", "Birch Cedar 1/2-1/2"];
    let draws = ["Ash Oak 1/2-1/2", "Cedar Yew 1/2-1/2"];
    assert_eq!(ranks(&[&twice[..], &draws].concat(), [1, 1, 2]), [2, 1, 3]);
}

#[test]
fn an_all_play_all_stays_one_after_a_withdrawal() {
    let games = ["Ash Dale 1-0 Round=1", "Birch Cedar 1-0 Round=1", "Ash Birch +/- Round=2", "Cedar Ash 1-0 Round=3"];
    let event = event(&games);
    assert!(event.is_all_play_all());
    assert_eq!(["Ash", "Birch", "Cedar"].map(|name| player(&event, name).sonneborn_berger()), [1.0, 1.0, 2.0]);
}
