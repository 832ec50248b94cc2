//! Reads a file that the reader opened, as an image, attention maps or a graph.

use std::rc::Rc;

use futures::TryStreamExt;
use js_sys::{Float32Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::fetch::read_chunks;
use super::photo::{Bitmap, file_name};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::graph::GivenTensor;
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::formats::{Content, Outcome};
use crate::ml::preprocess::image::Photo;
use crate::protocol::{Reply, WireTensor};
use crate::{ensure, error, formats, t};

/// Whether the file is an image, by its MIME type or its first bytes. Formats whose signatures are so short that a
/// table could begin with one are not recognised by their bytes.
async fn is_image(blob: &Blob) -> bool {
    use imagesize::ImageType::{Gif, Heif, Jpeg, Png, Webp};
    let Ok(start) = blob.slice_with_i32_and_i32(0, 32) else { return false };
    let start = start.array_buffer().await.map(|start| Uint8Array::new(&start).to_vec()).unwrap_or_default();
    blob.type_().starts_with("image/") || matches!(imagesize::image_type(&start), Ok(Gif | Heif(_) | Jpeg | Png | Webp))
}

async fn read_bytes(blob: &Blob, name: &str) -> Result<Vec<u8>> {
    let unreadable = error!(Input, "error-file-unreadable", file = name);
    let mut bytes = Vec::with_capacity(blob.size() as usize);
    let mut chunks = read_chunks(&blob.stream(), unreadable.clone(), unreadable);
    while let Some(chunk) = chunks.try_next().await? {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// Copies layers of one shape end to end, straight into a JavaScript buffer.
fn concatenate_layers(layers: &[Rc<Tensor>]) -> Float32Array {
    let layer_size = layers[0].data().len() as u32;
    let data = Float32Array::new_with_length(layer_size * layers.len() as u32);
    for (index, layer) in (0..).zip(layers) {
        data.subarray(index * layer_size, (index + 1) * layer_size).copy_from(layer.data());
    }
    data
}

fn to_wire(GivenTensor { shape, data }: GivenTensor) -> WireTensor {
    WireTensor { shape, data: data[..].into() }
}

/// Does `Job::Read`. A data file that cannot be parsed gives a reply and not an error, so that the page can offer
/// other ways to read it.
pub async fn read_file(file: &JsValue, options: &ReadOptions, accepted: AcceptedFiles) -> Result<Reply> {
    let blob: &Blob = file.dyn_ref().ok_or_else(|| error!(Input, "error-argument", cause = t!("cause-no-file")))?;
    let name = file_name(blob).unwrap_or_else(|| t!("the-file"));
    if accepted == AcceptedFiles::Image || is_image(blob).await {
        ensure!(accepted != AcceptedFiles::Data, Unsupported, "error-is-image", file = name);
        let photo = Bitmap::decode(file).await?;
        return Ok(Reply::Image { size: photo.size(), previews: photo.previews()? });
    }

    formats::check_size(&name, blob.size() as u64)?;
    let bytes = read_bytes(blob, &name).await?;
    let Outcome { content, reading } = formats::read_with_outcome(&name, bytes, options);
    Ok(match content {
        Err(error) => Reply::Unread { code: error.code, text: error.to_string(), reading },
        Ok(Content::Maps(maps)) => {
            let shape = maps.shape();
            let data = concatenate_layers(&maps.layers);
            Reply::Maps { maps: WireTensor { shape: shape.into(), data }, description: maps.description, reading }
        }
        Ok(Content::Graph(mut graph)) => {
            // The tensors travel beside the graph, so that their buffers are transferred and not copied.
            let weights = graph.weights.take().map(to_wire);
            let features = graph.features.take().map(to_wire);
            Reply::Graph { graph, weights, features, reading }
        }
    })
}
