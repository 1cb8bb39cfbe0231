
// Finds games by the words of their headings.

/** The letters that Unicode does not split into a plain letter and an accent. */
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/** The words of a text without letter case and accents, so that Hübner, Huebner and HUBNER agree. */
function wordsOf(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/\p{M}|['’]/gu, "").replace(/./g, (letter) => PLAIN[letter] ?? letter);
  // A round and its number are one word, so that "round 3" does not find a 3 in a date.
  return plain.replace(/([aou])e/g, "$1").replace(/\bround 0*(?=\d)/g, "round").match(/[\p{L}\p{N}]+/gu) ?? [];
}

function readHeading(article) {
  const header = article.querySelector("header");
  // Initials may be run together, as in Petrosian,TL.
  const parted = (name) => name.replace(/(?<=,\s*)\p{Lu}{2,3}$/u, (initials) => [...initials].join(" "));
  return {
    text: wordsOf([...header.children].map((part) => part.textContent).join(" ")).join(" "),
    players: [...header.querySelectorAll(".player bdi")].map((name) => wordsOf(parted(name.textContent))),
    details: wordsOf(header.querySelector(".details").textContent),
  };
}

class Search {
  #headings;
  /** The words of events, places and openings, which are not taken for a given name. */
  #details;

  constructor(articles) {
    this.#headings = articles.map(readHeading);
    const names = new Set(this.#headings.flatMap(({ players }) => players.flat()));
    this.#details = new Set(this.#headings.flatMap(({ details }) => details).filter((word) => !names.has(word)));
  }

  /** For each game, whether it has every word. Beside a family name, "Richard" also finds the initial R. */
  run(query) {
    const words = wordsOf(query);
    return this.#headings.map(({ text, players }) => {
      const named = players.filter((name) => name.some((part) => part.length > 1 && words.includes(part)));
      const isShortened = (word) => named.some((name) => name.some((part) => !words.includes(part) && word.startsWith(part)));
      const has = (word) => `${text} `.includes(/^round\d/.test(word) ? `${word} ` : word);
      return words.every((word) => has(word) || (!this.#details.has(word) && isShortened(word)));
    });
  }
}
