
// Draws the server's answer about a position: the table of moves, and the page of games.

const FIGURINES = { K: "♔", Q: "♕", R: "♖", B: "♗", N: "♘" };
const RESULTS = { "1-0": ["1–0", "white"], "0-1": ["0–1", "black"], "1/2-1/2": ["½–½", "draw"], "*": ["∗", "open"] };

const withFigurines = (san) => san.replace(/[KQRBN]/g, (letter) => FIGURINES[letter]);
const counted = (number) => number.toLocaleString("en");
const percent = (part, whole) => (part * 200 < whole ? "<1%" : `${Math.round((100 * part) / whole)}%`);
const cell = (className, ...children) => element("td", { className }, ...children);

/** Each part is as long as its share of the finished games. */
function scoreBar({ results, isPlayers }) {
  const finished = results[0] + results[1] + results[2];
  const [names, words] = isPlayers ? [["won", "draw", "lost"], ["won", "drawn", "lost"]] : [["white", "draw", "black"], ["won by White", "drawn", "won by Black"]];
  const parts = results.map((count, place) => {
    const part = element("span", { className: names[place] }, count >= finished * 0.17 ? percent(count, finished) : "");
    part.style.flexGrow = count;
    return count ? part : "";
  });
  const title = results.map((count, place) => `${counted(count)} ${words[place]}`).join(", ");
  return element("div", { className: "bar", title, role: "img", ariaLabel: title }, ...parts);
}

/** Leaves out what the move's name shares with the name of the position. */
function shortName(opening, current) {
  if (!opening || opening.name === current?.name) return "";
  const [parts, known] = [opening.name, current?.name ?? ""].map((name) => name.split(/[:,] /));
  const shared = parts.findIndex((part, place) => part !== known[place]);
  return shared > 0 ? parts.slice(shared).join(", ") : opening.name;
}

function figureCells(figures, total) {
  return [
    cell("games", element("small", {}, figures === total ? "" : percent(figures.games, total.games)), " ", counted(figures.games)),
    cell("score", scoreBar(figures)),
    cell("rating", String(figures.rating ?? "")),
  ];
}

function drawMoves({ moves, total, opening }) {
  const rows = moves.map((move) => {
    const name = Object.assign(cell("name", shortName(move.opening, opening)), { title: move.opening?.name ?? "" });
    const row = element("tr", {}, cell("move", element("button", {}, withFigurines(move.san))), name, ...figureCells(move, total));
    row.dataset.uci = move.uci;
    return row;
  });
  byId("moves").tBodies[0].replaceChildren(...rows);
  byId("moves").tFoot.replaceChildren(element("tr", {}, cell("move", "All"), cell("name"), ...figureCells(total, total)));
  byId("score-heading").textContent = total.isPlayers ? "Won / drawn / lost" : "White / draw / Black";
  byId("rating-heading").textContent = total.isPlayers ? "Opp." : "Elo";
  byId("rating-heading").title = total.isPlayers ? "The opponents' mean rating" : "The mean rating of those who played the move";
}

/** `addressOf` gives the address that opens a game. */
function drawGames({ games, total, first }, addressOf) {
  const rows = games.map(({ id, players, result, year, event, uci, san }) => {
    const stacked = (className, texts) => element("span", { className }, ...texts.map((text) => element("bdi", { title: text }, String(text))));
    // A study's chapter has no players, and is known by its event.
    const hasPlayers = players.some(([name]) => name);
    const link = element(
      "a",
      { href: addressOf(id) },
      stacked("ratings", players.map(([, rating]) => rating ?? "")),
      stacked("names", hasPlayers ? players.map(([name]) => name ?? "?") : [event ?? "?"]),
      stacked("event", [(hasPlayers && event) || "", year ?? ""]),
      element("span", { className: "next" }, withFigurines(san ?? "")),
      element("span", { className: `outcome ${RESULTS[result][1]}` }, RESULTS[result][0]),
    );
    Object.assign(link.dataset, { id, uci: uci ?? "" });
    return element("li", {}, link);
  });
  byId("games").querySelector("ol").replaceChildren(...rows);
  byId("range").textContent = `${games.length ? `${counted(first + 1)}–${counted(first + games.length)}` : "none"} of ${counted(total.games)}`;
  byId("previous-page").disabled = first === 0;
  byId("next-page").disabled = first + games.length >= total.games || games.length === 0;
}

function drawOpening({ opening, lastMove }, isUsualStart) {
  const code = opening?.eco ? [element("b", {}, opening.eco), " "] : [];
  const unnamed = lastMove ? `After ${withFigurines(lastMove)}` : isUsualStart ? "Starting position" : "Set position";
  const name = opening && opening.name !== opening.eco ? opening.name : unnamed;
  byId("opening").replaceChildren(element("span", {}, ...code, name));
}

function drawNotes({ notes, total }, isFiltered) {
  byId("notes").replaceChildren(...notes.map((note) => element("p", { className: "notice" }, note)));
  byId("nothing").textContent = `No game ${isFiltered ? "that passes the filters " : ""}had this position.`;
  byId("nothing").hidden = total.games > 0;
  byId("moves").hidden = byId("games").hidden = total.games === 0;
}

/** The spellings that the player's name matched, and buttons that add the similar ones. */
function drawSpellings({ spellings }, color, add) {
  const { matched = [], similar = [], more = 0 } = spellings ?? {};
  const found = matched.length ? ["Matches ", ...matched.map((name) => element("bdi", {}, name)), more ? ` and ${counted(more)} more` : ""] : ["Matches nobody"];
  const buttons = similar.map((name) => element("button", { type: "button", title: "Add this spelling", onclick: () => add(name) }, `+ ${name}`));
  const lines = [spellings ? found : color && ["The colour needs a player."], buttons.length && ["Similar ", ...buttons]];
  byId("spellings").replaceChildren(...lines.filter(Boolean).map((line) => element("p", {}, ...line)));
}
