// The colours and the legend of an annotation or a feature.
import * as Plot from "@observablehq/plot";
import { formatApart, shortenApart } from "../../core/format.ts";
import { clusterColor, MUTED } from "../plot/palette.ts";
import { type Colouring, NO_CODE, OTHER_LEVELS } from "../summary/colourings.ts";

/** Viridis, without the ends that vanish on a dark or a light page. */
export function rampColor(share: number): string {
  return RAMP.apply(share);
}

const RAMP = Plot.scale({
  color: { type: "linear", domain: [0, 1], scheme: "viridis", range: [0.15, 0.95] },
});

/** Levels start far along the palette, so that they are not taken for clusters. */
export function levelColor(code: number): string {
  return code >= OTHER_LEVELS ? MUTED : clusterColor(code + 6);
}

export function colorAt({ codes, levels }: Colouring, at: number): string {
  return levels || codes[at] === NO_CODE ? levelColor(codes[at]) : rampColor(codes[at] / OTHER_LEVELS);
}

/** A row's value in words. A number is only as exact as its colour. */
export function valueAt({ name, codes, levels, range: [low, high] = [0, 0] }: Colouring, at: number): string {
  const code = codes[at];
  if (code === NO_CODE) return `${name}: missing`;
  if (levels) return `${name}: ${levels[code] ?? "another"}`;
  const [shown] = formatApart([low + (high - low) * (code / OTHER_LEVELS), low, high], 6);
  return `${name}: ${code === 0 ? "at most" : code === OTHER_LEVELS ? "at least" : "about"} ${shown}`;
}

/** The levels' names and colours, or the two ends of the ramp. */
export function keyOf({ codes, levels, range = [0, 1] }: Colouring): { label: string; color: string }[] {
  if (!levels) return formatApart(range).map((label, at) => ({ label, color: rampColor(at) }));
  const named = levels.map(shortenApart(levels, 24)).map((label, at) => ({ label, color: levelColor(at) }));
  return [
    ...named,
    ...(codes.some((code) => code >= OTHER_LEVELS) ? [{ label: "other or missing", color: MUTED }] : []),
  ];
}

export function legendOf(colouring: Colouring): Plot.ScaleOptions {
  const key = keyOf(colouring);
  const named = { legend: true, domain: [...key.keys()], tickFormat: (at: number) => key[at].label };
  return colouring.levels
    ? { ...named, type: "ordinal", range: key.map(({ color }) => color) }
    : { ...named, type: "linear", interpolate: rampColor };
}
