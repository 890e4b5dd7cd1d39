// Text that needs mending, logs of several dumps, and files in other encodings.
import { exampleSource, expect, gallerySource, linkTo, test } from "./playground.mjs";

const dump = (pass, text) => `; *** IR Dump After ${pass} on sum ***\n${text}`;

test("each repair is listed with its line, and moves nothing", async ({ app, page }) => {
  const place = await app.after.boundingBox();
  await app.pickFile(
    exampleSource("sum").replace("load i32, ptr", "load i32*").replace("%n) {", "%n) #0 {"),
  );
  await page.getByText("2 repairs").click();
  const repairs = page.getByRole("region", { name: "How the text was read" }).getByRole("listitem");
  await expect(repairs).toHaveText([/^Line 6 .*attribute/, /^Line 14 .*load/]);
  expect(await app.after.boundingBox()).toEqual(place);
  await app.button("Line 14").click();
  await expect(app.editor).toBeFocused();
});

test("a log under our passes is read at its last dump, and another is run, checked and kept in the link", async ({
  app,
  page,
}) => {
  const sum = exampleSource("sum");
  const log =
    dump("First", sum.replace("add i32", "xor i32")) +
    dump("Part", "; Loop:\nloop:\n  br label %loop\n") +
    dump("Last", sum);
  await app.visit(linkTo(log, { pipeline: "peel" }));
  await expect(app.select("Dump")).toHaveValue("3");
  await app.select("Dump").selectOption("2");
  await expect(app.alert).toContainText("-print-module-scope");
  await app.select("Dump").selectOption("1");
  await expect(app.block("loop")).toContainText("xor");
  await page.reload();
  await expect(app.select("Dump")).toHaveValue("1");
  await app.goToEnd();
  await expect(app.explanation).toContainText("✓ no difference");
  await app.button("Run").click();
  await expect(page.locator(".drawer .check")).toContainText("✓ no difference");
  await expect(app.before).toContainText("xor");
});

test("a file is decoded by its byte-order mark, and bitcode gets its command", async ({ app }) => {
  const utf16 = (file) =>
    Buffer.from(`\ufeff${gallerySource(file).replaceAll("\n", "\r\n")}`, "utf16le");
  await app.openSource(utf16("cube.c"), "cube");
  await app.openSource(utf16("flip.c").swap16(), "flip");
  await app.openSource(Buffer.from(`// größer\n${gallerySource("three.c")}`, "latin1"), "horner");
  await app.pickFile(Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]), "sum.bc");
  await expect(app.alert.locator(".command code")).toHaveText("llvm-dis file.bc");
});
