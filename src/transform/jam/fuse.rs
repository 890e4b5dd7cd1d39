//! Turns an unrolled nest into a jammed one.

use super::partition::Part;
use super::{UPSTREAM, tones};
use crate::ir::{Edge, Function, Inst, Role, Value};
use crate::trace::NewLayout;
use crate::trace::{Mention, Narration, Phase, listed};
use crate::transform::cloner::{Cloner, Version};
use crate::transform::context::Context;
use crate::transform::fold::take_only;
use crate::transform::site::Site;

/// It puts blocks in another order, and no one layout suits both.
const CHAIN: Phase =
    Phase::new("chain-parts", UPSTREAM).leaving_analyses_stale().laid_out_anew(NewLayout::Before);
const GATHER: Phase = Phase::new("gather-phis", UPSTREAM);

/// A phi where a part begins, and what it is to receive over the last copy's edges.
struct Gathered {
    phi: Inst,
    part: usize,
    inputs: Vec<(Edge, Value)>,
}

/// `cloner` has made the copies, and they run one after another with no exit test between them.
pub fn fuse(
    context: &mut Context,
    site: &mut Site,
    cloner: &Cloner,
    parts: &[Part],
    tones_of: &tones::Tones,
) {
    let versions: Vec<&Version> = [cloner.version(0)].into_iter().chain(cloner.copies()).collect();
    let gathered = phis_to_gather(context.function, &versions, parts);
    let entries: Vec<_> = parts
        .iter()
        .map(|part| part.exits.iter().map(|&it| context.function[it].to).collect::<Vec<_>>())
        .collect();
    for (index, part) in parts.iter().enumerate() {
        let function = &mut *context.function;
        for pair in versions.windows(2) {
            let edge = pair[0].edge(part.exits[0]);
            if part.is_shared {
                take_only(function, site, edge);
            }
            function.retarget(edge, pair[1].block(part.blocks[0]));
        }
        // The outer back edge is the last copy's already.
        let last = versions[versions.len() - 1];
        for (&edge, &entry) in
            part.exits.iter().zip(&entries[index]).filter(|_| index + 1 < parts.len())
        {
            function.retarget(last.edge(edge), entry);
        }
        if let &[_, claim] = function.claims_of(part.blocks[0])
            && index > 0
        {
            function.retarget(claim, last.block(function[claim].to));
        }
        context.part(|function| {
            let chain = listed(function, versions.iter().map(|it| it.block(part.blocks[0])));
            let end = if part.is_shared {
                " Only the last keeps the test, which all would have answered alike."
            } else {
                ""
            };
            format!("{chain} now run one after another.{end}").into()
        });
    }
    context.step(&CHAIN, |_| {
        let text = "Now the copies take turns: first every Fore, then every Sub within one loop, then every Aft. \
                    Only the last Sub keeps the inner exit test, since all would have answered it alike.";
        ("Chain the Fores, the Subs and the Afts".into(), tones_of.paint(Narration::from(text.to_string()), &versions))
    });

    for Gathered { phi, part, inputs } in &gathered {
        let (function, entry) = (&mut *context.function, parts[*part].blocks[0]);
        for (edge, _) in function[*phi].inputs().collect::<Vec<_>>() {
            function.take_operand(*phi, Role::Input(edge));
        }
        if function.block_of(*phi) != entry {
            function.move_inst(*phi, entry, function.phis(entry).count());
        }
        inputs
            .iter()
            .for_each(|&(edge, value)| function.append_operand(*phi, Role::Input(edge), value));
        context.part(|function| {
            let sources = listed(function, inputs.iter().map(|it| function[it.0].from));
            format!(
                "{} stands in {} now, and gets its values from {sources}.",
                phi.mention(function),
                entry.mention(function)
            )
            .into()
        });
    }
    site.repair(context);
    context.step(&GATHER, |_| {
        let text = "Only the first copy of a part is still entered from several places, so the phis of all copies gather \
                    there. Each keeps its own values, but they arrive from the last copy of the part before.";
        ("Repair the phis".into(), text.to_string().into())
    });
}

fn phis_to_gather(function: &Function, versions: &[&Version], parts: &[Part]) -> Vec<Gathered> {
    let (last, mut gathered) = (versions[versions.len() - 1], Vec::new());
    for (index, part) in parts.iter().enumerate().skip(1) {
        for (version, phi) in versions.iter().flat_map(|version| {
            function.phis(part.blocks[0]).map(move |it| (version, version.inst(it)))
        }) {
            let input = |&edge: &Edge| {
                Some((
                    last.edge(edge),
                    function[phi].operand_with(Role::Input(version.edge(edge)))?,
                ))
            };
            gathered.push(Gathered {
                phi,
                part: index,
                inputs: function[part.blocks[0]].incoming.iter().filter_map(input).collect(),
            });
        }
    }
    gathered
}
