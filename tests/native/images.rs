//! Preparing an image: Pillow's bytes, transformers' sizes, and where the patches lie in the original.

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::patch_grid::PatchGrid;
use attention_atlas::data::photos::Picture;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::Input;
use attention_atlas::ml::preprocess::image::resize;
use attention_atlas::ml::preprocess::image::taps::Filter;
use serde_json::{Value, json};

use crate::support::{Pixels, Reference, assert_close, assert_refused, block_on, open, start, tiny};

fn pixels(tensor: &Tensor) -> Pixels {
    let pixels = tensor.data().as_chunks::<3>().0.iter().map(|pixel| pixel.map(|level| level as u8));
    Pixels { width: tensor.shape()[1], pixels: pixels.collect() }
}

fn grid(name: &str, processor: Option<Value>, [width, height]: [usize; 2], small: bool) -> Result<PatchGrid> {
    let mut files = tiny(name);
    files.0.extend(processor.map(|settings| ("preprocessor_config.json".into(), settings.to_string().into())));
    let model = open(files)?;
    let photo = Pixels { width, pixels: vec![[9; 3]; width * height] };
    let image = Some(block_on(model.prepare(&photo, small, &NoPause))?);
    Ok(start(&model, Input { image, ..Input::default() })?.outline().grid.unwrap())
}

#[test]
fn resizing_gives_pillows_bytes() {
    let reference = Reference::read("operators/resize.safetensors");
    for index in 0..reference.settings()["images"].as_u64().unwrap() {
        let photo = pixels(&reference.get(&format!("{index}.input")).unwrap());
        for (name, filter) in
            [("lanczos", Filter::Lanczos), ("bilinear", Filter::Bilinear), ("bicubic", Filter::Bicubic)]
        {
            let Pixels { width, pixels: expected } = pixels(&reference.get(&format!("{index}.{name}")).unwrap());
            let height = expected.len() / width;
            let part = |window| block_on(resize(&photo, [width, height], window, filter, &NoPause)).unwrap();
            assert_eq!(part([0..width, 0..height]), expected, "{index} {name}");
            let cropped: Vec<_> = expected.chunks(width).skip(height / 2).flat_map(|row| row[1..].to_vec()).collect();
            assert_eq!(part([1..width, height / 2..height]), cropped, "{index} {name}, cropped");
        }
    }
}

#[test]
fn sizes_are_rounded_as_transformers_rounds_them() {
    let sizes = Reference::read("operators/resize.safetensors").settings()["sizes"].take();
    for [height, width, new_height, new_width] in serde_json::from_value::<Vec<[usize; 4]>>(sizes).unwrap() {
        assert_eq!(
            grid("detr", None, [width, height], false).unwrap().input,
            [new_width, new_height],
            "{width} × {height}"
        );
    }
    assert_eq!(grid("detr", None, [400, 300], true).unwrap().input, [100, 75]);
    assert_eq!(grid("vit", None, [400, 300], true).unwrap().input, [40, 40]);
}

#[test]
fn the_grid_knows_what_the_crop_and_the_patches_leave_out() {
    // 114 × 228 becomes 57 × 114, of which the middle 48 × 32 starts at 4, 41.
    let cropped = grid("dinov2", None, [114, 228], false).unwrap();
    assert_eq!((cropped.rows, cropped.columns, cropped.leading, cropped.frame), (4, 6, 1, [8.0, 82.0, 104.0, 146.0]));
    // 600 × 400 becomes 66 × 44, of which patches of 8 fill 64 × 40.
    let ragged = grid("dinov2-registers", None, [600, 400], false).unwrap();
    assert_eq!((ragged.rows, ragged.columns, ragged.leading), (5, 8, 4));
    assert_close(&ragged.frame, &[0.0, 0.0, 600.0 * 64.0 / 66.0, 400.0 * 40.0 / 44.0], 1e-3, "frame");
    // A crop takes no longer for a ribbon that would be resized to 57 × 1.7 million.
    assert_eq!(grid("dinov2", None, [1, 30_000], false).unwrap().input, [48, 32]);
}

#[test]
fn an_image_or_a_processor_that_cannot_work_is_named() {
    let refusal = |processor: Value, size| grid("vit", Some(processor), size, false);
    assert_refused(grid("detr", None, [1000, 1], false), Code::Input, &["211 × 0", "thin"]);
    assert_refused(grid("dinov2-registers", None, [1, 30_000], false), Code::Limit, &["44 × 1320000"]);
    assert_refused(refusal(json!({ "do_resize": false }), [7, 90]), Code::Input, &["7 × 90", "thin"]);
    assert_refused(refusal(json!({ "size": 480 }), [9, 9]), Code::Limit, &["3601 tokens"]);
    assert_refused(refusal(json!({ "resample": 0 }), [9, 9]), Code::Unsupported, &["resample"]);
    assert_refused(refusal(json!({ "image_std": [1, 0, 1] }), [9, 9]), Code::Unsupported, &["image_std"]);
    assert_refused(refusal(json!({ "image_processor_type": "Other" }), [9, 9]), Code::Unsupported, &["Other"]);
    assert_refused(refusal(json!({ "size": 0 }), [9, 9]), Code::Input, &["preprocessor_config.json"]);
}

#[test]
fn a_lessons_picture_is_the_middle_square_at_any_size() {
    // Red counts the columns, and green the rows.
    let ramp = |width: usize, height: usize| {
        (0..width * height).map(|at| [(at % width) as u8, (at / width) as u8, 7, 255]).collect::<Vec<_>>()
    };
    let Picture(shrunk) = Picture::from_middle(&ramp(200, 144), 200);
    assert_eq!([shrunk[0], shrunk[48 * 48 - 1]], [[29, 1, 7], [170, 142, 7]]);
    let Picture(enlarged) = Picture::from_middle(&ramp(2, 6), 2);
    assert_eq!([enlarged[0], enlarged[48 * 48 - 1]], [[0, 2, 7], [1, 3, 7]]);
}
