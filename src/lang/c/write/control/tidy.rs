//! Gives statements their usual forms.
//!
//! ```text
//! i = 0;  while (1) { if (i >= n) break;  body;  i++; }       →      for (i = 0; i < n; i++) body;
//! while (1) { body;  if (i >= n) break; }                     →      do body; while (i < n);
//! ```

use super::{Loop, Statement, falls_through, visit};
use crate::ir::{BinaryOp, Opcode};
use crate::lang::c::write::flow::Webs;
use crate::lang::c::write::tree::{Action, Assignment, Tree};

pub fn tidy(body: &mut Vec<Statement>, webs: &Webs) {
    tidy_list(body, webs);
    drop_last_return(body);
}

fn drop_last_return(list: &mut Vec<Statement>) {
    if let Some(Statement::Return(None, _)) = list.last() {
        list.pop();
    }
}

fn tidy_list(list: &mut Vec<Statement>, webs: &Webs) {
    let mut done = Vec::new();
    for mut statement in std::mem::take(list) {
        // An empty node that all jumps go past leaves a jump that nothing reaches.
        if !falls_through(&done) && !has_label(&statement) {
            continue;
        }
        statement.lists_mut().into_iter().for_each(|inner| tidy_list(inner, webs));
        match statement {
            Statement::If { condition, arms: [yes, no], inst } => {
                // `if (!c) x; else y;` is how the writer, not the source, would put it.
                let is_turned = yes.is_empty()
                    || !no.is_empty() && matches!(condition, Tree::Not(_)) && !is_one_if(&no);
                let (condition, arms) = if is_turned {
                    (condition.negated(), [no, yes])
                } else {
                    (condition, [yes, no])
                };
                if !arms[0].is_empty() || condition.usage().acts() {
                    done.push(Statement::If { condition, arms, inst });
                }
            }
            Statement::Loop(mut inner) => {
                find_condition(&mut inner);
                find_step(&mut inner, webs);
                find_start(&mut inner, &mut done);
                done.push(Statement::Loop(inner));
            }
            other => done.push(other),
        }
    }
    *list = done;
}

fn is_one_if(list: &[Statement]) -> bool {
    matches!(list, [Statement::If { .. }])
}

fn has_label(statement: &Statement) -> bool {
    let mut found = false;
    visit(std::slice::from_ref(statement), &mut |inner| {
        found |= matches!(inner, Statement::Label(_))
    });
    found
}

/// The condition for going on, if `statement` is `if (…) break;`.
fn as_test(statement: Option<&Statement>) -> Option<Tree> {
    match statement? {
        Statement::If { condition, arms: [yes, no], .. }
            if matches!(yes[..], [Statement::Break]) && no.is_empty() =>
        {
            Some(condition.clone().negated())
        }
        _ => None,
    }
}

fn find_condition(inner: &mut Loop) {
    if inner.bottom.is_some() || !inner.must_end {
        return;
    }
    if let Some(test) = as_test(inner.body.first()) {
        inner.top = Some(test);
        inner.body.remove(0);
    } else if inner.step.is_empty() && !inner.body.iter().any(Statement::continues) {
        inner.bottom = as_test(inner.body.last());
        inner.body.truncate(inner.body.len() - usize::from(inner.bottom.is_some()));
    }
}

fn find_step(inner: &mut Loop, webs: &Webs) {
    let Some(test) = inner.top.as_ref().filter(|_| !inner.was_while && inner.step.is_empty())
    else {
        return;
    };
    let tested = test.usage().reads;
    while !inner.body.iter().any(Statement::continues)
        && let Some(Statement::Do(action @ Action::Assign(last))) = inner.body.last()
        && last.value.usage().reads.contains(&last.target)
        && (webs.list[last.target].is_counter && (inner.step.is_empty() || inner.body.len() > 1)
            || is_small_step(last) && inner.step.is_empty()
            || tested.contains(&last.target) && inner.step.is_empty() && inner.body.len() > 1)
    {
        inner.step.insert(0, action.clone());
        inner.body.pop();
    }
}

/// Such as `c++` for a `char`, whose sum is made in a wider type.
fn is_small_step(assignment: &Assignment) -> bool {
    let narrowed = assignment
        .value
        .operation()
        .filter(|operation| matches!(operation.opcode, Opcode::Cast(_)));
    let sum = narrowed.and_then(|cast| cast.operands[0].operation());
    sum.is_some_and(|sum| {
        matches!(sum.opcode, Opcode::Binary(BinaryOp::Add | BinaryOp::Sub))
            && sum.operands[1].bits().is_some()
    })
}

fn find_start(inner: &mut Loop, before: &mut Vec<Statement>) {
    let stepped = Vec::from_iter(inner.step.iter().flat_map(|action| action.usage().writes));
    while let Some(Statement::Do(action @ Action::Assign(last))) = before.last()
        && stepped.contains(&last.target)
    {
        inner.start.insert(0, action.clone());
        before.pop();
    }
}
