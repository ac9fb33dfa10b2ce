import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { clock, number } from "../format";

export interface Line {
  name: string;
  colour: string;
  values: number[];
  isLimit?: boolean;
}

const axis = {
  stroke: "#8b95a7",
  font: "10px Inter, system-ui",
  grid: { stroke: "#262c38", width: 1 },
  ticks: { show: false },
  gap: 2,
};

function options(lines: Line[], width: number, height: number): uPlot.Options {
  return {
    width,
    height,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false },
      y: { range: (_plot, _least, most) => [0, most > 0 ? most * 1.1 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 18,
        space: 64,
        values: (_plot, ticks) => ticks.map((at) => clock(at).replace(/\.0$/, "")),
      },
      {
        ...axis,
        size: 44,
        space: 22,
        values: (_plot, ticks) =>
          ticks.map((at) => (at >= 10000 ? `${number(at / 1000)}k` : number(at))),
      },
    ],
    series: [
      {},
      ...lines.map(({ colour, isLimit }) => ({
        stroke: colour,
        width: isLimit ? 1 : 1.5,
        dash: isLimit ? [4, 4] : [],
        points: { show: false },
      })),
    ],
  };
}

export function Plot({
  seconds,
  lines,
  height,
}: {
  seconds: number[];
  lines: Line[];
  height: number;
}) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const made = new uPlot(options(lines, element.clientWidth, height), [[]], element);
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [JSON.stringify(lines.map(({ name, colour }) => [name, colour]))]);
  useEffect(() => plot.current?.setData([seconds, ...lines.map(({ values }) => values)]));
  return <div ref={holder} class="plot" style={{ height: `${height}px` }} />;
}
