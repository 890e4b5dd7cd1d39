//! The float functions of shaders: GLSL.std.450, and SPIR-V's linear algebra.
//!
//! `libm` gives the same bits natively and in wasm. A GPU is allowed to be less exact.

use super::value::Leaf;

/// A function that works on each lane by itself.
pub fn of_numbers(name: &str, numbers: &[f64], leaf: Leaf) -> Option<f64> {
    let rounded = |number| leaf.decode(leaf.encode(number));
    Some(match (name, numbers) {
        ("OpVectorTimesScalar" | "OpMatrixTimesScalar", &[a, b]) => a * b,
        ("OpFMod", &[a, b]) => a - rounded(b * rounded(a / b).floor()),
        ("Round" | "RoundEven", &[a]) => a.round_ties_even(),
        ("Trunc", &[a]) => a.trunc(),
        ("Floor", &[a]) => a.floor(),
        ("Ceil", &[a]) => a.ceil(),
        ("Fract", &[a]) => a - a.floor(),
        ("FAbs", &[a]) => a.abs(),
        ("FSign", &[a]) => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        ("Radians", &[a]) => a.to_radians(),
        ("Degrees", &[a]) => a.to_degrees(),
        ("Sin", &[a]) => libm::sin(a),
        ("Cos", &[a]) => libm::cos(a),
        ("Tan", &[a]) => libm::tan(a),
        ("Asin", &[a]) => libm::asin(a),
        ("Acos", &[a]) => libm::acos(a),
        ("Atan", &[a]) => libm::atan(a),
        ("Atan2", &[y, x]) => libm::atan2(y, x),
        ("Sinh", &[a]) => libm::sinh(a),
        ("Cosh", &[a]) => libm::cosh(a),
        ("Tanh", &[a]) => libm::tanh(a),
        ("Pow", &[a, b]) => libm::pow(a, b),
        ("Exp", &[a]) => libm::exp(a),
        ("Exp2", &[a]) => libm::pow(2.0, a),
        ("Log", &[a]) => libm::log(a),
        ("Log2", &[a]) => libm::log2(a),
        ("Sqrt", &[a]) => a.sqrt(),
        ("InverseSqrt", &[a]) => a.sqrt().recip(),
        ("FMin" | "NMin", &[a, b]) => lesser(a, b),
        ("FMax" | "NMax", &[a, b]) => greater(a, b),
        ("FClamp" | "NClamp", &[a, low, high]) => lesser(greater(a, low), high),
        ("FMix", &[a, b, share]) => rounded(a * rounded(1.0 - share)) + rounded(b * share),
        ("Step", &[edge, a]) if a < edge || edge.is_nan() && !a.is_nan() => 0.0,
        ("Step", [_, _]) => 1.0,
        ("SmoothStep", &[low, high, a]) => {
            let share = lesser(greater((a - low) / (high - low), 0.0), 1.0);
            share * share * (3.0 - 2.0 * share)
        }
        ("Fma", &[a, b, c]) => libm::fma(a, b, c),
        _ => return None,
    })
}

// Unlike `f64::min` and `f64::max`, these say which zero wins.
fn lesser(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

fn greater(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { b } else { a }
}

/// A function of whole vectors or matrices, whose result has `count` numbers. Matrices come by column.
pub fn of_vectors(name: &str, operands: &[Vec<f64>], leaf: Leaf, count: usize) -> Option<Vec<f64>> {
    let rounded = |number| leaf.decode(leaf.encode(number));
    let dot = |a: &[f64], b: &[f64]| {
        a.iter()
            .zip(b)
            .map(|(a, b)| rounded(a * b))
            .reduce(|sum, term| rounded(sum + term))
            .unwrap_or(0.0)
    };
    let less_scaled = |a: &[f64], scale: f64, b: &[f64]| {
        Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - scale * b))
    };
    // `left` has `inner` columns, and `right` has `inner` rows.
    let product = |left: &[f64], right: &[f64], inner: usize| {
        let rows = left.len() / inner;
        let row = |index| Vec::from_iter(left.iter().copied().skip(index).step_by(rows));
        let cells =
            right.chunks(inner).flat_map(|column| (0..rows).map(move |index| (index, column)));
        cells.map(|(index, column)| dot(&row(index), column)).collect()
    };
    Some(match (name, operands) {
        ("OpDot", [a, b]) => vec![dot(a, b)],
        ("OpVectorTimesMatrix", [vector, matrix]) => product(vector, matrix, vector.len()),
        ("OpMatrixTimesVector", [matrix, vector]) => product(matrix, vector, vector.len()),
        ("OpMatrixTimesMatrix", [a, b]) => {
            product(a, b, (a.len() * b.len() / count).isqrt().max(1))
        }
        ("OpOuterProduct", [a, b]) => product(a, b, 1),
        ("Length", [a]) => vec![dot(a, a).sqrt()],
        ("Distance", [a, b]) => vec![dot(&less_scaled(a, 1.0, b), &less_scaled(a, 1.0, b)).sqrt()],
        ("Normalize", [a]) => a.iter().map(|component| component / dot(a, a).sqrt()).collect(),
        ("Reflect", [ray, normal]) => less_scaled(ray, 2.0 * dot(normal, ray), normal),
        ("FaceForward", [a, ray, normal]) => a
            .iter()
            .map(|&component| if dot(normal, ray) < 0.0 { component } else { -component })
            .collect(),
        ("Cross", [a, b]) if (a.len(), b.len()) == (3, 3) => [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| rounded(a[i] * b[j]) - rounded(a[j] * b[i]))
            .into(),
        _ => return None,
    })
}
