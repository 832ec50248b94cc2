//! Writes one HTML file that holds some attention maps and the viewer that draws them.
//!
//! `www/js/standalone.js` runs inside that file, and reads what is embedded here.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use web_sys::Blob;

use super::{ExportedLayers, FONTS, blob};
use crate::base::error::Result;
use crate::base::markup::escape;
use crate::base::strings::Language;
use crate::data::analysis::given::MapsDescription;
use crate::ensure;
use crate::protocol::to_js;
use crate::ui::hooks::{js_object, read_asset, to_json_text};

/// The most weights that a page may hold: 150 MB as float32. A browser's longest string would not hold twice as many.
pub const MAX_PAGE_WEIGHTS: usize = 12 * 12 * 512 * 512;
const START_SCRIPT: &str = "js/standalone.js";
const VIEWER_ASSETS: [&str; 4] = [START_SCRIPT, "wasm/viewer.js", "wasm/viewer_bg.wasm", "viewer.css"];

/// An inert `<script>` that carries data. `content` must hold no `<`, or it could end the element.
fn data_element(name: &str, content: String) -> String {
    format!("<script type=\"text/plain\" data-name=\"{name}\">{content}</script>\n")
}

/// The page from its doctype to the start of its body.
fn page_start(language: Language, title: &str) -> String {
    format!(
        "<!doctype html>\n\
         <html lang=\"{}\">\n\
         <meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n\
         <body class=\"atlas-site\" status=\"loading\">\n",
        language.tag(),
        escape(title)
    )
}

/// A web page that shows `layers` and needs no other file.
pub async fn standalone_page(layers: &ExportedLayers) -> Result<Blob> {
    let ExportedLayers { title, shape, layer_weights, description, attributes, differences, .. } = layers;
    let description = MapsDescription { warnings: differences.clone(), ..description.clone() };
    let count: usize = shape.iter().product();
    ensure!(count <= MAX_PAGE_WEIGHTS, Limit, "error-export-too-large", count = count, most = MAX_PAGE_WEIGHTS);

    let settings =
        js_object([("shape", to_js(shape)), ("description", to_js(&description)), ("attributes", to_js(attributes))]);
    let settings = to_json_text(&settings).replace('<', "\\u003c");
    let language = Language::current();
    let mut markup = vec![page_start(language, title), data_element("settings", settings)];
    for path in VIEWER_ASSETS.into_iter().chain(FONTS.map(|(_, path)| path)) {
        markup.push(data_element(path, STANDARD.encode(read_asset(path).await?)));
    }
    if language != Language::English {
        let path = format!("locales/{}/strings.ftl", language.tag());
        markup.push(data_element(&path, STANDARD.encode(read_asset(&path).await?)));
    }

    // Each layer becomes a blob of its own, so that only one layer's text is in this module's memory at a time.
    let mut blobs = vec![blob(markup.iter().map(String::as_bytes), "")];
    let [layer_count, ..] = *shape;
    for layer in 0..layer_count {
        let bytes: Vec<u8> = layer_weights(layer).into_iter().flat_map(f32::to_le_bytes).collect();
        blobs.push(blob([data_element("layer", STANDARD.encode(bytes)).as_bytes()], ""));
    }
    let script = read_asset(START_SCRIPT).await?;
    blobs.push(blob([b"<script type=\"module\">\n", &script[..], b"</script>\n"], ""));

    let page = Blob::new_with_blob_sequence(&blobs.iter().collect::<js_sys::Array>());
    // Slicing the whole blob gives it a MIME type.
    let page = page.and_then(|page| page.slice_with_f64_and_f64_and_content_type(0.0, page.size(), "text/html"));
    Ok(page.expect("blobs can be joined"))
}
