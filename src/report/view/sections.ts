import type { Block, Chosen, Page, Section } from "../page.ts";
import { figureCard, headingElement, listingCard, tableCard } from "./blocks.ts";
import { h, onResize } from "./dom.ts";

/** A part of a page that shows sections, and redraws their figures when its width changes. */
export class SectionsView {
  readonly #body = h("div");
  readonly #ruler = h("div");
  readonly #choices = new Map<string, Chosen>();
  #draws: (() => void)[] = [];
  #width = 0;

  constructor(parent: HTMLElement) {
    parent.append(this.#ruler, this.#body);
    onResize(this.#ruler, () => {
      if (this.#ruler.clientWidth !== this.#width) this.#draw();
    });
  }

  show(sections: Section[]): void {
    // Until its figures are drawn the page is shorter, which would move the reader's place.
    const { scrollY } = window;
    this.#body.style.minHeight = `${this.#body.offsetHeight}px`;
    this.#draws = [];
    this.#body.replaceChildren(...sections.map((section) => this.#section(section)));
    this.#draw();
    this.#body.style.minHeight = "";
    window.scrollTo({ top: scrollY });
  }

  #draw(): void {
    this.#width = this.#ruler.clientWidth;
    if (this.#width > 0) for (const draw of this.#draws) draw();
  }

  #section({ title, text = [], blocks }: Section): HTMLElement {
    return h(
      "section",
      {},
      title && h("h2", {}, title),
      ...text.map((paragraph) => h("p", {}, paragraph)),
      h("div", { className: "cards" }, ...blocks.map((block) => this.#block(block))),
    );
  }

  #block(block: Block): HTMLElement {
    if ("rows" in block) return tableCard(block);
    if ("code" in block) return listingCard(block);
    const { element, draw } = figureCard(block, this.#choices);
    this.#draws.push(draw);
    return element;
  }
}

/** Fills `parent` with a page. */
export function showPage(parent: HTMLElement, page: Page): void {
  parent.replaceChildren(headingElement(page));
  new SectionsView(parent).show(page.sections);
}
