// The levels as a tree: a row of clusters per level, each below the one that holds it.
import * as Plot from "@observablehq/plot";
import { count, shorten } from "../../core/format.ts";
import type { Figure } from "../page.ts";
import { textWidth } from "../plot/legend.ts";
import { ACCENT, clusterColor, MUTED, PAPER } from "../plot/palette.ts";
import type { LevelSummary, RunSummary } from "../summary/summary.ts";
import { answerOf, lookAt, numberOf, shownAt } from "./shown.ts";

/** Pixels per level, and for the levels' names on the left. */
const ROW = 64;
export const GUTTER = 104;
/** Half a bar's height, in rows. */
const HALF_BAR = 0.19;
/** The share of the width that the finest clusters divide evenly, so that the smallest still show. */
const EVEN = 0.3;

interface Node {
  level: number;
  cluster: number;
  /** From 0 to 1. */
  left: number;
  right: number;
  parent?: Node;
}

/** Per level and cluster, its place. A cluster is as wide as those that it holds. */
function layOut(levels: LevelSummary[]): Node[][] {
  const finest = levels[levels.length - 1].sizes;
  const rows = finest.reduce((sum, size) => sum + size);
  const widths = levels.map(({ sizes }) => sizes.map(() => 0));
  widths[levels.length - 1] = finest.map((size) => ((1 - EVEN) * size) / rows + EVEN / finest.length);
  for (let level = levels.length - 1; level > 0; level--)
    for (const [cluster, parent] of levels[level].parents?.entries() ?? [])
      widths[level - 1][parent] += widths[level][cluster];
  const nodes: Node[][] = [];
  for (const [level, { parents }] of levels.entries()) {
    const free = nodes[level - 1]?.map(({ left }) => left) ?? [0];
    nodes[level] = widths[level].map((width, cluster) => {
      const parent = parents?.[cluster] ?? 0;
      const left = free[parent];
      free[parent] += width;
      return { level, cluster, left, right: left + width, parent: nodes[level - 1]?.[parent] };
    });
  }
  return nodes;
}

/** `shown` gives the k that the page shows when the figure is drawn. */
export function levelsFigure(run: RunSummary, shown: () => number): Figure {
  const { levels, views } = run;
  const nodes = layOut(levels).flat();
  const looks = levels.map(({ k }) => lookAt(run, k));
  const name = ({ level, cluster }: Pick<Node, "level" | "cluster">): string =>
    numberOf(looks[level], cluster);
  const described = levels.map(({ k }) => shownAt(run, k)?.clusters);
  const middle = ({ left, right }: Node): number => (left + right) / 2;
  const paint = {
    value: ({ level, cluster }: Node) => clusterColor(looks[level].colors[cluster]),
    scale: null,
  };
  const title = ({ level, cluster, parent }: Node): string =>
    [
      `Level ${level + 1}, cluster ${name({ level, cluster })}: ${count(levels[level].sizes[cluster], "row")}`,
      parent && `in cluster ${name(parent)} of level ${level}`,
      ...(described[level]?.[cluster].markers ?? [])
        .slice(0, 3)
        .map(({ name, auc }) => `${auc > 0.5 ? "high" : "low"} ${shorten(name, 32)}`),
    ]
      .filter(Boolean)
      .join("\n");
  return {
    name: "levels",
    title: "Levels",
    caption: `Each cluster hangs below the one that holds it, and a wider one has more rows.${views ? " Click a level to show it in every figure and table." : ""}`,
    wide: true,
    plot(width) {
      const pixels = ({ left, right }: Node): number => (right - left) * (width - GUTTER - 8);
      const gap = (node: Node): number => Math.min(1.5 / pixels(node), 0.12) * (node.right - node.left);
      const places = [...levels.keys()];
      const lines = (level: number): string =>
        `Level ${level + 1}\n${count(levels[level].k, "cluster")}${levels[level].k === answerOf(run) ? "\nthe answer" : ""}`;
      const isShown = (level: number): boolean => levels[level].k === shown();
      const names = {
        y: (level: number) => level,
        text: lines,
        frameAnchor: "left",
        dx: 8 - GUTTER,
      } as const;
      return {
        width,
        height: ROW * levels.length,
        marginTop: 0,
        marginRight: 8,
        marginBottom: 0,
        marginLeft: GUTTER,
        x: { axis: null, domain: [0, 1] },
        y: { axis: null, grid: false, domain: [levels.length - 0.5, -0.5] },
        marks: [
          Plot.rect(places.filter(isShown), {
            y1: (level) => level - 0.45,
            y2: (level) => level + 0.45,
            insetLeft: -GUTTER,
            insetRight: -8,
            fill: ACCENT,
            fillOpacity: 0.14,
            r: 8,
          }),
          Plot.link(
            nodes.filter(({ parent }) => parent),
            {
              x1: ({ parent }) => middle(parent),
              y1: ({ level }) => level - 1 + HALF_BAR,
              x2: middle,
              y2: ({ level }) => level - HALF_BAR,
              curve: "bump-y",
              stroke: MUTED,
              strokeWidth: (node) => Math.min(1.2, pixels(node) / 6),
            },
          ),
          Plot.rect(nodes, {
            x1: (node) => node.left + gap(node),
            x2: (node) => node.right - gap(node),
            y1: ({ level }) => level - HALF_BAR,
            y2: ({ level }) => level + HALF_BAR,
            fill: paint,
            ariaDescription: "clusters",
          }),
          Plot.text(
            nodes.filter((node) => pixels(node) > textWidth(name(node)) + 6),
            {
              x: middle,
              y: "level",
              text: name,
              fontWeight: 700,
              fill: "currentColor",
              stroke: PAPER,
              strokeWidth: 3,
            },
          ),
          Plot.text(places, { ...names, lineHeight: 1.2 }),
          Plot.tip(nodes, Plot.pointer({ x: middle, y: "level", title, maxRadius: width })),
        ],
      };
    },
  };
}
