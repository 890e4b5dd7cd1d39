//! The examples of docs/api.md, sent to one engine in their order.

use loopscope::Engine;
use serde_json::Value;

const MANUAL: &str = include_str!("../docs/api.md");
const GAP: &str = "…";

/// Whether `shown` is `actual` with fields, or what a gap stands for, left out.
fn abridges(shown: &Value, actual: &Value) -> bool {
    match (shown, actual) {
        (Value::Object(fields), _) => fields
            .iter()
            .all(|(name, field)| actual.get(name).is_some_and(|all| abridges(field, all))),
        (Value::Array(shown), Value::Array(actual)) => {
            let is_open = shown.last().is_some_and(|last| last == GAP);
            let shown = &shown[..shown.len() - usize::from(is_open)];
            let fits =
                if is_open { shown.len() < actual.len() } else { shown.len() == actual.len() };
            fits && shown.iter().zip(actual).all(|(shown, actual)| abridges(shown, actual))
        }
        (Value::String(shown), Value::String(actual)) if shown.contains(GAP) => {
            let mut pieces = shown.split(GAP);
            pieces
                .try_fold(actual.as_str(), |rest, piece| Some(rest.split_once(piece)?.1))
                .is_some()
        }
        _ => shown == actual,
    }
}

/// Each request with its reply. Either may run over several lines.
fn examples() -> impl Iterator<Item = (Value, Value)> {
    let first_value = |text: &str| {
        let value = serde_json::Deserializer::from_str(text).into_iter().next().unwrap();
        value.unwrap_or_else(|error| panic!("{error} in {text}"))
    };
    MANUAL.split("\n→").skip(1).map(move |example| {
        (first_value(example), first_value(example.split_once("\n←").unwrap().1))
    })
}

#[test]
fn each_example_gets_the_reply_shown() {
    let (mut engine, mut last) = (Engine::new(), serde_json::Map::new());
    for (mut request, shown) in examples() {
        for (name, value) in request.as_object_mut().unwrap() {
            if value == GAP {
                *value = last[name].clone();
            }
            last.insert(name.clone(), value.clone());
        }
        let reply: Value = serde_json::from_str(&engine.call(&request.to_string())).unwrap();
        assert!(abridges(&shown, &reply), "{request}\ngets {reply}\nand not {shown}");
        last.extend(reply.as_object().unwrap().clone());
    }
}

#[test]
fn each_operation_has_an_example() {
    let types = include_str!("../web/src/engine/protocol.ts");
    let operations =
        Vec::from_iter(types.split(r#""op": ""#).skip(1).filter_map(|rest| rest.split('"').next()));
    assert!(operations.contains(&"trace"));
    for operation in operations {
        assert!(examples().any(|(request, _)| request["op"] == operation), "{operation}");
    }
}
