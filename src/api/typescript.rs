//! Keeps the page's types equal to the Rust ones. `UPDATE_TYPES=1 cargo test typescript` rewrites them.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::reply::*;
use super::results::TraceReply;

struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new();
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            self.0.insert(
                T::ident(&config),
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config)),
            );
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_current() {
    let mut all = Declarations(BTreeMap::new());
    all.visit::<super::request::Request>();
    all.visit::<ErrorReply>();
    all.visit::<super::passes::PassesReply>();
    all.visit::<super::passes::PipelineReply>();
    all.visit::<FunctionsReply>();
    all.visit::<LoopsReply>();
    all.visit::<OptReply>();
    all.visit::<TraceReply>();
    all.visit::<super::task::MarkReply>();
    all.visit::<super::replay::ReplayReply>();
    all.visit::<super::blame::BlameReply>();
    all.visit::<super::diff::DiffReply>();
    all.visit::<crate::job::follow::Followed>();
    all.visit::<ExportReply>();
    all.visit::<super::binary::AssembleReply>();
    all.visit::<super::binary::DisassembleReply>();
    all.visit::<super::run::RunReply>();
    all.visit::<super::costs::CostsReply>();
    all.visit::<super::deps::DepsReply>();
    all.visit::<super::check::CheckReply>();
    all.visit::<super::step::StepReply>();
    all.visit::<super::step::QuestionsReply>();
    all.visit::<super::code::CodeReply>();
    all.visit::<crate::view::Picture>();
    let declarations = all.0.into_values().collect::<Vec<_>>().join("\n");
    let fresh =
        format!("// Generated from the Rust types by src/api/typescript.rs.\n\n{declarations}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/engine/protocol.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &fresh).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == fresh,
        "run `UPDATE_TYPES=1 cargo test typescript`"
    );
}
