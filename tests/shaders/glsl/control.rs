//! Blocks, branches, switches and jumps.

use super::{Scope, Stage, Writer};

impl Writer<'_> {
    pub(super) fn block(&mut self, scope: &Scope, length: usize) {
        for _ in 0..length {
            let may_branch = self.branches_left > 0 && scope.branches < 3;
            match self.rng.u8(..10) {
                0..4 if may_branch => self.branch(scope),
                4 if may_branch => self.switch(scope),
                5 | 6 if self.loops_left > 0 && scope.counters.len() < 3 => self.write_loop(scope),
                _ => self.statement(scope),
            }
        }
    }

    fn enter_branch(&mut self, scope: &Scope) -> Scope {
        self.branches_left = self.branches_left.saturating_sub(1);
        Scope { branches: scope.branches + 1, ..scope.clone() }
    }

    fn branch(&mut self, scope: &Scope) {
        let mut inner = self.enter_branch(scope);
        let condition = self.condition(&mut inner);
        self.open(format!("if ({condition}) {{"));
        let leaves = self.arm(&inner);
        if !leaves || self.one_in(4) {
            self.close("}");
            self.open("else {");
            // Straight in a loop's body, two arms that leave would mostly make it no loop.
            if leaves && scope.branches == 0 {
                self.block(&inner, 1);
            } else {
                self.arm(&inner);
            }
        }
        self.close("}");
    }

    /// Whether it ends in a jump.
    fn arm(&mut self, scope: &Scope) -> bool {
        let length = self.rng.usize(..=2);
        self.block(scope, length);
        if self.one_in(8) && scope.may_continue {
            self.fork(scope);
            return true;
        }
        (length == 0 || self.rng.bool()) && self.jump(scope)
    }

    /// Nothing reaches the merge block of this branch.
    fn fork(&mut self, scope: &Scope) {
        self.note("both arms leave");
        let condition = format!("({} & 1) == 0", self.invariant());
        for opening in [format!("if ({condition}) {{"), "else {".into()] {
            self.open(opening);
            self.statement(scope);
            self.jump(scope);
            self.close("}");
        }
    }

    /// Whether any jump was allowed.
    fn jump(&mut self, scope: &Scope) -> bool {
        let may_discard = scope.may_return && self.options.stage == Stage::Fragment;
        let jumps = [
            ("break", scope.may_break, 3),
            ("continue", scope.may_continue, 3),
            ("return", scope.may_return, 1),
            ("discard", may_discard, 1),
        ];
        let allowed = jumps.into_iter().filter(|&(_, is_allowed, _)| is_allowed);
        let weighted: Vec<_> = allowed.flat_map(|(jump, _, weight)| vec![jump; weight]).collect();
        let Some(jump) = self.rng.choice(weighted) else { return false };
        self.note(jump);
        match jump {
            "return" if scope.in_helper => {
                self.line("return b + 1;");
                return true;
            }
            "return" => self.publish(),
            "continue" if scope.in_switch => self.note("continue in a switch"),
            _ => {}
        }
        self.line(format!("{jump};"));
        true
    }

    fn switch(&mut self, scope: &Scope) {
        let mut inner = self.enter_branch(scope);
        (inner.in_switch, inner.may_break) = (true, true);
        let selector = if self.rng.bool() {
            self.note("invariant switch");
            self.invariant().into()
        } else {
            inner.diverge();
            self.value(scope)
        };
        self.open(format!("switch ({selector} & 3) {{"));
        let labels = [self.pick(["case 0:", "case 0: case 3:"]), "case 1:"];
        for label in labels.into_iter().chain([self.pick(["case 2:", "default:"])]) {
            self.open(label);
            self.block(&inner, 1);
            if labels.contains(&label) && self.one_in(4) {
                self.note("fallthrough");
            } else if label == "case 1:" || !self.jump(&inner) {
                self.line("break;");
            }
            self.indent -= 1;
        }
        self.close("}");
    }
}
