// Ranks the rules for a question, from an index made by cadsl/search. It gives the same order as ranking.py there.
"use strict";

function ranker({ stems: stemList, endings, synonyms: synonymList, documents, rarity: rarityList, weights: weightList, phrases }) {
  const [MAX_QUESTION, MAX_PHRASE, MAX_ENDING, LIKENESS, WEAKEST] = [200, 4, 5, 2, 3];
  const WORD = /[\u3040-\u9fff]|[0-9]+|(?:(?![\u3040-\u9fff])\p{L}){2,}/gu;
  const [stems, synonyms, rarities, weights] = [stemList, synonymList, rarityList, weightList].map((pairs) => new Map(pairs));
  const known = [...stems.keys()];
  const folded = (word) => word.normalize("NFD").replace(/\p{M}/gu, "");

  // Letters added, lost, changed or swapped with the next.
  function slips(one, other) {
    const rows = [[...Array(other.length + 1).keys()]];
    for (let i = 1; i <= one.length; i++) {
      rows.push([i]);
      for (let j = 1; j <= other.length; j++) {
        const swapped = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
        const changed = rows[i - 1][j - 1] + (one[i - 1] !== other[j - 1]);
        rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, changed, swapped ? rows[i - 2][j - 2] + 1 : Infinity);
      }
    }
    return rows[one.length][other.length];
  }

  function* near(word, most) {
    for (const each of known) if (each[0] === word[0] && slips(word, each) <= most) yield [each];
  }

  function* guesses(word) {
    yield [word];
    for (let at = word.length - 1; at > Math.max(2, word.length - MAX_ENDING - 1); at--) {
      if (!endings.includes(word.slice(at))) continue;
      yield* [[word.slice(0, at)], [`${word.slice(0, at)}e`]];
      if (word[at - 1] === word[at - 2]) yield [word.slice(0, at - 1)];
    }
    if (word.length > 4) yield* near(word, 1);
    for (let at = 3; at < word.length - 1; at++) yield [word.slice(0, at), word.slice(at)];
    if (word.length > 7) yield* near(word, 2);
    for (const each of known) if (word.length > 2 && each.startsWith(word)) yield [each];
  }

  const guessed = new Map();
  function stemsOf(word) {
    for (const meant of guessed.has(word) ? [] : guesses(word)) {
      if (!meant.every((each) => stems.has(each))) continue;
      guessed.set(word, meant.map((each) => stems.get(each)));
      break;
    }
    if (!guessed.has(word)) guessed.set(word, [word]);
    return guessed.get(word);
  }

  function termsIn(text) {
    const left = (text.normalize("NFKC").toLowerCase().match(WORD) ?? []).flatMap((word) => stemsOf(folded(word)));
    const terms = [];
    while (left.length) {
      let size = Math.min(MAX_PHRASE, left.length);
      while (size > 1 && !synonyms.has(left.slice(0, size).join(" "))) size--;
      const phrase = left.splice(0, size).join(" ");
      terms.push(...(synonyms.get(phrase) ?? [phrase]));
    }
    return terms;
  }

  const rarity = (terms) => [...new Set(terms)].reduce((sum, term) => sum + rarities.get(term), 0);

  // Each document's number and its sentence that answers, the best first.
  function ranked(question) {
    const terms = termsIn(question.slice(0, MAX_QUESTION));
    const wanted = new Set(terms.filter((term) => rarities.has(term)));
    const [scores, held] = [new Map(), new Map()];
    for (const term of new Set([...terms, ...terms.slice(1).map((each, at) => `${terms[at]} ${each}`)])) {
      for (const [number, weight] of weights.get(term) ?? []) {
        scores.set(number, (scores.get(number) ?? 0) + weight);
        held.set(number, (held.get(number) ?? 0) + wanted.has(term));
      }
    }
    const likeness = (phrase) => {
      const shared = rarity(phrase.filter((term) => wanted.has(term)));
      return shared && Math.floor((LIKENESS * shared ** 3) / (rarity(wanted) * rarity(phrase)));
    };
    const answer = ({ title, sentences }) => {
      const titled = termsIn(title);
      const fits = sentences.map((each) => rarity(termsIn(each).filter((term) => wanted.has(term) && !titled.includes(term))));
      return sentences[fits.indexOf(Math.max(...fits))] ?? "";
    };
    for (const [number, score] of scores) scores.set(number, score + Math.max(0, ...phrases[number].map(likeness)));
    const order = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
    return order
      .filter((number) => held.get(number) === wanted.size || WEAKEST * scores.get(number) >= scores.get(order[0]))
      .map((number) => [documents[number], answer(documents[number])]);
  }

  return { termsIn, ranked };
}
