import type { Random } from "../core/random.ts";
import type { PaperSetName } from "./names.ts";

/** How to draw a set. Rows take their classes from `classes` in turn, so any size has the same mix. */
export interface Shape {
  /** The usual number of rows. */
  rows: number;
  classes: number[];
  /** Draws row `row` of `rows`, whose class is `label`. */
  point(random: Random, label: number, row: number, rows: number): number[];
}

const TURN = 2 * Math.PI;
const NOISE_COLUMNS = 10;

export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

function between(random: Random, low: number, high: number): number {
  return low + (high - low) * random.uniform();
}

function near(random: Random, centre: number[], deviation: number): number[] {
  return centre.map((value) => value + deviation * random.normal());
}

/** A point on the outline of an ellipse around the origin, with these half axes. */
function onEllipse(random: Random, across: number, up: number): number[] {
  const angle = TURN * random.uniform();
  return [across * Math.cos(angle), up * Math.sin(angle)];
}

function withNoise(random: Random, point: number[], reach: number): number[] {
  return [...point, ...upTo(NOISE_COLUMNS).map(() => between(random, -reach, reach))];
}

function doughnut(radius: number): Shape {
  return {
    rows: 200,
    classes: [0, 1],
    point: (random, label) =>
      withNoise(random, near(random, label ? onEllipse(random, radius, radius) : [0, 0], 0.3), 1),
  };
}

export const PAPER_SHAPES: Record<PaperSetName, Shape> = {
  boat: {
    rows: 300,
    classes: upTo(3),
    point: (random, label) =>
      near(random, label ? [label === 1 ? -0.7 : 0.7, 0] : onEllipse(random, 2, 1), 0.1),
  },
  petals: {
    rows: 200,
    classes: upTo(4),
    point(random, label) {
      const [along, across] = near(random, onEllipse(random, 2.3, 0.8), 0.05);
      const outward = (along + 3) * (label % 2 ? -1 : 1);
      return label < 2 ? [outward, across] : [across, outward];
    },
  },
  saturn: {
    rows: 200,
    classes: [0, 1],
    point: (random, label) =>
      near(random, label ? onEllipse(random, 1.5, 1.5) : onEllipse(random, 2.5, 0.6), 0.06),
  },
  halfrings: {
    rows: 400,
    classes: [0, 1, 1, 1],
    point(random, label) {
      const angle = Math.PI * random.uniform();
      const radius = label ? between(random, 0.9, 1.1) : between(random, 0.75, 1.15);
      const [x, y] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      return label ? [x + 1, 0.3 - y] : [x, y];
    },
  },
  spirals: {
    rows: 200,
    classes: [0, 1],
    point(random, label) {
      // The square root spreads the points evenly along the arm, whose length grows as the radius squared.
      const radius = Math.sqrt(between(random, 0.2 ** 2, 1));
      const angle = TURN * (1.5 * radius + label / 2);
      return near(random, [radius * Math.cos(angle), radius * Math.sin(angle)], 0.015);
    },
  },
  regular: {
    rows: 256,
    classes: upTo(16),
    point(random, label, row, rows) {
      const side = Math.ceil(Math.sqrt(rows / 16));
      const place = Math.floor(row / 16);
      const x = 2 * (label % 4) + (place % side) / side;
      const y = 2 * Math.floor(label / 4) + Math.floor(place / side) / side;
      return near(random, [x, y], 0.01);
    },
  },
  "noisy-lines": {
    rows: 200,
    classes: [0, 1],
    point: (random, label) => [between(random, 0, 10), label + 0.1 * random.normal()],
  },
  "four-gauss": {
    rows: 200,
    classes: upTo(4),
    point: (random, label) => withNoise(random, near(random, [label % 2 ? 3 : -3, label < 2 ? 3 : -3], 1), 1),
  },
  "easy-doughnut": doughnut(5),
  "difficult-doughnut": doughnut(2.1),
};

/** Gaussian clusters of unit variance, whose centres are uniform in [−spread, spread] on every axis. */
export function blobs(random: Random, columns: number, clusters: number, spread: number): Shape {
  const centres = upTo(clusters).map(() => upTo(columns).map(() => between(random, -spread, spread)));
  return { rows: 500, classes: upTo(clusters), point: (_, label) => near(random, centres[label], 1) };
}

/** One class, uniform in the unit cube or standard normal. */
export function cloud(kind: "uniform" | "gaussian", columns: number): Shape {
  return {
    rows: 500,
    classes: [0],
    point: (random) => upTo(columns).map(() => (kind === "uniform" ? random.uniform() : random.normal())),
  };
}
