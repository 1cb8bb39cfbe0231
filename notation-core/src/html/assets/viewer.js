
// Shows one game of the document at a time, beside the board. The document stays as it is, for printing.
// The address names the game and the move: #game-3/12, or #solution-3/2 where a solution is shown, or #list.

const articles = [...document.querySelectorAll("main > article")];
const links = [...document.querySelectorAll("#list a")];
const isSheet = document.body.classList.contains("sheet");
const solutionOf = (place) => byId(`solution-${place + 1}`);
const listed = () => [...links.keys()].filter((place) => !links[place].parentNode.hidden);

let index = -1;
let puzzle;
let search;
/** The games that a button is printing. */
let toPrint;

const stage = new Stage({
  onStep() {
    puzzle?.resume();
    remember();
  },
  onMove: (move) => puzzle.tryMove(move),
});
stage.isOpen = (node) => puzzle?.isOpen(node) ?? true;

/** A long page keeps most of its games as text, until they are shown or printed. */
function unpack(article) {
  const packed = article.querySelector("noscript");
  if (packed) packed.outerHTML = packed.textContent;
}

function openGame(place, move = 0) {
  const [article, solution] = [articles[place], solutionOf(place)?.querySelector(".moves")];
  puzzle?.resume();
  if (place !== index) stage.board.side = article.dataset.viewer ?? "white";
  links[index]?.removeAttribute("aria-current");
  index = place;
  links[index].setAttribute("aria-current", "true");
  links[index].scrollIntoView({ block: "nearest" });
  byId("show-list").textContent = `${index + 1} / ${articles.length}`;
  byId("solving").hidden = !solution;
  byId("copy-fen").hidden = !article.dataset.viewer;
  showNeighbours();
  unpack(article);
  stage.open(article, ...(solution ? [solution] : []));
  const node = stage.nodes[move] ?? stage.nodes[0];
  puzzle = solution && new Puzzle(stage, node, remember);
  stage.show(node);
  puzzle?.resume();
}

function address() {
  const move = stage.current?.number ? `/${stage.current.number}` : "";
  return `#${puzzle?.isRevealed ? "solution" : "game"}-${index + 1}${move}`;
}

function remember() {
  showList(false);
  replaceAddress(address());
}

/** With no game named, a small screen starts at the list, so that Back returns there. */
function followAddress() {
  const [, kind, number, move] = location.hash.match(/^#(game|solution)-(\d+)(?:\/(\d+))?$/) ?? [];
  const isNamed = number - 1 in articles;
  showList(!isNamed && articles.length > 1 && (!isSheet || location.hash === "#list"));
  if (isNamed) openGame(number - 1, move);
  else if (index < 0) openGame(0);
  if (isNamed && kind === "solution" && puzzle) {
    puzzle.reveal();
    stage.show(stage.current);
  }
}

function visit(hash) {
  history.pushState(null, "", hash);
  followAddress();
}

/** The place of the game before or after this one, of those that the search leaves in the list; -1 if there is none. */
function neighbour(step) {
  let place = index + step;
  while (links[place]?.parentNode.hidden) place += step;
  return links[place] ? place : -1;
}

function showNeighbours() {
  byId("previous-game").disabled = neighbour(-1) < 0;
  byId("next-game").disabled = neighbour(1) < 0;
}

function openNeighbour(step) {
  if (neighbour(step) < 0) return;
  openGame(neighbour(step));
  remember();
}

function showList(isShown) {
  document.body.classList.toggle("listing", isShown);
  byId("show-list").setAttribute("aria-expanded", isShown);
  if (isShown) links[index]?.scrollIntoView({ block: "center" });
}

function revealSolution() {
  if (!puzzle || puzzle.isRevealed) return;
  puzzle.reveal();
  stage.step(stage.current.next[0]);
}

function runSearch() {
  const query = byId("search").value;
  if (query || search) (search ??= new Search(articles)).run(query).forEach((isFound, place) => (links[place].parentNode.hidden = !isFound));
  const [count, kind] = [listed().length, isSheet ? "puzzle" : "game"];
  byId("found").textContent = count ? `${count.toLocaleString("en")} ${kind}${count > 1 ? "s" : ""}` : `No ${kind} matches`;
  byId("print-list").disabled = byId("save-list").disabled = count === 0;
  showNeighbours();
}

function save(places, suffix) {
  const texts = places.map((place) => JSON.parse(articles[place].querySelector(".pgn").textContent));
  const href = URL.createObjectURL(new Blob(texts, { type: "application/x-chess-pgn" }));
  element("a", { href, download: `${document.title.slice(0, 80)}${suffix}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function printGames(places) {
  toPrint = places;
  print();
}

/** The browser's own command prints the search's games, or a whole sheet of puzzles, or else the open game. */
addEventListener("beforeprint", () => {
  const takesList = (isSheet || byId("search").value.trim()) && listed().length > 0;
  const places = new Set(toPrint ?? (takesList ? listed() : [index]));
  articles.forEach((article, place) => {
    if (places.has(place)) unpack(article);
    for (const part of [article, solutionOf(place)]) part?.classList.toggle("unprinted", !places.has(place));
  });
});
addEventListener("afterprint", () => (toPrint = undefined));

const actions = {
  "previous-game": () => openNeighbour(-1),
  "next-game": () => openNeighbour(1),
  "show-list": () => (document.body.classList.contains("listing") ? visit(address()) : visit("#list")),
  reveal: revealSolution,
  "copy-link": () => copy("The link", new URL(address(), location).href),
  "copy-fen": () => copy("The FEN", fenAt(stage.current)),
  "save-game": () => save([index], articles.length > 1 ? ` ${index + 1}` : ""),
  "save-list": () => save(listed(), ""),
  "print-game": () => printGames([index]),
  "print-list": () => printGames(listed()),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

const keys = { ...stage.keys, P: actions["previous-game"], N: actions["next-game"], S: revealSolution };
listenForKeys((key) => {
  const action = keys[key] ?? keys[key.toUpperCase()];
  // Where the list hides the board, the arrow keys scroll the list.
  return byId("pane").offsetParent || /^[np]$/i.test(key) ? action : undefined;
});

// Where no piece is to be moved, the halves of the board are the buttons for back and forward.
byId("board").onclick = (event) => {
  const { left, width } = byId("board").getBoundingClientRect();
  if (!puzzle) byId(event.clientX < left + width / 2 ? "back" : "forward").click();
};

byId("list").onclick = (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.hash);
};

const legend = document.querySelector("body > .legend");
if (legend) byId("help").append(legend.cloneNode(true));
byId("search").oninput = runSearch;
addEventListener("popstate", followAddress);
followAddress();
runSearch();
