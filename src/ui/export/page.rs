//! One HTML file that holds some maps and the viewer that draws them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use web_sys::Blob;

use super::{ExportedLayers, FONTS};
use crate::base::error::Result;
use crate::base::markup::escaped;
use crate::base::strings::Language;
use crate::data::analysis::given::MapsDescription;
use crate::ensure;
use crate::ui::hooks::read_asset;

/// 150 MB as float32. A browser's longest string would not hold twice as many.
pub const MAX_PAGE_NUMBERS: usize = 12 * 12 * 512 * 512;
const FILES: [&str; 4] = ["js/standalone.js", "wasm/viewer.js", "wasm/viewer_bg.wasm", "viewer.css"];

pub async fn standalone(layers: &ExportedLayers) -> Result<Blob> {
    let ExportedLayers { title, shape, layer, description, attributes, differences } = layers;
    let description = MapsDescription { warnings: differences.clone(), ..description.clone() };
    let count: usize = shape.iter().product();
    ensure!(count <= MAX_PAGE_NUMBERS, Limit, "error-export-too-large", count = count, most = MAX_PAGE_NUMBERS);
    // Base64 and this JSON hold no `<`, so nothing in them can end its element.
    let held =
        |name: &str, content: String| format!("<script type=\"text/plain\" data-name=\"{name}\">{content}</script>\n");
    let settings = json!({ "shape": shape, "description": description, "attributes": attributes })
        .to_string()
        .replace('<', "\\u003c");
    let language = Language::current();
    let mut parts = vec![
        format!(
            "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<body class=\"atlas-site\" status=\"loading\">\n",
            language.tag(),
            escaped(title)
        ),
        held("settings", settings),
    ];
    for path in FILES.into_iter().chain(FONTS.map(|(_, path)| path)) {
        parts.push(held(path, STANDARD.encode(read_asset(path).await?)));
    }
    if language != Language::English {
        let path = format!("locales/{}/strings.ftl", language.tag());
        parts.push(held(&path, STANDARD.encode(read_asset(&path).await?)));
    }
    let mut parts: Vec<Blob> = vec![super::blob(parts.iter().map(String::as_bytes), "")];
    for index in 0..shape[0] {
        let bytes: Vec<u8> = layer(index).into_iter().flat_map(f32::to_le_bytes).collect();
        parts.push(super::blob([held("layer", STANDARD.encode(bytes)).as_bytes()], ""));
    }
    let script = read_asset(FILES[0]).await?;
    parts.push(super::blob([b"<script type=\"module\">\n", &script[..], b"</script>\n"], ""));
    let whole = Blob::new_with_blob_sequence(&parts.iter().collect::<js_sys::Array>());
    Ok(whole
        .and_then(|whole| whole.slice_with_f64_and_f64_and_content_type(0.0, whole.size(), "text/html"))
        .expect("blobs can be joined"))
}
