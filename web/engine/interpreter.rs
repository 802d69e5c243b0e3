//! The module for the prompt and for the editor of definitions.

mod platform;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn answer(request: &str, bytes: &[u8]) -> String {
    twyst::browser::interpret(request, bytes, platform::PLATFORM)
}

fn main() {
    platform::report_panics();
}
