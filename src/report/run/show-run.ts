// A run's page, with the two ways to choose the k on show: the bar of values, and the tree of levels.
import { count } from "../../core/format.ts";
import type { RunSummary } from "../summary/summary.ts";
import type { RunViews } from "../summary/views.ts";
import { figureCard, headingElement } from "../view/blocks.ts";
import { h, onResize, radioSwitch } from "../view/dom.ts";
import { SectionsView } from "../view/sections.ts";
import { runHeading } from "./heading.ts";
import { GUTTER, levelsFigure } from "./levels.ts";
import { type RunPageOptions, runSections } from "./sections.ts";
import { answerOf } from "./shown.ts";

/** It stays in the page while the sections are redrawn, and so keeps the keyboard's focus. */
interface Chooser {
  element: HTMLElement;
  mark(k: number): void;
}

function check(radios: HTMLElement, chosen: number): void {
  for (const [at, input] of radios.querySelectorAll("input").entries()) input.checked = at === chosen;
}

function kBar({ levels }: RunSummary, { cuts, answer }: RunViews, onChoose: (k: number) => void): Chooser {
  const ks = cuts.map(({ k }) => k).filter((k) => k > 1 || k === answer);
  const note = h("output");
  const radios = radioSwitch("Number of clusters to show", ks.map(String), -1, (at) => onChoose(ks[at]));
  const labelOf = (k: number) => radios.children[ks.indexOf(k)] as HTMLElement;
  for (const { k } of levels) labelOf(k).classList.add("is-level");
  labelOf(answer).classList.add("is-answer");
  return {
    element: h("div", { className: "k-bar" }, h("b", {}, "Show k"), radios, note),
    mark(k) {
      const level = levels.findIndex((each) => each.k === k) + 1;
      note.value =
        k === answer ? "the answer" : `${level > 0 ? `level ${level}; ` : ""}the answer is ${answer}`;
      check(radios, ks.indexOf(k));
      if (radios.contains(document.activeElement)) return;
      requestAnimationFrame(() => {
        radios.scrollLeft = labelOf(k).offsetLeft - radios.offsetLeft - radios.clientWidth / 2;
      });
    },
  };
}

/** Unseen radio buttons lie over the levels' names, for the keyboard. A click anywhere in a level's row chooses it too. */
function levelTree(run: RunSummary, onChoose: (k: number) => void): Chooser {
  const { levels } = run;
  let shown = answerOf(run);
  const { element, area, draw } = figureCard(
    levelsFigure(run, () => shown),
    new Map(),
  );
  const names = levels.map(({ k }, at) => `Level ${at + 1}: ${count(k, "cluster")}`);
  const radios = radioSwitch("Level to show", names, -1, (at) => onChoose(levels[at].k));
  if (run.views) {
    const tree = h("div", { className: "level-tree" });
    area.replaceWith(tree);
    tree.append(area, radios);
    radios.style.width = `${GUTTER}px`;
    area.onclick = ({ clientY }) => {
      const { top, height } = area.getBoundingClientRect();
      const level = levels[Math.floor((levels.length * (clientY - top)) / height)];
      if (level && level.k !== shown) onChoose(level.k);
    };
  }
  const cards = h("div", { className: "cards" }, element);
  onResize(cards, draw);
  return {
    element: cards,
    mark(k) {
      shown = k;
      check(
        radios,
        levels.findIndex((level) => level.k === k),
      );
      draw();
    },
  };
}

/** Fills `parent` with a run's page. Choosing another k redraws it, and `onShow` is told of each. */
export function showRun(
  parent: HTMLElement,
  run: RunSummary,
  options: RunPageOptions,
  onShow?: (k: number) => void,
): void {
  const show = (k: number): void => {
    for (const { mark } of choosers) mark(k);
    sections.show(runSections(run, k, options));
    onShow?.(k);
  };
  const choosers = [
    ...(run.views ? [kBar(run, run.views, show)] : []),
    ...(run.levels.some(({ k }) => k !== run.k) ? [levelTree(run, show)] : []),
  ];
  parent.replaceChildren(headingElement(runHeading(run)), ...choosers.map(({ element }) => element));
  const sections = new SectionsView(parent);
  show(answerOf(run));
}
