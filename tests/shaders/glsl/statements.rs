//! Statements that do the work, without branching.

use super::{Scope, Stage, Writer};

impl Writer<'_> {
    /// Folds a value into `acc`, so that a missing, repeated or reordered step shows.
    pub(super) fn mix(&mut self, value: &str) {
        self.line(format!("acc = acc * 31u + uint({value});"));
    }

    pub(super) fn statement(&mut self, scope: &Scope) {
        let x = self.value(scope);
        let kind = self.rng.u8(..if scope.in_helper { 4 } else { 12 });
        let (feature, text) = match kind {
            0 => ("swap", "{ int t = a; a = b; b = t; }".into()),
            1 => return self.line(format!("a += {x};")),
            2 => return self.line(format!("b = {x};")),
            4 => ("vector", format!("v = v.yzwx + ivec4({x}, 1, v.xy);")),
            5 => ("array", format!("array[b & 3] += {x};")),
            6 => ("struct", format!("pair = Pair(pair.first ^ {x}, pair.second.yx + acc);")),
            7 => ("precise", format!("exact = floor(exact * 0.5) + float({x} & 15);")),
            8 => ("mediump", format!("rough = floor(rough * 0.25) + float({x} & 7);")),
            9 => ("store", format!("{} += uint({x});", self.result(1))),
            10 | 11 if self.has_helper => {
                ("helper call", format!("{{ int t = helper({x}, acc, b); a ^= t; }}"))
            }
            _ => return self.mix(&x),
        };
        self.note(feature);
        self.line(text);
    }

    /// What other invocations contribute never decides a branch, so one can be interpreted alone.
    pub(super) fn convergent_statement(&mut self) {
        let (feature, text) = match (self.options.stage, !self.one_in(3)) {
            (Stage::Compute, true) if self.options.has_subgroups => {
                let operation = self.pick(["Add", "InclusiveAdd", "Max", "BroadcastFirst"]);
                (
                    "subgroup operation",
                    format!("gathered = gathered * 3u + subgroup{operation}(acc);"),
                )
            }
            (Stage::Compute, _) => {
                let read = format!("gathered += tile[(lane + {}) & 15];", self.rng.u8(1..16));
                ("barrier", format!("tile[lane] = acc; barrier();\n{read} barrier();"))
            }
            (Stage::Fragment, true) => {
                let operation = self.pick(["dFdx", "dFdy", "fwidth"]);
                ("derivative", format!("color.xy += {operation}(uv * float(a & 7));"))
            }
            (Stage::Fragment, false) => {
                ("texture", "color += texture(image, uv + float(b & 3));".into())
            }
        };
        self.note(feature);
        self.line(text);
    }
}
