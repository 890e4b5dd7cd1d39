//! Where each variable is declared, and by what name.
//!
//! A web is declared in the innermost block that holds all its uses, just before the first. If a variable
//! of its class is in scope there, it is that one. A name gets a suffix only if the plain one is in scope.

use super::control::{Statement, visit};
use super::flow::{Class, Webs};
use super::tree::{Usage, Web};
use crate::ir::{Map, Set};

/// The way from the function's body to a statement: by turns a place in a list, and which of that
/// statement's lists comes next.
pub type Path = Vec<usize>;

pub struct Places {
    /// The webs to declare before each statement.
    pub declared: Map<Path, Vec<Web>>,
    pub last_uses: Map<Web, Path>,
}

impl Places {
    pub fn new(body: &[Statement]) -> Self {
        let mut finder = Finder::default();
        finder.walk(body, &mut Vec::new());
        // A jump back into a block that was left would find its variables without their values.
        let (mut seen, mut jumps_back) = (Set::default(), false);
        visit(body, &mut |statement| match statement {
            Statement::Label(label) => _ = seen.insert(*label),
            Statement::Goto(label) => jumps_back |= seen.contains(label),
            _ => {}
        });
        let mut declared: Map<Path, Vec<Web>> = Map::default();
        for web in finder.order {
            let path = if jumps_back { vec![0] } else { finder.paths[&web].clone() };
            declared.entry(path).or_default().push(web);
        }
        Self { declared, last_uses: finder.last_uses }
    }
}

#[derive(Default)]
struct Finder {
    /// For each web, the first statement that has it, of the innermost list that has all of it.
    paths: Map<Web, Path>,
    order: Vec<Web>,
    last_uses: Map<Web, Path>,
}

impl Finder {
    fn walk(&mut self, list: &[Statement], path: &mut Path) {
        for (index, statement) in list.iter().enumerate() {
            path.push(index);
            let mut usage = Usage::default();
            match statement {
                Statement::Do(action) => usage.add_action(action),
                Statement::If { condition: tree, .. }
                | Statement::Switch { selector: tree, .. }
                | Statement::Return(Some(tree), _) => usage.add_tree(tree),
                Statement::Loop(inner) => {
                    inner
                        .start
                        .iter()
                        .chain(&inner.step)
                        .for_each(|action| usage.add_action(action));
                    inner.top.iter().chain(&inner.bottom).for_each(|test| usage.add_tree(test));
                }
                _ => {}
            }
            for web in usage.writes.into_iter().chain(usage.reads) {
                self.note(web, path);
            }
            for (which, inner) in statement.lists().into_iter().enumerate() {
                path.push(which);
                self.walk(inner, path);
                path.pop();
            }
            path.pop();
        }
    }

    fn note(&mut self, web: Web, here: &Path) {
        self.last_uses.entry(web).or_default().clone_from(here);
        let Some(first) = self.paths.get_mut(&web) else {
            self.order.push(web);
            self.paths.insert(web, here.clone());
            return;
        };
        let common = first.iter().zip(here).take_while(|(a, b)| a == b).count();
        // A path ends with a place in a list, so its length is odd.
        first.truncate(common | 1);
    }
}

/// The names in scope.
pub struct Scopes<'a> {
    webs: &'a Webs,
    is_reserved: &'a dyn Fn(&str) -> bool,
    /// The innermost last.
    declared: Vec<(Option<Class>, String)>,
    taken: Set<String>,
    in_scope: Map<Class, String>,
    /// How many suffixes of each name have been handed out and are still in scope, at least.
    suffixes: Map<String, usize>,
}

impl<'a> Scopes<'a> {
    pub fn new(webs: &'a Webs, is_reserved: &'a dyn Fn(&str) -> bool) -> Self {
        let (declared, taken, in_scope, suffixes) = Default::default();
        Self { webs, is_reserved, declared, taken, in_scope, suffixes }
    }

    /// To be given to `leave`.
    pub fn enter(&self) -> usize {
        self.declared.len()
    }

    pub fn leave(&mut self, entered: usize) {
        for (class, name) in self.declared.split_off(entered) {
            self.taken.remove(&name);
            self.suffixes.clear();
            class.and_then(|class| self.in_scope.remove(&class));
        }
    }

    pub fn name(&self, web: Web) -> Option<&str> {
        self.in_scope.get(&self.webs.class(web)).map(String::as_str)
    }

    pub fn declare(&mut self, class: Option<Class>, wanted: &str) -> String {
        let mut name = wanted.to_string();
        while self.taken.contains(&name) || (self.is_reserved)(&name) {
            let suffix = self.suffixes.entry(wanted.into()).or_default();
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        self.taken.insert(name.clone());
        self.in_scope.extend(class.map(|class| (class, name.clone())));
        self.declared.push((class, name.clone()));
        name
    }
}
