import { formatNumber } from "../../core/format.ts";
import type { Cell, Chosen, DataTable, Figure, Heading, Listing } from "../page.ts";
import { drawPlot } from "../plot/draw.ts";
import { button, type Child, h, radioSwitch } from "./dom.ts";
import { download, pngFile, svgFile } from "./download.ts";

/** A figure's file is the same whatever the screen. */
const FILE_WIDTH = { half: 560, wide: 960 };

function card(block: { title: string; caption?: string }, tools: Child[], ...body: Child[]): HTMLElement {
  return h(
    "figure",
    { className: "card wide" },
    h("header", {}, h("h3", {}, block.title), h("div", { className: "tools" }, ...tools)),
    ...body,
    block.caption && h("figcaption", {}, block.caption),
  );
}

function menuOf(
  { label, groups }: NonNullable<Figure["menu"]>,
  chosen: number,
  onChoose: (entry: number) => void,
): HTMLElement {
  const filled = Object.entries(groups).filter(([, entries]) => entries.length > 0);
  const parts = filled.map(([label, entries]) =>
    h("optgroup", { label }, ...entries.map((entry) => new Option(entry))),
  );
  const select = h("select", { ariaLabel: label, onchange: () => onChoose(select.selectedIndex) }, ...parts);
  select.selectedIndex = chosen;
  return h("label", { className: "menu" }, label, select);
}

/** `draw` needs the element to be in the page. `choices` remembers each figure's by name. */
export function figureCard(
  figure: Figure,
  choices: Map<string, Chosen>,
): { element: HTMLElement; area: HTMLElement; draw(): void } {
  const { name, title, views = [], menu } = figure;
  const area = h("div", { className: "plot-area" });
  const caption = h("figcaption");
  const chosen = choices.get(name) ?? [0, 0];
  choices.set(name, chosen);
  const view = (): number => Math.min(chosen[0], Math.max(0, views.length - 1));
  const options = (width: number) => ({ ariaLabel: title, ...figure.plot(width, view(), chosen[1]) });
  const draw = (): void => {
    caption.textContent = Array.isArray(figure.caption) ? figure.caption[view()] : (figure.caption ?? "");
    const work = figure.prepare?.(view());
    area.ariaBusy = String(Boolean(work));
    if (work) {
      if (!area.firstChild) area.append(h("div", { className: "blank" }));
      work.then(() => area.isConnected && draw());
      return;
    }
    const svg = drawPlot(options(Math.max(280, area.clientWidth)), document);
    svg.setAttribute("role", "img");
    area.replaceChildren(svg);
  };
  const save = (format: string, make: typeof svgFile | typeof pngFile): HTMLElement => {
    const width = figure.wide ? FILE_WIDTH.wide : FILE_WIDTH.half;
    const onclick = async () => {
      await figure.prepare?.(view());
      const entry = menu && chosen[1] > 0 && Object.values(menu.groups).flat()[chosen[1]];
      const parts = [name, view() > 0 && views[view()], entry, figure.k && `k${figure.k}`].filter(Boolean);
      download(
        `${parts
          .join("-")
          .replace(/[^\p{L}\d]+/gu, "-")
          .toLowerCase()}.${format.toLowerCase()}`,
        await make(options(width)),
      );
    };
    return Object.assign(button(format, onclick, "quiet"), { ariaLabel: `Download ${title} as ${format}` });
  };
  const choose = (part: 0 | 1) => (index: number) => {
    chosen[part] = index;
    draw();
  };
  const choosers = [
    views.length > 0 && radioSwitch(title, views, view(), choose(0)),
    menu && menuOf(menu, chosen[1], choose(1)),
  ];
  const bar = choosers.some(Boolean) && h("div", { className: "choosers" }, ...choosers);
  const element = card({ title }, [save("SVG", svgFile), save("PNG", pngFile)], bar, area, caption);
  element.classList.toggle("wide", Boolean(figure.wide));
  element.dataset.figure = name;
  return { element, area, draw };
}

function cellContent(cell: Cell): Child[] {
  if (typeof cell === "string") return [cell];
  if (typeof cell !== "object" || cell === null) return [formatNumber(cell)];
  const swatch = h("i", { className: "swatch" });
  swatch.style.background = cell.color;
  return [swatch, cell.text];
}

function isNumeric(cell: Cell): boolean {
  return typeof cell === "string"
    ? /^[<>+−-]?[\d.,]+(?:%|e[+-]\d+)?$|^–?$/.test(cell)
    : typeof cell !== "object" || !cell;
}

export function tableCard(table: DataTable): HTMLElement {
  const classes = table.header.map((_, at) =>
    at > 0 && table.rows.every((row) => isNumeric(row[at])) ? "number" : "",
  );
  const head = table.header.map((name, at) => h("th", { scope: "col", className: classes[at] }, name));
  const rows = table.rows.map((row) =>
    h("tr", {}, ...row.map((cell, at) => h("td", { className: classes[at] }, ...cellContent(cell)))),
  );
  const element = h("table", {}, h("thead", {}, h("tr", {}, ...head)), h("tbody", {}, ...rows));
  if (table.prose) element.className = "prose";
  else element.style.maxWidth = `${table.header.length * 13}rem`;
  const scroll = h(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: table.title },
    element,
  );
  const whole = card(table, [], scroll);
  whole.classList.toggle("wide", !table.narrow);
  return whole;
}

export function listingCard(listing: Listing): HTMLElement {
  // Lines break between flags, not at their hyphens.
  const parts = listing.code
    .split(/( )(?=--)/)
    .map((part) => (part === " " ? part : h("span", { className: "flag" }, part)));
  return card(listing, [], h("pre", {}, h("code", {}, ...parts)));
}

export function headingElement({ title, text, facts = [], warnings = [] }: Heading): HTMLElement {
  const fact = ({ label, value }: (typeof facts)[number]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h(
    "header",
    { className: "answer" },
    h("h1", {}, title),
    ...text.map((paragraph) => h("p", {}, paragraph)),
    facts.length > 0 && h("dl", { className: "facts" }, ...facts.map(fact)),
    warnings.length > 0 &&
      h("ul", { className: "warnings", ariaLabel: "Warnings" }, ...warnings.map((line) => h("li", {}, line))),
  );
}
