import { type PlotOptions, plot } from "@observablehq/plot";
import { printable } from "../../core/format.ts";
import { drawLegend, svgElement } from "./legend.ts";
import { PALETTE } from "./palette.ts";

const FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif";
const INK = "#1d2430";
const AXIS = { labelArrow: "none", labelAnchor: "center", tickSize: 4 } as const;

/** The house style, under whatever `options` set themselves. */
function themed(options: PlotOptions, document: Document): PlotOptions {
  const { color = {}, width = 640 } = options;
  const ownColors = color.range || color.scheme || color.interpolate || color.type;
  return {
    height: Math.round(Math.min(340, Math.max(240, width * 0.6))),
    marginTop: 16,
    marginRight: 16,
    marginBottom: 42,
    marginLeft: 54,
    ...options,
    document,
    figure: false,
    className: "plot",
    x: { ...AXIS, ...options.x },
    y: { ...AXIS, grid: true, ...options.y },
    color: {
      ...(color.legend && !ownColors && { type: "ordinal", range: PALETTE }),
      ...color,
      legend: false,
    },
  };
}

/** Users' names stand in text and in labels for screen readers. */
function makePrintable(element: Element): void {
  const label = element.getAttribute("aria-label");
  if (label) element.setAttribute("aria-label", printable(label));
  for (const child of element.childNodes) {
    if (child.nodeType === child.ELEMENT_NODE) makePrintable(child as Element);
    else child.textContent = printable(child.textContent ?? "");
  }
}

/** One SVG element with the plot and its legend. Its ink is `currentColor`, so it follows the page's theme. */
export function drawPlot(options: PlotOptions, document: Document): SVGSVGElement {
  const drawn = plot(themed(options, document));
  const svg = drawn as SVGSVGElement;
  svg.setAttribute("font-family", FONT);
  svg.setAttribute("font-size", "12");
  const scale = options.color?.legend && drawn.scale("color");
  if (scale) {
    const [width, height] = [Number(svg.getAttribute("width")), Number(svg.getAttribute("height"))];
    const format = options.color?.tickFormat;
    const labelled = { ...scale, label: options.color?.label };
    const legend = drawLegend(document, labelled, width, typeof format === "function" ? format : undefined);
    legend.group.setAttribute("transform", `translate(0,${-legend.height})`);
    svg.append(legend.group);
    svg.setAttribute("height", String(height + legend.height));
    svg.setAttribute("viewBox", `0 ${-legend.height} ${width} ${height + legend.height}`);
  }
  makePrintable(svg);
  return svg;
}

/** As `drawPlot`, but for a file: dark on white, and with no CSS variable, which drawing programs ignore. */
export function drawForFile(options: PlotOptions, document: Document): SVGSVGElement {
  const svg = drawPlot(options, document);
  const [x, y, width, height] = (svg.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const pad = 12;
  const box = { x: x - pad, y: y - pad, width: width + 2 * pad, height: height + 2 * pad };
  svg.prepend(svgElement(document, "rect", { ...box, fill: "white" }));
  svg.setAttribute("viewBox", Object.values(box).join(" "));
  svg.setAttribute("width", String(box.width));
  svg.setAttribute("height", String(box.height));
  svg.setAttribute("color", INK);
  for (const element of svg.querySelectorAll("[fill], [stroke]")) {
    for (const paint of ["fill", "stroke"]) {
      if (element.getAttribute(paint)?.startsWith("var(")) element.setAttribute(paint, "white");
    }
  }
  return svg;
}
