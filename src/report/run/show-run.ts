import type { RunSummary } from "../summary/summary.ts";
import { headingElement } from "../view/blocks.ts";
import { h, radioSwitch } from "../view/dom.ts";
import { SectionsView } from "../view/sections.ts";
import { runHeading } from "./heading.ts";
import { type RunPageOptions, runSections } from "./sections.ts";

function kBar(answer: number, kMax: number, onChoose: (k: number) => void): HTMLElement {
  const first = Math.min(answer, 2);
  const labels = Array.from({ length: kMax - first + 1 }, (_, at) => String(first + at));
  const note = h("output", {}, "the answer");
  const chooser = radioSwitch("Number of clusters to show", labels, answer - first, (at) => {
    note.value = first + at === answer ? "the answer" : `the answer is ${answer}`;
    onChoose(first + at);
  });
  const chosen = chooser.children[answer - first] as HTMLElement;
  chosen.classList.add("is-answer");
  requestAnimationFrame(() => {
    chooser.scrollLeft = chosen.offsetLeft - chooser.offsetLeft - chooser.clientWidth / 2;
  });
  return h("div", { className: "k-bar" }, h("b", {}, "Show k"), chooser, note);
}

/** Fills `parent` with a run's page. Choosing another k redraws it, and `onShow` is told of each. */
export function showRun(
  parent: HTMLElement,
  run: RunSummary,
  options: RunPageOptions,
  onShow?: (k: number) => void,
): void {
  const show = (k: number): void => {
    sections.show(runSections(run, k, options));
    onShow?.(k);
  };
  parent.replaceChildren(headingElement(runHeading(run)));
  if (run.views) parent.append(kBar(run.views.answer, run.views.cuts.length, show));
  const sections = new SectionsView(parent);
  show(run.views?.answer ?? run.k);
}
