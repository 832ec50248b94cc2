//! Exports what is on screen as a file. It reads the DOM, so a new figure needs no export code of its own.
//!
//! A figure is an element with `data-about`, which says where its numbers came from. Its tiles can be exported alone.

mod canvas;
mod colours;
mod png;
mod registry;
mod shapes;
mod style;
mod svg;
mod text;
mod tracer;
mod web_page;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, Element, HtmlElement, Url};

pub use self::registry::{BlobFuture, ExportedLayers, use_export_table, use_figure_export};
use self::svg::SvgFile;
pub use self::web_page::MAX_PAGE_WEIGHTS;
use super::hooks::{select_all, window};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::table::{ExportTable, csv};
use crate::state::Named;
use crate::{ensure, error};

/// The family name and the asset path of each font that an exported file embeds.
const FONTS: [(&str, &str); 2] = [("Atlas Sans", "fonts/inter.woff2"), ("Atlas Mono", "fonts/jetbrains-mono.woff2")];
/// The most pixels that a PNG may have along each CSS pixel.
pub const MAX_PNG_SCALE: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Svg,
    Png,
    Csv,
    Html,
    Safetensors,
}

impl ExportFormat {
    pub const ALL: [Self; 5] = [Self::Svg, Self::Png, Self::Csv, Self::Html, Self::Safetensors];
}

impl Named for ExportFormat {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Svg, "svg"),
        (Self::Png, "png"),
        (Self::Csv, "csv"),
        (Self::Html, "html"),
        (Self::Safetensors, "safetensors"),
    ];
}

/// Something that can be exported: a figure, or one of its tiles.
#[derive(Clone, PartialEq)]
pub struct ExportTarget(Element);

impl ExportTarget {
    /// Every figure and tile under `root` that has something drawn in it. The main figure comes first.
    pub fn all_in(root: &Element) -> Vec<Self> {
        let is_drawn = |element: &Element| element.query_selector("svg, canvas").ok().flatten().is_some();
        select_all(root, "[data-about], .tile[data-part]").filter(is_drawn).map(Self).collect()
    }

    /// Everything under `root`, as one target.
    pub fn whole(root: Element) -> Self {
        Self(root)
    }

    /// The numbers behind each of the target's views, each with a title that says where they came from.
    pub fn tables(&self) -> Vec<(String, ExportTable)> {
        let titled = registry::tables_in(&self.0).into_iter().map(|source| {
            let tile_title = source.element.closest(".tile").ok().flatten().and_then(|tile| Self(tile).title());
            let about = Self(source.element).about();
            let title = match tile_title {
                Some(tile_title) => format!("{tile_title} · {about}"),
                None => about,
            };
            (title, (source.make)())
        });
        titled.collect()
    }

    /// The target's heading. Only a tile has one.
    pub fn title(&self) -> Option<String> {
        self.0.query_selector(":scope > h4").ok()??.text_content().filter(|title| !title.is_empty())
    }

    /// Where the target's numbers came from, as the nearest enclosing element says.
    fn about(&self) -> String {
        let figure = self.0.closest("[data-about], [data-source]").ok().flatten();
        let about =
            figure.and_then(|figure| figure.get_attribute("data-about").or(figure.get_attribute("data-source")));
        about.unwrap_or_default()
    }

    pub fn file_name(&self, format: ExportFormat) -> String {
        let description = format!("{} {}", self.about(), self.title().unwrap_or_default());
        // The browser has Unicode's case tables already, and Rust's would add 7 KB to the viewer.
        let description = String::from(js_sys::JsString::from(description).to_lower_case());
        file_name_from(&description, format)
    }

    pub fn supports(&self, format: ExportFormat) -> bool {
        match format {
            ExportFormat::Svg | ExportFormat::Png => true,
            ExportFormat::Csv => !registry::tables_in(&self.0).is_empty(),
            ExportFormat::Html => registry::figure_data::<ExportedLayers>(&self.0).is_some(),
            ExportFormat::Safetensors => registry::figure_data::<BlobFuture>(&self.0).is_some(),
        }
    }

    /// Sentences on how a file of this format would differ from what is on screen.
    pub fn differences(&self, format: ExportFormat) -> Vec<String> {
        match registry::figure_data::<ExportedLayers>(&self.0) {
            Some(make_layers) if format == ExportFormat::Html => make_layers().differences,
            _ => Vec::new(),
        }
    }

    /// Makes the file. `scale` is the number of a PNG's pixels along each CSS pixel.
    pub async fn export(&self, format: ExportFormat, scale: f64) -> Result<Blob> {
        ensure!((1.0..=MAX_PNG_SCALE).contains(&scale), Input, "error-export-scale", most = MAX_PNG_SCALE as usize);
        ensure!(self.supports(format), Unsupported, "error-export-none", format = format.name());
        let about = self.about();
        match format {
            ExportFormat::Svg => Ok(SvgFile::of(&self.0, &about).await?.blob),
            ExportFormat::Png => png::rasterise(SvgFile::of(&self.0, &about).await?, scale).await,
            ExportFormat::Csv => Ok(blob([&csv(&self.tables())[..]], "text/csv;charset=utf-8")),
            ExportFormat::Html => {
                let make_layers = registry::figure_data::<ExportedLayers>(&self.0).expect("it is supported");
                web_page::standalone_page(&make_layers()).await
            }
            ExportFormat::Safetensors => {
                let make_file = registry::figure_data::<BlobFuture>(&self.0).expect("it is supported");
                make_file().await
            }
        }
    }
}

/// Joins the first words of `description` with hyphens. Very long words, such as a revision's hash, are left out.
fn file_name_from(description: &str, format: ExportFormat) -> String {
    const MAX_WORDS: usize = 14;
    const MAX_WORD_BYTES: usize = 23;
    let words = description.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len())).take(MAX_WORDS).collect();
    format!("{}.{}", words.join("-"), format.name())
}

/// Exports the main figure under `root`, in the format of this name.
pub async fn export(root: &Element, format: &str, scale: f64) -> Result<Blob> {
    let format =
        ExportFormat::from_name(format).ok_or_else(|| error!(Input, "error-export-format", name = excerpt(format)))?;
    let targets = ExportTarget::all_in(root);
    let main_figure = targets.first().ok_or_else(|| error!(Input, "error-export-undrawn"))?;
    main_figure.export(format, scale).await
}

/// A blob that holds `parts` one after another.
pub fn blob<'a>(parts: impl IntoIterator<Item = &'a [u8]>, mime_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(mime_type);
    let parts: Array = parts.into_iter().map(Uint8Array::from).collect();
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect("bytes make a blob")
}

/// Has the browser save `file` under `name`.
pub fn download(file: &Blob, name: &str) -> Option<()> {
    // The URL must stay valid until the download has begun, and no event says when that is.
    const URL_LIFETIME_MS: u32 = 60_000;
    let url = Url::create_object_url_with_blob(file).ok()?;
    let link = window().document()?.create_element("a").ok()?;
    link.set_attribute("href", &url).ok()?;
    link.set_attribute("download", name).ok()?;
    link.unchecked_into::<HtmlElement>().click();
    gloo_timers::callback::Timeout::new(URL_LIFETIME_MS, move || _ = Url::revoke_object_url(&url)).forget();
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_drops_punctuation_and_long_words() {
        let description = "openai/gpt2 @ 607a30d783dfa663caf39e06633721c8d4cfcd7e, layer 3 · 注意力";
        assert_eq!(file_name_from(description, ExportFormat::Png), "openai-gpt2-layer-3-注意力.png");
    }

    #[test]
    fn a_file_name_has_at_most_fourteen_words() {
        let name = file_name_from("a b c d e f g h i j k l m n o p", ExportFormat::Csv);
        assert_eq!(name, "a-b-c-d-e-f-g-h-i-j-k-l-m-n.csv");
    }
}
