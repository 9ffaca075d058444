import * as Plot from "@observablehq/plot";
import { formatApart, formatNumber, formatShare, shortenApart } from "../../core/format.ts";
import { formatBriefly, formatIndex } from "../format.ts";
import type { Figure } from "../page.ts";
import { textWidth } from "../plot/legend.ts";
import { clusterColor } from "../plot/palette.ts";
import type { Cut } from "../summary/views.ts";
import { numberOf } from "./shown.ts";

/** The shift, in standard deviations, at which a cell's colour is full. */
const FULL = 2;
const MOST_DIGITS = 7;

/** Blue below the mean and orange above. It is a tint of the page, so the cell's text reads in both themes. */
function tint(position: number): string {
  return `rgba(${position < 0.5 ? "43,114,201" : "224,110,10"},${0.03 + Math.abs(position - 0.5) * 1.4})`;
}

export function featuresFigure(cut: Cut, k: number, features: number, units: string): Figure {
  const { profile, sizes, colors } = cut;
  const clusters = [...profile[0].shifts.keys()];
  const cells = profile.flatMap(({ name, shifts, means, isLevel }, row) => {
    const texts = isLevel ? means.map(formatShare) : formatApart(means, MOST_DIGITS);
    return clusters.map((cluster) => ({
      name,
      row,
      cluster,
      shift: shifts[cluster],
      mean: texts[cluster],
      // Shorter forms, for a narrow cell.
      briefs: isLevel ? [] : [formatNumber(means[cluster]), formatBriefly(means[cluster])],
    }));
  });
  const rowHeight = Math.round(Math.max(26, Math.min(56, 300 / profile.length)));
  type Cell = (typeof cells)[number];
  const title = ({ name, cluster, shift, mean }: Cell): string =>
    `${name}\ncluster ${numberOf(cut, cluster)}: ${mean}, ${formatIndex(shift)} sd`;
  return {
    name: "features",
    k,
    title: "What sets each cluster apart",
    caption:
      `Numbers are the clusters' means ${units}. Colour is how far a mean lies from that of all rows.` +
      (profile.length < features ? ` It shows the ${profile.length} features that stand out most.` : "") +
      (clusters.length < sizes.length ? ` It shows the ${clusters.length} largest clusters.` : ""),
    wide: true,
    plot(room) {
      const letters = Math.max(
        room > 500 ? 18 : 12,
        Math.min(32, Math.floor((room - 64 * clusters.length) / 8)),
      );
      const full = profile.map(({ name }) => name);
      const names = full.map(shortenApart(full, letters));
      const marginLeft = Math.min(room / 2, Math.max(...names.map(textWidth)) + 14);
      const cellWidth = Math.min(150, (room - marginLeft) / clusters.length);
      const fontSize = cellWidth < 50 ? 10 : 12;
      const text = ({ mean, briefs }: Cell): string | undefined =>
        [mean, ...briefs].find((form) => (textWidth(form) * fontSize) / 12 < cellWidth - 2);
      const place = { x: "cluster", y: "row" };
      const strip = { value: clusters.map((cluster) => clusterColor(colors[cluster])), scale: null };
      return {
        width: Math.max(Math.min(room, 480), marginLeft + cellWidth * clusters.length),
        height: profile.length * rowHeight + 46,
        marginTop: 44,
        marginRight: 0,
        marginBottom: 2,
        marginLeft,
        padding: 0,
        x: {
          axis: "top",
          label: "Cluster",
          domain: clusters,
          tickFormat: (cluster) => numberOf(cut, cluster),
          tickSize: 0,
          tickPadding: 12,
          round: false,
          ticks: clusters.filter((at) => cellWidth > 16 || at % 2 === 0),
        },
        y: {
          label: null,
          domain: [...profile.keys()],
          tickFormat: (row) => names[row],
          tickSize: 0,
          tickPadding: 8,
          grid: false,
        },
        color: {
          legend: true,
          type: "linear",
          domain: [-FULL, FULL],
          clamp: true,
          interpolate: tint,
          label: "std. deviations",
          tickFormat: (value) => (value > 0 ? `+${value}` : formatNumber(value)),
        },
        marks: [
          Plot.cell(clusters, {
            x: (at) => at,
            y: () => 0,
            fill: strip,
            inset: 1,
            insetTop: -7,
            insetBottom: rowHeight + 2,
            r: 2,
          }),
          Plot.cell(cells, { ...place, fill: "shift", inset: 1, r: 3 }),
          Plot.text(cells, { ...place, text, fontSize }),
          Plot.tip(cells, Plot.pointer({ ...place, title })),
        ],
      };
    },
  };
}
