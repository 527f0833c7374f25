// Numbers and names, as people read them.

export const UNKNOWN = "–";

const DIGITS = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const CAPITALS = /\b(sass|amdgcn|ptx|cuda|hip|api|isa|lds|llvm|[avs]gpr|flop|utf8|fp\d\d)(?=s?\b)/g;
/** Counts over the code, which would pass for the work that a kernel does. */
const STATIC_COUNT = /^(sass_|amdgcn_|)(flops|flop_ratio|global_bytes(?:_ratio)?|(?:shared|local)_access_bytes)$/;

export function number(value) {
  return value == null ? UNKNOWN : DIGITS.format(value).replace("-", "−");
}

/** `1 row`, `2 rows`. */
export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

/** A share as a percentage that is 0% or 100% only when it is exactly that. */
export function percent(share) {
  if (!Number.isFinite(share)) return UNKNOWN;
  if (share === 0 || share === 1) return `${share * 100}%`;
  if (share < 0.001) return "<0.1%";
  return share >= 0.999 ? ">99.9%" : `${(share * 100).toFixed(1)}%`;
}

export function ratio(value) {
  return value == null ? UNKNOWN : `${value.toFixed(2)}×`;
}

export function bytes(value) {
  if (value == null) return UNKNOWN;
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  const scaled = value / 1024 ** power;
  return `${+scaled.toFixed(scaled < 100 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** A column's name in words: `sass_instructions` is "SASS instructions". */
export function inWords(name) {
  const words = inLowerWords(name);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The same, within a sentence. */
export function inLowerWords(name) {
  return name.replace(STATIC_COUNT, "$1static_$2").replaceAll("_", " ").replace(CAPITALS, (word) => word.toUpperCase());
}
