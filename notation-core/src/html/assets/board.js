// The board: it draws a position, and lets the user move pieces by dragging, by tapping or with the keyboard.
// It knows no rule of chess. It is told which moves are legal.

const otherSide = (side) => (side === "white" ? "black" : "white");
const sideOf = (piece) => (piece < "a" ? "white" : "black");
const drawPiece = (piece, [x, y]) => `<use href="#${piece}" x="${x}" y="${y}"/>`;
const drawSquare = (name, corner) => `<path class="${name}" d="M${corner}h100v100h-100z"/>`;
const drawDisc = (name, [x, y], radius) => `<circle class="${name}" cx="${x + 50}" cy="${y + 50}" r="${radius}"/>`;

const FILES = "abcdefgh";
const CURSOR_STEPS = { ArrowLeft: [-100, 0], ArrowRight: [100, 0], ArrowUp: [0, -100], ArrowDown: [0, 100] };

/**
 * Reads a list such as "e2e4 e1g1=h1 a1a8# N@f3". A move has its UCI, then any second square on which it may be dropped,
 * and "#" if it mates. A piece in hand stands on a square of its own, such as "N@".
 */
const readLegalMoves = (list) =>
  [...list.matchAll(/((\S\S)(\w\d)(\w?))(?:=(\w\d))?(#?)/g)].map(([, uci, from, to, promotion, other, mate]) => (
    { uci, from, to, promotion, targets: other ? [to, other] : [to], isMate: mate !== "" }
  ));

class Board {
  /** The side at the bottom. */
  side = "white";

  #svg;
  #onMove;
  #position = { pieces: new Map() };
  #legal = [];
  #chosen;
  #drag;
  /** The moves among which the user is to choose a new piece. */
  #promotions = [];
  #pointer;
  #cursor = [400, 600];

  /** `onMove` gets each legal move that the user makes. The piece stays on its new square until the next `show`. */
  constructor(svg, onMove) {
    this.#svg = svg;
    this.#onMove = onMove;
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#follow(event);
    svg.onpointerup = (event) => this.#release(event);
    svg.onpointercancel = () => this.#choose();
    svg.onkeydown = (event) => this.#type(event);
    // Only the Tab key gives it the focus, since the arrow keys then move its cursor.
    svg.onmousedown = (event) => event.preventDefault();
    // A finger that has taken a piece does not scroll the page.
    svg.addEventListener("touchstart", (event) => this.#drag && event.cancelable && event.preventDefault(), { passive: false });
  }

  get isMovable() {
    return this.#legal.length > 0;
  }

  /** `pieces` maps squares to FEN's letters. `marks` is SVG, drawn as the side `marksSide` sees the board. */
  show({ pieces, moved = [], check, hand, turn, marks, marksSide }) {
    const before = this.#position.pieces;
    this.#position = { pieces, moved, check, hand, turn, marks, marksSide };
    this.#pointer = undefined;
    this.allow();
    this.#choose();
    this.#slideFrom(before);
  }

  /** Lets the user make the moves of a list, until the next `show`. */
  allow(list = "") {
    this.#legal = readLegalMoves(list);
    this.#svg.classList.toggle("movable", this.isMovable);
    if (this.isMovable) this.#svg.setAttribute("tabindex", 0);
  }

  turn() {
    this.side = otherSide(this.side);
    this.#draw();
  }

  /** Draws a faint arrow for a move, or takes it away. */
  pointAt(uci) {
    this.#pointer = uci;
    if (!this.#drag) this.#draw();
  }

  #corner(square) {
    if (square[1] === "@") {
      const { turn } = this.#position;
      return [this.#inHand(turn).findIndex((piece) => piece.toUpperCase() === square[0]) * 160, turn === this.side ? 800 : -100];
    }
    const [x, y] = [FILES.indexOf(square[0]) * 100, (8 - square[1]) * 100];
    return this.side === "white" ? [x, y] : [700 - x, 700 - y];
  }

  #squareAt([x, y]) {
    const isThere = ([left, top]) => x >= left && x < left + 100 && y >= top && y < top + 100;
    const squares = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));
    return [...squares, ...this.#legal.map((move) => move.from)].find((square) => isThere(this.#corner(square)));
  }

  #pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#svg.getScreenCTM().inverse());
    return [x, y];
  }

  #inHand(side) {
    return [...new Set(this.#position.hand)].filter((piece) => sideOf(piece) === side);
  }

  #pieceOn(square) {
    const [x, y] = this.#corner(square);
    return this.#svg.querySelector(`use[x="${x}"][y="${y}"]`);
  }

  /** The new pieces stand in a column from the pawn's last square. */
  #promotionCorner(index) {
    const [x, y] = this.#corner(this.#promotions[0].to);
    return [x, y === 0 ? index * 100 : y - index * 100];
  }

  #choose(square, promotions = []) {
    [this.#chosen, this.#promotions, this.#drag] = [square, promotions, undefined];
    this.#draw();
  }

  /** A tap or a key at a point of the board. Says whether it took up a piece. */
  #touch(point, isDropped = false) {
    const square = this.#squareAt(point);
    const picked = this.#promotions.filter((_, index) => this.#squareAt(this.#promotionCorner(index)) === square);
    const moves = this.#legal.filter((move) => move.from === this.#chosen && move.targets.includes(square));
    // In Chess960, a step of the king and castling can end on one square. The rook's square then castles.
    const plain = moves.filter((move) => move.targets.at(-1) === square);
    const meant = this.#promotions.length ? picked : plain.length ? plain : moves;
    if (meant.length === 1) this.#play(meant[0], isDropped);
    else if (meant.length > 1) this.#choose(this.#chosen, meant.sort((a, b) => "qnrbk".indexOf(a.promotion) - "qnrbk".indexOf(b.promotion)));
    else this.#choose(!isDropped && this.#legal.some((move) => move.from === square) ? square : undefined);
    return meant.length === 0 && this.#chosen !== undefined;
  }

  #play(move, isDropped) {
    const before = this.#position.pieces;
    const pieces = new Map(before);
    if (pieces.delete(move.from)) pieces.set(move.to, before.get(move.from));
    this.#position = { ...this.#position, pieces, moved: [move.from, move.to], check: undefined, marks: undefined };
    this.allow();
    this.#choose();
    if (!isDropped) this.#slideFrom(before);
    this.#onMove(move);
  }

  #press(event) {
    // Otherwise the next keys would still go to the field that was last typed in.
    document.activeElement.closest("input")?.blur();
    if (event.button !== 0 || !this.isMovable) return;
    const [point, chosen] = [this.#pointOf(event), this.#chosen];
    if (!this.#touch(point)) return;
    this.#drag = { start: point, wasChosen: chosen === this.#chosen };
    this.#svg.setPointerCapture(event.pointerId);
  }

  #follow(event) {
    if (!this.#drag) return;
    const [[x, y], [startX, startY], [left, top]] = [this.#pointOf(event), this.#drag.start, this.#corner(this.#chosen)];
    if (!this.#drag.piece && Math.hypot(x - startX, y - startY) < 12) return;
    this.#drag.piece ??= this.#svg.appendChild(this.#pieceOn(this.#chosen));
    this.#drag.piece.setAttribute("transform", `translate(${x - 50 - left} ${y - 50 - top})`);
  }

  #release(event) {
    if (!this.#drag) return;
    const point = this.#pointOf(event);
    if (this.#squareAt(point) !== this.#chosen) this.#touch(point, true);
    else this.#choose(this.#drag.wasChosen ? undefined : this.#chosen);
  }

  #type(event) {
    if (!this.isMovable) return;
    const step = CURSOR_STEPS[event.key];
    if (step) this.#cursor = this.#cursor.map((place, axis) => Math.min(700, Math.max(0, place + step[axis])));
    else if (event.key === "Enter" || event.key === " ") this.#touch(this.#cursor);
    else return;
    if (step) this.#draw();
    event.preventDefault();
    event.stopPropagation();
  }

  /** Slides each piece that has come from the square that its like has left, unless many moves were jumped. */
  #slideFrom(before) {
    const missing = (ours, theirs) => [...ours].filter(([square, piece]) => theirs.get(square) !== piece);
    const [come, gone] = [missing(this.#position.pieces, before), missing(before, this.#position.pieces)];
    if (come.length > 2 || matchMedia("(prefers-reduced-motion)").matches) return;
    for (const [square, piece] of come) {
      const [origin] = gone.find(([, other]) => other === piece) ?? [square];
      const [[x, y], [left, top]] = [this.#corner(origin), this.#corner(square)];
      const transform = [`translate(${x - left}px, ${y - top}px)`, "none"];
      this.#pieceOn(square).animate({ transform }, { duration: 150, easing: "ease-out" });
    }
  }

  #draw() {
    const { pieces, moved = [], check, hand, turn, marks, marksSide } = this.#position;
    const at = (square) => this.#corner(square);
    const targets = new Set(this.#legal.filter((move) => move.from === this.#chosen).flatMap((move) => move.targets));
    const parts = [
      `<use href="#squares"/>`,
      this.#drawCoordinates(),
      hand === undefined ? "" : this.#drawHand(this.side, 800) + this.#drawHand(otherSide(this.side), -100),
      ...[...new Set(moved)].filter((square) => square[1] !== "@").map((square) => drawSquare("moved", at(square))),
      this.#chosen ? drawSquare("chosen", at(this.#chosen)) : "",
      check ? drawDisc("check", at(check), 40) : "",
      ...[...targets].map((square) => (pieces.has(square) ? drawDisc("capture", at(square), 45) : drawDisc("chosen", at(square), 14))),
      ...[...pieces].map(([square, piece]) => drawPiece(piece, at(square))),
      marks ? `<g class="marks" transform="rotate(${this.side === marksSide ? 0 : 180} 400 400)">${marks}</g>` : "",
      this.#pointer ? this.#drawPointer(at(this.#pointer.slice(0, 2)), at(this.#pointer.slice(2, 4))) : "",
      this.#promotions.length ? `<path class="veil" d="M0 0h800v800H0z"/>` : "",
      ...this.#promotions.map(({ promotion }, index) => {
        const corner = this.#promotionCorner(index);
        return drawDisc("choice", corner, 49) + drawPiece(turn === "white" ? promotion.toUpperCase() : promotion, corner);
      }),
      drawSquare("cursor", this.#cursor),
    ];
    this.#svg.setAttribute("viewBox", hand === undefined ? "0 0 800 800" : "-100 -100 1000 1000");
    this.#svg.innerHTML = parts.join("");
  }

  #drawCoordinates() {
    const labels = [...FILES].map((file, index) => {
      const [x, y] = this.#corner(file + (index + 1));
      const shade = (place) => `coordinate ${place % 200 ? "dark" : "light"}`;
      return `<text class="${shade(x)}" x="${x + 4}" y="795">${file}</text><text class="${shade(y)}" x="784" y="${y + 20}">${index + 1}</text>`;
    });
    return labels.join("");
  }

  #drawHand(side, y) {
    const pieces = this.#inHand(side).map((piece, index) => {
      const count = this.#position.hand.split(piece).length - 1;
      return `${drawPiece(piece, [index * 160, y])}<text class="count" x="${index * 160 + 92}" y="${y + 86}">${count}</text>`;
    });
    return `<path class="choice" d="M0 ${y}h800v100H0z"/>${pieces.join("")}`;
  }

  #drawPointer([x, y], [toX, toY]) {
    const [tip, angle] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
    const outline = `M0-8H${tip - 42}V-26L${tip} 0L${tip - 42} 26V8H0a8 8 0 0 1 0-16z`;
    return `<path class="pointer" d="${outline}" transform="translate(${x + 50} ${y + 50}) rotate(${angle})"/>`;
  }
}
