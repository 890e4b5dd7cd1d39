//! Writes the declarations that stand at file scope, each above the first item that needs it.
//!
//! ```text
//!                                       enum { N = 100 };
//! double grid[N];                       double grid[N];
//!                                  →    void show(double);
//! void f() { show(grid[0]); }           void f() { show(grid[0]); }
//! ```

use super::homes::Home;
use super::spell::{Setting, USUAL_LENGTH};
use super::{CODE, Writer};
use crate::ir::Set;
use crate::lang::c::repair::shapes::{Shape, Ty};
use crate::lang::c::repair::survey::{Name, Origin};
use crate::lang::c::repair::words::before_indentation;

/// Of a global that may be a size. It is small enough for any array that is assumed.
const USUAL_SIZE: i64 = 10;

impl<'a> Writer<'a> {
    /// Each kind may need those before it.
    pub(super) fn declare_in_file(&mut self) {
        let mut cases = 0..;
        for name in self.first_with_home(Home::Enumerator) {
            let value = if name.is_case { cases.next().unwrap_or(0) } else { USUAL_LENGTH };
            self.assume(name, format!("enum {{ {} = {value} }};", name.text), "");
        }
        let mut defined = Set::default();
        for (ty, record) in self.survey.shapes.structs() {
            self.define_struct(ty, record.item, &mut defined, 0);
        }
        for name in self.first_with_home(Home::Macro) {
            let test = if name.text.eq_ignore_ascii_case("min") { '<' } else { '>' };
            self.assume(
                name,
                format!("#define {}(a, b) ((a) {test} (b) ? (a) : (b))", name.text),
                "",
            );
        }
        for name in self.first_with_home(Home::Global) {
            self.declare_global(name);
        }
        for name in self.first_with_home(Home::Prototype) {
            let prototype = self.speller.declaration(name.ty, &name.text, Setting::Prototype) + ";";
            self.assume(name, prototype, ", which may read and write whatever it can reach");
        }
        for name in self.first_with_home(Home::Forward) {
            let (place, heading) =
                (self.above(name.item), self.survey.definitions[&name.text].clone());
            self.mends.copy(place, self.source, heading);
            self.mends.insert(place, ";\n");
            self.mends.tell(
                CODE,
                name.first_use.start,
                format!("declared `{}` above its first use", name.text),
            );
        }
    }

    /// The undeclared names that have this home, each where it is first used.
    fn first_with_home(&self, home: Home) -> Vec<&'a Name> {
        let (names, mut seen) = (self.survey.names.iter().zip(&self.homes.of), Set::default());
        let wanted = names.filter(|&(name, &own)| own == home && name.origin == Origin::Undeclared);
        wanted.map(|(name, _)| name).filter(|name| seen.insert(&name.text)).collect()
    }

    pub(super) fn above(&self, item: usize) -> usize {
        before_indentation(self.source, item)
    }

    fn assume(&mut self, name: &Name, declaration: String, remark: &str) {
        let place = self.above(name.item);
        let needs_own_line =
            declaration.starts_with('#') && place > 0 && !self.source[..place].ends_with('\n');
        self.mends
            .insert(place, format!("{}{declaration}\n", if needs_own_line { "\n" } else { "" }));
        let message = format!("assumed `{}`{remark}", declaration.trim_end_matches(';'));
        self.mends.tell(CODE, name.first_use.start, message);
    }

    fn declare_global(&mut self, name: &Name) {
        let declaration = self.speller.declaration(name.ty, &name.text, Setting::Object);
        let is_number = matches!(self.survey.shapes.shape(name.ty), Shape::Open | Shape::Number(_));
        let is_written =
            self.survey.undeclared().any(|other| other.text == name.text && other.usage.is_written);
        // With a size of zero, no loop would run.
        let value =
            if is_number && !is_written { format!(" = {USUAL_SIZE}") } else { String::new() };
        let is_array = self.survey.shapes.is_array(name.ty);
        let remark = if is_array { ", a global that overlaps no other" } else { ", a global" };
        self.assume(name, format!("{declaration}{value};"), remark);
    }

    /// From the members that are used. A struct within it comes first.
    fn define_struct(&mut self, ty: Ty, item: usize, defined: &mut Set<Ty>, depth: usize) {
        const DEEPEST: usize = 32;
        let shapes = &self.survey.shapes;
        match shapes.shape(ty) {
            _ if depth > DEEPEST => {}
            &Shape::Pointer(element) if shapes.is_array(ty) => {
                self.define_struct(element, item, defined, depth + 1)
            }
            Shape::Struct(record)
                if !record.is_defined
                    && !record.members.is_empty()
                    && defined.insert(shapes.root(ty)) =>
            {
                let mut members = String::new();
                for (name, member) in &record.members {
                    self.define_struct(*member, item, defined, depth + 1);
                    members +=
                        &format!("{}; ", self.speller.declaration(*member, name, Setting::Object));
                }
                let definition =
                    format!("{} {{ {members}}}", self.speller.declaration(ty, "", Setting::Object));
                self.mends.insert(self.above(item), format!("{definition};\n"));
                self.mends.tell(
                    "missing-type",
                    item,
                    format!("assumed `{definition}`, from the members that are used"),
                );
            }
            _ => {}
        }
    }
}
