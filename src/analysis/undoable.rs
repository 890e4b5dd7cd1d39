//! A side table that can go back to its last committed state.

use std::ops::Index;

use cranelift_entity::{EntityRef, SecondaryMap};

#[derive(Clone, Debug)]
pub struct Undoable<K: EntityRef, V: Copy + Default> {
    table: SecondaryMap<K, V>,
    overwritten: Vec<(K, V)>,
}

impl<K: EntityRef, V: Copy + Default> Undoable<K, V> {
    pub fn change(&mut self, key: K) -> &mut V {
        self.overwritten.push((key, self.table[key]));
        &mut self.table[key]
    }

    pub fn commit(&mut self) {
        self.overwritten.clear();
    }

    pub fn rollback(&mut self) {
        while let Some((key, old)) = self.overwritten.pop() {
            self.table[key] = old;
        }
    }
}

impl<K: EntityRef, V: Copy + Default> Default for Undoable<K, V> {
    fn default() -> Self {
        Self { table: SecondaryMap::new(), overwritten: Vec::new() }
    }
}

impl<K: EntityRef, V: Copy + Default> Index<K> for Undoable<K, V> {
    type Output = V;
    fn index(&self, key: K) -> &V {
        &self.table[key]
    }
}
