//! The table of costs, and the arrays that a run shows.

use serde_json::{Value, json};

use super::ensure_holds;
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, ensure};

const MATVEC: &str = include_str!("../written/textbook/matvec.c");

fn row<'t>(table: &'t Value, title: &str) -> Vec<&'t str> {
    let row = list(&table["rows"]).iter().find(|row| row[0] == title).unwrap();
    list(row)[1..].iter().map(text).collect()
}

fn costs(source: &str, pipeline: &str) -> Verdict<Value> {
    Ok(ask(json!({"op": "costs", "source": source, "pipeline": pipeline}))?["table"].clone())
}

#[test]
fn jamming_saves_a_quarter_of_the_loads() -> Verdict {
    let table = costs(MATVEC, "unroll-and-jam<count=2;loop=for.cond>")?;
    assert_eq!(row(&table, "Loads"), ["512", "512", "384"]);
    assert_eq!(row(&table, "Loads per iteration"), ["2.00", "2.00", "1.50"]);
    assert_eq!(table, costs(MATVEC, "unroll-and-jam<count=2;loop=for.cond>,payoff")?);
    ensure_holds(
        text(&table["note"]),
        &["The transform saves 40 cache misses (", "128 loads (25%)", "The code grows by"],
    )
}

#[test]
fn large_counts_are_in_groups_of_three() -> Verdict {
    let source = "int a[120000]; void f(void) { for (int i = 0; i < 120000; i++) a[i] = i; }";
    let table = costs(source, "unroll<count=4>")?;
    assert_eq!(row(&table, "Stores"), ["120,000"; 3]);
    ensure_holds(text(&table["note"]), &["90,000 branches (75%)"])
}

#[test]
fn a_transform_gets_no_credit_for_promoted_variables() -> Verdict {
    let table = costs(include_str!("uncounted/float-counter.spvasm"), "lcssa")?;
    let loads =
        Vec::from_iter(row(&table, "Loads").into_iter().map(|count| count.parse::<u32>().unwrap()));
    ensure(loads[0] > loads[1] && loads[1] == loads[2], table.to_string())?;
    ensure_holds(text(&table["note"]), &["earns nothing"])
}

fn run(source: &str, arguments: &[&str]) -> Verdict<Value> {
    ask(
        json!({"op": "run", "source": source, "function": "f", "arguments": arguments, "arrays": true, "path": true}),
    )
}

#[test]
fn arrays_are_shown_in_their_own_types() -> Verdict {
    let source = "struct point { short x; double y; }; unsigned g; double M[2][2]; int unused[3];
        void f(struct point *p, int n) {
          int own[2];
          own[1] = n;
          for (int i = 0; i < 2; i++) M[i][1] += p[i].y;
          g -= own[1];
        }";
    let reply = run(source, &["[~1]", "1", "@M=[0.5]", "@g=0"])?;
    let array = |name: &str| {
        list(&reply["arrays"])
            .iter()
            .find(|array| array["name"] == name)
            .map(|array| &array["rows"])
    };
    assert_eq!(array("g").unwrap()[0], json!({"name": "g", "cells": [["", "0", "4294967295"]]}));
    assert_eq!(array("own").unwrap()[0]["cells"], json!([["[0]", "?", "?"], ["[1]", "?", "1"]]));
    assert_eq!(array("unused"), None);
    let (second_row, second_point) = (&array("M").unwrap()[1], &array("p").unwrap()[1]);
    assert_eq!(
        (&second_row["name"], &second_row["cells"][0]),
        (&json!("M[1]"), &json!(["[0]", "0.5", "0.5"]))
    );
    assert_eq!(
        (&second_point["name"], &second_point["cells"][1][0]),
        (&json!("p[1]"), &json!(".y"))
    );
    let number = |cell: &Value| text(cell).parse::<f64>().unwrap();
    assert_eq!(number(&second_row["cells"][1][2]), 0.5 + number(&second_point["cells"][1][1]));

    let accesses = list(&reply["path"]).iter().flat_map(|step| list(&step["accesses"]));
    let written = Vec::from_iter(
        accesses.filter(|access| !access["written"].is_null()).map(|access| text(&access["cell"])),
    );
    assert_eq!(written, ["own[1]", "M[0][1]", "M[1][1]", "g"]);
    assert_eq!(reply["globals"], json!([["@M", "[~1]"], ["@g", "5"]]));
    Ok(())
}

#[test]
fn a_check_can_be_given_its_one_input() -> Verdict {
    let with = |body: &str| format!("void f(int *a, int n) {{ {body} }}");
    let verdict = |n: &str| -> Verdict<Value> {
        let (before, after) = (with("a[0] = n;"), with("a[0] = n < 9 ? n : 0;"));
        Ok(ask(json!({"op": "check", "before": before, "after": after, "arguments": ["[1]", n]}))?
            ["summary"]
            .clone())
    };
    assert_eq!(verdict("3")?, "no difference on 1 input");
    ensure_holds(text(&verdict("12")?), &["different", "a[0]", "12"])
}
