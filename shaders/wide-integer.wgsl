// Shared by the kernels that add up in 64 bits. A wide integer is (low word, high word), in two's complement.
// Integer sums do not depend on the order of their terms, so neither does any result.

const WORD = 4294967296.0;

fn negated(value: vec2u) -> vec2u {
  return vec2u(0u - value.x, ~value.y + u32(value.x == 0u));
}

// `value` without its fraction; its magnitude must be below 2^63. Every step is exact in f32.
fn widened(value: f32) -> vec2u {
  let high = floor(abs(value) * (1.0 / WORD));
  let magnitude = vec2u(u32(abs(value) - high * WORD), u32(high));
  return select(magnitude, negated(magnitude), value < 0.0);
}

fn narrowed(value: vec2u) -> f32 {
  let negative = value.y >= 0x80000000u;
  let magnitude = select(value, negated(value), negative);
  return (f32(magnitude.y) * WORD + f32(magnitude.x)) * select(1.0, -1.0, negative);
}

// The full product of two numbers below 2^31.
fn product(a: u32, b: u32) -> vec2u {
  let middle = (a >> 16u) * (b & 0xffffu) + (a & 0xffffu) * (b >> 16u);
  let carried = (((a & 0xffffu) * (b & 0xffffu)) >> 16u) + (middle & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (carried >> 16u));
}

// What to add to the high word, once adding `value.x` to the low word has returned `before`.
fn highPart(value: vec2u, before: u32) -> u32 {
  return value.y + u32(before + value.x < before);
}

// Four wide integers.
struct WideQuad {
  low: vec4u,
  high: vec4u,
}

// `sum` plus each of `values`, as `widened` has it.
fn plus(sum: WideQuad, values: vec4f) -> WideQuad {
  let high = floor(abs(values) * (1.0 / WORD));
  let low = vec4u(abs(values) - high * WORD);
  let negative = values < vec4f();
  let lowSum = select(sum.low + low, sum.low - low, negative);
  let change = vec4u(high) + vec4u(select(lowSum, sum.low, negative) < low);
  return WideQuad(lowSum, select(sum.high + change, sum.high - change, negative));
}

// The same, sooner, for whole `values` below 2^31, which are taken away if `negative`.
fn plusWhole(sum: WideQuad, values: vec4f, negative: bool) -> WideQuad {
  let low = bitcast<vec4u>(vec4i(values));
  let term = select(low, vec4u() - low, negative);
  let lowSum = sum.low + term;
  return WideQuad(lowSum, sum.high + vec4u(lowSum < term) - (term >> vec4u(31u)));
}
