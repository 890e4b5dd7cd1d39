//! SPIR-V, with glslang, SPIRV-Tools and Mesa's CPU driver as the judges.
//!
//! `LOOPSCOPE_SHADERS=1000 cargo test --test native shaders::` is the long mode, and `LOOPSCOPE_SEED=N`
//! repeats one shader.

mod bad_input;
mod cases;
mod cloning;
mod corpus;
mod engine;
mod generated;
mod glsl;
mod hazards;
pub mod khronos;
mod listing;
mod nests;
mod on_mesa;
mod operations;
mod pipelines;
mod random_clone;
mod refusals;
mod reordering;
mod snippet;
mod stepping;
mod unswitching;
mod vulkan;
