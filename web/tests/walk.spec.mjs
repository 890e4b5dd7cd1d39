// A user who does things at random loses no program, and sees no result beside another source.
// LOOPSCOPE_WALKS=40 npm test -- walk is the long mode.
import { expect, test } from "./playground.mjs";

const WALKS = Number(process.env.LOOPSCOPE_WALKS ?? 3);
const MOVES = 30;
const EXAMPLES = ["Peel a sum", "Unroll fully"];
const PASSES = ["peel N", "unroll N", "rotate", "split N"];

function randomFrom(seed) {
  let state = seed * 7919 + 1;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[(state >> 8) % items.length];
  };
}

/** Each has a number of its own, which shows in its graph. So does each line that is typed into it. */
const program = (mark) => `int f${mark % 2}(int *a, int n) {
  int s = ${mark};
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}`;
const marksIn = (text) => [...new Set(text.match(/\b70\d\d\d\b/g))].sort();

async function expectResultOfThisSource(app) {
  const source = await app.source();
  if (source.includes("@")) {
    await expect(app.after.locator("[data-block]:visible")).toHaveCount(0);
    return expect(app.heading).toHaveCount(0);
  }
  expect(source).toContain(` ${await app.select("Function").inputValue()}(`);
  for (const side of [app.before, app.after])
    await expect
      .poll(async () => marksIn((await side.locator("text").allTextContents()).join(" ")))
      .toEqual(marksIn(source));
}

for (let seed = 1; seed <= WALKS; seed++)
  test(`walk ${seed}`, async ({ unopened: app, page }) => {
    const pick = randomFrom(seed);
    const typed = [];
    const newMark = () => {
      typed.push(String(70001 + typed.length));
      return typed.at(-1);
    };
    const ifEnabled = async (control, act) =>
      (await control.count()) > 0 && (await control.isEnabled()) && act(control);
    let depth = 0;
    const moves = {
      type: () => app.typeAfter("{", ` { volatile int v = ${newMark()}; }`),
      slip: () => app.typeAfter("{", "@"),
      rewrite: () => app.rewrite(program(newMark())),
      paste: () => app.pasteProgram(program(newMark())).then(() => depth++),
      pass: () => ifEnabled(app.select("Transform"), (it) => it.selectOption(pick(PASSES))),
      example: () => app.openExample(pick(EXAMPLES)).then(() => depth++),
      undo: () => ifEnabled(app.button("Undo"), (it) => it.click()),
      redo: () => ifEnabled(app.button("Redo"), (it) => it.click()),
      back: () => depth > 0 && page.goBack().then(() => depth--),
      reload: () => page.reload(),
    };
    await app.visit("");
    for (let move = 0; move < MOVES; move++) {
      const name = pick([...Object.keys(moves), "type", "undo", "undo"]);
      await test.step(name, moves[name]);
      await app.settled();
      await expectResultOfThisSource(app);
    }

    // With the tab's own history gone, all must still be there.
    await page.goto("about:blank");
    await app.visit("");
    await app.button("Open").click();
    expect(typed.length).toBeGreaterThan(2);
    expect(marksIn((await app.dialog.locator("code").allTextContents()).join(" "))).toEqual(typed);
  });
