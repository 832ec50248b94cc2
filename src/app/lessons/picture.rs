//! The picture: a sample photo, the reader's own, or a drawing. Also the pixel that the reader points at.

use yew::prelude::*;

use crate::base::error::Error;
use crate::data::graph::Point;
use crate::data::photos::{Picture, SIDE, SamplePhoto};
use crate::data::reading::{AcceptedFiles, ReadOptions};
use crate::experiments::bitmap::Bitmap;
use crate::state::{Named, change};
use crate::t;
use crate::ui::hooks::picked_file;
use crate::ui::open_files::read;
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::params::{Params, join, pair};
use crate::ui::views::raster::Pixels;

const PEN_RADIUS: f32 = 1.3;
const PAPER_AND_INK: [[u8; 3]; 2] = [[240, 232, 214], [40, 48, 96]];

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Sample(SamplePhoto),
    SelfAttention,
    Drawing,
}

impl Named for Choice {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Sample(SamplePhoto::Cat), "cat"),
        (Self::Sample(SamplePhoto::Coffee), "coffee"),
        (Self::Sample(SamplePhoto::Astronaut), "astronaut"),
        (Self::Sample(SamplePhoto::Rocket), "rocket"),
        (Self::SelfAttention, "own"),
        (Self::Drawing, "drawing"),
    ];
}

pub struct Source {
    pub picture: Picture,
    /// Row and column.
    pub pixel: [usize; 2],
    pub picker: Html,
    hint: String,
    on_point: Callback<PointedCell>,
}

impl Source {
    /// Dragging on it moves the pixel, or draws.
    pub fn handled(&self, cells: Cells) -> Cells {
        cells.on_drag(self.hint.clone(), self.on_point.clone())
    }
}

async fn read_picture(file: web_sys::File) -> Result<Picture, Error> {
    let (_, [preview, _]) = read(&file, &ReadOptions::default(), AcceptedFiles::Image).await?.image()?;
    let Pixels { width, colours } = preview.into();
    Ok(Picture::from_middle(&colours, width))
}

fn with_stroke(drawing: &Bitmap<SIDE>, from: Point, to: Point) -> Bitmap<SIDE> {
    let way = [to[0] - from[0], to[1] - from[1]];
    Bitmap::from_fn(|row, column| {
        let offset = [row as f32 + 0.5 - from[0], column as f32 + 0.5 - from[1]];
        let along =
            ((offset[0] * way[0] + offset[1] * way[1]) / (way[0].powi(2) + way[1].powi(2)).max(1e-6)).clamp(0.0, 1.0);
        drawing.get(row, column) || (offset[0] - along * way[0]).hypot(offset[1] - along * way[1]) <= PEN_RADIUS
    })
}

/// `can_draw` says whether the figure has a tile to draw on.
#[hook]
pub fn use_source(params: &Params, can_draw: bool) -> Source {
    let has_pen = use_state(|| false);
    let refusal = use_state(|| None::<Error>);
    let pen_at = use_mut_ref(|| [0.0; 2]);
    let choice = params.choice("image", Choice::Sample(SamplePhoto::Coffee));
    let own = params.optional("photo", |text| text.parse::<Picture>().ok());
    let ring = || {
        Bitmap::<SIDE>::from_fn(|row, column| {
            ((row as f32 - 23.5).hypot(column as f32 - 23.5) - 12.0).abs() <= PEN_RADIUS
        })
    };
    let drawing = params.parsed("drawing", ring);
    let picture_of = |choice: Choice| match choice {
        Choice::Sample(photo) => Some(photo.picture()),
        Choice::SelfAttention => own.clone(),
        Choice::Drawing => Some(Picture(
            (0..SIDE * SIDE).map(|at| PAPER_AND_INK[usize::from(drawing.value.get(at / SIDE, at % SIDE))]).collect(),
        )),
    };
    let is_drawing = *has_pen && can_draw && choice.value == Choice::Drawing;

    let thumbnails = Choice::NAMES.iter().filter_map(|&(option, _)| {
        let name = match option {
            Choice::Sample(photo) => photo.credit(),
            Choice::SelfAttention => t!("photo-own"),
            Choice::Drawing => t!("photo-drawing"),
        };
        let thumbnail = Html::from(Cells::picture(picture_of(option)?.tensor(), 30.0 / SIDE as f32));
        Some(html! {
            <button class="thumbnail" aria-pressed={(option == choice.value).to_string()} aria-label={name.clone()} title={name} onclick={choice.set.reform(move |_| option)}>
                { thumbnail }
            </button>
        })
    });
    let on_file = {
        let on_patch = params.on_patch.clone();
        let refusal = refusal.setter();
        move |event: Event| {
            let (Some(file), on_patch, refusal) = (picked_file(event), on_patch.clone(), refusal.clone()) else {
                return;
            };
            yew::platform::spawn_local(async move {
                let read = read_picture(file).await;
                refusal.set(
                    read.map(|picture| {
                        on_patch.emit(vec![change("photo", picture), change("image", Choice::SelfAttention.name())]);
                    })
                    .err(),
                );
            });
        }
    };
    let on_pen = choice.set.reform(move |_| {
        has_pen.set(!is_drawing);
        Choice::Drawing
    });
    let picker = html! {
        <div class="sources" role="group" aria-label={t!("picture")}>
            { for thumbnails }
            <label class="button">{ t!("photo-pick") }<input type="file" accept="image/*" onchange={on_file} /></label>
            if can_draw { <button aria-pressed={is_drawing.to_string()} onclick={on_pen}>{ t!("draw") }</button> }
            if is_drawing { <button onclick={drawing.set.reform(|_| Bitmap::from_fn(|_, _| false))}>{ t!("wipe") }</button> }
            if let Some(refusal) = &*refusal {
                <p class="refusal" role="alert">{ refusal.to_string() }</p>
            } else if choice.value == Choice::SelfAttention {
                <p class="note">{ if own.is_some() { t!("photo-own-note", side = SIDE) } else { t!("photo-own-missing") } }</p>
            }
        </div>
    };

    let picture = picture_of(choice.value).unwrap_or_else(|| SamplePhoto::Coffee.picture());
    let on_point = params.on_patch.reform(move |PointedCell { cell, exact, touch }| {
        let before = pen_at.replace(exact);
        match touch {
            CellEvent::Press if is_drawing => vec![change("drawing", with_stroke(&drawing.value, exact, exact))],
            CellEvent::Drag if is_drawing => vec![change("drawing", with_stroke(&drawing.value, before, exact))],
            _ => vec![change("pixel", join(&cell))],
        }
    });
    let pixel = params
        .optional("pixel", |text| pair(text).filter(|pixel: &[usize; 2]| pixel.iter().all(|&at| at < SIDE)))
        .unwrap_or([17, 14]);
    Source { picture, pixel, picker, hint: if is_drawing { t!("hint-draw") } else { t!("hint-pixel") }, on_point }
}
