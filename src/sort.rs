//! Stable sorting that is small in wasm.
//!
//! The standard library's sort is compiled anew for each comparison, at about 4 kB each. That would be a tenth of what
//! an embed downloads.

use std::cmp::Ordering;

pub trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        #[cfg(target_arch = "wasm32")]
        tiny_sort::stable::sort_by(self, compare);
        #[cfg(not(target_arch = "wasm32"))]
        self.sort_by(compare);
    }
}
