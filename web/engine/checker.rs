//! The module that checks documents.

mod platform;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn answer(request: &str, bytes: Vec<u8>) -> String {
    twyst::browser::check(request, bytes, platform::PLATFORM)
}

fn main() {
    platform::report_panics();
}
