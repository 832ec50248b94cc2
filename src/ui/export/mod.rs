//! Saves what is on screen. It reads the page, so a new figure needs no code of its own to be saved.
//!
//! A figure is an element with `data-about`, which says where its numbers came from. Its tiles can be saved alone.

mod canvas;
mod colours;
mod drawing;
mod offers;
mod page;
mod png;
mod shapes;
mod svg;
mod words;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, Element, HtmlElement, Url};

pub use self::offers::{BlobFuture, ExportedLayers, use_table, use_whole};
pub use self::page::MAX_PAGE_NUMBERS;
use super::hooks::{select_all, window};
use crate::base::error::Result;
use crate::data::table::{ExportTable, csv};
use crate::state::Named;
use crate::{ensure, error};

const FONTS: [(&str, &str); 2] = [("Atlas Sans", "fonts/inter.woff2"), ("Atlas Mono", "fonts/jetbrains-mono.woff2")];
pub const LARGEST_SCALE: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Csv,
    Html,
    Safetensors,
}

impl Named for Format {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Svg, "svg"),
        (Self::Png, "png"),
        (Self::Csv, "csv"),
        (Self::Html, "html"),
        (Self::Safetensors, "safetensors"),
    ];
}

/// A figure, or one of its tiles.
#[derive(Clone, PartialEq)]
pub struct Part(Element);

impl Part {
    /// The main figure comes first.
    pub fn all_in(root: &Element) -> Vec<Self> {
        let is_drawn = |part: &Element| part.query_selector("svg, canvas").ok().flatten().is_some();
        select_all(root, "[data-about], .tile[data-part]").filter(is_drawn).map(Self).collect()
    }

    /// All that is under `root`.
    pub fn whole(root: Element) -> Self {
        Self(root)
    }

    /// The numbers behind each of its views, under a title that says where they came from.
    pub fn tables(&self) -> Vec<(String, ExportTable)> {
        let titled = offers::tables_in(&self.0).into_iter().map(|(view, table)| {
            let title = view.closest(".tile").ok().flatten().and_then(|tile| Self(tile).title());
            let about = Self(view).about();
            (title.map_or(about.clone(), |title| format!("{title} · {about}")), table())
        });
        titled.collect()
    }

    /// A tile's.
    pub fn title(&self) -> Option<String> {
        self.0.query_selector(":scope > h4").ok()??.text_content().filter(|title| !title.is_empty())
    }

    fn about(&self) -> String {
        let holder = self.0.closest("[data-about], [data-source]").ok().flatten();
        holder
            .and_then(|holder| holder.get_attribute("data-about").or(holder.get_attribute("data-source")))
            .unwrap_or_default()
    }

    pub fn file_name(&self, format: Format) -> String {
        let text = format!("{} {}", self.about(), self.title().unwrap_or_default());
        // The browser has Unicode's case tables already, and Rust's would add 7 KB to the viewer.
        let text = String::from(js_sys::JsString::from(text).to_lower_case());
        let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| (1..24).contains(&word.len()));
        format!("{}.{}", words.take(14).collect::<Vec<_>>().join("-"), format.name())
    }

    pub fn offers(&self, format: Format) -> bool {
        match format {
            Format::Svg | Format::Png => true,
            Format::Csv => !offers::tables_in(&self.0).is_empty(),
            Format::Html => offers::whole_of::<ExportedLayers>(&self.0).is_some(),
            Format::Safetensors => offers::whole_of::<BlobFuture>(&self.0).is_some(),
        }
    }

    /// How a file of this format would differ from what is on screen.
    pub fn differences(&self, format: Format) -> Vec<String> {
        let layers = offers::whole_of::<ExportedLayers>(&self.0).filter(|_| format == Format::Html);
        layers.map(|layers| layers().differences).unwrap_or_default()
    }

    /// `scale` is a PNG's pixels for each CSS pixel.
    pub async fn export(&self, format: Format, scale: f64) -> Result<Blob> {
        ensure!((1.0..=LARGEST_SCALE).contains(&scale), Input, "error-export-scale", most = LARGEST_SCALE as usize);
        ensure!(self.offers(format), Unsupported, "error-export-none", format = format.name());
        let about = self.about();
        match format {
            Format::Svg => Ok(drawing::Drawing::of(&self.0, &about).await?.blob),
            Format::Png => png::rasterised(drawing::Drawing::of(&self.0, &about).await?, scale).await,
            Format::Safetensors => offers::whole_of::<BlobFuture>(&self.0).expect("it is offered")().await,
            Format::Html => page::standalone(&offers::whole_of(&self.0).expect("it is offered")()).await,
            Format::Csv => Ok(blob([&csv(&self.tables())[..]], "text/csv;charset=utf-8")),
        }
    }
}

/// The main figure under `root`.
pub async fn export(root: &Element, format: &str, scale: f64) -> Result<Blob> {
    let format = Format::named(format)
        .ok_or_else(|| error!(Input, "error-export-format", name = crate::base::strings::excerpt(format)))?;
    Part::all_in(root).first().ok_or_else(|| error!(Input, "error-export-undrawn"))?.export(format, scale).await
}

pub fn blob<'a>(parts: impl IntoIterator<Item = &'a [u8]>, kind: &str) -> Blob {
    let (options, parts): (_, Array) = (BlobPropertyBag::new(), parts.into_iter().map(Uint8Array::from).collect());
    options.set_type(kind);
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect("bytes make a blob")
}

pub fn download(file: &Blob, name: &str) -> Option<()> {
    const TIME_TO_START: u32 = 60_000;
    let url = Url::create_object_url_with_blob(file).ok()?;
    let link = window().document()?.create_element("a").ok()?;
    link.set_attribute("href", &url).and(link.set_attribute("download", name)).ok()?;
    link.unchecked_into::<HtmlElement>().click();
    gloo_timers::callback::Timeout::new(TIME_TO_START, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}
