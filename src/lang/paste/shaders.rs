//! Recognizes shading languages, which must be compiled first.

use crate::error::Error;

const HLSL_SIGNS: [&str; 6] =
    ["[numthreads", "SV_", "cbuffer ", "StructuredBuffer", "float4 ", "float3 "];
const GLSL_SIGNS: [&str; 7] = ["#version", "gl_", "layout(", "layout (", "vec4 ", "vec3 ", "vec2 "];

/// What to run on `source`, if it is a shader's source.
pub fn advice(source: &str) -> Option<Error> {
    let has = |sign| source.contains(sign);
    // C may have an `angl_x`, and vector types of its own.
    let is_in_word =
        |at: usize| source[..at].ends_with(|letter: char| letter.is_ascii_alphabetic());
    let is_own_type = |sign: &str| {
        let name = sign.trim_end();
        [format!("struct {name}"), format!(" {name};")]
            .iter()
            .any(|definition| source.contains(definition))
    };
    let place = |sign: &&str| {
        let is_suffix = *sign == "StructuredBuffer";
        let (at, _) = source.match_indices(sign).find(|&(at, _)| is_suffix || !is_in_word(at))?;
        (!is_own_type(sign)).then(|| at..at + sign.trim_end().len())
    };
    let find = |signs: &[&str]| signs.iter().find_map(place);
    let (span, message) = match (find(&HLSL_SIGNS).filter(|_| !has("#version")), find(&GLSL_SIGNS))
    {
        (Some(span), _) => {
            let profile = if has("numthreads") {
                "cs"
            } else if has("SV_Target") || has("SV_TARGET") {
                "ps"
            } else {
                "vs"
            };
            (
                span,
                format!(
                    "this is HLSL; make SPIR-V from it with `dxc -spirv -T {profile}_6_0 -E main shader.hlsl -Fo shader.spv`"
                ),
            )
        }
        (None, span) => {
            let stage = if has("local_size") {
                "comp"
            } else if has("gl_Position") {
                "vert"
            } else {
                "frag"
            };
            (
                span?,
                format!(
                    "this is GLSL; make SPIR-V from it with `glslangValidator -V -S {stage} shader.glsl -o shader.spv`"
                ),
            )
        }
    };
    Some(Error::new("other-language", message + ", and open `shader.spv`").at(span))
}
