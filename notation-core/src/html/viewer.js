// Shows one game of the document at a time, beside the board. The document stays as it is, for printing.

const byId = (id) => document.getElementById(id);
const articles = [...document.querySelectorAll("main > article")];
const links = [...document.querySelectorAll("#list a")];
const [text, pane] = [byId("text"), byId("pane")];

let index = -1;
let nodes = [];
let current;
let viewer;

const copyOf = (element) => [...element.children].map((child) => child.cloneNode(true));
const solution = () => byId(`solution-${index + 1}`);

/** A long page keeps most of its games as text, until they are shown or printed. */
function unpack(article) {
  const packed = article.querySelector("noscript");
  if (packed) packed.outerHTML = packed.textContent;
}

function openGame(wanted) {
  links[index]?.removeAttribute("aria-current");
  index = wanted;
  links[index].setAttribute("aria-current", "true");
  links[index].scrollIntoView({ block: "nearest" });
  byId("show-list").textContent = `${index + 1} / ${articles.length}`;
  byId("previous-game").disabled = neighbour(-1) < 0;
  byId("next-game").disabled = neighbour(1) < 0;
  byId("reveal").hidden = !solution();
  viewer = articles[index].dataset.viewer;
  byId("stage").hidden = !viewer;
  unpack(articles[index]);
  text.className = articles[index].className;
  text.replaceChildren(...copyOf(articles[index]));
  nodes = readTree(articles[index], text);
  goTo(nodes[0]);
}

function openGameOfAddress() {
  const wanted = Number(location.hash.match(/^#(?:game|solution)-(\d+)$/)?.[1]) - 1;
  const place = articles[wanted] ? wanted : 0;
  if (place !== index) openGame(place);
}

/** The address follows, but its event comes too late for a second key that is pressed at once. */
function openNeighbour(step) {
  const place = neighbour(step);
  if (place < 0) return;
  links[place].click();
  openGame(place);
}

/** The place of the game before or after this one, of those that the search leaves in the list; -1 if there is none. */
function neighbour(step) {
  let place = index + step;
  while (links[place]?.parentNode.hidden) place += step;
  return links[place] ? place : -1;
}

function showList(isShown) {
  document.body.classList.toggle("listing", isShown);
  byId("show-list").setAttribute("aria-expanded", isShown);
  if (isShown) links[index].scrollIntoView({ block: "center" });
}

function revealSolution() {
  if (byId("reveal").hidden) return;
  byId("reveal").hidden = true;
  text.append(solution().querySelector(".moves").cloneNode(true));
  nodes = readTree(articles[index], text);
  goTo(nodes[0].next[0] ?? nodes[0]);
}

function goTo(node) {
  if (!node || !viewer) return;
  current?.element?.removeAttribute("aria-current");
  current = node;
  node.element?.setAttribute("aria-current", "true");
  drawBoard(byId("board"), node, viewer, articles[index].dataset.viewer);
  byId("first").disabled = byId("back").disabled = !node.previous;
  byId("last").disabled = byId("forward").disabled = node.next.length === 0;
  showStatus(node);
  keepInView(node.element);
}

/** A move with its number, which the text leaves out where Black's move comes straight after White's. */
function nameOf({ element, previous }) {
  const number = /\d[.…]/.test(element.textContent) ? "" : `${previous.element.textContent.match(/(\d+)\./)[1]}…`;
  return number + element.textContent;
}

/** Under the board: the move and its clock, and a button for each way to go on if there are several. */
function showStatus(node) {
  const label = document.createElement("span");
  label.textContent = node.element ? [nameOf(node), node.element.title].filter(Boolean).join(" · ") : "";
  const choices = node.next.map((next) => {
    const button = document.createElement("button");
    button.textContent = nameOf(next);
    button.onclick = () => goTo(next);
    return button;
  });
  byId("status").replaceChildren(label, ...(choices.length > 1 ? choices : []));
}

/** Leaves room below the move, where its comment is. */
function keepInView(element) {
  if (!element) return pane.scrollTo(0, 0);
  const below = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (below < 0 || below > pane.clientHeight * 0.6) pane.scrollBy(0, below - pane.clientHeight * 0.2);
}

function endOfLine(node) {
  while (node?.next.length) node = node.next[0];
  return node;
}

function alternative(step) {
  const choices = current?.previous?.next ?? [];
  return choices[(choices.indexOf(current) + step + choices.length) % choices.length];
}

const actions = {
  first: () => goTo(nodes[0]),
  back: () => goTo(current?.previous),
  forward: () => goTo(current?.next[0]),
  last: () => goTo(endOfLine(current)),
  flip() {
    viewer &&= otherSide(viewer);
    goTo(current);
  },
  "previous-game": () => openNeighbour(-1),
  "next-game": () => openNeighbour(1),
  "show-list": () => showList(!document.body.classList.contains("listing")),
  reveal: revealSolution,
  print: () => print(),
};

const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.last,
  ArrowUp: () => goTo(alternative(-1)),
  ArrowDown: () => goTo(alternative(1)),
  f: actions.flip,
  p: actions["previous-game"],
  n: actions["next-game"],
  s: revealSolution,
  Escape: () => showList(false),
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
  event.preventDefault();
  action();
});

text.onclick = (event) => {
  const element = event.target.closest("b");
  goTo(element && nodes.find((node) => node.element === element));
};

byId("board").onclick = (event) => {
  const { left, width } = byId("board").getBoundingClientRect();
  (event.clientX < left + width / 2 ? actions.back : actions.forward)();
};

byId("list").onclick = (event) => {
  if (event.target.closest("a")) showList(false);
};

// Letter case and accents do not count in a search.
const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let headings;

byId("search").oninput = () => {
  headings ??= articles.map((article) => folded([...article.firstChild.children].map((part) => part.textContent).join(" ")));
  const words = folded(byId("search").value).split(/\s+/);
  links.forEach((link, place) => (link.parentNode.hidden = !words.every((word) => headings[place].includes(word))));
  byId("previous-game").disabled = neighbour(-1) < 0;
  byId("next-game").disabled = neighbour(1) < 0;
};

const legend = document.querySelector("body > .legend");
if (legend) byId("help").append(legend.cloneNode(true));
addEventListener("beforeprint", () => articles.forEach(unpack));
addEventListener("hashchange", openGameOfAddress);
openGameOfAddress();
