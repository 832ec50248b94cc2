//! The small picture that a figure computes on, which is a sample, the reader's photo or a drawing, and the pixel
//! selected in it.

use yew::prelude::*;

use crate::base::error::Error;
use crate::data::graph::Point;
use crate::data::photos::{PICTURE_SIDE, Picture, SamplePhoto};
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::experiments::bitmap::Bitmap;
use crate::state::{Named, SettingsPatch, change};
use crate::t;
use crate::ui::hooks::picked_file;
use crate::ui::open_files::read_file;
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::params::{Param, Params, join_numbers, parse_pair};
use crate::ui::views::raster::Pixels;

/// The pen's radius, in pixels of the picture.
const PEN_RADIUS: f32 = 1.3;
const PAPER_COLOUR: [u8; 3] = [240, 232, 214];
const INK_COLOUR: [u8; 3] = [40, 48, 96];
const DEFAULT_SAMPLE: SamplePhoto = SamplePhoto::Coffee;
const DEFAULT_PIXEL: [usize; 2] = [17, 14];

/// The values of the setting `image`.
#[derive(Clone, Copy, PartialEq)]
enum PictureChoice {
    Sample(SamplePhoto),
    /// The reader's photo, which the setting `photo` holds.
    OwnPhoto,
    /// The reader's drawing, which the setting `drawing` holds.
    Drawing,
}

impl Named for PictureChoice {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Sample(SamplePhoto::Cat), "cat"),
        (Self::Sample(SamplePhoto::Coffee), "coffee"),
        (Self::Sample(SamplePhoto::Astronaut), "astronaut"),
        (Self::Sample(SamplePhoto::Rocket), "rocket"),
        (Self::OwnPhoto, "own"),
        (Self::Drawing, "drawing"),
    ];
}

/// The chosen picture and pixel, with the control that chooses the picture.
pub struct PictureInput {
    pub picture: Picture,
    /// The selected pixel's row and column.
    pub pixel: [usize; 2],
    pub picker: Html,
    hint: String,
    on_point: Callback<PointedCell>,
}

impl PictureInput {
    /// Makes a drag on `cells` move the selected pixel, or draw if the pen is on.
    pub fn make_draggable(&self, cells: Cells) -> Cells {
        cells.on_drag(self.hint.clone(), self.on_point.clone())
    }
}

async fn read_picture(file: web_sys::File) -> Result<Picture, Error> {
    let (_, [preview, _]) = read_file(&file, &ReadOptions::default(), AcceptedFiles::Image).await?.image()?;
    let Pixels { width, colours } = preview.into();
    Ok(Picture::from_centre_crop(&colours, width))
}

/// Reads the reader's file into the settings, or reports why it cannot be read.
async fn load_own_photo(
    file: web_sys::File,
    on_patch: Callback<SettingsPatch>,
    set_error: UseStateSetter<Option<Error>>,
) {
    match read_picture(file).await {
        Ok(picture) => {
            on_patch.emit(vec![change("photo", picture), change("image", PictureChoice::OwnPhoto.name())]);
            set_error.set(None);
        }
        Err(error) => set_error.set(Some(error)),
    }
}

/// The drawing that the reader starts from: a ring about the centre.
fn default_drawing() -> Bitmap<PICTURE_SIDE> {
    Bitmap::from_fn(|row, column| ((row as f32 - 23.5).hypot(column as f32 - 23.5) - 12.0).abs() <= PEN_RADIUS)
}

fn drawing_as_picture(drawing: &Bitmap<PICTURE_SIDE>) -> Picture {
    let colour =
        |index: usize| if drawing.get(index / PICTURE_SIDE, index % PICTURE_SIDE) { INK_COLOUR } else { PAPER_COLOUR };
    Picture((0..PICTURE_SIDE * PICTURE_SIDE).map(colour).collect())
}

/// Inks every pixel whose centre is within the pen's radius of a segment, whose ends are given as row and column.
fn with_stroke(drawing: &Bitmap<PICTURE_SIDE>, from: Point, to: Point) -> Bitmap<PICTURE_SIDE> {
    let stroke = [to[0] - from[0], to[1] - from[1]];
    let squared_length = (stroke[0].powi(2) + stroke[1].powi(2)).max(1e-6);
    Bitmap::from_fn(|row, column| {
        let offset = [row as f32 + 0.5 - from[0], column as f32 + 0.5 - from[1]];
        // The nearest point of the segment is this fraction of the way along it.
        let fraction = ((offset[0] * stroke[0] + offset[1] * stroke[1]) / squared_length).clamp(0.0, 1.0);
        let distance = (offset[0] - fraction * stroke[0]).hypot(offset[1] - fraction * stroke[1]);
        drawing.get(row, column) || distance <= PEN_RADIUS
    })
}

fn parse_pixel(text: &str) -> Option<[usize; 2]> {
    parse_pair(text).filter(|&[row, column]| row < PICTURE_SIDE && column < PICTURE_SIDE)
}

fn thumbnail_button(option: PictureChoice, picture: &Picture, choice: &Param<PictureChoice>) -> Html {
    let name = match option {
        PictureChoice::Sample(photo) => photo.credit(),
        PictureChoice::OwnPhoto => t!("photo-own"),
        PictureChoice::Drawing => t!("photo-drawing"),
    };
    html! {
        <button class="thumbnail" aria-pressed={(option == choice.value).to_string()} aria-label={name.clone()}
            title={name} onclick={choice.set.reform(move |_| option)}>
            { Html::from(Cells::picture(picture.tensor(), 30.0 / PICTURE_SIDE as f32)) }
        </button>
    }
}

/// Reads the settings `image`, `photo`, `drawing` and `pixel`. `can_draw` says whether the figure has a tile on which
/// the reader may draw.
#[hook]
pub fn use_picture_input(params: &Params, can_draw: bool) -> PictureInput {
    let is_pen_on = use_state(|| false);
    let file_error = use_state(|| None::<Error>);
    let pen_position = use_mut_ref(|| [0.0; 2]);
    let choice = params.choice("image", PictureChoice::Sample(DEFAULT_SAMPLE));
    let own_photo = params.optional("photo", |text| text.parse::<Picture>().ok());
    let drawing = params.parsed("drawing", default_drawing);
    let pixel = params.optional("pixel", parse_pixel).unwrap_or(DEFAULT_PIXEL);
    let is_drawing = *is_pen_on && can_draw && choice.value == PictureChoice::Drawing;

    let picture_for = |choice: PictureChoice| match choice {
        PictureChoice::Sample(photo) => Some(photo.picture()),
        PictureChoice::OwnPhoto => own_photo.clone(),
        PictureChoice::Drawing => Some(drawing_as_picture(&drawing.value)),
    };
    let picture = picture_for(choice.value).unwrap_or_else(|| DEFAULT_SAMPLE.picture());
    let thumbnails = PictureChoice::NAMES
        .iter()
        .filter_map(|&(option, _)| Some(thumbnail_button(option, &picture_for(option)?, &choice)));

    let on_file = {
        let on_patch = params.on_patch.clone();
        let set_error = file_error.setter();
        move |event: Event| {
            if let Some(file) = picked_file(event) {
                yew::platform::spawn_local(load_own_photo(file, on_patch.clone(), set_error.clone()));
            }
        }
    };
    let toggle_pen = choice.set.reform(move |_| {
        is_pen_on.set(!is_drawing);
        PictureChoice::Drawing
    });
    let picker = html! {
        <div class="sources" part="control image" role="group" aria-label={t!("picture")}>
            { for thumbnails }
            <label class="button">
                { t!("photo-pick") }
                <input type="file" accept="image/*" onchange={on_file} />
            </label>
            if can_draw {
                <button aria-pressed={is_drawing.to_string()} onclick={toggle_pen}>{ t!("draw") }</button>
            }
            if is_drawing {
                <button onclick={drawing.set.reform(|_| Bitmap::from_fn(|_, _| false))}>{ t!("wipe") }</button>
            }
            if let Some(error) = &*file_error {
                <p class="refusal" role="alert">{ error.to_string() }</p>
            } else if choice.value == PictureChoice::OwnPhoto {
                <p class="note">
                    if own_photo.is_some() {
                        { t!("photo-own-note", side = PICTURE_SIDE) }
                    } else {
                        { t!("photo-own-missing") }
                    }
                </p>
            }
        </div>
    };

    let on_point = params.on_patch.reform(move |PointedCell { cell, exact, event: cell_event }| {
        let previous = pen_position.replace(exact);
        match cell_event {
            CellEvent::Press if is_drawing => vec![change("drawing", with_stroke(&drawing.value, exact, exact))],
            CellEvent::Drag if is_drawing => vec![change("drawing", with_stroke(&drawing.value, previous, exact))],
            _ => vec![change("pixel", join_numbers(&cell))],
        }
    });
    let hint = if is_drawing { t!("hint-draw") } else { t!("hint-pixel") };
    PictureInput { picture, pixel, picker, hint, on_point }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_inks_a_band_between_its_ends_and_keeps_earlier_ink() {
        let earlier = Bitmap::from_fn(|row, column| row == 0 && column == 0);
        let drawing = with_stroke(&earlier, [10.5, 5.5], [10.5, 9.5]);
        let inked_columns: Vec<_> = (0..PICTURE_SIDE).filter(|&column| drawing.get(10, column)).collect();
        let inked_rows: Vec<_> = (0..PICTURE_SIDE).filter(|&row| drawing.get(row, 7)).collect();
        assert_eq!(inked_columns, [4, 5, 6, 7, 8, 9, 10]);
        assert_eq!(inked_rows, [9, 10, 11]);
        assert!(drawing.get(0, 0));
    }

    #[test]
    fn a_pixel_must_lie_in_the_picture() {
        assert_eq!(parse_pixel("3_47"), Some([3, 47]));
        assert_eq!(parse_pixel("3_48"), None);
        assert_eq!(parse_pixel("3"), None);
    }
}
