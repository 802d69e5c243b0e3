//! Writes the JavaScript bindings of WebAssembly modules: `twyst-bindgen FOLDER MODULE…`.
//!
//! The `wasm-bindgen` command does the same, but must be installed in exactly the version that
//! the modules were built with. Here the lock file sees to that.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: twyst-bindgen FOLDER MODULE…")?;
    for module in arguments {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
        bindgen.remove_name_section(true).remove_producers_section(true).generate(&folder)?;
    }
    Ok(())
}
