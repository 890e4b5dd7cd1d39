//! Reads the witness in a refusal's message, as a user would.

/// One of the two executions that are said to clash.
pub enum Named {
    /// "in iteration (0, 1)"
    Counted(Vec<i64>),
    /// "at `i` = 1, `j` = 2"
    ByCounters(Vec<i128>),
}

/// The number after "`name` = ", among the values that the witness is given "with".
pub fn given(message: &str, name: &str) -> Option<i128> {
    let (values, _) = message.strip_prefix("with ")?.split_once(", ")?;
    let bare = values.replace('%', "");
    let rest = bare.split_once(&format!("`{}` = ", name.trim_start_matches('%')))?.1;
    rest.split(' ').next()?.parse().ok()
}

pub fn executions(message: &str) -> Option<[Named; 2]> {
    let (first, second) = message.split_once(" touch the same cell")?.0.split_once(" and then ")?;
    let named = |text: &str| match text.split_once("in iteration (") {
        Some((_, rest)) => {
            let numbers = rest.split_once(')')?.0.split(", ").map(|digits| digits.parse().ok());
            numbers.collect::<Option<_>>().map(Named::Counted)
        }
        None => {
            let equations = text.rsplit_once(" at ")?.1.split(", ");
            let numbers = equations.map(|equation| equation.split_once("` = ")?.1.parse().ok());
            numbers.collect::<Option<_>>().map(Named::ByCounters)
        }
    };
    Some([named(first)?, named(second)?])
}
