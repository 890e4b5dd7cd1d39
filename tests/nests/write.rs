//! Writes a nest as LLVM IR, with its variables in SSA values and its sums in memory.

use crate::nests::affine::{Access, Affine, Layout, Loop, Nest, ROW, Statement, Test};

/// The header of the loop to jam.
pub const JAMMED: &str = "jammed";
/// The variable of the loop around that one.
pub const AROUND: &str = "%around";

struct Writer<'a> {
    nest: &'a Nest,
    text: String,
    variables: Vec<String>,
    names: usize,
}

/// It takes the sizes as `i32` or `i64`, and three arrays.
pub fn function(nest: &Nest, name: &str) -> String {
    let mut writer = Writer { nest, text: String::new(), variables: Vec::new(), names: 0 };
    writer.write_loop(&nest.outermost);
    let (ty, body) = (nest.ty, writer.text);
    format!(
        "define i64 @{name}({ty} %n, {ty} %m, ptr noalias %a0, ptr noalias %a1, ptr noalias %a2) {{
entry:
  %sum = alloca i64
  %total = alloca i64
  store i64 0, ptr %sum
  store i64 0, ptr %total
{body}  %result = load i64, ptr %total
  ret i64 %result
}}
"
    )
}

impl Writer<'_> {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn emit(&mut self, instruction: String) {
        self.text += &format!("  {instruction}\n");
    }

    fn value(&mut self, instruction: String) -> String {
        let name = self.name("%t");
        self.emit(format!("{name} = {instruction}"));
        name
    }

    fn begin(&mut self, label: &str) {
        self.text += &format!("{label}:\n");
    }

    fn jump_to(&mut self, label: &str) {
        self.emit(format!("br label %{label}"));
        self.begin(label);
    }

    fn arithmetic(&mut self, opcode: &str, a: &str, b: &str) -> String {
        self.value(format!("{opcode} nsw {} {a}, {b}", self.nest.ty))
    }

    fn affine(&mut self, part: &Affine) -> String {
        let names = ["%n".into(), "%m".into()].into_iter().chain(self.variables.clone());
        let terms =
            part.sizes.iter().chain(&part.variables).zip(names).filter(|&(factor, _)| *factor != 0);
        terms.fold(part.constant.to_string(), |sum, (factor, name)| {
            let term = self.arithmetic("mul", &name, &factor.to_string());
            self.arithmetic("add", &term, &sum)
        })
    }

    fn widened(&mut self, value: String) -> String {
        if self.nest.ty == "i64" { value } else { self.value(format!("sext i32 {value} to i64")) }
    }

    fn fold_into(&mut self, variable: &str, value: &str) {
        let old = self.value(format!("load i64, ptr {variable}"));
        let scaled = self.value(format!("mul i64 {old}, 1000003"));
        let new = self.value(format!("add i64 {scaled}, {value}"));
        self.emit(format!("store i64 {new}, ptr {variable}"));
    }

    fn write_loop(&mut self, part: &Loop) {
        let (ty, level) = (self.nest.ty, self.variables.len());
        let is_jammed = level == self.nest.jammed;
        let header = if is_jammed { JAMMED.into() } else { self.name("loop") };
        let variable = if level < self.nest.jammed { AROUND.into() } else { self.name("%i") };
        let [before, body, latch, exit] =
            ["before", "body", "latch", "exit"].map(|part| format!("{header}.{part}"));
        let (from, to, next) = (self.affine(&part.from), self.affine(&part.to), self.name("%next"));
        let test = |writer: &mut Self, value: &str, stay: &str| {
            let predicate = if part.step > 0 { "slt" } else { "sgt" };
            let holds = writer.value(format!("icmp {predicate} {ty} {value}, {to}"));
            writer.emit(format!("br i1 {holds}, label %{stay}, label %{exit}"));
        };
        match part.test {
            Test::Guarded => test(self, &from, &before),
            _ => self.emit(format!("br label %{before}")),
        }
        self.begin(&before);
        self.jump_to(&header);
        self.emit(format!("{variable} = phi {ty} [ {from}, %{before} ], [ {next}, %{latch} ]"));
        if part.test == Test::Top {
            test(self, &variable, &body);
            self.begin(&body);
        }
        self.variables.push(variable.clone());
        self.write_body(&part.body, is_jammed);
        self.variables.pop();
        self.jump_to(&latch);
        self.emit(format!("{next} = add nsw {ty} {variable}, {}", part.step));
        match part.test {
            Test::Top => self.emit(format!("br label %{header}")),
            _ => test(self, &next, &header),
        }
        self.begin(&exit);
    }

    fn write_body(&mut self, body: &[Statement], is_jammed: bool) {
        if is_jammed {
            self.emit("store i64 1, ptr %sum".into());
        }
        let variable = self.widened(self.variables.last().unwrap().clone());
        self.fold_into("%sum", &variable);
        for statement in body {
            match statement {
                Statement::Loop(inner) => self.write_loop(inner),
                Statement::Access(access, None) => self.write_access(access),
                Statement::Access(access, Some(condition)) => {
                    let ([then, join], value) =
                        (["then", "join"].map(|part| self.name(part)), self.affine(condition));
                    let holds = self.value(format!("icmp sge {} {value}, 0", self.nest.ty));
                    self.emit(format!("br i1 {holds}, label %{then}, label %{join}"));
                    self.begin(&then);
                    self.write_access(access);
                    self.jump_to(&join);
                }
            }
        }
        if is_jammed && self.nest.has_total {
            let sum = self.value("load i64, ptr %sum".into());
            self.fold_into("%total", &sum);
        }
    }

    fn address(&mut self, access: &Access) -> String {
        let (row, column) = (self.affine(&access.row), self.affine(&access.column));
        let mut flattened = |length: &str| {
            let start = self.arithmetic("mul", &row, length);
            vec![self.arithmetic("add", &start, &column)]
        };
        let (element, indices) = match access.layout {
            Layout::Flat => ("i32".into(), flattened(&ROW.to_string())),
            Layout::FlatBySize => ("i32".into(), flattened("%m")),
            Layout::Line => ("i32".into(), vec![column]),
            Layout::Grid => (format!("[{ROW} x i32]"), vec![row, column]),
        };
        let indices: String =
            indices.into_iter().map(|index| format!(", i64 {}", self.widened(index))).collect();
        let cell = self.value(format!("getelementptr {element}, ptr %a{}{indices}", access.array));
        self.value(format!("getelementptr i8, ptr {cell}, i64 {}", access.offset))
    }

    fn write_access(&mut self, access: &Access) {
        let (address, bits) = (self.address(access), 8 * access.bytes);
        let resized = |writer: &mut Self, value: String, from: i64, to: i64| {
            let cast = ["trunc", "bitcast", "sext"][(1 + (to - from).signum()) as usize];
            writer.value(format!("{cast} i{from} {value} to i{to}"))
        };
        if access.writes {
            let sum = self.value("load i64, ptr %sum".into());
            let value = resized(self, sum, 64, bits);
            self.emit(format!("store i{bits} {value}, ptr {address}, align 1"));
        } else {
            let value = self.value(format!("load i{bits}, ptr {address}, align 1"));
            let value = resized(self, value, bits, 64);
            self.fold_into("%sum", &value);
        }
    }
}
