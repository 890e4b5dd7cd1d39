//! The one wasm export.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::Engine;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// Answers one JSON request. During long work, `progress` is called with a number from 0 to 1.
#[wasm_bindgen]
pub fn call(
    request: &str,
    #[wasm_bindgen(unchecked_optional_param_type = "(share: number) => void")] progress: Option<
        js_sys::Function,
    >,
) -> String {
    let mut reported = 0.0;
    let mut report = |share: f64| {
        if let Some(progress) = progress.as_ref().filter(|_| share - reported >= 0.01) {
            reported = share;
            _ = progress.call1(&JsValue::NULL, &share.into());
        }
    };
    ENGINE.with_borrow_mut(|engine| engine.call_with_progress(request, &mut report))
}

/// Without this, a panic would reach the page as a bare "unreachable".
#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
