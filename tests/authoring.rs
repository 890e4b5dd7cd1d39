//! The commands for authors: `site`, `mdbook` and `render` to a page. A browser tests what they write.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{Finished, LOOPSCOPE, run};

const LOOP: &str = "int f(int x) {\n  while (x < 100) x *= 3;\n\n  return x;\n}\n";

fn site(folder: &Path) -> Finished {
    run(LOOPSCOPE, &["site", folder.to_str().unwrap()], "")
}

#[test]
fn site_writes_the_playground_and_leaves_current_files_alone() {
    let folder = tempdir().unwrap();
    let place = folder.path().join("new/site");
    site(&place).output().unwrap();
    for file in
        ["index.html", "pkg/loop-scope.js", "pkg/loopscope_bg.wasm", "pkg/lessons/index.html"]
    {
        assert_eq!(fs::read(place.join(file)).unwrap(), fs::read(file).unwrap(), "{file}");
    }
    let written = || fs::metadata(place.join("index.html")).unwrap().modified().unwrap();
    let first = written();
    site(&place).output().unwrap();
    assert_eq!(written(), first);
}

#[test]
fn site_does_not_replace_a_file_that_it_did_not_write() {
    for name in ["index.html", "pkg/loop-scope.js", "loopscope-site.txt"] {
        let folder = tempdir().unwrap();
        let mine = "<script src=pkg/playground.js></script> mine";
        fs::create_dir(folder.path().join("pkg")).unwrap();
        fs::write(folder.path().join(name), mine).unwrap();
        let finished = site(folder.path());
        assert_eq!(finished.code, Some(2));
        assert!(finished.stderr.contains(&format!("{name} is in the way")), "{}", finished.stderr);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), mine);
        assert!(!folder.path().join("pkg/playground.js").exists());
    }
}

#[test]
fn site_updates_what_it_wrote_unless_that_was_edited() {
    const DIGEST_OF_OLD: &str = "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4";
    let folder = tempdir().unwrap();
    let [page, manifest] =
        ["index.html", "loopscope-site.txt"].map(|name| folder.path().join(name));
    site(folder.path()).output().unwrap();
    fs::write(&page, "old").unwrap();
    assert_eq!(site(folder.path()).code, Some(2));

    // As if an earlier release had written that page.
    let listing = fs::read_to_string(&manifest).unwrap();
    fs::write(&manifest, format!("{listing}{DIGEST_OF_OLD}  index.html\n")).unwrap();
    site(folder.path()).output().unwrap();
    assert_eq!(fs::read(page).unwrap(), fs::read("index.html").unwrap());
}

fn preprocess(book: &TempDir, markdown: &str) -> Finished {
    let chapter = json!({"Chapter": {"path": "part/one.md", "content": markdown, "sub_items": []}});
    let outer = json!({"Chapter": {"path": null, "content": "", "sub_items": [chapter]}});
    let input = json!([{"root": book.path(), "config": {}}, {"items": ["Separator", outer]}]);
    run(LOOPSCOPE, &["mdbook"], &input.to_string())
}

fn chapter(book: &TempDir, markdown: &str) -> String {
    let book: Value = serde_json::from_str(&preprocess(book, markdown).output().unwrap()).unwrap();
    book["items"][1]["Chapter"]["sub_items"][0]["Chapter"]["content"].as_str().unwrap().into()
}

fn fence(options: &str, source: &str) -> String {
    format!("# One\n\n```loopscope {options}\n{source}```\n")
}

/// The picture and the caption that stand in for the stepper.
fn figure(options: &str, source: &str) -> (String, String) {
    let text = chapter(&tempdir().unwrap(), &fence(options, source));
    let (picture, caption) = text.split_once("base64,").unwrap().1.split_once('"').unwrap();
    let svg = run("base64", &["--decode"], picture).output().unwrap();
    (svg, caption.into())
}

#[test]
fn a_fence_becomes_an_element_that_names_no_path_from_its_chapter() {
    let book = tempdir().unwrap();
    let text = chapter(&book, &fence(r#"pipeline="peel<count=2>" step=9 editable"#, LOOP));
    let element = text.lines().find(|line| line.contains("<loop-scope")).unwrap();
    assert!(
        element.contains(r#" pipeline="peel&lt;count=2&gt;" step="1:clone-blocks" editable="""#),
        "{element}"
    );
    assert!(element.contains("x &lt; 100") && element.ends_with("</loop-scope>"), "{element}");
    assert!(!text.contains("../"), "{text}");
    assert!(book.path().join("src/loopscope/pkg/loop-scope.js").exists());
}

#[test]
fn the_figure_is_of_the_step_and_the_function_that_the_element_shows() {
    let source = format!("{LOOP}int later(int other) {{ while (other) other /= 2; return 0; }}\n");
    let (svg, caption) = figure("pipeline=peel", &source);
    assert!(!svg.contains("peel1") && caption.contains("<b>Check"), "{caption}");
    let (svg, caption) = figure("pipeline=peel step=last", &source);
    assert!(svg.contains("peel1") && !svg.contains("other") && caption.contains("Verify"), "{svg}");
}

#[test]
fn the_figure_of_an_exercise_asks_and_does_not_tell() {
    let (svg, caption) = figure("pipeline=peel step=close-ssa exercise", LOOP);
    assert!(!svg.contains("lcssa") && !caption.contains("lcssa"), "{caption}");
    assert!(
        caption.contains("live out") && caption.contains("<li><code>x1</code></li>"),
        "{caption}"
    );
}

#[test]
fn the_figure_of_a_refused_jam_has_its_reason_and_its_iterations() {
    let nest = "int A[9][9]; void f(void) { for (int i = 0; i < 4; i++) for (int j = 0; j < 3; j++) A[i + 1][j] = A[i][j + 1]; }\n";
    let (_, caption) = figure("pipeline=unroll-and-jam refused", nest);
    assert!(
        caption.contains("touch the same cell") && caption.contains("<td>(1, −1)</td>"),
        "{caption}"
    );
    let first_row =
        |numbers: [u8; 5]| String::from_iter(numbers.map(|byte| format!("<td>{byte}</td>")));
    assert!(
        caption.contains(&first_row([1, 2, 3, 4, 5]))
            && caption.contains(&first_row([1, 3, 5, 7, 9])),
        "{caption}"
    );
}

#[test]
fn other_code_is_left_alone() {
    let book = tempdir().unwrap();
    let markdown = "````markdown\n```loopscope\nno program\n```\n````\n\n```loopscope-like\n```\n";
    assert_eq!(chapter(&book, markdown), markdown);
    assert_eq!(fs::read_dir(book.path()).unwrap().count(), 0);
}

#[test]
fn a_bad_example_fails_the_build_and_says_where() {
    let pinned = include_str!("cases/no-duplicate.ll");
    let book = tempdir().unwrap();
    for (options, source, cause) in [
        ("pipeline=peel", "int f(int count) { return conut; }\n", "`conut`"),
        ("pipeline=pel", LOOP, "did you mean `peel`"),
        ("pipelin=peel", LOOP, "did you mean `pipeline`"),
        ("pipeline=\"peel", LOOP, "not closed"),
        ("pipeline=peel step=copy", LOOP, "clone-blocks"),
        ("pipeline=peel theme=blue", LOOP, "`blue`"),
        ("pipeline=peel refused", LOOP, "nothing is"),
        ("pipeline=peel function=f", pinned, "add `refused`"),
        ("src=gone.c", "", "gone.c"),
    ] {
        let Finished { code, stdout, stderr } = preprocess(&book, &fence(options, source));
        assert_eq!((code, stdout.as_str()), (Some(2), ""), "{options}");
        assert!(stderr.contains(cause) && stderr.contains("part/one.md:3"), "{options}: {stderr}");
    }
    assert_eq!(fs::read_dir(book.path()).unwrap().count(), 0);
    assert!(
        chapter(&book, &fence("pipeline=peel function=f refused", pinned)).contains("<loop-scope")
    );
}

#[test]
fn a_step_may_be_named_by_its_phase() {
    let source = include_str!("examples/sum.ll");
    let draw = |step| {
        run(LOOPSCOPE, &["render", "-", "-p", "peel", "--step", step, "-o", "-"], source)
            .output()
            .unwrap()
    };
    assert_eq!(draw("clone-blocks"), draw("5"));
    assert_eq!(draw("1:clone-blocks"), draw("5"));
    assert_eq!(draw("last"), draw("11"));
    assert_ne!(draw("5"), draw("11"));
}

#[test]
fn in_a_page_the_program_stays_text() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("page.html");
    let source = format!("// </pre></loop-scope><script>alert(1)</script>\n{LOOP}");
    run(LOOPSCOPE, &["render", "-", "-p", "peel", "-o", page.to_str().unwrap()], &source)
        .output()
        .unwrap();
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<script>alert"));
}
