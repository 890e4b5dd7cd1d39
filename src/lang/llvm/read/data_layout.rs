//! Reads a `target datalayout` string, or finds the one that a `target triple` implies.

use crate::ir::{DataLayout, PointerLayout};

/// What LLVM 22 infers for the common targets, as far as it bears on sizes and offsets.
pub fn of_triple(triple: &str) -> DataLayout {
    let is_linux = triple.contains("linux");
    let layout = match triple.split('-').next().unwrap_or_default() {
        "x86_64" | "amd64" if triple.ends_with("x32") => "p:32:32-i64:64-i128:128",
        "x86_64" | "amd64" | "aarch64" | "arm64" | "riscv64" | "wasm64" | "powerpc64le"
            if !triple.contains("ilp32") =>
        {
            "i64:64-i128:128"
        }
        "i386" | "i486" | "i586" | "i686" if is_linux => "p:32:32-i128:128-f64:32-f80:32",
        "armv7" if is_linux && triple.contains("eabi") => "p:32:32-i64:64-v128:64",
        "riscv32" => "p:32:32-i64:64",
        "wasm32" if !triple.contains("emscripten") => "p:32:32-i64:64-i128:128",
        "nvptx64" => "p6:32:32-i64:64-i128:128-i256:256",
        "amdgcn" => "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256-p8:128:128-p9:192:256-i64:64",
        _ => return DataLayout { is_unknown: true, ..DataLayout::default() },
    };
    read(layout).expect("these layouts are well formed")
}

/// On failure, returns the part that is malformed.
pub fn read(text: &str) -> Result<DataLayout, &str> {
    // What LLVM assumes of a layout that does not mention them.
    let ints = [(8, 1), (16, 2), (32, 4), (64, 4)].into();
    let mut layout = DataLayout { ints, ..DataLayout::default() };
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
