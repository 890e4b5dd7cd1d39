//! Reads a `target datalayout` string.

use crate::ir::{DataLayout, PointerLayout};

/// On failure, returns the part that is malformed.
pub fn read(text: &str) -> Result<DataLayout, &str> {
    let mut layout = DataLayout::default();
    if !text.is_empty() {
        // What LLVM assumes of a layout that does not mention them.
        layout.ints = [(8, 1), (16, 2), (32, 4), (64, 4)].into();
    }
    for part in text.split('-') {
        read_part(&mut layout, part).ok_or(part)?;
    }
    Ok(layout)
}

fn read_part(layout: &mut DataLayout, part: &str) -> Option<()> {
    let mut fields = part.get(1..).unwrap_or_default().split(':');
    let mut number = || fields.next()?.trim_start_matches(['e', 'u']).parse::<u32>().ok();
    let align = |bits: u32| (bits / 8).is_power_of_two().then_some(u64::from(bits / 8));
    match part.chars().next() {
        Some(order @ ('e' | 'E')) => layout.is_big_endian = order == 'E',
        Some('i') => _ = layout.ints.insert(number()?.into(), align(number()?)?),
        Some('f') => _ = layout.floats.insert(number()?.into(), align(number()?)?),
        Some('v') => _ = layout.vectors.insert(number()?.into(), align(number()?)?),
        Some('p') => {
            let (space, bits) = (number().unwrap_or(0), number().filter(|&bits| bits > 0)?);
            layout.pointers.insert(space, PointerLayout { bits, align: align(number()?)? });
        }
        _ => {}
    }
    Some(())
}
