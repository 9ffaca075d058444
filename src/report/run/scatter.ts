import * as Plot from "@observablehq/plot";
import { count, formatApart, shortenApart } from "../../core/format.ts";
import type { Labels } from "../../core/partition.ts";
import { DOUBTFUL } from "../../model/confidence.ts";
import { formatIndex } from "../format.ts";
import type { Figure } from "../page.ts";
import { clusterColor, MUTED, PAPER } from "../plot/palette.ts";
import type { Points } from "../summary/points.ts";
import type { Projection } from "../summary/projection.ts";
import type { RunViews } from "../summary/views.ts";
import { colorAt, legendOf, valueAt } from "./colouring.ts";
import { cutAt, numberOf } from "./shown.ts";

const MARGINS = { marginTop: 8, marginRight: 8, marginBottom: 42, marginLeft: 54 };
/** How far an axis may be widened to give it the other's scale. */
const MOST_PADDING = 1.8;
/** The largest clusters are numbered on the map. */
const MOST_NUMBERED = 40;
/** More outliers than this are a background, and crosses would hide the clusters. */
const MOST_CROSSES = 50;

function span(values: number[]): { middle: number; half: number } {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: low / 2 + high / 2, half: (high / 2 - low / 2) * 1.08 || Math.abs(low) || 1 };
}

/** Axes with one scale for both, since k-means sees distances, as far as that leaves the rows room. */
export function planeOptions(
  { x, y, labels, kind }: Projection,
  width: number,
  height: number,
): Plot.PlotOptions {
  const [across, up] = [span(x), span(y)];
  const shape =
    (width - MARGINS.marginLeft - MARGINS.marginRight) / (height - MARGINS.marginTop - MARGINS.marginBottom);
  const stretch = (up.half * shape) / across.half;
  if (kind !== "strip") {
    if (stretch > 1) across.half *= Math.min(stretch, MOST_PADDING);
    else up.half *= Math.min(1 / stretch, MOST_PADDING);
  }
  const axis = ({ middle, half }: typeof up, label: string): Plot.ScaleOptions => ({
    domain: [middle - half, middle + half],
    label: shortenApart(labels, 40)(label),
    ticks: 5,
    grid: false,
    ...((Math.abs(middle) + half > 1e5 || half < 1e-3) && {
      tickFormat: (value: number) => formatApart([value, value + half / 2])[0],
      ticks: 3,
    }),
  });
  return {
    ...MARGINS,
    width,
    height,
    x: axis(across, labels[0]),
    y: { ...axis(up, labels[1]), ...(kind === "strip" && { axis: null }) },
  };
}

export function dotRadius(count: number): number {
  return Math.max(1.4, Math.min(3.6, 75 / Math.sqrt(count)));
}

/** Per cluster, the point nearest its median, which lies in the cluster even if that is a ring. */
function anchors({ x, y }: Projection, labels: Labels): number[] {
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
  const all = [...labels.keys()];
  const centres = [...new Set(labels.toSorted())].slice(0, MOST_NUMBERED).map((cluster) => {
    const own = all.filter((at) => labels[at] === cluster);
    const [middleX, middleY] = [median(own.map((at) => x[at])), median(own.map((at) => y[at]))];
    const distance = (at: number): number => Math.hypot(x[at] - middleX, y[at] - middleY);
    return own.reduce((best, at) => (distance(at) < distance(best) ? at : best));
  });
  // Where two numbers would overprint, the larger cluster keeps its own.
  const [across, up] = [span(x).half, span(y).half];
  const apart = (a: number, b: number): boolean =>
    Math.abs(x[a] - x[b]) > across * 0.07 || Math.abs(y[a] - y[b]) > up * 0.07;
  return centres.filter((at, rank) => centres.slice(0, rank).every((larger) => apart(at, larger)));
}

const HOW: Record<Projection["kind"], string> = {
  components:
    "The rows on their first two principal components. Clusters that overlap here may be apart in other directions.",
  columns: "The rows on the table's two features.",
  umap: "UMAP keeps each row beside its nearest neighbours. The sizes of its islands and the distances between them mean little.",
  strip: "The rows along the table's one feature, spread out upwards at random.",
};

/** Per set of points, its map of neighbourhoods, or the work on it. */
const neighbourhoods = new WeakMap<Points, Projection | Promise<void>>();

function prepareUmap(points: Points): Promise<void> | undefined {
  if (!neighbourhoods.has(points)) {
    const work = import("./umap.ts").then(({ layOut }) => layOut(points.space, points.x.length));
    neighbourhoods.set(
      points,
      work.then((plane) => void neighbourhoods.set(points, plane)),
    );
  }
  const known = neighbourhoods.get(points);
  return known instanceof Promise ? known : undefined;
}

export function scatterFigure(views: RunViews, points: Points, k: number, mostHeight = 580): Figure {
  const cut = cutAt(views, k);
  const { pointLabels: labels, colors, sureness } = cut;
  const all = [...labels.keys()];
  const usual = all.slice(0, all.length - points.outliers);
  const isDoubtful = (at: number): boolean => sureness !== null && sureness.points[at] < 100 * DOUBTFUL;
  const doubtful = usual.filter(isDoubtful);
  const colourings = [...points.annotations, ...points.features];
  const shown = shortenApart(
    colourings.map(({ name }) => name),
    40,
  );
  const [annotations, features] = [points.annotations, points.features].map((some) =>
    some.map(({ name }) => shown(name)),
  );
  const r = dotRadius(all.length);
  const far = all.slice(usual.length);
  const [crosses, background] = far.length > MOST_CROSSES ? [[], far] : [far, []];
  const marks =
    (doubtful.length > 0 ? " Hollow rings are doubtful rows." : "") +
    (crosses.length > 0 ? " Crosses are outliers, drawn nearer than they are." : "") +
    (background.length > 0 ? " Grey specks are outliers, and far ones are drawn at the edge." : "") +
    (all.length < views.rows ? ` It shows ${count(all.length)} of the ${count(views.rows)} rows.` : "");
  return {
    name: "projection",
    k,
    title: "Map of the rows",
    caption: [HOW[points.kind] + marks, HOW.umap + marks],
    views: [points.kind === "components" ? "PCA" : "Features", "UMAP"],
    menu: {
      label: "Colour by",
      groups: { Clusters: ["cluster"], Annotations: annotations, Features: features },
    },
    prepare: (view) => (view > 0 ? prepareUmap(points) : undefined),
    plot(width, view = 0, entry = 0) {
      const plane = view > 0 ? (neighbourhoods.get(points) as Projection) : points;
      const colouring = colourings[entry - 1];
      const position = { x: (at: number) => plane.x[at], y: (at: number) => plane.y[at] };
      const colorOf = (at: number): string =>
        colouring ? colorAt(colouring, at) : k > 1 ? clusterColor(colors[labels[at]]) : MUTED;
      const color = { value: colorOf, scale: null };
      const title = (at: number): string => {
        const doubt =
          at >= usual.length
            ? ", an outlier"
            : sureness
              ? `, confidence ${formatIndex(sureness.points[at] / 100)}`
              : "";
        return [
          points.names[at],
          k > 1 && `cluster ${numberOf(cut, labels[at])}${doubt}`,
          colouring && valueAt(colouring, at),
        ]
          .filter(Boolean)
          .join("\n");
      };
      return {
        ...planeOptions(plane, width, Math.min(width * 1.12, width + 72, mostHeight)),
        ...(colouring && { color: legendOf(colouring) }),
        marks: [
          Plot.frame({ strokeOpacity: 0.15 }),
          Plot.dot(background, {
            ...position,
            r: 0.7 * r,
            fill: MUTED,
            fillOpacity: 0.4,
            ariaDescription: "background",
          }),
          Plot.dot(
            usual.filter((at) => !isDoubtful(at)),
            { ...position, r, fill: color, fillOpacity: 0.85 },
          ),
          Plot.dot(doubtful, {
            ...position,
            r: r + 0.6,
            stroke: color,
            fill: PAPER,
            strokeWidth: Math.min(1.5, r * 0.6),
          }),
          Plot.dot(crosses, {
            ...position,
            r: 4,
            symbol: "times",
            stroke: color,
            strokeWidth: 2,
            ariaDescription: "outliers",
          }),
          Plot.text(k > 1 ? anchors(plane, labels.subarray(0, usual.length)) : [], {
            ...position,
            text: (at) => numberOf(cut, labels[at]),
            // Above its point, which may be all there is of the cluster.
            dy: -12,
            fontSize: 15,
            fontWeight: 700,
            fill: "currentColor",
            stroke: PAPER,
            strokeWidth: 4,
          }),
          Plot.tip(all, Plot.pointer({ ...position, title })),
        ],
      };
    },
  };
}
