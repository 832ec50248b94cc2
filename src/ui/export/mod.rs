//! Exports what is on screen as a file. It reads the DOM, so a new figure needs no export code of its own.
//!
//! A figure is an element with `data-about`, which says where its numbers came from. Its tiles can be exported alone.

mod canvas;
mod colours;
mod file_name;
mod layout;
mod options;
mod picture;
mod png;
mod registry;
mod shapes;
mod style;
mod svg;
mod text;
mod text_line;
mod tracer;
mod web_page;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, BlobPropertyBag, Element, HtmlElement, Url};

use self::file_name::{file_stem, view_name};
use self::options::PictureRequest;
pub use self::options::{DEFAULT_FONT_POINTS, DPI_PER_SCALE, ExportOptions, MAX_PNG_SCALE, PaperSize};
use self::picture::picture;
pub use self::registry::{
    BlobFuture, ExportLook, ExportedLayers, HeadSource, Mount, use_export_table, use_figure_export,
};
pub use self::web_page::MAX_PAGE_WEIGHTS;
use super::hooks::{select_all, window};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::head_id::HeadId;
use crate::data::table::{ExportTable, csv};
use crate::state::Named;
use crate::{ensure, error, t};

/// The family name and the asset path of each font that an exported file embeds.
const FONTS: [(&str, &str); 2] = [("Atlas Sans", "fonts/inter.woff2"), ("Atlas Mono", "fonts/jetbrains-mono.woff2")];
/// The width of a panel of heads that has no size on paper, in CSS pixels.
const HEAD_PANEL_WIDTH: f64 = 760.0;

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

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }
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
        // The attribute `controls` may have hidden a tile, which then has no width.
        let is_drawn = |element: &Element| {
            element.client_width() > 0 && element.query_selector("svg, canvas").ok().flatten().is_some()
        };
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

    /// Whether this is the part to offer for a paper. A whole analysis, in one column, would be taller than a page.
    pub fn suits_paper(&self) -> bool {
        self.0.matches(".analysis-drawing [data-part=map]") == Ok(true)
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

    /// The maps of the figure that the target is in, if it shows attention maps.
    fn layers(&self) -> Option<ExportedLayers> {
        registry::figure_data::<ExportedLayers>(&self.0).map(|make_layers| make_layers())
    }

    /// The heads that could be exported as a panel, if the figure has any.
    pub fn head_source(&self) -> Option<HeadSource> {
        self.layers().map(|layers| layers.head_source)
    }

    pub fn file_name(&self, format: ExportFormat, options: &ExportOptions) -> String {
        let layers = self.layers();
        let parts = match (&layers, &options.heads) {
            (Some(layers), Some(heads)) => [panel_record(&layers.head_source, heads), "panel".into(), String::new()],
            _ => {
                let direction = layers.map_or("", |layers| layers.direction);
                let tile = self.title().unwrap_or_default();
                [self.about(), format!("{} {direction}", view_name(&self.0)), tile]
            }
        };
        // The browser has Unicode's case tables already, and Rust's would add 7 KB to the viewer.
        let stem = js_sys::JsString::from(file_stem(&parts)).to_lower_case();
        format!("{}.{}", String::from(stem), format.name())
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
        match format {
            ExportFormat::Html => self.layers().map_or(Vec::new(), |layers| layers.differences),
            _ => Vec::new(),
        }
    }

    /// Makes the file.
    pub async fn export(&self, format: ExportFormat, options: &ExportOptions) -> Result<Blob> {
        ensure!(self.supports(format), Unsupported, "error-export-none", format = format.name());
        let mut about = self.about();
        let mut head_panel = None;
        if let Some(heads) = &options.heads {
            ensure!(format.is_picture(), Unsupported, "error-export-heads-format");
            let source = self.head_source().ok_or_else(|| error!(Unsupported, "error-export-no-heads"))?;
            let width = options.paper.map_or(HEAD_PANEL_WIDTH, svg::content_width);
            head_panel = Some((source.draw)(heads, width as f32)?);
            about = panel_record(&source, heads);
        }
        match format {
            ExportFormat::Svg | ExportFormat::Png => {
                let request = PictureRequest { about: &about, is_png: format == ExportFormat::Png, options };
                picture(&self.0, head_panel, &request).await
            }
            ExportFormat::Csv => Ok(blob([&csv(&self.tables())[..]], "text/csv;charset=utf-8")),
            ExportFormat::Html => web_page::standalone_page(&self.layers().expect("it is supported")).await,
            ExportFormat::Safetensors => {
                let make_file = registry::figure_data::<BlobFuture>(&self.0).expect("it is supported");
                make_file().await
            }
        }
    }
}

/// Where the numbers in a panel of `heads` came from.
fn panel_record(source: &HeadSource, heads: &[HeadId]) -> String {
    let heads: Vec<_> = heads.iter().map(HeadId::to_string).collect();
    t!("about-heads", source = &source.about, heads = heads.join(" "))
}

/// Exports the main figure under `root`, in the format of this name.
pub async fn export(root: &Element, format: &str, options: &ExportOptions) -> Result<Blob> {
    let format =
        ExportFormat::from_name(format).ok_or_else(|| error!(Input, "error-export-format", name = excerpt(format)))?;
    let targets = ExportTarget::all_in(root);
    let main_figure = targets.first().ok_or_else(|| error!(Input, "error-export-undrawn"))?;
    main_figure.export(format, options).await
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
