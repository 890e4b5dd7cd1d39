//! The interpreter computes what Mesa computes, one operation at a time.

use crate::shaders::engine::{self, argument};
use crate::shaders::glsl::INVOCATIONS;
use crate::shaders::khronos;
use crate::shaders::vulkan::{self, Round};
use crate::support::{Verdict, check_all, ensure};

/// One pair for each invocation.
const OPERANDS: [[i32; 2]; INVOCATIONS] = [
    [0, 0],
    [1, -1],
    [-1, 1],
    [7, 3],
    [-7, 3],
    [7, -3],
    [i32::MIN, 1],
    [i32::MAX, i32::MIN],
    [i32::MAX, i32::MAX],
    [-1, 31],
    [255, 32],
    [0x1234_5678, 0x0fed_cba9],
    [-0x5555_5556, 13],
    [40, 40],
    [65_536, 65_537],
    [-100, -9],
];

/// `f` is in [-8, 8) and `g` in (0, 4], both in eighths. `s` may shift, and `d` may divide.
const SHADER: &str = "#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 1) readonly buffer Inputs { int operands[]; };
layout(std430, binding = 2) buffer Outputs { uint results[]; };
struct Inner { int k; ivec2 pair[2]; };
struct Outer { uint head; Inner inner; };
uint fold(ivec4 v) { return uint(v.x + v.y * 31 + v.z * 961 + v.w * 29791); }
float fold(vec3 v) { return v.x + v.y * 3.0 + v.z * 7.0; }
void main() {
  uint id = gl_GlobalInvocationID.x, high, low;
  int x = operands[id * 2], y = operands[id * 2 + 1], s = y & 31, d = y == 0 || y == -1 ? 5 : y, e, e2;
  uint u = uint(x), w = uint(y);
  float f = float((x & 127) - 64) / 8.0, g = float((y & 31) + 1) / 8.0;
  ivec4 v = ivec4(x, y, 3, x ^ y), changed = v;
  changed[y & 3] = 77;
  vec3 p = vec3(f, g, 1.5), q = vec3(g, -2.0, f);
  mat3 m = mat3(p, q, vec3(1.0, 0.5, g));
  Outer outer = Outer(u, Inner(y, ivec2[2](v.xy, v.wz))), copy = outer;
  copy.inner.pair[x & 1].y += 5;
BODY}
";

#[rustfmt::skip]
const INTEGERS: &[&str] = &[
    "x + y", "x - y", "x * y", "-x", "x / d", "u / uint(d)", "(x & 0xffff) % (s + 1)", "u % uint(d)",
    "x & y", "x | y", "x ^ y", "~x", "x << s", "x >> s", "u >> s",
    "x < y", "x <= y", "x > y", "x >= y", "x == y", "x != y", "u < w", "u <= w", "u > w", "u >= w",
    "x < 0 ^^ y < 0", "(x < 0) == (y < 0)", "!(x < 3)", "x < y ? x : 5",
    "abs(x)", "sign(x)", "min(x, y)", "max(x, y)", "min(u, w)", "max(u, w)",
    "clamp(x, -5, 9)", "clamp(u, 2u, 300u)", "findLSB(x)", "findMSB(x)", "findMSB(u)",
    "bitCount(x)", "bitfieldReverse(x)", "bitfieldExtract(x, s / 2, 7)", "bitfieldExtract(u, s / 2, 7)",
    "bitfieldInsert(x, y, s / 2, 9)", "uaddCarry(u, w, high) + high * 3u", "usubBorrow(u, w, high) + high * 3u",
    "(umulExtended(u, w, high, low), high ^ low)", "(imulExtended(x, y, e, e2), e ^ e2)",
    "int(f)", "uint(g)", "f < g", "f <= g", "f > g", "f >= g", "f == g", "f != g", "isnan(f)", "isinf(g)",
    "fold(v.wzxx)", "fold(v * y + v.yzwx)", "v[y & 3]", "fold(changed)", "fold(ivec4(v.zw, changed.xy))",
    "fold(max(v, changed))", "fold(mix(v, -v, lessThan(v, ivec4(3))))", "any(equal(v, ivec4(7)))",
    "all(greaterThan(v, ivec4(0)))", "fold(ivec4(not(lessThan(v, changed))))",
    "fold(ivec4(copy.inner.pair[0], copy.inner.pair[1]))", "outer.inner.pair[y & 1].y", "copy == outer",
    "int[3](x, y, 4)[u % 3u]",
];

#[rustfmt::skip]
const FLOATS: &[&str] = &[
    "f + g", "f - g", "f * g", "f / g", "-f", "mod(f, 2.0)", "float(x)", "float(u)",
    "abs(f)", "sign(f)", "floor(f)", "ceil(f)", "trunc(f)", "fract(f)", "round(f + 0.0625)", "roundEven(f * 4.0)",
    "min(f, g)", "max(f, g)", "clamp(f, -1.0, g)", "mix(f, g, 0.25)", "step(g, f)", "smoothstep(-8.0, g, f)",
    "fma(f, g, 0.5)", "sqrt(g)", "inversesqrt(g)", "pow(g, f / 4.0)", "exp(f)", "exp2(f)", "log(g)", "log2(g)",
    "sin(f)", "cos(f)", "tan(g / 4.0)", "asin(f / 9.0)", "acos(f / 9.0)", "atan(f)", "atan(f, g)",
    "sinh(g)", "cosh(g)", "tanh(f)", "radians(f)", "degrees(g)",
    "dot(p, q)", "length(p)", "distance(p, q)", "fold(normalize(p))", "fold(cross(p, q))", "fold(p * g)",
    "fold(reflect(p, normalize(q)))", "fold(faceforward(p, q, p))", "fold(m * p)", "fold(p * m)",
    "fold((m * m)[1])", "fold((m * g)[2])", "fold(transpose(m)[0])", "fold(outerProduct(p, q)[1])",
];

const RESULTS: usize = INTEGERS.len() + FLOATS.len();

/// Vulkan lets a driver be this far off in `sin` and its kin.
fn is_close(ours: u32, theirs: u32) -> bool {
    let [ours, theirs] = [ours, theirs].map(f32::from_bits);
    (ours - theirs).abs() <= 1e-3 * theirs.abs().max(1.0)
}

#[test]
fn run_agrees_with_mesa() -> Verdict {
    let integers = INTEGERS.iter().map(|expression| format!("uint({expression})"));
    let words =
        integers.chain(FLOATS.iter().map(|expression| format!("floatBitsToUint({expression})")));
    let store = |(index, word)| format!("  results[id * {RESULTS} + {index}] = {word};\n");
    let source = SHADER.replace("BODY", &String::from_iter(words.enumerate().map(store)));
    let binary = khronos::compile(&source, "comp", "vulkan1.1", &[])?;
    let optimized = khronos::optimize(&binary, "vulkan1.1", "-O")?;
    let round = Round { inputs: OPERANDS.concat(), ..Round::default() };
    let on_mesa = vulkan::dispatch(&[&binary], &[round], RESULTS * INVOCATIONS)?.remove(0);
    check_all(&Vec::from_iter(0..INVOCATIONS), |&id| {
        let arguments = [
            argument("operands", OPERANDS.as_flattened()),
            argument("gl_GlobalInvocationID", &[id, 0, 0]),
        ];
        let mut faults = Vec::new();
        for module in [&binary, &optimized] {
            let results = engine::interpret(module, &arguments, on_mesa.len())?;
            for (index, expression) in INTEGERS.iter().chain(FLOATS).enumerate() {
                let [ours, theirs] =
                    [&results, &on_mesa].map(|buffer| buffer[id * RESULTS + index]);
                if ours != theirs && (index < INTEGERS.len() || !is_close(ours, theirs)) {
                    faults.push(format!("`{expression}` is {ours:#x}, and {theirs:#x} on Mesa"));
                }
            }
        }
        ensure(faults.is_empty(), format!("on {:?}: {}", OPERANDS[id], faults.join("; ")))
    });
    Ok(())
}
