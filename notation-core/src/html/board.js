// Draws the board to step through. It knows no rule of chess: each move's element says what changes.

const otherSide = (side) => (side === "white" ? "black" : "white");

/** The start of a game and its moves, each with the move before it and those that can follow. */
function readTree(article, text) {
  const nodes = [{ data: article.dataset, next: [], turn: article.dataset.turn }];
  for (const element of text.querySelectorAll("b[data-set]")) {
    const previous = nodes[element.dataset.after ?? nodes.length - 1];
    const node = { element, data: element.dataset, previous, next: [], turn: otherSide(previous.turn) };
    previous.next.push(node);
    nodes.push(node);
  }
  for (const marks of text.querySelectorAll("figure .marks")) {
    nodes[marks.closest("figure").dataset.move].marks = marks.innerHTML;
  }
  return nodes;
}

/** Each square that a node changes, with the letter of its piece or "-". */
const changes = (node) => (node.data.set.match(/.../g) ?? []).map((change) => [change.slice(0, 2), change[2]]);

function piecesAt(node) {
  const latest = new Map();
  for (; node; node = node.previous) {
    for (const [square, piece] of changes(node)) {
      if (!latest.has(square)) latest.set(square, piece);
    }
  }
  return [...latest].filter(([, piece]) => piece !== "-");
}

const drawPiece = (piece, [x, y]) => `<use href="#${piece}" x="${x}" y="${y}"/>`;

function drawHand(hand, side, y) {
  const kinds = [...new Set(hand.match(side === "white" ? /[A-Z]/g : /[a-z]/g))];
  const pieces = kinds.map((piece, index) => {
    const count = `<text class="count" x="${index * 160 + 92}" y="${y + 86}">${hand.split(piece).length - 1}</text>`;
    return drawPiece(piece, [index * 160, y]) + count;
  });
  return `<path class="light" d="M0 ${y}h800v100H0z"/>${pieces.join("")}`;
}

/** `author` is the side from which the game's diagrams, and so its marks, were drawn. */
function drawBoard(svg, node, viewer, author) {
  const corner = (square) => {
    const [x, y] = ["abcdefgh".indexOf(square[0]) * 100, (8 - square[1]) * 100];
    return viewer === "white" ? [x, y] : [700 - x, 700 - y];
  };
  const { check, hand } = node.data;
  const parts = [`<use href="#board-${viewer}"/>`];
  for (const [square] of new Map(node.previous ? changes(node).slice(0, 2) : [])) {
    parts.push(`<path class="moved" d="M${corner(square)}h100v100h-100z"/>`);
  }
  if (check) parts.push(`<circle class="check" cx="50" cy="50" r="48" transform="translate(${corner(check)})"/>`);
  parts.push(...piecesAt(node).map(([square, piece]) => drawPiece(piece, corner(square))));
  if (node.turn) parts.push(`<circle class="turn ${node.turn}" cx="825" cy="${node.turn === viewer ? 784 : 16}" r="14"/>`);
  if (hand !== undefined) parts.push(drawHand(hand, viewer, 846), drawHand(hand, otherSide(viewer), -110));
  if (node.marks) parts.push(`<g class="marks" transform="rotate(${viewer === author ? 0 : 180} 400 400)">${node.marks}</g>`);
  svg.setAttribute("viewBox", hand === undefined ? "-40 -6 884 848" : "-40 -112 884 1060");
  svg.innerHTML = parts.join("");
}
