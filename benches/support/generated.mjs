// Inputs that grow in one way each.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { branchyFunction } from "../../web/tests/programs.mjs";
import { folder, run } from "./programs.mjs";

const each = (count, write) => Array.from({ length: count }, (_, it) => write(it)).join("");
const define = (body, name = "f") =>
  `define i32 @${name}(ptr %p, i32 %n, i1 %c) {\nentry:\n${body}}\n`;

/** Loops in a row. Each has a live-out and an invariant exit, and none has a preheader. */
const loops = (count) =>
  define(`  br label %after0
after0:
  %total0 = add i32 %n, 1
${each(
  count,
  (k) => `  %enter${k} = icmp ne i32 %total${k}, 0
  br i1 %enter${k}, label %loop${k}, label %after${k + 1}
loop${k}:
  %i${k} = phi i32 [ 0, %after${k} ], [ %next${k}, %latch${k} ]
  br i1 %c, label %after${k + 1}, label %latch${k}
latch${k}:
  store i32 %i${k}, ptr %p
  %next${k} = add i32 %i${k}, 1
  %more${k} = icmp slt i32 %next${k}, %n
  br i1 %more${k}, label %loop${k}, label %end${k}
end${k}:
  %last${k} = mul i32 %next${k}, 3
  br label %after${k + 1}
after${k + 1}:
  %total${k + 1} = phi i32 [ 0, %after${k} ], [ 1, %loop${k} ], [ %last${k}, %end${k} ]
`,
)}  ret i32 %total${count}
`);

/** One nest, whose innermost counter is live out of every level. */
const nest = (depth, name) =>
  define(
    `  br label %loop0
${each(
  depth,
  (k) => `loop${k}:
  %i${k} = phi i32 [ 0, %${k ? `loop${k - 1}` : "entry"} ], [ %next${k}, %latch${k} ]
  store i32 %i${k}, ptr %p
  br label %${k + 1 < depth ? `loop${k + 1}` : `latch${k}`}
latch${k}:
  %next${k} = add i32 %i${k}, 1
  %more${k} = icmp slt i32 %next${k}, %n
  br i1 %more${k}, label %loop${k}, label %${k ? `latch${k - 1}` : "done"}
`,
)}done:
  ret i32 %next${depth - 1}
`,
    name,
  );

const oneLoop = (body, after) =>
  define(`  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %early, label %body0
${body}latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
early:
  ret i32 0
${after}`);

const exits = (count) =>
  oneLoop(
    each(
      count,
      (k) => `body${k}:
  %x${k} = load volatile i32, ptr %p
  %found${k} = icmp eq i32 %x${k}, %i
  br i1 %found${k}, label %exit${k}, label %${k + 1 < count ? `body${k + 1}` : "latch"}
`,
    ),
    `${each(count, (k) => `exit${k}:\n  store i32 %x${k}, ptr %p\n  ret i32 %i\n`)}done:\n  ret i32 %next\n`,
  );

const liveOuts = (count) =>
  oneLoop(
    `body0:\n${each(count, (k) => `  %x${k} = load volatile i32, ptr %p\n`)}  br label %latch\n`,
    `done:\n${each(count, (k) => `  store volatile i32 %x${k}, ptr %p\n`)}  ret i32 %next\n`,
  );

/** Each shape with the smallest size that is measured. Peeling every loop of a nest would double it per level. */
export const SHAPES = {
  loops: { least: 1000, write: loops },
  blocks: { least: 6000, write: (count) => branchyFunction({ around: 1, inside: count / 3 }) },
  exits: { least: 3000, write: exits },
  "live-outs": { least: 10_000, write: liveOuts },
  depth: {
    least: 10,
    write: (depth) => each(100, (k) => nest(depth, `f${k}`)),
    peel: "peel<loop=loop0>",
  },
};

/** Returns the name of the file. */
export function generated(shape, size) {
  const file = `${shape}-${size}.ll`;
  writeFileSync(join(folder, file), SHAPES[shape].write(size));
  return file;
}

const shaderFunction = (k) => `int f${k}(int sum) {
  bool isWide = n > ${k};
  [[unroll]] for (int i = 0; i < 4; i++) {
    if (i < 2) sum += ${k};
    data[i + ${k}] ^= sum;
  }
  for (int j = 0; j < n; j++) {
    if (isWide) sum += data[j] * 3; else sum -= data[j + ${k}];
  }
  return sum;
}
`;

/** A compute shader with two loops in each of its functions, in SSA form. Returns the binary's name. */
export function largeShader(functions = 200) {
  const source = `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform Uniforms { int n; };
layout(binding = 1) buffer Data { int result; int data[]; };
${each(functions, shaderFunction)}void main() {
  int sum = 0;
${each(functions, (k) => `  sum = f${k}(sum);\n`)}  result = sum;
}
`;
  writeFileSync(join(folder, "large.comp"), source);
  run("glslangValidator", "-V", "large.comp", "-o", "raw.spv");
  run(
    "spirv-opt",
    "--ssa-rewrite",
    "--eliminate-dead-code-aggressive",
    "raw.spv",
    "-o",
    "large.spv",
  );
  return "large.spv";
}
