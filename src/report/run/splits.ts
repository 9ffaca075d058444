import * as Plot from "@observablehq/plot";
import { count } from "../../core/format.ts";
import type { Figure } from "../page.ts";
import { clusterColor, MUTED, PAPER } from "../plot/palette.ts";
import type { Cut, RunViews } from "../summary/views.ts";
import { numberOf } from "./shown.ts";

/** The gap between two clusters, as a share of all rows. */
const GAP = 0.025;

interface Bar {
  /** The place of its cut. */
  column: number;
  cluster: number;
  top: number;
  bottom: number;
  color: string;
}

/** Per cut and cluster, its bar, placed by where its rows came from so that few ribbons cross. */
function layOut(cuts: Cut[], rows: number): Bar[][] {
  const columns: Bar[][] = [];
  for (const [at, { sizes, flows, colors }] of cuts.entries()) {
    const pull = sizes.map(() => 0);
    for (const [from, to, count] of flows) {
      const { top, bottom } = columns[at - 1][from];
      pull[to] += ((top + bottom) * count) / sizes[to];
    }
    const gap = Math.min(GAP, 0.5 / sizes.length);
    const bars: Bar[] = [];
    let top = -(gap * (sizes.length - 1)) / 2;
    for (const cluster of [...sizes.keys()].sort((a, b) => pull[a] - pull[b])) {
      const bottom = top + sizes[cluster] / rows;
      bars[cluster] = {
        column: at,
        cluster,
        top,
        bottom,
        color: at > 0 ? clusterColor(colors[cluster]) : MUTED,
      };
      top = bottom + gap;
    }
    columns.push(bars);
  }
  return columns;
}

/** The two ends of each ribbon that runs into `after`. */
function ribbons(cut: Cut, before: Bar[], after: Bar[], rows: number, halfBar: number) {
  const [leaving, arriving] = [before.map(({ top }) => top), after.map(({ top }) => top)];
  const flows = cut.flows.toSorted(
    (a, b) => before[a[0]].top - before[b[0]].top || after[a[1]].top - after[b[1]].top,
  );
  return flows.flatMap(([from, to, count]) => {
    const { column, color } = after[to];
    const share = count / rows;
    const ends = [
      { x: column - 1 + halfBar, top: leaving[from] },
      { x: column - halfBar, top: arriving[to] },
    ];
    leaving[from] += share;
    arriving[to] += share;
    return ends.map((end) => ({ ...end, bottom: end.top + share, color, id: `${column} ${from} ${to}` }));
  });
}

export function splitsFigure({ cuts, rows, answer }: RunViews, k: number): Figure {
  const own = cuts.findIndex((cut) => cut.k === k);
  return {
    name: "splits",
    k,
    title: "How clusters split as k grows",
    caption:
      "Each bar is a cluster, as tall as its share of the rows, and ribbons follow the rows to the next k. " +
      (answer > 1
        ? "A cluster that stays whole over many values of k is a firm one."
        : "The answer is the uncut table."),
    plot(width) {
      const shown = Math.min(cuts.length, Math.floor(width / 56));
      const first = Math.max(0, Math.min(own - (shown >> 1), cuts.length - shown));
      const places = Array.from({ length: shown }, (_, at) => first + at);
      const columns = layOut(cuts.slice(0, first + shown), rows);
      const halfBar = (9 * shown) / width;
      const bars = places.flatMap((at) => columns[at]);
      const flows = places
        .slice(1)
        .flatMap((at) => ribbons(cuts[at], columns[at - 1], columns[at], rows, halfBar));
      const middle = { x: "column", y: (bar: Bar) => (bar.top + bar.bottom) / 2 };
      const title = (bar: Bar): string =>
        `k = ${cuts[bar.column].k}, cluster ${numberOf(cuts[bar.column], bar.cluster)}\n${count(cuts[bar.column].sizes[bar.cluster], "row")}`;
      return {
        width,
        height: Math.min(width + 28, 428),
        marginTop: 4,
        marginLeft: 4,
        marginRight: 4,
        x: {
          label: "Number of clusters, k",
          domain: [first - 0.3, first + shown - 0.7],
          ticks: places,
          tickFormat: (at) => String(cuts[at].k),
          tickSize: 0,
          tickPadding: 8,
        },
        y: { axis: null, grid: false, reverse: true, inset: 6 },
        color: { type: "identity" },
        marks: [
          Plot.rectX([own], { x1: own - 0.3, x2: own + 0.3, fill: MUTED, fillOpacity: 0.2, r: 6 }),
          Plot.areaY(flows, {
            x: "x",
            y1: "top",
            y2: "bottom",
            z: "id",
            fill: "color",
            fillOpacity: 0.28,
            curve: "bump-x",
          }),
          Plot.rect(bars, {
            x1: (bar) => bar.column - halfBar,
            x2: (bar) => bar.column + halfBar,
            y1: "top",
            y2: "bottom",
            fill: "color",
            inset: -0.4,
            r: 2,
          }),
          Plot.text(
            bars.filter((bar) => bar.column === own && bar.bottom - bar.top > 0.04),
            {
              ...middle,
              text: (bar) => numberOf(cuts[own], bar.cluster),
              fontWeight: 700,
              fill: "currentColor",
              stroke: PAPER,
              strokeWidth: 3,
            },
          ),
          Plot.tip(bars, Plot.pointer({ ...middle, title })),
        ],
      };
    },
  };
}
