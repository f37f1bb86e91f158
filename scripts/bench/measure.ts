import type { RunOptions, Sandbox } from "../sandbox.ts";

/** One program in a comparison. */
export interface Contender {
  readonly name: string;
  readonly argv: readonly string[];
  /** Sets the stage for one run, outside the timing, and returns its input. */
  readonly prepare?: (round: number) => RunOptions | Promise<RunOptions>;
  /** What it must print, so that a hook which has stopped working cannot look fast. Without it, nothing. */
  readonly prints?: RegExp;
  /** The contender that its time is compared with; by default, the first. */
  readonly against?: string;
  /** What is prepared and run right after it, and timed with it. */
  readonly next?: Omit<Contender, "name">;
}

export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeOf(
  box: Sandbox,
  { contender, round }: { contender: Contender; round: number },
): Promise<number> {
  const { name, argv, prepare, prints = /^$/, next } = contender;
  const options = await prepare?.(round);
  const start = performance.now();
  const { stdout, stderr } = await box.run(argv, options);
  const time = performance.now() - start;
  if (!prints.test(stdout + stderr)) throw new Error(`${name} printed: ${stdout}${stderr}`);
  return next ? time + await timeOf(box, { contender: { name, ...next }, round }) : time;
}

/** A process's own peak in MB, without its children's. Only Linux tells. */
async function peakOf(box: Sandbox, { argv, prepare, next }: Omit<Contender, "name">): Promise<number> {
  const child = box.spawn(argv, await prepare?.(0));
  const output = child.output();
  let peak = NaN;
  for (
    let text;
    (text = await Deno.readTextFile(`/proc/${child.pid}/status`).catch(() => "")).includes("VmHWM");
  ) {
    peak = Number(/VmHWM:\s*(\d+)/.exec(text)![1]) / 1024;
  }
  await output;
  return next ? Math.max(peak, await peakOf(box, next)) : peak;
}

/** Runs the contenders in turn, round after round, and prints a Markdown table of their medians. */
export async function compare(
  title: string,
  { box, rounds, contenders }: { box: Sandbox; rounds: number; contenders: readonly Contender[] },
): Promise<void> {
  const times = contenders.map((): number[] => []);
  // Round 0 warms the caches and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const time = await timeOf(box, { contender, round });
      if (round > 0) times[index].push(time);
    }
  }
  console.log(`\n### ${title}\n\n| ${rounds} runs each | ms | Ratio | To | Peak MB |\n|---|--:|--:|---|--:|`);
  for (const [index, contender] of contenders.entries()) {
    const base = Math.max(0, contenders.findIndex(({ name }) => name === contender.against));
    const ratio = index === base
      ? ["", ""]
      : [(median(times[index]) / median(times[base])).toFixed(2), contenders[base].name];
    const peak = Math.max(await peakOf(box, contender), await peakOf(box, contender));
    console.log(
      `| ${
        [contender.name, median(times[index]).toFixed(1), ...ratio, peak ? peak.toFixed(0) : ""].join(" | ")
      } |`,
    );
  }
}
