//! A reader's file, from its `Blob` to a reply.

use futures::TryStreamExt;
use js_sys::{Float32Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::fetch::chunks_of;
use super::photo::{Bitmap, file_name};
use crate::base::error::Result;
use crate::data::graph::GivenTensor;
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::formats::{Content, Outcome};
use crate::ml::preprocess::image::Photo;
use crate::protocol::{Reply, WireTensor};
use crate::{ensure, error, formats, t};

/// By its first bytes, less the formats whose marks are so short that a table could begin with one.
async fn is_image(blob: &Blob) -> bool {
    use imagesize::ImageType::{Gif, Heif, Jpeg, Png, Webp};
    let Ok(start) = blob.slice_with_i32_and_i32(0, 32) else { return false };
    let start = start.array_buffer().await.map(|start| Uint8Array::new(&start).to_vec()).unwrap_or_default();
    blob.type_().starts_with("image/") || matches!(imagesize::image_type(&start), Ok(Gif | Heif(_) | Jpeg | Png | Webp))
}

pub async fn read(file: &JsValue, options: &ReadOptions, takes: AcceptedFiles) -> Result<Reply> {
    let blob: &Blob = file.dyn_ref().ok_or_else(|| error!(Input, "error-argument", cause = t!("cause-no-file")))?;
    let name = file_name(blob).unwrap_or_else(|| t!("the-file"));
    if takes == AcceptedFiles::Image || is_image(blob).await {
        ensure!(takes != AcceptedFiles::Data, Unsupported, "error-is-image", file = name);
        let photo = Bitmap::decode(file).await?;
        return Ok(Reply::Image { size: photo.size(), previews: photo.previews()? });
    }

    formats::check_size(&name, blob.size() as u64)?;
    let unreadable = error!(Input, "error-file-unreadable", file = &name);
    let mut bytes = Vec::with_capacity(blob.size() as usize);
    let mut chunks = chunks_of(&blob.stream(), unreadable.clone(), unreadable);
    while let Some(chunk) = chunks.try_next().await? {
        bytes.extend_from_slice(&chunk);
    }
    let Outcome { content, reading } = formats::attempt(&name, bytes, options);
    Ok(match content {
        Err(error) => Reply::Unread { code: error.code, text: error.to_string(), reading },
        Ok(Content::Maps(maps)) => {
            let shape = maps.shape();
            let size = maps.layers[0].data().len() as u32;
            let data = Float32Array::new_with_length(size * shape[0] as u32);
            (0..)
                .zip(&maps.layers)
                .for_each(|(layer, numbers)| data.subarray(layer * size, (layer + 1) * size).copy_from(numbers.data()));
            Reply::Maps { maps: WireTensor { shape: shape.into(), data }, description: maps.description, reading }
        }
        Ok(Content::Graph(mut graph)) => {
            let [weights, features] = [graph.weights.take(), graph.features.take()]
                .map(|tensor| tensor.map(|GivenTensor { shape, data }| WireTensor { shape, data: data[..].into() }));
            Reply::Graph { graph, weights, features, reading }
        }
    })
}
