
// The address holds all of the state, and the page follows it:
//   fen, play   the line on the board, as a start and moves in UCI
//   game        a game that is open in its place
//   at          the number of the move that is shown, unless it is the line's last or the one that the game was opened at
//   page, side  the page of games, and the side at the bottom
// The other parameters are the filters.

const FILTERS = ["player", "color", "min_elo", "max_elo", "since", "until", "where"];

const state = () => Object.fromEntries(new URLSearchParams(location.search));
const filters = () => Object.fromEntries(FILTERS.map((name) => [name, state()[name]]));

/** Commas and slashes are left as they are, so that a link can be read. */
function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}`.replace(/%2C/g, ",").replace(/%2F/g, "/") : "";
}

const addressWith = (changes) => location.pathname + queryOf({ ...state(), ...changes });

/** The line or game on the stage: its `fen`, its `moves` in written order, and a `key` that tells it from others. */
let staged = { moves: [] };
/** Stops the requests for a position that the user has left. */
let requests = new AbortController();

const stage = new Stage({
  onStep(node) {
    replaceAddress(addressWith({ at: atOf(node), page: null }));
    restart();
    askAbout(position());
  },
  onMove: ({ uci }) => play(uci),
  onFlip: () => replaceAddress(addressWith({ side: stage.board.side === "black" ? "black" : null })),
});

const uciOf = (node) => staged.moves[node.number - 1];
const atOf = (node) => (state().game || node.next.length ? node.number : null);
const position = (node = stage.current) => ({ fen: staged.fen, play: pathTo(node).slice(1).map(uciOf).join(",") });

async function ask(path, parameters) {
  const response = await fetch(path + queryOf(parameters), { signal: requests.signal });
  if (response.ok) return response.json();
  throw new Error((await response.text()).trimEnd() || "That is too long.");
}

function complain(error) {
  if (error.name === "AbortError") return;
  byId("problem").textContent = error instanceof TypeError ? "The explorer does not answer. Is it still running?" : error.message;
  byId("problem").hidden = false;
}

function restart() {
  requests.abort();
  requests = new AbortController();
  byId("results").ariaBusy = true;
  byId("problem").hidden = true;
}

/** Fills the tables for a position, and asks for its legal moves unless they come with the line. */
async function askAbout(where, hasLegalMoves = false) {
  byId("save").href = `games.pgn${queryOf({ ...where, ...filters() })}`;
  if (!hasLegalMoves) ask("api/line", where).then(({ legal }) => stage.board.allow(legal), complain);
  try {
    const answer = await ask("api/played", { ...where, ...filters(), page: state().page });
    drawOpening(answer, !where.fen);
    drawNotes(answer, Object.values(filters()).some(Boolean));
    drawSpellings(answer, state().color, (name) => visit({ player: `${state().player}; ${name}`, page: null }));
    drawMoves(answer);
    drawGames(answer, (game) => addressWith({ ...where, game, at: null }));
    byId("games").querySelector(`[data-id="${CSS.escape(state().game)}"]`)?.setAttribute("aria-current", "true");
    byId("results").hidden = false;
  } catch (error) {
    if (error.name === "AbortError") return;
    complain(error);
    byId("results").hidden = true;
  }
  byId("results").ariaBusy = false;
}

async function followAddress() {
  const { fen, play, game, at, side } = state();
  const key = JSON.stringify([fen, play, game]);
  restart();
  showFilters();
  stage.board.side = side === "black" ? "black" : "white";
  // After a move, the position is known already, and its games need not wait for the line.
  const isAtEnd = key !== staged.key && !game && !at;
  if (isAtEnd) askAbout({ fen, play }, true);
  if (key !== staged.key) {
    try {
      staged = { key, ...(await ask(game ? `api/game/${encodeURIComponent(game)}` : "api/line", { fen, play })) };
    } catch (error) {
      if (error.name === "AbortError") return;
      // A link with a wrong move, or to a game that is gone, leads as near to its position as it can.
      if (error instanceof TypeError || !(game || fen || play)) return complain(error);
      history.replaceState(null, "", addressWith(game ? { game: null, at: null } : { fen: null, play: null, at: null }));
      await followAddress();
      return complain(error);
    }
    stage.open(Object.assign(document.createElement("template"), { innerHTML: staged.html }).content.firstChild);
    document.body.classList.toggle("has-game", Boolean(game));
    byId("game-actions").hidden = !game;
    byId("save-game").href = `masters/pgn/${encodeURIComponent(game)}`;
  }
  stage.show(stage.nodes[at] ?? stage.nodes[staged.at] ?? stage.nodes.at(-1));
  if (isAtEnd) stage.board.allow(staged.legal);
  else askAbout(position());
}

function visit(changes) {
  const address = addressWith(changes);
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  followAddress();
}

/** A move of the line or game is followed there, and any other starts a new line. */
function play(uci) {
  byId("results").scrollTo(0, 0);
  const next = stage.current.next.find((node) => uciOf(node) === uci);
  if (next) return visit({ at: atOf(next), page: null });
  const { fen, play } = position();
  visit({ fen, play: play ? `${play},${uci}` : uci, game: null, at: null, page: null });
}

async function enter(typed) {
  // No pawn's move starts with one of these letters, so `nf3` can only be the knight's.
  const text = typed.replace(/^[kqrn](?=[a-hx1-8]{2,4}[+#]?$)/, (letter) => letter.toUpperCase());
  try {
    const { fen, moves } = await ask("api/line", { ...position(), text });
    byId("typed").value = "";
    const [before, after] = [position(), { fen, play: moves.join(",") }];
    if (fen === before.fen && moves.length && moves.slice(0, -1).join(",") === before.play) play(moves.at(-1));
    else visit({ ...after, game: null, at: null, page: null });
  } catch (error) {
    complain(error);
    byId("typed").select();
  }
}

function showFilters() {
  const given = filters();
  for (const name of FILTERS) {
    const field = byId("filters").elements[name];
    // What the user is typing stays, unless the address has changed this very filter.
    if (field !== document.activeElement || shownFilters[name] !== given[name]) field.value = given[name] ?? "";
  }
  shownFilters = given;
  byId("filter-count").textContent = Object.values(given).filter(Boolean).join(" · ");
}
let shownFilters = {};

function applyFilters() {
  if (!byId("filters").reportValidity()) return;
  const typed = Object.fromEntries([...new FormData(byId("filters"))].map(([name, value]) => [name, value.trim()]));
  if (queryOf(filters()) !== queryOf({ ...filters(), ...typed })) visit({ ...typed, page: null });
}

const isBusy = () => byId("results").ariaBusy === "true";
const closeGame = () => state().game && visit({ game: null, at: null });
const turnPage = (step) => visit({ page: Number(state().page ?? 1) + step > 1 ? Number(state().page ?? 1) + step : null });

function focusMove(step) {
  const buttons = [...byId("moves").querySelectorAll("tbody button")];
  const place = buttons.indexOf(document.activeElement);
  buttons.at(place < 0 ? Math.min(step, 0) : (place + step) % buttons.length)?.focus();
}

function playChosenMove() {
  const row = document.activeElement.closest("tr[data-uci]") ?? byId("moves").querySelector("tr[data-uci]");
  if (row && !isBusy()) play(row.dataset.uci);
}

const hasAlternatives = () => stage.current.previous?.next.length > 1;
const keys = {
  ...stage.keys,
  ArrowRight: () => (stage.current.next.length && !document.activeElement.closest("#moves") ? stage.keys.ArrowRight() : playChosenMove()),
  ArrowUp: () => (hasAlternatives() ? stage.keys.ArrowUp() : focusMove(-1)),
  ArrowDown: () => (hasAlternatives() ? stage.keys.ArrowDown() : focusMove(1)),
  Escape: () => (replacedMove(stage.current) ? stage.keys.Escape() : closeGame()),
};

function startTyping(key) {
  byId("typed").focus({ preventScroll: true });
  byId("typed").value = key;
}

listenForKeys((key) => stage.current && (keys[key] ?? (/^[a-z0-9]$/i.test(key) && (() => startTyping(key)))));

// While the field is empty, the arrow keys still step through the line.
byId("typed").onkeydown = ({ key, target }) => {
  if (key === "Escape") target.value = "";
  if (target.value || !keys[key]) return;
  target.blur();
  if (key !== "Escape") keys[key]();
};

byId("typing").onsubmit = (event) => {
  event.preventDefault();
  if (byId("typed").value.trim()) enter(byId("typed").value);
};

addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text").trim();
  if (event.target.closest?.("#filters") || byId("typed").value || !text) return;
  event.preventDefault();
  enter(text);
});

byId("results").onclick = (event) => {
  const { uci, id } = event.target.closest("[data-uci]")?.dataset ?? {};
  if (uci === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // Until the answer comes, the rows are those of the position before.
  if (isBusy()) return;
  if (id) visit({ ...position(), game: id, at: null });
  else play(uci);
  scrollTo(0, 0);
};

const pointAt = (target) => stage.board.pointAt(isBusy() ? undefined : target?.closest("#results [data-uci]")?.dataset.uci);
byId("results").onpointerover = (event) => event.pointerType === "mouse" && pointAt(event.target);
byId("results").onpointerleave = () => pointAt();
byId("moves").addEventListener("focusin", (event) => pointAt(event.target));

byId("filters").onchange = applyFilters;
// A colour that is clicked gives the arrow keys back to the board.
byId("color").onclick = ({ target }) => target.control && setTimeout(() => target.control.blur());
byId("filters").oninput = ({ target }) => target.type === "search" && !target.value && applyFilters();
byId("filters").onsubmit = (event) => {
  event.preventDefault();
  applyFilters();
};

const actions = {
  clear: () => visit({ ...Object.fromEntries(FILTERS.map((name) => [name, null])), page: null }),
  "close-game": closeGame,
  "previous-page": () => turnPage(-1),
  "next-page": () => turnPage(1),
  "copy-link": () => copy("The link", location.href),
  "copy-fen": () => copy("The FEN", fenAt(stage.current)),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

// The filters have a column of their own only on a wide screen.
const isWide = matchMedia("(min-width: 72rem) and (min-aspect-ratio: 6/5)");
(isWide.onchange = () => (byId("filtering").open = isWide.matches))();

addEventListener("popstate", followAddress);
followAddress();
