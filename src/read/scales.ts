// Scales in words: agreement, satisfaction, frequency, size and the like, and bands of numbers.
import { fold } from "./names.ts";

/** Scales whose steps have words of their own, from the lowest. Words between bars share a step. */
const LADDERS = [
  "never|not at all,almost never|hardly ever|very rarely,rarely|seldom,occasionally,sometimes|some of the time,often|frequently,very often|very frequently,usually|mostly|most of the time,almost always,always|all of the time|all the time",
  "never,less often|rarely,yearly|annually,quarterly,monthly,fortnightly,weekly,daily,hourly",
  "none|not at all|absent|no,minimal|trace,a little|slightly|slight|mild,somewhat|some,moderate|moderately,quite a bit|quite|a lot|much,very|very much|severe,extremely|a great deal|very severe|extreme|critical",
  "xxs,xs|x small|extra small|tiny,s|small,m|medium,l|large|big,xl|x large|extra large|huge,xxl|2xl,xxxl|3xl",
  "very poor|terrible|awful,poor|bad,below average,fair|average|ok|okay,above average,good,very good|great,excellent,outstanding",
  "i,ii,iii,iv,v",
].map((ladder) => ladder.split(",").map((step) => step.split("|")));

/** Scales with two ends, each of which an adverb makes weaker or stronger. */
const POLES = [
  /(?:^| )(?:disagree|(?:dis|un)satisfied|un(?:likely|important|happy|true|comfortable)|oppose|difficult|hard|bad|poor|worse|negative|low|lower|less|small|short|young|cold)(?: |$)/,
  /(?:^| )(?:agree|satisfied|likely|important|happy|true|comfortable|support|easy|good|better|positive|high|higher|more|large|long|tall|old|hot|confident|useful|concerned|interested)(?: |$)/,
];
const MIDDLE =
  /^(?:neither .*|neutral|undecided|unsure|mixed|medium|mid|middle|moderate|average|normal|(?:about )?the same)$/;
const ADVERBS: [RegExp, number][] = [
  [/\bnot(?: \w+)? at all\b/, -3],
  [/\bnot (?:very|so|too)\b/, -1],
  [/\bnot\b/, -2],
  [/\b(?:extremely|completely|totally|entirely|very strongly)\b/, 6],
  [/\b(?:strongly|very|highly|much|definitely|extra)\b/, 5],
  [/\b(?:slightly|a little|a bit|mildly)\b/, 1],
  [/\b(?:somewhat|tend to|partly)\b/, 2],
  [/\b(?:moderately|fairly|mostly|rather|quite)\b/, 3],
];
const NO_ANSWER =
  /^(?:(?:i )?do ?n[o ]?t know|dk|not sure|no (?:answer|opinion|response)|not applicable|prefer not to \w+|refused|unknown|missing|skipped)$/;
/** "18-24", "under 18", "65+", "$10k to $20k", or a code before its words, as in "1 = Never". */
const BAND =
  /^(?:(<=?|≤|under|below|less than|up to)|(>=?|≥|over|above|more than))? ?[$€£]?(\d[\d,]*(?:\.\d+)?)(k\b)?(?:\+| ?[-–] ?[$€£]?\d[\d,.]*k?| (?:to|or|and) .+| ?[-–=:.)] ?\p{L}.*)?(?: ?%| years?(?: old)?)?$/u;

function wordsIn(level: string): string {
  return fold(level)
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();
}

/** False for "Don't know" and its kin. */
export function isAnswer(level: string): boolean {
  return !NO_ANSWER.test(wordsIn(level));
}

function betweenPoles(level: string): number | undefined {
  const words = wordsIn(level);
  if (MIDDLE.test(words)) return 0;
  const pole = POLES.findIndex((pattern) => pattern.test(words));
  const [adverb, strength] = ADVERBS.find(([pattern]) => pattern.test(words)) ?? [/^/, 4];
  // "High school" is no step of a scale.
  const isBare = !words.replace(adverb, "").trim().includes(" ");
  return pole < 0 || !isBare ? undefined : (2 * pole - 1) * strength;
}

function inBands(level: string): number | undefined {
  const [, below, above, digits, thousands] = BAND.exec(fold(level)) ?? [];
  const edge = Number(digits?.replaceAll(",", "")) * (thousands ? 1000 : 1);
  return digits ? edge + (above ? 1e-6 : below ? -1e-6 : 0) : undefined;
}

/** Per level, its step on the scale that all of them are on, from 1; null for one that gives no answer. */
export function stepsOf(levels: string[]): (number | null)[] | null {
  const answers = levels.filter(isAnswer);
  const onLadder = (ladder: string[][]) => (level: string) => {
    const step = ladder.findIndex((words) => words.includes(wordsIn(level)));
    return step < 0 ? undefined : step;
  };
  for (const scoreOf of [betweenPoles, ...LADDERS.map(onLadder), inBands]) {
    if (answers.some((level) => scoreOf(level) === undefined)) continue;
    const scores = [...new Set(answers.map(scoreOf) as number[])].sort((a, b) => a - b);
    if (scores.length > 2)
      return levels.map((level) =>
        answers.includes(level) ? 1 + scores.indexOf(scoreOf(level) as number) : null,
      );
  }
  return null;
}
