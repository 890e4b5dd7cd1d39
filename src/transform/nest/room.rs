//! Finds a type for each new counter. If none is wide enough for all sizes, a test before the nest keeps
//! huge sizes for a copy of it, which stays as it is.
//!
//! ```text
//! if (n < 1000000000000) { the new nest } else { the old nest }
//! ```

use super::band::{Band, uses_after};
use super::for_loop::{Range, loop_at};
use super::intervals::type_of;
use super::narrate;
use super::write::Writer;
use crate::analysis::dependence::IntType;
use crate::analysis::induction::{Atom, Calculator};
use crate::ir::{Function, Orderings, Predicate, Value};
use crate::trace::Refusal;
use crate::transform::prepare::{canonicalize, close_loop};
use crate::transform::toolkit::*;

/// Below this, a size of so many bits leaves room for sums and small multiples.
fn limit_for(bits: u32) -> i128 {
    match bits {
        64.. => 1_000_000_000_000,
        32.. => 10_000_000,
        _ => 1 << (bits / 2),
    }
}

/// A loop that a pass wants.
#[derive(Clone)]
pub struct NewLoop {
    pub range: Range,
    pub ty: IntType,
}

impl NewLoop {
    /// In the type of `model`'s counter, if that will do.
    pub fn like(function: &Function, model: &super::ForLoop, range: Range) -> Self {
        Self { range, ty: type_of(function, model.counter, model.is_signed) }
    }
}

/// `plan` gives the new loops from the outermost in. It is asked again if the nest has to be copied.
pub fn make_room(
    editor: &mut Editor,
    report: &mut Report,
    mut band: Band,
    plan: impl Fn(&Editor, &Band) -> Result<Vec<NewLoop>, Refusal>,
) -> PassResult<(Band, Vec<NewLoop>)> {
    let mut loops = report.require(editor, narrate::HAVE_NEW_BOUNDS, plan(editor, &band))?;
    if choose_types(editor, &band, &mut loops).is_none() {
        let sizes = sizes(&band);
        if !sizes.is_empty() {
            test_sizes(editor, report, &band, &sizes)?;
            super::normalise(editor, report, &band.headers(), super::Form::For);
            band = Band::read(editor, &band.headers(), band.loops.len()).map_err(Stop::Refused)?;
            loops = plan(editor, &band).map_err(Stop::Refused)?;
        }
        let refusal = choose_types(editor, &band, &mut loops)
            .is_none()
            .then(|| narrate::no_room(band.loops[0].control.header));
        report.forbid(editor, "The new bounds cannot overflow.", refusal)?;
    }
    Ok((band, loops))
}

fn choose_types(editor: &Editor, band: &Band, loops: &mut [NewLoop]) -> Option<()> {
    band.must_fit.iter().all(|(expr, ty)| band.intervals.of(expr).fits(*ty)).then_some(())?;
    let mut writer = Writer::new(editor, band.intervals.clone());
    for old in
        band.loops.iter().filter(|old| !uses_after(editor, old.id(editor), old.counter).is_empty())
    {
        writer.working_type(
            &old.range.exit_value(),
            type_of(editor.function, old.counter, old.is_signed),
        )?;
    }
    let types = loops.iter().map(|new| {
        let ty = writer.counter_type(&new.range, new.ty)?;
        writer.intervals.add_counter(&new.range);
        Some(ty)
    });
    let types = types.collect::<Option<Vec<_>>>()?;
    loops.iter_mut().zip(types).for_each(|(new, ty)| new.ty = ty);
    Some(())
}

/// The values from before the nest that its bounds depend on.
fn sizes(band: &Band) -> Vec<(Value, bool)> {
    let bounds = band.loops.iter().flat_map(|own| [&own.range.first, &own.range.last]);
    let mut atoms = Vec::from_iter(
        bounds.chain(band.must_fit.iter().map(|(expr, _)| expr)).flat_map(|bound| bound.atoms()),
    );
    atoms.retain(|&atom| band.loops.iter().all(|own| own.range.counter != atom));
    atoms.sort_unstable();
    atoms.dedup();
    let size = |atom| {
        if let Atom::Value { value, is_signed } = atom { Some((value, is_signed)) } else { None }
    };
    atoms.into_iter().filter_map(size).collect()
}

fn test_sizes(
    editor: &mut Editor,
    report: &mut Report,
    band: &Band,
    sizes: &[(Value, bool)],
) -> PassResult {
    let (id, control) = (band.loops[0].id(editor), band.loops[0].control);
    check_copyable(editor, report, id, narrate::WHY_SIZES_ARE_TESTED)?;
    let (blocks, preheader) = (editor.region(id), control.preheader(editor.function));
    check_growth(editor, report, &blocks, 1)?;
    let mut update = close_loop(editor, report, id);
    let (mut builder, mut tests) =
        (Builder::new(editor.function, editor.rules, preheader, 64), Vec::new());
    for &(size, signed) in sizes {
        builder.width = type_of(builder.function, size, signed).bits;
        let (limit, size) = (limit_for(builder.width), builder.freeze(size));
        for (accepts, limit) in [(Orderings::LESS, limit), (Orderings::GREATER, -limit)] {
            if signed || limit > 0 {
                let limit = builder.number(limit);
                tests.push(builder.compare("small", Predicate { accepts, signed }, size, limit));
            }
        }
    }
    let (condition, frozen) = (builder.all("fits", &tests), builder.frozen);
    // The nest must see the very numbers that were tested.
    for Frozen { operand, result } in &frozen {
        for (user, slot) in Vec::from_iter(editor.function.uses(*operand)) {
            if blocks.contains(&editor.function.block_of(user)) {
                editor.function.set_operand(user, slot, *result);
            }
        }
    }
    check_uniform(editor, report, &blocks, condition)?;
    let entries = Guard::new(Some(condition), "small", "huge").insert(
        editor,
        report,
        &mut update,
        control.entry,
    );
    copy_behind(editor, report, &mut update, &blocks, entries.second, "huge")?;
    update.settle(editor, report)?;
    canonicalize(editor, report, loop_at(editor, control.header));
    Ok(())
}
