// Generated programs, for the tests and the benchmark.

/** A run of if-else diamonds, three blocks each, that takes `input` and then branches to `next`. */
function diamonds(prefix, count, input, next) {
  const blocks = Array.from({ length: count }, (_, index) => {
    const name = `${prefix}${index}`;
    const last = `${prefix}${index - 1}`;
    const start =
      index === 0
        ? `add i32 ${input}, 1`
        : `phi i32 [ %${last}.up, %${last}.then ], [ %${last}.down, %${last}.else ]`;
    const join = index + 1 < count ? `${prefix}${index + 1}` : next;
    return `${name}:
  %${name}.in = ${start}
  %${name}.x = load i32, ptr %p
  %${name}.less = icmp slt i32 %${name}.in, %${name}.x
  br i1 %${name}.less, label %${name}.then, label %${name}.else
${name}.then:
  %${name}.up = mul i32 %${name}.in, 3
  store i32 %${name}.up, ptr %p
  br label %${join}
${name}.else:
  %${name}.down = lshr i32 %${name}.in, 1
  br label %${join}
`;
  });
  return blocks.join("");
}

/**
 * A function with one loop, at %loop. `around` diamonds stand before it and as many after it, and
 * `inside` in its body, which makes 3 × (2 × around + inside) + 5 blocks.
 */
export function branchyFunction({ around, inside }) {
  return `define i32 @branchy(ptr %p, i32 %n) {
entry:
  br label %pre0
${diamonds("pre", around, "%n", "ready")}ready:
  br label %loop
loop:
  %i = phi i32 [ 0, %ready ], [ %next, %latch ]
  br label %body0
${diamonds("body", inside, "%i", "latch")}latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %post0
${diamonds("post", around, "%next", "done")}done:
  ret i32 %next
}
`;
}
