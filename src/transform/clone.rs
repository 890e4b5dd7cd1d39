//! `clone`: the cloner itself, on any blocks and any edges.

use super::Invocation;
use super::cloner::{Cloner, Pattern, Remapping};
use super::condition::{available_in, find_value, make_condition};
use super::context::{Context, PassResult};
use super::legality::{
    check_growth, check_uniform, convergence_refusal, edge_refusal, instruction_refusal,
};
use super::pipeline::split_outside_quotes;
use super::site::Site;
use super::split_edges::split_entry;
use super::twins::fork;
use crate::analysis::structure::structured_order;
use crate::error::suggestion;
use crate::ir::{Block, Edge, EdgeData, Function, Set};
use crate::trace::{Mention, Refusal, RefusalClass, listed};

pub fn run(context: &mut Context, invocation: &Invocation) -> PassResult {
    let blocks = context.require(
        "The blocks exist, and control can reach them.",
        find_blocks(context.function, invocation),
    )?;
    let remapping = find_edges(context.function, invocation, &blocks);
    let mut remapping =
        context.require("Each edge exists, and is of the kind that its set takes.", remapping)?;
    context
        .forbid("Every instruction may be duplicated.", instruction_refusal(context, &blocks))?;
    context.forbid(
        "The edges may be sent elsewhere.",
        edge_refusal(context, &remapping.edges().collect::<Vec<_>>()),
    )?;
    let is_versioning = remapping.incoming.is_empty() && remapping.original.is_empty();
    if !is_versioning && !keeps_iterations_apart(context, &blocks, &remapping) {
        context.forbid(
            "The copy would part no threads that must run together.",
            convergence_refusal(context, &blocks),
        )?;
    }
    check_growth(context, &blocks, 1)?;

    let mut site = Site::of_function(context);
    if is_versioning {
        remapping.incoming.push(add_guard(context, &mut site, &blocks, invocation.named("on"))?);
    } else if invocation.named("on").is_some() {
        context.notes.push("`on` is not used: edges lead to the copy already.".into());
    }
    let mut cloner = Cloner::new(&blocks, Pattern::Custom, remapping);
    cloner.classify_edges(context);
    cloner.run(context, &mut site, "copy", 1)?;
    cloner.clean_up(context, &mut site);
    site.finish(context, |_| {
        "The copy does what the original does, so it does not matter which of them control is in."
            .into()
    })
}

fn block_named(function: &Function, name: &str) -> Option<Block> {
    function.blocks().find(|&block| function[block].name.is_spelled(name.trim()))
}

/// In reverse postorder.
fn find_blocks(function: &Function, invocation: &Invocation) -> Result<Vec<Block>, Refusal> {
    let refusal = |message| Refusal::new(RefusalClass::Illegal, "bad-block", message);
    let find = |name| {
        block_named(function, name).ok_or_else(|| {
            let hint = suggestion(name, function.blocks().map(|it| function[it].name.to_string()));
            refusal(format!("the function has no block `{name}`{hint}"))
        })
    };
    let named: Vec<Block> = invocation.list("blocks").map(find).collect::<Result<_, _>>()?;
    let (members, mut order) =
        (Set::from_iter(named.iter().copied()), structured_order(function, function.entry(), None));
    order.remove(0);
    order.retain(|block| members.contains(block));
    match named.into_iter().find(|block| order.len() < members.len() && !order.contains(block)) {
        Some(stray) => {
            Err(refusal(format!("no edge can lead to a copy of {}", stray.mention(function)))
                .at([stray]))
        }
        None => Ok(order),
    }
}

fn find_edges(
    function: &Function,
    invocation: &Invocation,
    blocks: &[Block],
) -> Result<Remapping, Refusal> {
    let members: Set<Block> = blocks.iter().copied().collect();
    let set = |key: &str| {
        let mut found = Vec::new();
        for text in invocation.list(key) {
            let refusal = |fault: &str| {
                Refusal::new(
                    RefusalClass::Illegal,
                    "bad-edge",
                    format!("the edge `{text}` in `{key}` {fault}"),
                )
            };
            let ends: Vec<_> =
                split_outside_quotes(text, ':').map(|name| block_named(function, name)).collect();
            let edges = ends[0].map_or(&[][..], |from| function.outgoing(from)).iter().copied();
            let edges: Vec<Edge> =
                edges.filter(|&edge| Some(function[edge].to) == ends[1]).collect();
            let EdgeData { from, to, .. } =
                function[*edges.first().ok_or_else(|| refusal("does not exist"))?];
            match (members.contains(&from), members.contains(&to), key == "incoming") {
                (_, false, _) => {
                    return Err(refusal(
                        "ends outside the blocks, where there is no copy to send it to",
                    )
                    .at(edges));
                }
                (true, _, true) => {
                    return Err(refusal(
                        "starts inside the blocks, so it belongs in `original` or `copy`",
                    )
                    .at(edges));
                }
                (false, _, false) => {
                    return Err(
                        refusal("starts outside the blocks, so it belongs in `incoming`").at(edges)
                    );
                }
                _ => found.extend(edges),
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    };
    Ok(Remapping { incoming: set("incoming")?, original: set("original")?, copy: set("copy")? })
}

/// Peeling and unrolling send all threads to the same version in the same iteration.
fn keeps_iterations_apart(context: &Context, blocks: &[Block], remapping: &Remapping) -> bool {
    context.analyses.loops.headed_by(blocks[0]).is_some_and(|id| {
        let (entering, back) = context.analyses.loops.header_edges(context.function, id);
        let is_whole = Set::from_iter(context.region(id)) == Set::from_iter(blocks.iter().copied());
        is_whole
            && [Pattern::Peel, Pattern::Unroll]
                .iter()
                .any(|it| it.remapping(entering.clone(), back.clone()) == *remapping)
    })
}

/// With no edge to lead to the copy, a new branch must. Returns the edge that it takes when true.
fn add_guard(
    context: &mut Context,
    site: &mut Site,
    blocks: &[Block],
    name: Option<&str>,
) -> PassResult<Edge> {
    let (function, members) = (&*context.function, Set::from_iter(blocks.iter().copied()));
    let mut entering = function[blocks[0]].incoming.to_vec();
    entering.retain(|&edge| !members.contains(&function[edge].from));
    let is_entered = |&block: &Block| {
        function
            .predecessors(block)
            .any(|it| !members.contains(&it) && context.analyses.dominators.is_reachable(it))
    };
    let entries: Vec<Block> = blocks.iter().copied().filter(is_entered).collect();
    let refusal = match entries == blocks[..1]
        && context.language.receiver(function, blocks[0]).is_none()
    {
        true => edge_refusal(context, &entering),
        false => {
            let message = format!(
                "no edge is sent to the copy, and no one branch can choose it: control enters at {}",
                listed(function, entries.iter().copied())
            );
            Some(Refusal::new(RefusalClass::Illegal, "bad-edge", message).at(entries))
        }
    };
    context.forbid("Something leads to the copy.", refusal)?;
    let guard = split_entry(context, &entering, "guard");
    let condition = match name {
        Some(name) => {
            let value =
                find_value(context.function, name).and_then(|it| available_in(context, guard, it));
            let value = context.require("The condition is known before the blocks.", value)?;
            check_uniform(context, blocks, value)?;
            make_condition(context, guard, value)
        }
        None => context.function.create_int(&context.language.int_type(1), 1),
    };
    let entering = context.function.outgoing(guard)[0];
    Ok(fork(context, site, entering, Some(condition), ["true", "false"], None).first)
}
