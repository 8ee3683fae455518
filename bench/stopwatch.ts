import { percentile } from "./measure.ts";

/** Gathers times by name. `record` reports each name's p99, the furthest from its goal first. */
export function stopwatch() {
  const times = new Map();
  const watch = {
    times,
    /** What the times that follow were taken on. While it is null they are dropped, as for a warm-up. */
    input: null,
    add(name, ms) {
      if (watch.input === null) return;
      const label = watch.input ? `${name}, ${watch.input}` : name;
      times.getOrInsert(label, { name, all: [] }).all.push(ms);
    },
    async time(name, work) {
      const start = performance.now();
      const result = await work();
      watch.add(name, performance.now() - start);
      return result;
    },
    /** Those of `names` that have no time. */
    missed: (names) => names.filter((wanted) => ![...times.values()].some(({ name }) => name === wanted)),
    record(bench, goalOf, { share = 0.99, leftOut = (_name) => 0 } = {}) {
      const rows = Array.from(times, ([label, { name, all: whole }]) => {
        const all = whole.map((ms) => Math.max(0, ms - leftOut(name))).sort((a, b) => a - b);
        const note = `median ${percentile(all, 0.5).toFixed(1)}, of ${all.length}`;
        return { label, ms: percentile(all, share), goal: goalOf(name), note };
      });
      for (const { label, ms, goal, note } of rows.sort((a, b) => b.ms / b.goal - a.ms / a.goal))
        bench.record(share === 0.99 ? `${label}, p99` : label, ms, "ms", goal, { note });
    },
  };
  return watch;
}
