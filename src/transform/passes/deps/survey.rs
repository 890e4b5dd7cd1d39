//! All that is known about a nest's dependences, as `deps` reports it.

use serde::Serialize;

use super::narrate;
use crate::analysis::Loop;
use crate::analysis::alias::member_path;
use crate::analysis::dependence::{Budget, Component, DIRECTIONS, Dependence, Hazard, Nest};
use crate::analysis::induction::{Atom, Polynomial, View};
use crate::ir::{Function, Inst, Map, Opcode, Orderings};
use crate::notation::Notation;
use crate::trace::{Mention, Refusal};
use crate::transform::nest::narrate::{doubt, iterations_of};
use crate::transform::nest::{legality, reduction, space};
use crate::transform::toolkit::Editor;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Survey {
    pub dependences: Vec<SurveyedDependence>,
    /// Each before those in it.
    pub loops: Vec<SurveyedLoop>,
    pub accesses: Vec<SurveyedAccess>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SurveyedDependence {
    pub kind: &'static str,
    /// Two accesses, or twice a variable that a phi carries.
    pub from: String,
    pub to: String,
    /// For each loop around both, from the outermost in.
    pub direction: Vec<&'static str>,
    pub distance: Vec<Option<i64>>,
    /// A header. Null if both are in one iteration of all those loops.
    pub carried_by: Option<String>,
    /// Two iterations that show it.
    pub example: Option<String>,
    /// If it is only not ruled out: what is not known.
    pub unknown: Option<String>,
    /// If it only joins the terms of a reduction: "sum", "maximum", …
    pub reduction: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SurveyedLoop {
    pub header: String,
    /// Its counter's name, or else its header's.
    pub name: String,
    pub is_independent: bool,
    /// Why its iterations are not.
    pub why: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SurveyedAccess {
    pub access: String,
    pub writes: bool,
    /// For each loop around it, from the outermost in.
    pub strides: Vec<Stride>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stride {
    #[serde(rename = "loop")]
    pub header: String,
    /// How far one iteration moves it: so many cells, or `n` of them, or `3 bytes`. Null if that varies.
    pub stride: Option<String>,
}

pub fn spelling(function: &Function, access: Inst) -> String {
    Notation::new(function, None).accessed(access).to_string()
}

/// No one reads more, and the search for each one's example takes milliseconds.
const MOST_DEPENDENCES: usize = 2_000;
/// Once so many of the solver's steps have found no example, each further search is short.
const STEPS_IN_VAIN: u32 = 2 * space::BUDGET.0;
const SHORT_SEARCH: u32 = 500;
/// Each pair of them is a question.
const MOST_ACCESSES: usize = 250;

struct Surveyor<'a> {
    editor: &'a Editor<'a>,
    outermost: Loop,
    spellings: &'a Map<Inst, String>,
}

impl Survey {
    pub fn new(editor: &Editor, id: Loop, spellings: &Map<Inst, String>) -> Result<Self, Refusal> {
        let (surveyor, blocks) =
            (Surveyor { editor, outermost: id, spellings }, editor.loop_blocks(id));
        let (header, aliasing) = (editor.header(id), editor.aliasing(id));
        let mut accesses = Vec::from_iter(editor.function.insts_in(&blocks));
        accesses.retain(|&inst| aliasing.access(inst).is_some());
        if accesses.len() > MOST_ACCESSES {
            return Err(narrate::too_many(header, MOST_ACCESSES, "loads and stores"));
        }
        let mut dependences = surveyor
            .through_memory(&mut legality::nest_of(editor, &[id]))
            .ok_or_else(|| narrate::too_many(header, MOST_DEPENDENCES, "dependences to list"))?;
        let loops = editor.analyses.loops.outer_first(blocks.iter().copied());
        dependences.extend(loops.iter().flat_map(|&own| surveyor.through_phis(own)));
        Ok(Self {
            loops: loops.iter().map(|&own| surveyor.verdict(own, &dependences)).collect(),
            dependences,
            accesses: accesses.into_iter().filter_map(|inst| surveyor.access(inst)).collect(),
        })
    }

    pub fn extend(&mut self, other: Self) {
        self.dependences.extend(other.dependences);
        self.loops.extend(other.loops);
        self.accesses.extend(other.accesses);
    }
}

impl Surveyor<'_> {
    fn spelled(&self, access: Inst) -> String {
        self.spellings
            .get(&access)
            .cloned()
            .unwrap_or_else(|| spelling(self.editor.function, access))
    }

    fn header_name(&self, id: Loop) -> String {
        self.editor.function[self.editor.header(id)].name.to_string()
    }

    /// Those of the nest, from the outermost in.
    fn loops_around(&self, inst: Inst) -> Vec<Loop> {
        let forest = &self.editor.analyses.loops;
        let around = forest.ancestors(forest.innermost(self.editor.function.block_of(inst)));
        let mut loops =
            Vec::from_iter(around.filter(|&id| forest.depth(id) >= forest.depth(self.outermost)));
        loops.reverse();
        loops
    }

    fn through_memory(&self, nest: &mut Nest) -> Option<Vec<SurveyedDependence>> {
        let (function, reductions) =
            (&*self.editor.function, reduction::in_memory(self.editor, self.outermost));
        let (mut listed, mut patience) = (Vec::new(), STEPS_IN_VAIN);
        for dependence @ Dependence { source, sink, .. } in &nest.dependences(MOST_DEPENDENCES)? {
            // Where an address is not understood, no search can find an example.
            let allowed = match dependence.is_assumed {
                true => 0,
                false => patience.clamp(SHORT_SEARCH, space::BUDGET.0),
            };
            nest.set_budget(Budget(allowed));
            let hazard = nest.example(dependence);
            let is_sure = matches!(
                hazard,
                Some(Hazard::Reversed(_)) | Some(Hazard::PastRow { is_defined: true, .. })
            );
            if !is_sure {
                patience = patience.saturating_sub(allowed - nest.budget().0);
            }
            let holds_both = |found: &&reduction::Reduction| {
                [source, sink].iter().all(|inst| found.accesses.contains(inst))
            };
            for vector in each_vector(&dependence.vector) {
                let carrier = vector.iter().position(|&direction| direction != Orderings::EQUAL);
                listed.push(SurveyedDependence {
                    kind: dependence.kind.name(),
                    from: self.spelled(*source),
                    to: self.spelled(*sink),
                    direction: vector.iter().map(|&direction| sign(direction)).collect(),
                    distance: dependence
                        .vector
                        .iter()
                        .zip(&vector)
                        .map(|(own, &direction)| distance(own, direction))
                        .collect(),
                    carried_by: carrier
                        .map(|level| self.header_name(self.loops_around(*source)[level])),
                    example: hazard
                        .as_ref()
                        .and_then(Hazard::witness)
                        .map(|witness| iterations_of(function, witness)),
                    unknown: (!is_sure).then(|| doubt(function, hazard.as_ref())),
                    reduction: reductions.iter().find(holds_both).map(|found| found.name()),
                });
            }
        }
        Some(listed)
    }

    /// A counter is no dependence, since each iteration could compute its own.
    fn through_phis(&self, id: Loop) -> Vec<SurveyedDependence> {
        let (function, header, mut induction) =
            (&*self.editor.function, self.editor.header(id), self.editor.induction(id));
        let mut phis = Vec::from_iter(function.phis(header));
        phis.retain(|&phi| {
            let course = induction.at(function.result(phi), View::Wrapping, header);
            induction.affine(id, &course).is_none()
        });
        let dependence = |phi: Inst| {
            let (outer, name) = (self.loops_around(phi).len() - 1, phi.bare(function));
            let name = function
                .variables
                .as_ref()
                .and_then(|all| all.holding(function.result(phi)))
                .map_or(name, |own| own.name.clone());
            SurveyedDependence {
                kind: "flow",
                from: name.clone(),
                to: name,
                direction: std::iter::repeat_n("=", outer).chain(["<"]).collect(),
                distance: std::iter::repeat_n(Some(0), outer).chain([Some(1)]).collect(),
                carried_by: Some(self.header_name(id)),
                example: Some("any iteration, and the next".into()),
                unknown: None,
                reduction: reduction::in_phi(self.editor, id, phi).map(|found| found.name()),
            }
        };
        phis.into_iter().map(dependence).collect()
    }

    fn verdict(&self, id: Loop, dependences: &[SurveyedDependence]) -> SurveyedLoop {
        let (editor, header) = (self.editor, self.header_name(id));
        let carried = dependences.iter().filter(|own| own.carried_by.as_ref() == Some(&header));
        let gravest = carried
            .min_by_key(|own| (own.reduction.is_some(), own.unknown.is_some(), own.kind != "flow"));
        let by_dependence = gravest.map(|own| match (own.reduction, &own.unknown) {
            (Some(name), _) => format!("it carries only a reduction, the {name} in `{}`", own.from),
            (_, Some(unknown)) => {
                format!("it may carry a dependence from `{}` to `{}`: {unknown}", own.from, own.to)
            }
            _ if own.from == own.to => {
                format!("it carries `{}` from one iteration to a later one", own.from)
            }
            _ => format!("it carries a dependence from `{}` to `{}`", own.from, own.to),
        });
        let is_counted = editor.induction(id).main_test(id).is_some()
            && editor.analyses.loops.exit_edges(editor.function, id).len() == 1;
        let why = legality::effect_refusal(editor, id)
            .map(|refusal| refusal.message)
            .or(by_dependence)
            .or_else(|| {
                (!is_counted).then(|| "whether an iteration runs depends on those before it".into())
            });
        let counter =
            editor.induction(id).main_counter(id).map(|counter| counter.bare(editor.function));
        SurveyedLoop {
            name: counter.unwrap_or(header.clone()),
            header,
            is_independent: why.is_none(),
            why,
        }
    }

    fn access(&self, inst: Inst) -> Option<SurveyedAccess> {
        let (function, mut aliasing) =
            (&*self.editor.function, self.editor.aliasing(self.outermost));
        let (access, place) = (aliasing.access(inst)?, function.block_of(inst));
        let (_, path) = member_path(function, access.pointer);
        let induction = &mut aliasing.induction;
        let mut step_in = |id: Loop, value| {
            let (rest, step) =
                induction.at(value, View::Wrapping, place).split(Atom::Counter(id))?;
            let is_known =
                |atom| matches!(atom, Atom::Counter(_)) || !induction.varies_in(id, atom);
            (rest.atoms().all(is_known) && induction.is_invariant(id, &step)).then_some(step)
        };
        let steps = self.loops_around(inst).into_iter().map(|id| {
            let subscripts = if path.is_empty() { &[access.pointer][..] } else { &path };
            (id, subscripts.iter().map(|&value| step_in(id, value)).collect::<Option<Vec<_>>>())
        });
        let steps = Vec::from_iter(steps);
        let stride = |(id, steps): (Loop, Option<Vec<Polynomial>>)| {
            let text = steps.map(|steps| match (&steps[..], access.size) {
                ([bytes], Some(size)) if path.is_empty() => {
                    match bytes.divided_by(size.max(1).into()) {
                        Some(cells) => induction.show(&cells),
                        None => format!("{} bytes", induction.show(bytes)),
                    }
                }
                _ => steps.iter().map(|step| format!("[{}]", induction.show(step))).collect(),
            });
            Stride { header: self.header_name(id), stride: text }
        };
        let writes = function[inst].opcode == Opcode::Store;
        Some(SurveyedAccess {
            access: self.spelled(inst),
            writes,
            strides: steps.into_iter().map(stride).collect(),
        })
    }
}

fn sign(direction: Orderings) -> &'static str {
    match direction {
        Orderings::LESS => "<",
        Orderings::EQUAL => "=",
        _ => ">",
    }
}

fn distance(component: &Component, direction: Orderings) -> Option<i64> {
    if direction == Orderings::EQUAL { Some(0) } else { component.distance?.try_into().ok() }
}

/// Where the solver has not told a component's directions apart, each makes a vector.
fn each_vector(components: &[Component]) -> Vec<Vec<Orderings>> {
    components.iter().fold(vec![Vec::new()], |vectors, component| {
        let directions =
            || DIRECTIONS.into_iter().filter(|&direction| component.directions.contains(direction));
        let longer = vectors.iter().flat_map(|vector| {
            directions().map(move |direction| [&vector[..], &[direction]].concat())
        });
        longer.collect()
    })
}
