//! The functions of `web/page.js`, where each is described.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readStored)]
    pub(super) fn read_stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = writeStored)]
    pub(super) fn write_stored(key: &str, text: Option<&str>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = readFile)]
    pub(super) fn read_file(name: &str) -> Option<Vec<u8>>;
    pub(super) fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = chooseFile)]
    pub(crate) fn choose_file();
    #[wasm_bindgen(js_name = copyText)]
    pub(super) fn copy_text(text: &str);
    #[wasm_bindgen(js_name = requestPaste)]
    pub(super) fn request_paste();
    #[wasm_bindgen(js_name = shareLink)]
    pub(crate) fn share_link(fragment: &str);
    #[wasm_bindgen(js_name = forgetLink)]
    pub(super) fn forget_link();
    #[wasm_bindgen(js_name = askForText)]
    pub(crate) fn prompt(name: &str, text: &str) -> Option<String>;
    pub(super) fn take(kind: &str) -> Option<String>;
    #[wasm_bindgen(js_name = guardWork)]
    pub(super) fn guard_work(is_unsaved: bool);
    pub(crate) fn parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = showGame)]
    pub(crate) fn show_game();
    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(cause: &str);
}
