//! The wasm-bindgen boundary, and nothing else.

#[cfg(feature = "package")]
mod exports;

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

#[cfg(feature = "package")]
pub use self::exports::*;
use crate::view;

/// Smaller and faster than the standard one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "/** Text that is JSON for a `T`. */
export type Json<T> = string & { readonly holds?: T };
/** What a task made, or why it could not. */
export type Made = { Ok: string } | { Err: string };";

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// What the page offers. It is built into the page, and is not part of the promised interface.
#[cfg(feature = "package")]
#[wasm_bindgen(unchecked_return_type = "Json<Catalogue>")]
pub fn catalogue() -> String {
    json(&view::Catalogue::default())
}

/// The page's handle on a program. It is not part of the promised interface.
///
/// It answers in JSON, which crosses from a worker faster than objects do.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session(view::Session);

#[wasm_bindgen]
impl Session {
    /// Starts with an empty text.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a new text or new options.
    #[wasm_bindgen(unchecked_return_type = "Json<Status>")]
    pub fn edit(
        &mut self,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
    ) -> Result<String, JsValue> {
        Ok(json(&self.0.edit(text, from_value(options)?)))
    }

    /// Takes Graphviz's answer to a question.
    pub fn place(&mut self, question: String, answer: String) {
        self.0.place(question, answer);
    }

    /// Describes what is in view.
    #[wasm_bindgen(unchecked_return_type = "Json<Response>")]
    pub fn respond(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    ) -> Result<String, JsValue> {
        Ok(json(&self.0.respond(&from_value(request)?)))
    }

    /// Makes a file, an exercise or a set of marks, or says why it cannot.
    #[cfg(feature = "full")]
    #[wasm_bindgen(unchecked_return_type = "Json<Made>")]
    pub fn perform(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Task")] task: JsValue,
    ) -> Result<String, JsValue> {
        let made = crate::output::perform(&mut self.0, &from_value(request)?, &from_value(task)?);
        Ok(json(&made.map_err(|refusal| refusal.to_string())))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("views hold only what JSON has")
}
