// Generated tables with plain groups in answers that are given as words.
import { draws, times } from "./draws.mjs";

const WORDS = ["red", "blue", "green", "gold", "grey", "pink", "teal", "plum"];

const ROTATED = true;

/**
 * Groups, questions, answers to each, rows, and the share of answers that are drawn at random. Groups that
 * are `ROTATED` share no usual answer, so all are equally far apart.
 */
const SHAPES = [
  [2, 6, 2, 200, 0.1],
  [2, 5, 3, 300, 0.03],
  [2, 10, 3, 100, 0.25],
  [3, 4, 3, 300, 0.05],
  [3, 8, 4, 240, 0.2],
  [3, 20, 2, 400, 0.25],
  [4, 4, 4, 200, 0.03],
  [4, 6, 4, 400, 0.1],
  [4, 12, 3, 1000, 0.2],
  [5, 5, 5, 150, 0.02],
  [5, 6, 5, 240, 0.05],
  [5, 30, 4, 500, 0.4],
  [6, 5, 6, 1200, 0.04],
  [6, 10, 6, 600, 0.15],
  [8, 12, 8, 2000, 0.2],
  [3, 5, 3, 150, 0.05, ROTATED],
  [4, 6, 4, 400, 0.05, ROTATED],
  [5, 6, 5, 300, 0.05, ROTATED],
  [6, 8, 6, 360, 0.03, ROTATED],
];

/** Each group has usual answers, which differ from every other group's on over half of the questions. */
function usualAnswers(groups, questions, answer) {
  for (;;) {
    const usual = times(groups, () => times(questions, answer));
    const differ = (a, b) => a.filter((word, at) => word !== b[at]).length > questions / 2;
    if (usual.every((own, at) => usual.slice(0, at).every((other) => differ(own, other)))) return usual;
  }
}

/** Yields `{ name, csv }`, with the groups in the column "class". */
export function* categoricalSets(part) {
  for (const [groups, questions, answers, rows, noise, isRotated] of SHAPES) {
    const name = `${groups} groups, ${rows} × ${questions}, ${answers} answers${isRotated ? ", rotated" : ""}`;
    const random = draws(`${part} ${name}`);
    const answer = () => WORDS[random.whole(0, answers - 1)];
    const usual = isRotated
      ? times(groups, (group) => times(questions, (at) => WORDS[(group + at) % answers]))
      : usualAnswers(groups, questions, answer);
    const lines = times(rows, () => {
      const group = random.whole(0, groups - 1);
      return [...usual[group].map((word) => (random.uniform() < noise ? answer() : word)), `c${group}`];
    });
    yield { name, csv: [[...times(questions, (at) => `q${at}`), "class"], ...lines].join("\n") };
  }
}
