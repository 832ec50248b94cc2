//! Reads a recorded figure on the page, so that opening one starts no worker.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::{JSON, Object};
use wasm_bindgen::JsCast;
use web_sys::{Blob, ImageBitmap};

use super::FileContent;
use crate::base::decode::parse_text;
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::base::tensor::element_count;
use crate::data::analysis::given::{GivenMaps, GivenMapsBuilder};
use crate::data::head_id::HeadId;
use crate::data::reading::MAX_FILE_BYTES;
use crate::data::recording::{FORMAT_VERSION, MARKER_FIELD, Recording};
use crate::protocol::describe;
use crate::state::parse_heads;
use crate::ui::hooks::{PtrEq, blob_bytes, new_canvas, window};
use crate::ui::views::raster::Pixels;
use crate::{ensure, error};

/// How much of a file is searched for the marker. It is the first field, or the second once the fields are sorted.
const MARKER_BYTES: i32 = 4_096;
/// The longest sides of the photo for a figure and for a thumbnail, in pixels.
const PREVIEW_SIDES: [u32; 2] = [1024, 256];

fn damaged(field: &str) -> Error {
    error!(Input, "error-recording-damaged", cause = excerpt(field))
}

/// The file's JSON if it is a recording, and otherwise `None`.
pub async fn read_recording(file: &Blob) -> Result<Option<FileContent>> {
    let Ok(start) = file.slice_with_i32_and_i32(0, MARKER_BYTES) else { return Ok(None) };
    let mut start = blob_bytes(&start).await;
    // In UTF-16, every other byte of the marker is zero.
    start.retain(|&byte| byte != 0);
    let is_marked = start.windows(MARKER_FIELD.len()).any(|bytes| bytes == MARKER_FIELD.as_bytes());
    if !is_marked || file.size() > MAX_FILE_BYTES as f64 {
        return Ok(None);
    }
    let bytes = blob_bytes(file).await;
    let json = JSON::parse(&parse_text("src", &bytes)?).map_err(|cause| damaged(&describe(&cause)))?;
    Ok(Some(FileContent(json)))
}

fn decode_base64(content: &FileContent, field: &str) -> Result<Vec<u8>> {
    content.field(field).0.as_string().and_then(|text| STANDARD.decode(text).ok()).ok_or_else(|| damaged(field))
}

/// The maps in a recording's JSON, or `None` if `content` is not a recording.
pub fn recorded_maps(content: &FileContent) -> Result<Option<GivenMaps>> {
    let Some(version) = content.field(MARKER_FIELD).0.as_f64() else { return Ok(None) };
    ensure!(version <= FORMAT_VERSION.into(), Unsupported, "error-recording-newer");
    let shape: Vec<usize> = content.field("shape").deserialize("error-recording-damaged")?;
    let &[layers, heads, queries, keys] = &shape[..] else { return Err(damaged("shape")) };
    let length = element_count(&shape).ok_or_else(|| damaged("shape"))?;
    let builder = GivenMapsBuilder::new(&shape, length, content.deserialize("error-recording-damaged")?)?;

    let maps = content.field("maps");
    let names = maps.0.dyn_ref::<Object>().map(|maps| String::from(Object::keys(maps).join(" ")));
    let is_valid = |ids: &Vec<HeadId>| !ids.is_empty() && ids.iter().all(|id| id.layer < layers && id.head < heads);
    let has = |field: &str| !content.field(field).0.is_null_or_undefined();
    let detections = content.field("detections");
    let mut recording = Recording {
        settings: content.field("settings").deserialize("error-recording-damaged")?,
        heads: names.and_then(|names| parse_heads(&names)).filter(is_valid).ok_or_else(|| damaged("maps"))?,
        photo: if has("photo") { Some(decode_base64(content, "photo")?) } else { None },
        detections: if has("detections") { detections.deserialize("error-recording-damaged")? } else { Vec::new() },
    };
    // Only the reader may agree to a download.
    recording.settings.retain(|(name, _)| name != "autoload");
    if recording.detections.iter().any(|detection| detection.query >= queries) {
        return Err(damaged("detections"));
    }
    // Every head is checked before any layer is made, so that a small file cannot ask for much memory.
    let mut weights = Vec::new();
    for name in recording.heads.iter().map(HeadId::to_string) {
        let bytes = decode_base64(&maps, &name)?;
        if bytes.len() != 4 * queries * keys {
            return Err(damaged(&name));
        }
        weights.push(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect());
    }
    builder.recorded(recording, &weights).map(Some)
}

/// A recording's photo at two sizes: for a figure, and for a thumbnail.
pub async fn decode_photo(file: &Blob) -> Result<[PtrEq<Pixels>; 2]> {
    let decoding = window().create_image_bitmap_with_blob(file).map_err(|_| damaged("photo"))?;
    let bitmap: ImageBitmap = decoding.await.map_err(|_| damaged("photo"))?.unchecked_into();
    let shrunk = |max_side: u32| {
        let longest = bitmap.width().max(bitmap.height());
        let [width, height] =
            [bitmap.width(), bitmap.height()].map(|side| (side * max_side.min(longest)).div_ceil(longest));
        let canvas = new_canvas(width, height)?;
        canvas.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, width.into(), height.into()).ok()?;
        let rgba = canvas.get_image_data(0.0, 0.0, width.into(), height.into()).ok()?.data().0;
        Some(PtrEq::new(Pixels { width: width as usize, colours: rgba.as_chunks().0.to_vec() }))
    };
    match PREVIEW_SIDES.map(shrunk) {
        [Some(photo), Some(thumbnail)] => Ok([photo, thumbnail]),
        _ => Err(damaged("photo")),
    }
}
