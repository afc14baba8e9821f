import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { formatCount } from "@/ui/display/format";
import { daysBetween, instantOf } from "@/ui/display/plain-date";
import { formatTick } from "./dates";

export const accent = "var(--flow-accent)";
export const tip = {
  fill: "var(--raised)",
  stroke: "var(--line-strong)",
  fontSize: 12,
  lineHeight: 1.3,
  lineWidth: 22,
};

/** From the start of the first day to the end of the last, with ticks on whole days. */
export function dayScale(days: string[], width: number): Plot.ScaleOptions {
  const [first = "", last = ""] = [days[0], days.at(-1)];
  const span = daysBetween(first, last) + 1;
  const step = Math.ceil(span / (width / 90));
  const ticks = Array.from({ length: Math.ceil(span / step) }, (_, i) => instantOf(first, i * step + 0.5));
  const tickFormat = span > 366 ? "%b %Y" : formatTick;
  return {
    type: "utc",
    domain: [instantOf(first), instantOf(last, 1)],
    ticks,
    tickFormat,
    tickSize: 0,
    tickPadding: 8,
    label: null,
  };
}

export const wholeNumbers = (value: number) => (Number.isInteger(value) ? formatCount(value) : "");

export function countScale(label: string): Plot.ScaleOptions {
  return {
    label,
    labelArrow: false,
    grid: true,
    zero: true,
    nice: true,
    ticks: 5,
    tickSize: 0,
    tickFormat: wholeNumbers,
  };
}

/** Where the axis of a running total starts. Years of cards finished earlier would flatten everything else. */
export const baseUnder = (earlier: number, top: number) => Math.max(0, earlier - Math.max(5, (top - earlier) / 5));

/** Room for the labels of percentileLines. */
export const percentileMargin = 76;

export function percentileLines({ p50_days, p85_days, p95_days }: Flow["cycle_time"]): Plot.Markish {
  // Percentiles that are equal share a line, and each keeps its label.
  const lines = [
    [p50_days, 50],
    [p85_days, 85],
    [p95_days, 95],
  ].filter(([days]) => days !== null);
  const y = ([days]: (typeof lines)[number]) => days;
  const ink = ([, percent]: (typeof lines)[number]) => (percent === 85 ? "var(--ink)" : "var(--ink-faint)");
  return [
    Plot.ruleY(lines, { y, stroke: ink, strokeDasharray: "4 4", strokeOpacity: 0.7 }),
    Plot.text(lines, {
      y,
      text: ([days, percent]) => `${percent}%: ${days} d`,
      fill: ink,
      frameAnchor: "right",
      textAnchor: "start",
      dx: 6,
      render: keepApart,
    }),
  ];
}

/** Lifts each label clear of the one below, where a few slow cards have squeezed the lines together. */
const keepApart: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
  const lineHeight = 13;
  let floor = Number.POSITIVE_INFINITY;
  const lifted = Array.from(values.y ?? [], (at: number) => {
    floor = Math.min(at, floor - lineHeight);
    return floor;
  });
  const overTheTop = Math.max(0, lineHeight / 2 - floor);
  const y = lifted.map((at) => at + overTheTop);
  return next?.(index, scales, Object.assign(values, { y }), dimensions, context) ?? null;
};

/** Gives each point an offset between -0.5 and 0.5, so that points in the same place stand side by side. */
export function spread<Point>(points: Point[], place: (point: Point) => string): (Point & { offset: number })[] {
  const groups = new Map<string, Point[]>();
  for (const point of points) {
    const group = groups.get(place(point)) ?? [];
    group.push(point);
    groups.set(place(point), group);
  }
  return [...groups.values()].flatMap((group) =>
    group.map((point, i) => ({ ...point, offset: (i + 1) / (group.length + 1) - 0.5 })),
  );
}
