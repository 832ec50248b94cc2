//! Image preprocessing gives Pillow's bytes and transformers' sizes, and knows where the patches lie in the photo.

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::patch_grid::PatchGrid;
use attention_atlas::data::photos::Picture;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::Input;
use attention_atlas::ml::preprocess::image::taps::Filter;
use attention_atlas::ml::preprocess::image::{Pixels, resize};
use serde_json::{Value, json};

use crate::support::{Reference, assert_close, assert_refused, block_on, open, start, tiny};

/// Reads a `[height, width, 3]` tensor of levels from 0 to 255 as a photo.
fn to_photo(tensor: &Tensor) -> Pixels {
    let (pixels, _) = tensor.data().as_chunks::<3>();
    let pixels = pixels.iter().map(|pixel| pixel.map(|level| level as u8));
    Pixels { width: tensor.shape()[1], pixels: pixels.collect() }
}

/// The patches that a tiny model makes of a plain photo. A `config` replaces its `preprocessor_config.json`.
fn patch_grid(name: &str, config: Option<Value>, [width, height]: [usize; 2], is_halved: bool) -> Result<PatchGrid> {
    let mut files = tiny(name);
    if let Some(config) = config {
        files.0.insert("preprocessor_config.json".into(), config.to_string().into());
    }
    let model = open(files)?;
    let photo = Pixels { width, pixels: vec![[9; 3]; width * height] };
    let image = Some(block_on(model.preprocess_image(&photo, is_halved, &NoPause))?);
    Ok(start(&model, Input { image, ..Input::default() })?.run_tokens().grid.unwrap())
}

#[test]
fn resizing_gives_pillows_bytes() {
    let reference = Reference::read("operators/resize.safetensors");
    let filters = [("lanczos", Filter::Lanczos), ("bilinear", Filter::Bilinear), ("bicubic", Filter::Bicubic)];
    for index in 0..reference.settings()["images"].as_u64().unwrap() {
        let photo = to_photo(&reference.get(&format!("{index}.input")).unwrap());
        for (name, filter) in filters {
            let Pixels { width, pixels: expected } = to_photo(&reference.get(&format!("{index}.{name}")).unwrap());
            let height = expected.len() / width;
            let resized = |crop| block_on(resize(&photo, [width, height], crop, filter, &NoPause)).unwrap();
            assert_eq!(resized([0..width, 0..height]), expected, "{index} {name}");
            let cropped: Vec<_> = expected.chunks(width).skip(height / 2).flat_map(|row| row[1..].to_vec()).collect();
            assert_eq!(resized([1..width, height / 2..height]), cropped, "{index} {name}, cropped");
        }
    }
}

#[test]
fn sizes_are_rounded_as_transformers_rounds_them() {
    let sizes = Reference::read("operators/resize.safetensors").settings()["sizes"].take();
    for [height, width, new_height, new_width] in serde_json::from_value::<Vec<[usize; 4]>>(sizes).unwrap() {
        let grid = patch_grid("detr", None, [width, height], false).unwrap();
        assert_eq!(grid.input, [new_width, new_height], "{width} × {height}");
    }
    assert_eq!(patch_grid("detr", None, [400, 300], true).unwrap().input, [100, 75]);
    assert_eq!(patch_grid("vit", None, [400, 300], true).unwrap().input, [40, 40]);
}

#[test]
fn the_grid_knows_what_the_crop_and_the_patches_leave_out() {
    // 114 × 228 becomes 57 × 114, of which the middle 48 × 32 starts at 4, 41.
    let cropped = patch_grid("dinov2", None, [114, 228], false).unwrap();
    assert_eq!((cropped.rows, cropped.columns, cropped.leading), (4, 6, 1));
    assert_eq!(cropped.frame, [8.0, 82.0, 104.0, 146.0]);
    // 600 × 400 becomes 66 × 44, of which patches of 8 fill 64 × 40.
    let ragged = patch_grid("dinov2-registers", None, [600, 400], false).unwrap();
    assert_eq!((ragged.rows, ragged.columns, ragged.leading), (5, 8, 4));
    assert_close(&ragged.frame, &[0.0, 0.0, 600.0 * 64.0 / 66.0, 400.0 * 40.0 / 44.0], 1e-3, "frame");
    // This photo would be resized to 57 × 1.7 million, but only the crop is computed, so it is quick.
    assert_eq!(patch_grid("dinov2", None, [1, 30_000], false).unwrap().input, [48, 32]);
}

#[test]
fn an_image_or_a_processor_that_cannot_work_is_named() {
    let vit_with = |config: Value, size| patch_grid("vit", Some(config), size, false);
    assert_refused(patch_grid("detr", None, [1000, 1], false), Code::Input, &["211 × 0", "thin"]);
    assert_refused(patch_grid("dinov2-registers", None, [1, 30_000], false), Code::Limit, &["44 × 1320000"]);
    assert_refused(vit_with(json!({ "do_resize": false }), [7, 90]), Code::Input, &["7 × 90", "thin"]);
    assert_refused(vit_with(json!({ "size": 480 }), [9, 9]), Code::Limit, &["3601 tokens"]);
    assert_refused(vit_with(json!({ "resample": 0 }), [9, 9]), Code::Unsupported, &["resample"]);
    assert_refused(vit_with(json!({ "image_std": [1, 0, 1] }), [9, 9]), Code::Unsupported, &["image_std"]);
    assert_refused(vit_with(json!({ "image_processor_type": "Other" }), [9, 9]), Code::Unsupported, &["Other"]);
    assert_refused(vit_with(json!({ "size": 0 }), [9, 9]), Code::Input, &["preprocessor_config.json"]);
}

#[test]
fn a_lessons_picture_is_the_middle_square_at_any_size() {
    // Red counts the columns, and green the rows.
    let ramp = |width: usize, height: usize| {
        (0..width * height).map(|at| [(at % width) as u8, (at / width) as u8, 7, 255]).collect::<Vec<_>>()
    };
    let Picture(shrunk) = Picture::from_centre_crop(&ramp(200, 144), 200);
    assert_eq!([shrunk[0], shrunk[48 * 48 - 1]], [[29, 1, 7], [170, 142, 7]]);
    let Picture(enlarged) = Picture::from_centre_crop(&ramp(2, 6), 2);
    assert_eq!([enlarged[0], enlarged[48 * 48 - 1]], [[0, 2, 7], [1, 3, 7]]);
}
