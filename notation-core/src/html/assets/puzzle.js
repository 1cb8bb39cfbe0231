
// Solving a puzzle on the board. The solution's elements list the legal moves, and mark the right ones.

/** How long the board shows the solver's move, in milliseconds, before the reply or before it is taken back. */
const PAUSE = 450;

class Puzzle {
  isRevealed = false;

  #stage;
  #found;
  #timer;
  #onChange;

  /** The stage has the solution open. `reached` is the move up to which it is solved already. */
  constructor(stage, reached, onChange) {
    this.#stage = stage;
    this.#onChange = onChange;
    this.#found = new Set([...pathTo(reached), ...(reached.data.legal ? [] : reached.next.slice(0, 1))]);
    byId("text").lastChild.hidden = true;
    byId("reveal").hidden = false;
    this.#say("", stage.nodes[0].data.legal ? "Move a piece." : "");
  }

  isOpen(node) {
    return this.isRevealed || this.#found.has(node);
  }

  /** Lets the solver move if it is their turn, and drops a reply that was still to come. */
  resume() {
    clearTimeout(this.#timer);
    this.#stage.board.allow(this.isRevealed ? "" : this.#stage.current.data.legal);
  }

  reveal(words = "") {
    this.isRevealed = true;
    byId("text").lastChild.hidden = false;
    byId("reveal").hidden = true;
    this.#say("right", words);
    this.resume();
    this.#onChange();
  }

  tryMove({ uci, isMate }) {
    const { current } = this.#stage;
    const isRight = (node) => "right" in node.data;
    const listed = current.next.find((node) => node.data.uci === uci);
    if (listed && isRight(listed)) return this.#goOn(listed);
    if (isMate) return this.reveal("Solved: that is mate too.");
    // A puzzle may name only the moves to avoid.
    if (!listed && !current.next.some(isRight)) return this.reveal("Solved: you avoided the mistake.");
    this.#say("wrong", "That is not it. Try again.");
    this.#timer = setTimeout(() => this.#stage.step(current), PAUSE);
  }

  #goOn(node) {
    const [reply] = node.next;
    this.#found.add(node).add(reply);
    if (reply?.next.length) this.#say("right", "Right. Keep going.");
    else this.reveal("Solved!");
    this.#stage.step(node, { scrolls: false });
    this.#timer = setTimeout(() => this.#stage.step(reply, { scrolls: false }), PAUSE);
  }

  #say(className, textContent) {
    Object.assign(byId("verdict"), { className, textContent });
  }
}
