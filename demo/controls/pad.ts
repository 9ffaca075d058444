import { formatCsv } from "../../src/core/csv.ts";
import { count } from "../../src/core/format.ts";
import { Random } from "../../src/core/random.ts";
import { ACCENT, MUTED } from "../../src/report/plot/palette.ts";
import { byId } from "./form.ts";

// In the canvas's own pixels: the spray's standard deviation, the drag between two puffs, and an arrow key's step.
const SPREAD = 24;
const PUFF_DISTANCE = 12;
const KEY_STEP = 40;
const LEAST_POINTS = 4;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Wires up the dialog in which points are drawn. They are handed over as a CSV file. */
export function setUpPad(onDrawn: (file: File) => void): void {
  const dialog = byId<HTMLDialogElement>("pad");
  const canvas = dialog.querySelector("canvas") as HTMLCanvasElement;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const part = (selector: string) => dialog.querySelector(selector) as HTMLButtonElement;
  const random = new Random(0, "drawing");
  const points: [number, number][] = [];
  let brush = [canvas.width / 2, canvas.height / 2];

  const circle = (x: number, y: number, radius: number): Path2D => {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return path;
  };
  const draw = (): void => {
    context.clearRect(0, 0, canvas.width, canvas.height);
    Object.assign(context, { fillStyle: ACCENT, strokeStyle: MUTED, lineWidth: 2 });
    for (const [x, y] of points) context.fill(circle(x, y, 5));
    context.stroke(circle(brush[0], brush[1], 2 * SPREAD));
    part("output").value = count(points.length, "point");
    part("[name=use]").disabled = points.length < LEAST_POINTS;
  };
  const spray = (count: number): void => {
    for (let at = 0; at < count; at++)
      points.push([brush[0] + SPREAD * random.normal(), brush[1] + SPREAD * random.normal()]);
  };
  const placeOf = ({ offsetX, offsetY }: PointerEvent): number[] =>
    [offsetX, offsetY].map((offset) => (offset * canvas.width) / canvas.clientWidth);

  canvas.onpointerdown = (event) => {
    brush = placeOf(event);
    spray(12);
    draw();
  };
  canvas.onpointermove = (event) => {
    const [x, y] = placeOf(event);
    if (event.buttons && Math.hypot(x - brush[0], y - brush[1]) < PUFF_DISTANCE) return;
    brush = [x, y];
    if (event.buttons) spray(4);
    draw();
  };
  canvas.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    const limits = [canvas.width, canvas.height];
    if (arrow)
      brush = brush.map((value, axis) => Math.max(0, Math.min(limits[axis], value + arrow[axis] * KEY_STEP)));
    else if (event.key === " ") spray(12);
    else return;
    event.preventDefault();
    draw();
  };
  part("[name=clear]").onclick = () => {
    points.length = 0;
    draw();
  };
  part("[name=use]").onclick = () => {
    const rows = points.map(([x, y]) => [x, canvas.height - y].map((value) => Math.round(value * 10) / 100));
    onDrawn(new File([formatCsv(["x", "y"], rows)], "drawing.csv"));
  };
  byId("draw").onclick = () => {
    dialog.showModal();
    draw();
  };
}
