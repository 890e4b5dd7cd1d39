//! A function's statements as lines of text.

use cranelift_entity::EntityRef;

use super::control::{Case, Loop, Statement, visit};
use super::expressions::Translator;
use super::file::FileScope;
use super::flow::{NodeId, Webs};
use super::lines::Line;
use super::locals::{Path, Places, Scopes};
use super::tree::{Action, Assignment, Tree, Web};
use crate::ir::*;
use crate::notation::Expr;
use crate::notation::literals::identifier;

struct Writer<'a> {
    translator: Translator<'a>,
    function: &'a Function,
    webs: &'a Webs,
    places: Places,
    labels: Map<NodeId, String>,
    lines: Vec<Line>,
    depth: usize,
}

pub fn function(
    scope: &FileScope,
    function: &Function,
    webs: &Webs,
    mut body: Vec<Statement>,
) -> Vec<Line> {
    let is_reserved = scope.reserved_in(function);
    let mut translator = Translator::new(scope, function, webs, Scopes::new(webs, &is_reserved));
    let homes = take_parameter_stores(function, &mut body);
    let heading = translator.declare_parameters(&homes);
    let slots = translator.declare_slots();
    translator.infer_types(&body);
    let (places, labels) = (Places::new(&body), name_labels(function, &body, &is_reserved));
    let mut writer = Writer {
        translator,
        function,
        webs,
        places,
        labels,
        lines: vec![heading.text(" {")],
        depth: 1,
    };
    for line in slots {
        writer.push(line, None);
    }
    writer.list(&body, &mut Vec::new());
    writer.lines.push(Line::of("}"));
    writer.lines
}

/// A parameter that is only put into a slot is that slot. Returns the slot of each such parameter.
fn take_parameter_stores(function: &Function, body: &mut Vec<Statement>) -> Map<Value, Value> {
    let mut homes = Map::default();
    let as_store = |statement: &Statement| {
        let Statement::Do(Action::Perform(Tree::Operation(store))) = statement else { return None };
        let (Opcode::Store, &[Tree::Read(_, value), Tree::Slot(slot)]) =
            (&store.opcode, &store.operands[..])
        else {
            return None;
        };
        let fits = function
            .defining_inst(slot)
            .is_some_and(|alloca| function[alloca].opcode == Opcode::Alloca(store.ty.clone()));
        let is_volatile = store.flags.contains(Flags::VOLATILE);
        (fits
            && !is_volatile
            && function.param_attributes(value).is_some()
            && function[value].users.len() == 1)
            .then_some((value, slot))
    };
    // After anything else, the slot might have been read or written already.
    let count = body.iter().take_while(|statement| {
        as_store(statement).is_some_and(|(value, slot)| {
            !homes.values().any(|&used| used == slot) && homes.insert(value, slot).is_none()
        })
    });
    let count = count.count();
    body.drain(..count);
    homes
}

fn name_labels(
    function: &Function,
    body: &[Statement],
    is_reserved: &dyn Fn(&str) -> bool,
) -> Map<NodeId, String> {
    let (mut labels, mut taken) = (Map::default(), Set::default());
    visit(body, &mut |statement| {
        if let &Statement::Label(node) = statement {
            let is_block = node.index() < function.block_ids_used();
            let stem = if is_block {
                identifier(&function[function.root_block(node)].name.to_string())
            } else {
                "next".into()
            };
            let mut names =
                std::iter::once(stem.clone()).chain((1..).map(|number| format!("{stem}_{number}")));
            labels.extend(
                names
                    .find(|name| !is_reserved(name) && taken.insert(name.clone()))
                    .map(|name| (node, name)),
            );
        }
    });
    labels
}

impl Writer<'_> {
    fn push(&mut self, line: Line, inst: Option<Inst>) {
        self.lines.push(Line { depth: self.depth, inst, ..line });
    }

    /// Adds to the last line.
    fn append(&mut self, line: Line) {
        self.lines.last_mut().expect("a heading comes first").pieces.extend(line.pieces);
    }

    fn list(&mut self, list: &[Statement], path: &mut Path) {
        let entered = self.translator.scopes.enter();
        for (index, statement) in list.iter().enumerate() {
            path.push(index);
            let is_label =
                |statement: Option<&Statement>| matches!(statement, Some(Statement::Label(_)));
            if is_label(index.checked_sub(1).map(|before| &list[before])) && self.declares_at(path)
            {
                // Before C23, a label must stand on a statement.
                self.append(Line::of(";"));
            }
            let follows_exit = index > 0 && self.translator.never_returns(&list[index - 1]);
            if !(follows_exit && matches!(statement, Statement::Unreachable)) {
                self.statement(statement, path);
            }
            if index + 1 == list.len() && is_label(Some(statement)) {
                self.append(Line::of(";"));
            }
            path.pop();
        }
        self.translator.scopes.leave(entered);
    }

    fn undeclared_at(&self, path: &Path) -> Vec<Web> {
        let webs = self.places.declared.get(path).into_iter().flatten().copied();
        webs.filter(|&web| self.translator.scopes.name(web).is_none()).collect()
    }

    fn declares_at(&self, path: &Path) -> bool {
        !self.undeclared_at(path).is_empty()
    }

    /// Such as `int i`.
    fn declaration(&mut self, web: Web, value: Value) -> Line {
        let name =
            self.translator.scopes.declare(Some(self.webs.class(web)), &self.webs.list[web].name);
        self.translator.declaration(&self.translator.type_of(web), &name, value)
    }

    /// Such as `int i = 0`.
    fn definition(&mut self, assignment: &Assignment) -> Line {
        let value = self.translator.assigned(assignment);
        self.declaration(assignment.target, assignment.result).text(" = ").initializer(&value)
    }

    fn statement(&mut self, statement: &Statement, path: &mut Path) {
        let new = self.undeclared_at(path);
        let own = self.defined_by(statement, &new);
        for web in new.into_iter().filter(|&web| {
            !own.iter().any(|own| self.webs.class(own.target) == self.webs.class(web))
        }) {
            if self.translator.scopes.name(web).is_none() {
                let line = self.declaration(web, self.webs.list[web].model);
                self.push(line.text(";"), None);
            }
        }
        match statement {
            Statement::Do(action) => {
                let line = match own[..] {
                    [assignment] if let Some(array) = self.array_definition(assignment, path) => {
                        array
                    }
                    [assignment] => self.definition(assignment),
                    _ => Line::default().expr(&self.translator.action(action)),
                };
                self.push(line.text(";"), action.inst());
            }
            Statement::If { .. } => {
                self.push(Line::default(), None);
                self.if_statement(statement, path);
            }
            Statement::Loop(inner) => self.loop_statement(inner, &own, path),
            Statement::Switch { selector, cases, inst } => {
                self.switch(selector, cases, *inst, path)
            }
            Statement::Return(None, inst) => self.push(Line::of("return;"), *inst),
            Statement::Return(Some(result), inst) => {
                let result = self.translator.result(result);
                self.push(Line::of("return ").expr(&result).text(";"), *inst);
            }
            Statement::Break => self.push(Line::of("break;"), None),
            Statement::Continue => self.push(Line::of("continue;"), None),
            Statement::Goto(label) => {
                self.push(Line::of(format!("goto {};", self.labels[label])), None)
            }
            Statement::Label(label) => self.lines.push(Line {
                depth: self.depth - 1,
                ..Line::of(format!("{}:", self.labels[label]))
            }),
            Statement::Unreachable => self.push(Line::of("__builtin_unreachable();"), None),
        }
    }

    /// The assignments of `statement` that can declare their variables, which are among the `new`.
    fn defined_by<'s>(&self, statement: &'s Statement, new: &[Web]) -> Vec<&'s Assignment> {
        let as_definition = |action: &'s Action| match action {
            Action::Assign(assignment) if new.contains(&assignment.target) => {
                let usage = assignment.value.usage();
                let involved = [usage.reads, usage.writes].concat();
                (!self.webs.meet(&involved, &[assignment.target])).then_some(assignment)
            }
            _ => None,
        };
        match statement {
            Statement::Do(action) => Vec::from_iter(as_definition(action)),
            Statement::Loop(inner) => {
                inner.start.iter().map(as_definition).collect::<Option<_>>().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// An array whose length is known only at run time. Within a block it might not live long enough.
    fn array_definition(&mut self, assignment: &Assignment, path: &Path) -> Option<Line> {
        let is_assigned_once = self.webs.list[assignment.target].model == assignment.result
            && !self.function[assignment.result]
                .users
                .iter()
                .any(|&user| self.function[user].is_phi());
        if path.len() > 1 || !self.labels.is_empty() || !is_assigned_once {
            return None;
        }
        let (element, length) = self.translator.allocation(&assignment.value)?;
        let web = &self.webs.list[assignment.target];
        let name = self.translator.scopes.declare(Some(web.class), &web.name);
        Some(self.translator.declaration(&element, &format!("{name}[{length}]"), assignment.result))
    }

    /// Writes `list` after the last line, in braces if it `needs_braces`.
    fn block(&mut self, list: &[Statement], path: &mut Path, which: usize, needs_braces: bool) {
        self.append(Line::of(if needs_braces { " {" } else { "" }));
        path.push(which);
        self.depth += 1;
        self.list(list, path);
        self.depth -= 1;
        path.pop();
        if needs_braces {
            self.push(Line::of("}"), None);
        }
    }

    /// Whether `list` is one statement that can stand without braces, and with no doubt about an `else`.
    fn is_bare(&self, list: &[Statement], path: &Path, which: usize, is_in_if: bool) -> bool {
        let path = [&path[..], &[which, 0]].concat();
        let new = self.undeclared_at(&path);
        match list {
            [Statement::Label(_)] => false,
            [only @ Statement::Loop(inner)] => {
                let own = self.loop_definitions(inner, &self.defined_by(only, &new), &path);
                !is_in_if && own.len() == new.len() && self.is_bare(&inner.body, &path, 0, false)
            }
            [Statement::If { arms, .. }] => {
                !is_in_if
                    && new.is_empty()
                    && arms[1].is_empty()
                    && self.is_bare(&arms[0], &path, 0, true)
            }
            [Statement::Switch { .. }] => false,
            [_] => new.is_empty(),
            _ => false,
        }
    }

    /// Goes on with the last line, which is empty or ends in `else `.
    fn if_statement(&mut self, statement: &Statement, path: &mut Path) {
        let Statement::If { condition, arms: [yes, no], inst } = statement else { return };
        let condition = self.translator.condition(condition);
        self.append(Line::of("if (").expr(&condition).text(")"));
        self.lines.last_mut().expect("it was just written").inst = *inst;
        let chained = match &no[..] {
            [inner @ Statement::If { .. }] if !self.declares_at(&[&path[..], &[1, 0]].concat()) => {
                Some(inner)
            }
            _ => None,
        };
        let is_else_bare = no.is_empty() || chained.is_some() || self.is_bare(no, path, 1, true);
        let needs_braces = !(self.is_bare(yes, path, 0, true) && is_else_bare);
        self.block(yes, path, 0, needs_braces);
        if no.is_empty() {
            return;
        } else if needs_braces {
            self.append(Line::of(" else"));
        } else {
            self.push(Line::of("else"), *inst);
        }
        match chained {
            Some(inner) => {
                self.append(Line::of(" "));
                path.extend([1, 0]);
                self.if_statement(inner, path);
                path.truncate(path.len() - 2);
            }
            None => self.block(no, path, 1, needs_braces),
        }
    }

    /// Those of the `own` definitions that can stand in the `for`: all of one plain type, and not needed after it.
    fn loop_definitions<'s>(
        &self,
        inner: &Loop,
        own: &[&'s Assignment],
        path: &Path,
    ) -> Vec<&'s Assignment> {
        let types = Vec::from_iter(own.iter().map(|own| self.translator.type_of(own.target)));
        let is_one_type = types.len() == 1
            || types.iter().all(|ty| ty.pointee().is_none() && ty.is_compatible(&types[0]));
        let ends_here = |own: &&Assignment| {
            self.places.last_uses.get(&own.target).is_some_and(|last| last.starts_with(path))
        };
        if is_one_type && own.len() == inner.start.len() && own.iter().all(ends_here) {
            own.to_vec()
        } else {
            Vec::new()
        }
    }

    fn loop_statement(&mut self, inner: &Loop, own: &[&Assignment], path: &mut Path) {
        let in_head = self.loop_definitions(inner, own, path);
        let mut start = Line::default();
        if in_head.is_empty() {
            for &assignment in own {
                let line = self.definition(assignment);
                self.push(line.text(";"), assignment.inst);
            }
            if own.is_empty() {
                start =
                    start.expr(&self.translator.actions(&inner.start).unwrap_or(Expr::word("")));
            }
        }
        let entered = self.translator.scopes.enter();
        for (index, &assignment) in in_head.iter().enumerate() {
            let mut pieces = self.definition(assignment).pieces;
            if index > 0 {
                pieces[0].0 = ", ".into();
            }
            start.pieces.extend(pieces);
        }
        let [top, bottom] = [&inner.top, &inner.bottom]
            .map(|test| test.as_ref().map(|test| self.translator.condition(test)));
        let head = match (top, self.translator.actions(&inner.step)) {
            _ if bottom.is_some() => Line::of("do"),
            (top, None) => Line::of("while (").expr(&top.unwrap_or(Expr::word("1"))).text(")"),
            (top, Some(step)) => {
                let mut head = Line::of("for (");
                head.pieces.extend(start.pieces);
                let head =
                    top.into_iter().fold(head.text(";"), |head, top| head.text(" ").expr(&top));
                head.text("; ").expr(&step).text(")")
            }
        };
        self.push(head, inner.inst);
        let needs_braces = bottom.is_some() || !self.is_bare(&inner.body, path, 0, false);
        self.block(&inner.body, path, 0, needs_braces);
        if let Some(bottom) = bottom {
            self.append(Line::of(" while (").expr(&bottom).text(");"));
        }
        self.translator.scopes.leave(entered);
    }

    fn switch(&mut self, selector: &Tree, cases: &[Case], inst: Option<Inst>, path: &mut Path) {
        let constants = Vec::from_iter(cases.iter().flat_map(|case| case.labels.iter().flatten()));
        let (selector, labels) = self.translator.selector(selector, &constants);
        let mut labels = labels.into_iter();
        self.push(Line::of("switch (").expr(&selector).text(") {"), inst);
        for (which, case) in cases.iter().enumerate() {
            for label in &case.labels {
                let line = label
                    .as_ref()
                    .and_then(|_| labels.next())
                    .map_or(Line::of("default"), |label| Line::of("case ").expr(&label));
                self.push(line.text(":"), inst);
            }
            let declares = (0..case.body.len())
                .any(|index| self.declares_at(&[&path[..], &[which, index]].concat()));
            let is_left_bare = case.body.is_empty() && which + 1 == cases.len();
            if case.labels.is_empty() && declares {
                self.push(Line::of(" "), None);
            }
            self.block(&case.body, path, which, declares || is_left_bare);
        }
        self.push(Line::of("}"), None);
    }
}
