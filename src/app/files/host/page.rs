//! Bindings to `web/page.js`, which describes each function.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readStored)]
    pub(crate) fn read_stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = writeStored)]
    pub(crate) fn write_stored(key: &str, text: Option<&str>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = listStored)]
    pub(crate) fn list_stored(folder: &str) -> Vec<String>;
    #[wasm_bindgen(js_name = hasStorage)]
    pub(crate) fn has_storage() -> bool;
    #[wasm_bindgen(js_name = askToPersist)]
    pub(crate) fn ask_to_persist();
    #[wasm_bindgen(js_name = uniqueName)]
    pub(crate) fn unique_name() -> String;
    pub(crate) fn lock(key: &str) -> bool;
    pub(crate) fn unlock(key: &str);
    #[wasm_bindgen(js_name = readFile)]
    pub(crate) fn read_file(name: &str) -> Option<Vec<u8>>;
    pub(crate) fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = chooseFile)]
    pub(crate) fn choose_file();
    #[wasm_bindgen(js_name = copyText)]
    pub(crate) fn copy_text(text: &str, notice: Option<&str>);
    #[wasm_bindgen(js_name = requestPaste)]
    pub(crate) fn request_paste();
    #[wasm_bindgen(js_name = ownAddress)]
    pub(crate) fn own_address() -> Option<String>;
    #[wasm_bindgen(js_name = webPage)]
    pub(crate) fn web_page() -> String;
    #[wasm_bindgen(js_name = prefersReducedMotion)]
    pub(crate) fn prefers_reduced_motion() -> bool;
    #[wasm_bindgen(js_name = keepLink)]
    pub(crate) fn keep_link(fragment: &str);
    #[wasm_bindgen(js_name = forgetLink)]
    pub(crate) fn forget_link();
    #[wasm_bindgen(js_name = askForText)]
    pub(crate) fn prompt(name: &str, text: &str) -> Option<String>;
    #[wasm_bindgen(js_name = askForList)]
    pub(crate) fn ask_for_list(name: &str, text: &str);
    pub(crate) fn take(kind: &str) -> Option<String>;
    #[wasm_bindgen(js_name = guardWork)]
    pub(crate) fn guard_work(is_unsaved: bool);
    #[wasm_bindgen(js_name = takePinch)]
    pub(crate) fn take_pinch() -> Option<f32>;
    #[wasm_bindgen(js_name = mayPlaySound)]
    pub(crate) fn may_play_sound() -> bool;
    #[wasm_bindgen(js_name = askedLanguage)]
    pub(crate) fn asked_language() -> Option<String>;
    #[wasm_bindgen(js_name = overruleLanguage)]
    pub(crate) fn overrule_language();
    pub(crate) fn parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = onWake)]
    pub(crate) fn on_wake(listener: JsValue);
    #[wasm_bindgen(js_name = showGame)]
    pub(crate) fn show_game();
    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(cause: &str);
}
