
// The stage steps through one game: it keeps the board, the players, the buttons and the text at the same move.

const byId = (id) => document.getElementById(id);

/** An element with properties and children. Strings among the children stay text. */
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

class Stage {
  nodes = [];
  current;
  /** Whether the user may see a move. A puzzle hides those that are not yet found. */
  isOpen = () => true;

  #text = byId("text");
  #article;
  #players = {};
  #onStep;
  #onFlip;

  /** `onStep` is called when the user goes to another move of the game, and `onMove` when they move a piece. */
  constructor({ onStep, onMove, onFlip }) {
    this.board = new Board(byId("board"), onMove);
    [this.#onStep, this.#onFlip] = [onStep, onFlip];
    const actions = {
      first: () => this.step(this.nodes[0]),
      back: () => this.step(this.current?.previous),
      forward: () => this.step(this.#after(this.current)[0]),
      last: () => this.step(this.#endOfLine()),
      flip: () => this.flip(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    this.keys = {
      Home: actions.first,
      ArrowLeft: actions.back,
      ArrowRight: actions.forward,
      End: actions.last,
      ArrowUp: () => this.step(this.#alternative(-1)),
      ArrowDown: () => this.step(this.#alternative(1)),
      Escape: () => this.step(replacedMove(this.current)),
      F: actions.flip,
    };
    // The text does not scroll for a move that is tapped, or the next tap would land on another.
    this.#text.onclick = (event) => {
      const tapped = event.target.closest("b");
      this.step(tapped && this.nodes.find((node) => node.element === tapped), { scrolls: false });
    };
  }

  /** Shows a copy of an article's text, and of any further moves such as a solution. Call `show` next. */
  open(article, ...more) {
    this.#article = article;
    this.#text.className = article.className;
    this.#text.replaceChildren(...[...article.children, ...more].map((child) => child.cloneNode(true)));
    const [white, black] = ["white", "black"].map((side) => article.querySelector(`header .player.${side}`));
    this.#players = { white, black };
    byId("stage").hidden = !article.dataset.viewer;
    this.nodes = article.dataset.viewer ? readTree(article, this.#text) : [];
    this.current = undefined;
  }

  /** Goes to a move as the user does. */
  step(node, options) {
    if (!node) return;
    this.show(node, options);
    this.#onStep(node);
  }

  show(node, { scrolls = true } = {}) {
    if (!node) return;
    this.current?.element?.removeAttribute("aria-current");
    this.current = node;
    node.element?.setAttribute("aria-current", "true");
    const { turn, marks, data: { check, hand } } = node;
    const moved = node.previous ? changes(node).slice(0, 2).map(([square]) => square) : [];
    this.board.show({ pieces: piecesAt(node), moved, check, hand, turn, marks, marksSide: this.#article.dataset.viewer });
    byId("first").disabled = byId("back").disabled = !node.previous;
    byId("last").disabled = byId("forward").disabled = this.#after(node).length === 0;
    this.#showSeats();
    this.#showStatus();
    if (scrolls) this.#keepInView(node.element);
  }

  flip() {
    if (!this.current) return;
    this.board.turn();
    this.#showSeats();
    this.#onFlip?.();
  }

  #after(node) {
    return node?.next.filter(this.isOpen) ?? [];
  }

  #endOfLine() {
    let node = this.current;
    while (this.#after(node).length) [node] = this.#after(node);
    return node;
  }

  #alternative(step) {
    const choices = this.#after(this.current?.previous);
    return choices[(choices.indexOf(this.current) + step + choices.length) % choices.length];
  }

  #showSeats() {
    for (const [id, side] of [["near-seat", this.board.side], ["far-seat", otherSide(this.board.side)]]) {
      byId(id).className = `seat ${side}${side === this.current.turn ? " to-move" : ""}`;
      byId(id).replaceChildren(this.#players[side]?.cloneNode(true) ?? (side === "white" ? "White" : "Black"));
    }
  }

  /** Under the board: the move and its clock, and a button for each way to go on if there are several. */
  #showStatus() {
    const node = this.current;
    const label = node.element ? [nameOf(node), node.element.title].filter(Boolean).join(" · ") : "";
    const button = (words, target) => element("button", { onclick: () => this.step(target) }, words);
    const choices = this.#after(node).length > 1 ? this.#after(node).map((next) => button(nameOf(next), next)) : [];
    const replaced = replacedMove(node);
    const exit = replaced && this.isOpen(replaced) ? [Object.assign(button("↩", replaced), { title: "Leave the variation (Esc)" })] : [];
    byId("status").replaceChildren(element("span", {}, label), ...choices, ...exit);
  }

  /** Scrolls the text's own box and never the page. It leaves room below the move, where its comment is. */
  #keepInView(move) {
    let box = this.#text;
    while (box && getComputedStyle(box).overflowY !== "auto") box = box.parentElement;
    if (!box || !move?.offsetParent) return box?.scrollTo(0, 0);
    const below = move.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (below < 0 || below > box.clientHeight * 0.6) box.scrollBy(0, below - box.clientHeight * 0.2);
  }
}

let isKeyHeld = false;
let heldAddress;

/** Runs the action that `actionOf` gives for a key, unless the user is typing in a field. */
function listenForKeys(actionOf) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.("input, select")) return;
    const action = actionOf(event.key);
    if (!action) return;
    event.preventDefault();
    isKeyHeld = event.repeat;
    action();
  });
  addEventListener("keyup", () => {
    isKeyHeld = false;
    if (heldAddress) replaceAddress(heldAddress);
  });
}

/** Browsers refuse to change the address as often as a held key repeats, so it then waits for the key's release. */
function replaceAddress(address) {
  heldAddress = isKeyHeld ? address : undefined;
  if (!isKeyHeld) history.replaceState(history.state, "", address);
}

let toastTimer;

function toast(words) {
  byId("toast").textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 1800);
}

/** A page that is not served securely has no clipboard, and offers the text to be copied by hand. */
async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} is copied`);
  } catch {
    prompt(what, text);
  }
}
