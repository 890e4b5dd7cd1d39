//! The cache model, against a plain simulation of the accesses that a run has recorded.

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{LOOPSCOPE, Verdict, run};

const TRANSPOSE: &str = "double A[12][12], B[12][12];
void f(void) { for (int i = 0; i < 12; i++) for (int j = 0; j < 12; j++) B[j][i] = A[i][j] + A[j][i]; }";

/// Each line remembers when it was last used. Arrays lie in the order of their first use.
fn simulate(path: &[Value], [bytes, ways, line]: [usize; 3]) -> usize {
    let (mut arrays, mut held, mut misses) = (Vec::new(), Vec::<(usize, usize)>::new(), 0);
    let sets = bytes / ways / line;
    for (now, access) in path.iter().flat_map(|visit| list(&visit["accesses"])).enumerate() {
        let parts =
            Vec::from_iter(text(&access["cell"]).split(['[', ']']).filter(|part| !part.is_empty()));
        if !arrays.contains(&parts[0]) {
            arrays.push(parts[0]);
        }
        let start = arrays.iter().position(|&name| name == parts[0]).unwrap()
            * (12 * 12 * 8_usize).div_ceil(line);
        let number = start
            + (parts[1].parse::<usize>().unwrap() * 12 + parts[2].parse::<usize>().unwrap()) * 8
                / line;
        let rivals =
            Vec::from_iter(held.iter().copied().filter(|(other, _)| other % sets == number % sets));
        let leaving = match rivals.iter().any(|&(other, _)| other == number) {
            true => Some(number),
            false => {
                misses += 1;
                rivals
                    .iter()
                    .min_by_key(|(_, used)| used)
                    .filter(|_| rivals.len() == ways)
                    .map(|&(other, _)| other)
            }
        };
        held.retain(|&(other, _)| Some(other) != leaving);
        held.push((number, now));
    }
    misses
}

#[test]
fn the_misses_are_those_of_a_plain_simulation() -> Verdict {
    let mut seen = Vec::new();
    for pipeline in ["", "interchange", "tile<size=4>"] {
        for shape @ [bytes, ways, line] in
            [[256, 1, 32], [512, 2, 64], [384, 4, 16], [256, 8, 32], [4096, 4, 64], [1280, 2, 80]]
        {
            let cache = json!({"bytes": bytes, "ways": ways, "line": line});
            let reply = ask(
                json!({"op": "run", "source": TRANSPOSE, "function": "f", "pipeline": pipeline, "cache": cache, "path": true, "arrays": true}),
            )?;
            assert_eq!(reply["isPathCutShort"], false);
            seen.push(simulate(list(&reply["path"]), shape));
            assert_eq!(
                reply["counts"]["misses"],
                seen[seen.len() - 1],
                "{pipeline} with {shape:?}"
            );
        }
    }
    assert!(seen.contains(&36) && seen.iter().any(|&misses| misses > 250), "{seen:?}");
    Ok(())
}

#[test]
fn the_command_prints_them_and_refuses_a_cache_that_cannot_be() -> Verdict {
    let with =
        |cache| run(LOOPSCOPE, &["run", "-", "--function", "f", "--cache", cache], TRANSPOSE);
    assert_eq!(with("4096,4,64").output()?, "36 cache misses in 288 loads and 144 stores\n");
    for bad in ["100,4,64", "0,0,0", "2048,4", "4294967295,1,1"] {
        assert_eq!(with(bad).code, Some(2), "{bad}");
    }
    Ok(())
}

#[test]
fn the_costs_show_what_an_interchange_saves_in_each_array() -> Verdict {
    let source = "int A[32][32]; void f(void) { for (int j = 0; j < 32; j++) for (int i = 0; i < 32; i++) A[i][j] = i; }";
    let reply = ask(json!({"op": "costs", "source": source, "pipeline": "interchange"}))?;
    assert!(
        list(&reply["table"]["rows"]).contains(&json!(["Misses in `A`", "1024", "1024", "128"])),
        "{}",
        reply["table"]
    );
    assert!(text(&reply["table"]["note"]).contains("saves 896 cache misses"));
    assert!(text(&reply["table"]["title"]).contains("far less than a real one"));
    let second_step = |side: &str| &reply["locality"][0][side]["steps"][1];
    assert_eq!(
        [second_step("before"), second_step("after")],
        [&json!([1, 0, 1]), &json!([0, 1, 0])]
    );
    Ok(())
}

#[test]
fn the_lessons_table_of_six_orders_is_what_is_measured() -> Verdict {
    let (lesson, source) = (
        include_str!("../../web/lessons/11-locality.md"),
        include_str!("../../web/src/examples/product.c"),
    );
    for (order, swaps) in [
        ("i, j, k", ""),
        ("i, k, j", "2"),
        ("j, i, k", "1"),
        ("k, i, j", "21"),
        ("j, k, i", "12"),
        ("k, j, i", "121"),
    ] {
        let swap = |level| {
            if level == '1' { "interchange<loop=for.cond>" } else { "interchange<loop=for.cond2>" }
        };
        let (pipeline, cache) = (
            Vec::from_iter(swaps.chars().map(swap)).join(","),
            json!({"bytes": 512, "ways": 16, "line": 32}),
        );
        let reply = ask(
            json!({"op": "run", "source": source, "function": "multiply", "pipeline": pipeline, "cache": cache}),
        )?;
        let row = lesson.lines().find(|line| line.starts_with(&format!("| {order} |"))).unwrap();
        let stated = row.split('|').nth(3).unwrap().trim().replace(',', "");
        assert_eq!(stated, reply["counts"]["misses"].to_string(), "{row}");
    }
    Ok(())
}
