// The two kernels of a pair, and what a choice of an instruction, a block, a loop or a source line means in both.

export const ISAS = ["sass", "amdgcn"];

const SIDES = {
  sass: { name: "SASS", ink: "nvidia", sourceColumn: "cuda_source" },
  amdgcn: { name: "AMDGCN", ink: "amd", sourceColumn: "hip_source" },
};

export const otherIsa = (isa) => (isa === "sass" ? "amdgcn" : "sass");

const executedIn = (lines) => lines.reduce((sum, line) => sum + (line.executed ?? 0), 0);

/** A value for each line, from runs of `[value, lines]`. */
const unrolled = (runs) => runs.flatMap(([value, lines]) => Array(lines).fill(value ?? undefined));

/** An object for each line of a listing that is given by columns. */
function linesOfListing({ text, opcodes, opcode_ids: opcodeIds, address_steps: addressSteps, columns }) {
  const texts = text.split("\n");
  const lines = opcodeIds.map((id, index) => ({ index, text: texts[index], opcodes: opcodes[id], twins: [] }));
  for (const [name, runs] of Object.entries(columns)) unrolled(runs).forEach((value, index) => (lines[index][name] = value));
  let address = 0;
  unrolled(addressSteps).forEach((step, index) => {
    if (step !== undefined) lines[index].address = address += step;
  });
  return lines;
}

/** By ISA, a kernel's `lines` and `loops`. Each line has its `index` and `twins`, and each loop its `lines`. */
export function kernelsOf(code) {
  const kernelOf = (isa) => {
    const lines = linesOfListing(code[isa]);
    const loops = code[isa].loops.map((loop, id) => ({ ...loop, id, lines: [] }));
    for (const line of lines) {
      for (let loop = loops[line.loop]; loop; loop = loops[loop.parent]) loop.lines.push(line);
    }
    const source = code.sources.find(({ column }) => column === SIDES[isa].sourceColumn);
    return { ...SIDES[isa], isa, lines, loops, source, help: code[isa].help, executed: executedIn(lines) };
  };
  const kernels = { sass: kernelOf("sass"), amdgcn: kernelOf("amdgcn") };
  for (const [sass, amdgcn] of code.links) {
    kernels.sass.lines[sass].twins.push(kernels.amdgcn.lines[amdgcn]);
    kernels.amdgcn.lines[amdgcn].twins.push(kernels.sass.lines[sass]);
  }
  return kernels;
}

/** The share of a kernel's executed instructions that these lines have; `null` if it was not run. */
export const timeShare = (kernel, lines) => (kernel.executed ? executedIn(lines) / kernel.executed : null);

/** The same for a loop without those inside it. With them, the outermost would always be the hottest. */
export const loopShare = (kernel, loop) => timeShare(kernel, loop.lines.filter((line) => line.loop === loop.id));

/** How often the average thread executed a line. Each executes the first line once, unless a loop starts there. */
export function timesPerThread({ lines: [first] }, line) {
  return first.executed && first.loop == null ? line.executed / first.executed : null;
}

/** The line of `to`'s source that is `number` in `from`'s. That is known if both definitions are equally long. */
export function sourceLineIn(to, from, number) {
  if (!to || !from || number == null) return null;
  const length = (source) => source.text.split("\n").length;
  return to === from || length(to) === length(from) ? number - from.first_line + to.first_line : null;
}

/** The lines that each kind of choice stands for. */
const CHOSEN_LINES = {
  instruction: (kernel, id) => kernel.lines.slice(id, id + 1),
  block: (kernel, id) => kernel.lines.filter((line) => line.block === id),
  loop: (kernel, id) => kernel.loops[id]?.lines ?? [],
  line: (kernel, id) => kernel.lines.filter((line) => line.source_line === id),
};

const parameterOf = ({ isa, kind }) => (kind === "instruction" ? isa : `${isa}_${kind}`);
const CHOICE_KINDS = ISAS.flatMap((isa) => Object.keys(CHOSEN_LINES).map((kind) => ({ isa, kind })));

/** A choice is `{ isa, kind, id }`. In an address it is `sass=12`, `amdgcn_loop=1` or the like. */
export function choiceParameters(choice) {
  const cleared = Object.fromEntries(CHOICE_KINDS.map((one) => [parameterOf(one), null]));
  return { ...cleared, [parameterOf(choice)]: choice.id };
}

export function choiceIn(parameters, kernels) {
  const choices = CHOICE_KINDS.map((one) => ({ ...one, id: parseInt(parameters.get(parameterOf(one))) }));
  return choices.find(({ isa, kind, id }) => id >= 0 && CHOSEN_LINES[kind](kernels[isa], id).length > 0) ?? null;
}

/** A choice's `own` lines, its `twins` in the other kernel, and the line there that belongs `beside` its first. */
export function meaningOf({ isa, kind, id }, kernels) {
  const [kernel, other] = [kernels[isa], kernels[otherIsa(isa)]];
  const own = CHOSEN_LINES[kind](kernel, id);
  const counterparts = {
    loop: () => CHOSEN_LINES.loop(other, kernel.loops[id].twin),
    line: () => CHOSEN_LINES.line(other, sourceLineIn(other.source, kernel.source, id)),
  };
  const counterpart = counterparts[kind]?.() ?? [];
  if (counterpart.length) return { own, twins: counterpart, beside: counterpart[0] };
  const twins = [...new Set(own.flatMap((line) => line.twins))].sort((a, b) => a.index - b.index);
  return { own, twins, beside: twins.length ? startOfLargestBlock(twins) : nearestTwin(kernel, own[0]) };
}

/** Address arithmetic is often hoisted far away, so twins count where most of them are. */
function startOfLargestBlock(lines) {
  const sizes = new Map();
  for (const { block } of lines) sizes.set(block, (sizes.get(block) ?? 0) + 1);
  return lines.reduce((best, line) => (sizes.get(line.block) > sizes.get(best.block) ? line : best));
}

function nearestTwin(kernel, { index }) {
  const linked = kernel.lines.filter((line) => line.twins.length);
  const nearer = (best, line) => (Math.abs(line.index - index) < Math.abs(best.index - index) ? line : best);
  return linked.length ? linked.reduce(nearer).twins[0] : null;
}
