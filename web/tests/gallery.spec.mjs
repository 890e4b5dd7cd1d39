// Every example does what its title and its question say.
import { expect, test } from "./playground.mjs";

/** For each: how many loops its last picture has, and what that picture or its explanation says. */
const PROMISES = {
  "C and LLVM IR": {
    "Peel the last iteration": [1, /do\.body\.last1/],
    "Two exits": [1, /phi i64 \[%i, %while\.body\] \[0, %while\.body\.peel1\]/],
    "Peel an outer loop": [3, /for\.cond2\.peel1/],
    Exceptions: [1, /peel1invoke.*"deopt"\(i32 0\)/],
    "Unroll a branchy loop": [1, /if\.else\.unroll1/],
    "Phis that feed each other": [1, /%c\.unroll1 = add i32 %b, %c/],
    "Unroll fully": [0, /for\.body\.iter3/, /icmp/],
    "Unroll with a remainder": [2, /body\.unroll1.*body\.rest1|body\.rest1.*body\.unroll1/],
    "From clang -O0 to no loop": [0, /1 block with 3 instructions/, /alloca/],
    "A refusal": [1, /noduplicate/, /unroll1/],
    "Split where a branch flips": [2, /then\.split1/, /%cmp2/],
    "Split off the first trips": [2, /icmp slt i64 %i\.split1, 4/],
    "Split off the last trips": [2, /%end = select/],
    "Version on a flag": [2, /br i1 true/, /br i1 %down, %cond/],
    "Version on overlap": [2, /br i1 %disjoint/],
    "Unswitch a branch": [2, /br i1 %filled, %for\.cond\./],
    "A trivial exit": [1, /^[^=]*br i1 %stop/, /us1/],
    "A trivial switch": [1, /^[^=]*switch/, /us1/],
    "Unswitch a switch": [3, /do\.body\.us2/],
    "Unswitch a select": [2, /freeze i1 %numbered/],
    "Half of an and": [2, /^[^=]*br i1 %striped/, /= and/],
    "Two candidates": [4, /3 rounds/],
    "Unswitch a guard": [1, /guard\(i1 false/],
    "Partially invariant": [2, /if\.end\.us1/, /if\.then\.us1/],
    "An injected condition": [2, /icmp ule/],
    "A loop changes parent": [2, /while\.cond\.split/],
    "A loop stops being one": [3, /do\.body\.us1/, /do\.cond\.us1/],
    "Forced: no freeze": [2, /br i1 %loud/, /freeze/],
    "Forced: past a side effect": [1, /^[^=]*br i1 %stop/],
    "Matrix times vector": [2, /%sum\.next\.jam1/, /for\.body2\.jam1/],
    "Matrix times matrix": [3, /for\.body3\.jam1/],
    "A legal stencil": [2, /for\.body2\.jam1/],
    "An illegal stencil": [2, /would swap them/, /jam1/],
    "A triangular nest": [2, /depends on the outer iteration/, /jam1/],
    "Jam with a remainder": [4, /remainder loop at for\.cond\.rest1/],
    "Arrays that may overlap": [2, /version<alias>/, /jam1/],
    "Duplicate a tail": [0, /mul nsw i32 2, 2/],
    "Form a superblock": [1, /@report\(i32 %i\)br %if\.end\.copy1/],
    "Make a loop reducible": [1, /b\.copy1/],
    "Variables into values": [1, /%r = phi/, /load i32/],
    "Tidy a loop": [1, /loop\.preheader/],
    "Close SSA": [1, /lcssa = phi/],
    "Hoist invariants": [1, /%mul = mul[^=]*br %do\.body.*%a\.0 = load/],
    "Rotate a loop": [1, /while\.cond\.first1.*tested at its bottom/],
    "Clean up": [0, /add nsw i32 %x, 8.*1 block with 2 instructions/],
    "Peeling pays off": [1, /earned/, /icmp eq/],
    "Jamming pays off": [2, /%x\.j = load/, /%x\.j\.jam1/],
    "Keep a sum in a value": [2, /%total_value\S* = phi/],
    "Number the values": [1, /%weight\S*\.peel1 = load/, /icmp \w+ ptr.*icmp \w+ ptr/],
    "Reduce strength": [1, /%a_at = phi.*%product = phi/, /= mul/],
    "Find the dependences": [2, /Here no loop is such/],
    "Interchange for the cache": [3, /earned/],
    "Interchange a triangle": [2, /icmp sle i32 %j, %i/],
    "Tile a transpose": [4, /for\.cond2\.tile/],
    "Distribute a recurrence": [2, /for\.body\.part1/],
    "Fuse two loops": [1, /%a\.i = load/, /%b\.i\S* = load/],
    "Skew, then tile": [4, /tiles of 3 × 3/],
    "Peel a sum": [1, /for\.body\.peel1/],
  },
  "SPIR-V shaders": {
    "A shader’s payoff": [1, /earned/],
    "Peel glslang’s output": [1, /_peel1/],
    "Break and continue": [1, /skip_peel1/],
    "Peel a shader’s last trip": [1, /body_last1/],
    "Unroll over a buffer": [1, /body_unroll1/],
    "Unroll a shader fully": [0, /%w_iter2/, /OpLoopMerge/],
    "A shader’s remainder loop": [2, /header_rest1/],
    "Split a shader’s loop": [2, /then_split1/, /%early/],
    "Version on a uniform": [2, /OpBranchConditional %dim/],
    "Unswitch on a uniform": [2, /OpBranchConditional %reset %header_/],
    "Invariant, but not uniform": [1, /each invocation has its own/, /us1/],
    "Jam a shader’s nest": [2, /col_jam1/],
    "Peel a shader by hand": [1, /body_copy1/],
    "Promote glslang’s variables": [1, /%i_14 = OpPhi/],
    "Simplify after an if": [1, /header_preheader/],
    "LCSSA at the merge": [1, /lcssa = OpPhi/],
    "Hoist in a shader": [1, /%by = OpSelect[^=]*OpBranch %header/],
    "Rotate a shader’s loop": [1, /header_first1.*tested at its bottom/],
  },
};

const REFUSED = [
  "A refusal",
  "An illegal stencil",
  "A triangular nest",
  "Arrays that may overlap",
  "Invariant, but not uniform",
];

function expectedCheck(title) {
  // A pass that only shows dependences leaves nothing to check.
  if (REFUSED.includes(title) || title === "Find the dependences") return undefined;
  return expect.stringContaining(title.startsWith("Forced") ? "✗ different" : "✓ no difference");
}

/**
 * Opens an example, goes to its last step, and describes it. This runs in the page: a round trip for
 * each click and each look would take most of the test's time.
 */
async function visitEnd([language, title]) {
  const find = (selector, text = "") =>
    [...document.querySelectorAll(selector)].find((it) => it.textContent.match(text));
  const until = async (look) => {
    while (!look()) await new Promise((resolve) => setTimeout(resolve, 5));
    return look();
  };
  // Not the picture's text, which in a large one also changes as the camera settles.
  const onShow = () =>
    find(".explanation h2").textContent +
    [...document.querySelectorAll(".after [data-block]")].map((it) => it.dataset.block).join();
  const previous = onShow();
  find(".menu button", "Examples").click();
  (await until(() => find("dialog button", language))).click();
  (await until(() => find("dialog strong", `^${title}$`))).click();
  await until(() => previous !== onShow());
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
  await until(() => find(".explanation h2", /^Step (\d+) of \1\b[^·]*$/));
  await until(() => !find(".finished", "Checking"));
  const picture = find(".after svg").cloneNode(true);
  for (const it of picture.querySelectorAll(".ghost, .left, title")) it.remove();
  return {
    loops: picture.querySelectorAll(".region.loop").length,
    text: `${picture.textContent} ${find(".explanation p").textContent}`,
    invariants: find(".verdict").textContent,
    check: find(".check")?.textContent,
    alert: find("[role=alert]")?.textContent,
  };
}

for (const [language, promises] of Object.entries(PROMISES)) {
  test(`each example in ${language} does what it says`, async ({ app, page }) => {
    await app.select("Detail").selectOption("full");
    await app.button("Examples").click();
    await app.button(language).click();
    const titles = await app.dialog.locator("strong").allTextContents();
    expect(titles.toSorted()).toEqual(Object.keys(promises).sort());
    await app.button("Close").click();

    for (const [title, [loops, shown, gone]] of Object.entries(promises)) {
      const end = await test.step(title, () => page.evaluate(visitEnd, [language, title]));
      expect.soft(end, title).toEqual({
        loops,
        text: expect.stringMatching(shown),
        invariants: REFUSED.includes(title) ? "✗ Why it is refused" : "✓ Invariants hold",
        check: expectedCheck(title),
      });
      if (gone) expect.soft(end.text, title).not.toMatch(gone);
    }
  });
}
