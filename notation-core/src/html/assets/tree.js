
// A game's moves as a tree. Each move's element says what the move changes, so this knows no rule of chess.

/** The start of a game and its moves in written order, each with the move before it and those that can follow. */
function readTree(article, text) {
  const nodes = [{ number: 0, data: article.dataset, next: [], turn: article.dataset.turn, marks: "" }];
  for (const element of text.querySelectorAll("b[data-set]")) {
    const previous = nodes[element.dataset.after ?? nodes.length - 1];
    const node = { number: nodes.length, element, data: element.dataset, previous, next: [], turn: otherSide(previous.turn), marks: "" };
    previous.next.push(node);
    nodes.push(node);
  }
  for (const marks of text.querySelectorAll("figure .marks")) {
    for (const number of marks.closest("figure").dataset.move.split(" ")) nodes[number].marks += marks.innerHTML;
  }
  return nodes;
}

/** The start and the moves that lead from there to a node. */
function pathTo(node) {
  const path = [];
  for (; node; node = node.previous) path.push(node);
  return path.reverse();
}

/** Each square that a node changes, with the letter of its piece or "-". */
const changes = (node) => (node.data.set.match(/.../g) ?? []).map((change) => [change.slice(0, 2), change[2]]);

const piecesAt = (node) => new Map([...new Map(pathTo(node).flatMap(changes))].filter(([, piece]) => piece !== "-"));

/** A move has `data-rest` if FEN's castling rights, en passant square and clock are not what a quiet move leaves. */
function fenAt(node) {
  if (node.data.fen) return node.data.fen;
  const [start, ...moves] = pathTo(node);
  let [, , castling, enPassant, clock, number] = start.data.fen.split(" ");
  for (const move of moves) {
    [castling, enPassant, clock] = move.data.rest?.split(" ") ?? [castling, "-", Number(clock) + 1];
    if (move.turn === "white") number++;
  }
  const pieces = piecesAt(node);
  const ranks = [..."87654321"].map((rank) => [...FILES].map((file) => pieces.get(file + rank) ?? " ").join(""));
  return [ranks.join("/").replace(/ +/g, (empty) => empty.length), node.turn[0], castling, enPassant, clock, number].join(" ");
}

/** A move with its number, which the text leaves out where Black's move comes straight after White's. */
function nameOf({ element, previous }) {
  const number = /\d[.…]/.test(element.textContent) ? "" : `${previous.element.textContent.match(/(\d+)\./)[1]}…`;
  return number + element.textContent;
}

/** The move whose place a node's variation takes; undefined in the main line. */
function replacedMove(node) {
  return pathTo(node).findLast((step) => step.previous && step.previous.next[0] !== step)?.previous.next[0];
}
