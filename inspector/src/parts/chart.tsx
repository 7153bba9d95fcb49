import "uplot/dist/uPlot.min.css";

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { isDark, themeColor } from "../model/preferences";
import { trendSeconds, type Line, type Trend } from "../model/trends";

/** Each line's values become the sum of its own and those before. The highest is drawn first. */
function stack(lines: Line[]): Line[] {
  let sums: number[] = [];
  const stacked = lines.map((line) => {
    sums = line.values.map((value, i) => (value ?? 0) + (sums[i] ?? 0));
    return { ...line, values: sums };
  });
  return stacked.reverse();
}

function optionsFor(colors: string[], isStacked: boolean, least: number): uPlot.Options {
  const axis = {
    stroke: themeColor("faint"),
    font: `10px ${themeColor("font")}`,
    ticks: { show: false },
    grid: { stroke: themeColor("line"), width: 1 },
    gap: 4,
  };
  const seconds = (_: uPlot, values: number[]): string[] =>
    values.map((value) => (value === 0 ? "now" : `${-value} s`));
  return {
    width: 0,
    height: 0,
    padding: [6, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: [-trendSeconds, 0] },
      y: { range: (_, __, most) => [0, Math.max(1.15 * most, least)] },
    },
    axes: [
      { ...axis, size: 18, incrs: [15, 30], grid: { show: false }, values: seconds },
      { ...axis, size: 36, space: 22 },
    ],
    series: [
      {},
      ...colors.map((color) => ({
        stroke: color,
        fill: isStacked ? color : undefined,
        width: isStacked ? 0 : 1.5,
        points: { show: false },
      })),
    ],
  };
}

function figure(value: number | null | undefined): string {
  return typeof value === "number" ? value.toFixed(value >= 10 ? 0 : value >= 1 ? 1 : 3) : "–";
}

export function Chart(props: {
  title: string;
  unit: string;
  trend: Signal<Trend>;
  /** Said while it has no lines. */
  empty: string;
  isStacked?: boolean;
  /** The axis reaches at least this. */
  least: number;
}): JSX.Element {
  const { isStacked = false, least } = props;
  const { times, lines } = props.trend.value;
  const drawn = isStacked ? stack(lines) : lines;
  const colors = drawn.map(({ color }) => color).join();
  const dark = isDark.value;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  useEffect(() => {
    const element = holder.current;
    if (!element || !colors) {
      return;
    }
    const made = new uPlot(optionsFor(colors.split(","), isStacked, least), undefined, element);
    const observer = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
      plot.current = undefined;
    };
  }, [colors, isStacked, least, dark]);
  useEffect(() => {
    const ages = times.map((time) => time - (times.at(-1) ?? 0));
    plot.current?.setData([ages, ...drawn.map(({ values }) => values)]);
  });
  const total = isStacked && drawn[0] ? `${figure(drawn[0].values.at(-1))} ` : "";
  return (
    <figure class="chart" aria-label={props.title}>
      <figcaption>
        {props.title} <span class="faint">{total + props.unit}</span>
      </figcaption>
      <div class="plot" ref={holder} />
      {lines.length === 0 && <p class="faint none">{props.empty}</p>}
      <ul class="legend">
        {lines.map(({ label, color, values }, index) => (
          <li key={index} title={`${label}: ${figure(values.at(-1))} ${props.unit}`}>
            <i style={{ background: color }} />
            <bdi>{label}</bdi>
            {!isStacked && <span class="mono">{figure(values.at(-1)).replace(".000", "")}</span>}
          </li>
        ))}
      </ul>
    </figure>
  );
}
