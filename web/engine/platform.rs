//! What both modules take from their worker, in `src/engine/worker.ts`.

use std::alloc::System;

use cap::Cap;
use twyst::browser::Platform;
use wasm_bindgen::prelude::*;

/// Counts the heap, so that the budget can refuse before memory runs out. Work that knows no budget
/// is stopped by the cap, with a trap that the page recovers from.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 3 << 29);

#[wasm_bindgen(js_namespace = twyst)]
extern "C" {
    fn notify(json: &str);

    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;

    fn panicked(message: &str);
}

pub const PLATFORM: Platform = Platform { heap_in_use: || HEAP.allocated(), notify, is_stopped };

/// A panic is a bare trap in WebAssembly, so its message is handed over first.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}
