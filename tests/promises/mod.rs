//! What LLVM IR promises must still be true after a transform. Model-labelled.

use serde_json::json;

use crate::support::api::ask;
use crate::support::{Verdict, check_all, ensure, llvm, run, transform};

/// The label of the first block that holds `instruction`.
fn block_of<'a>(ir: &'a str, instruction: &str) -> &'a str {
    let above = &ir[..ir.find(instruction).unwrap_or_else(|| panic!("no `{instruction}`:\n{ir}"))];
    let labels = above.lines().filter(|line| !line.starts_with([' ', ';']));
    labels.filter_map(|line| Some(line.split_once(':')?.0)).next_back().unwrap()
}

fn exit_status(ir: &str) -> Verdict<Option<i32>> {
    let program = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let path = program.to_str().unwrap();
    run("clang-22", &["-w", "-pthread", "-x", "ir", "-", "-o", path], ir).output()?;
    Ok(run(path, &[], "").code)
}

const COROUTINE: &str = include_str!("cases/coroutine-thread.ll");

#[test]
fn a_coroutine_may_wake_in_another_thread() {
    check_all(&["", "licm", "unswitch", "licm,unswitch"], |pipeline| {
        let (output, _) = transform(COROUTINE, pipeline)?;
        ensure(exit_status(&output)? == Some(1), format!("`{pipeline}` changes the result"))
    });
}

#[test]
fn a_call_that_reads_no_memory_may_still_ask_for_its_thread() -> Verdict {
    let source = COROUTINE.replace("again:\n", "again:\n  %me = call i64 @pthread_self()\n")
        + "declare i64 @pthread_self() nounwind willreturn memory(none)\n";
    assert_eq!(block_of(&transform(&source, "licm")?.0, "%me ="), "again");
    let plain_function = source.replace(" presplitcoroutine", "");
    assert_eq!(block_of(&transform(&plain_function, "licm")?.0, "%me ="), "entry");
    Ok(())
}

/// The store is to offset 4 or 8, as the target aligns an `i64`. The load is from offset 4.
#[test]
fn a_triple_implies_its_layout() {
    let cases = [
        ("i386-unknown-linux-gnu", "loop"),
        ("x86_64-unknown-linux-gnu", "entry"),
        ("aarch64-apple-macosx", "entry"),
        ("armv7-unknown-linux-gnueabihf", "entry"),
        ("riscv32-unknown-elf", "entry"),
        ("wasm32-unknown-unknown", "entry"),
        // Loopscope does not know these, so no offset counts.
        ("msp430", "loop"),
        ("m68k-unknown-linux-gnu", "loop"),
    ];
    check_all(&cases, |(triple, block)| {
        let source = include_str!("cases/triple-only.ll").replace("i386-unknown-linux-gnu", triple);
        let (output, _) = transform(&source, "licm")?;
        ensure(block_of(&output, "%v =") == *block, format!("for {triple}:\n{output}"))?;
        let by_llvm = llvm::opt(&source, "instcombine<no-verify-fixpoint>,loop-mssa(licm)")?;
        let is_hoisted_by_llvm = !by_llvm.contains("ret i32 %i") && by_llvm.contains("load");
        ensure(*block == "loop" || is_hoisted_by_llvm, format!("LLVM disagrees on {triple}"))
    });
}

#[test]
fn an_intrinsic_has_its_attributes_even_if_none_is_written() -> Verdict {
    let source = include_str!("cases/implicit-convergent.ll");
    let (_, report) = transform(source, "unswitch")?;
    assert_eq!(report.results[0].reason.as_ref().map(|reason| &*reason.code), Some("convergent"));
    let without_barrier = source.replace("  call void @llvm.amdgcn.s.barrier()\n", "");
    assert_eq!(transform(&without_barrier, "unswitch")?.1.count("applied"), 1);
    Ok(())
}

const GUARDED_LOAD: &str = include_str!("cases/speculated-load.ll");

#[test]
fn under_a_sanitizer_no_load_is_speculated() {
    let sanitizers = ["thread", "address", "hwaddress", "memory"];
    check_all(&sanitizers, |sanitizer| {
        let (output, _) = transform(&GUARDED_LOAD.replace("thread", sanitizer), "licm")?;
        ensure(block_of(&output, "%v =") == "then", output.clone())
    });
}

#[test]
fn a_speculated_load_keeps_only_what_is_true_everywhere() -> Verdict {
    let attachments = ", !range !4, !noundef !5, !invented !5";
    let source = GUARDED_LOAD
        .replace(" sanitize_thread", "")
        .replace(", !tbaa", &format!("{attachments}, !tbaa"))
        + "!5 = !{}\n";
    let load = |ir: &str| ir.lines().find(|line| line.contains("%v =")).unwrap().trim().to_owned();
    let (output, _) = transform(&source, "licm")?;
    assert_eq!(block_of(&output, "%v ="), "entry");
    assert_eq!(load(&output), "%v = load i32, ptr %p, align 4, !range !4");
    // One that runs in every iteration is only moved, and loses nothing.
    let unguarded = source.replace("br i1 %k, label %then, label %latch", "br label %then");
    let (output, _) = transform(&unguarded.replace(", [%s, %loop]", ""), "licm")?;
    assert_eq!((block_of(&output, "%v ="), load(&output)), ("entry", load(&source)));
    Ok(())
}

#[test]
fn hoisting_and_the_check_agree_on_dereferenceable() -> Verdict {
    let source = include_str!("cases/freed-load.ll");
    let (output, _) = transform(source, "licm")?;
    let reply = ask(json!({"op": "check", "before": source, "after": output}))?;
    assert_eq!(reply["verdict"], "no-difference", "{reply}");
    Ok(())
}

#[test]
fn a_loop_heart_stays_first_in_its_block() -> Verdict {
    let (output, _) = transform(include_str!("cases/convergence-heart.ll"), "cleanup")?;
    assert_ne!(block_of(&output, "%h ="), block_of(&output, "%t ="));
    Ok(())
}
