//! The Export dialog, where the reader chooses a part of the figure, its size and a file format.

use std::cell::RefCell;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::index_menu::index_menu;
use crate::base::error::{Error, Result};
use crate::data::head_id::HeadId;
use crate::t;
use crate::ui::export::{
    DEFAULT_FONT_POINTS, DPI_PER_SCALE, ExportFormat, ExportOptions, ExportTarget, MAX_PNG_SCALE, PaperSize, download,
};
use crate::ui::views::controls::checkbox;
use crate::ui::views::head_picker::HeadPicker;
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::field;

/// The widths of one column and of two. In the Size menu they follow the size on screen, and precede any other width.
const COLUMN_WIDTHS: [&str; 2] = ["3.25in", "6.75in"];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: NodeRef,
}

/// What the reader has chosen for a picture.
#[derive(Clone)]
struct Choices {
    /// The index in the Size menu.
    size: usize,
    other_width: String,
    font_points: f64,
    has_caption: bool,
    has_selection: bool,
    has_credit: bool,
    /// The heads of a panel, once the reader has chosen any.
    heads: Option<Vec<HeadId>>,
}

thread_local! {
    /// The figures of one paper should match, so the dialog opens as it was left.
    static LAST_CHOICES: RefCell<Option<Choices>> = const { RefCell::new(None) };
}

impl Choices {
    fn last() -> Self {
        LAST_CHOICES.take().unwrap_or_else(|| Self {
            size: 0,
            other_width: "85mm".into(),
            font_points: DEFAULT_FONT_POINTS,
            has_caption: true,
            has_selection: true,
            has_credit: true,
            heads: None,
        })
    }

    fn options(&self, format: ExportFormat, scale: usize) -> Result<ExportOptions> {
        let paper = if self.size > 0 && format.is_picture() {
            let width = COLUMN_WIDTHS.get(self.size - 1).copied().unwrap_or(&self.other_width);
            Some(PaperSize::new(width, self.font_points)?)
        } else {
            None
        };
        let Self { has_caption, has_selection, has_credit, .. } = *self;
        let heads = self.heads.clone();
        Ok(ExportOptions { scale: scale as f64, paper, has_caption, has_selection, has_credit, heads })
    }
}

/// The callback of a control, which makes a `change` to the choices.
fn on_change<T: 'static>(choices: &UseStateHandle<Choices>, change: fn(&mut Choices, T)) -> Callback<T> {
    let choices = choices.clone();
    Callback::from(move |value| {
        let mut changed = (*choices).clone();
        change(&mut changed, value);
        choices.set(changed);
    })
}

/// The boxes for the width, if it is not a column's, and for the font size.
fn paper_fields(choices: &UseStateHandle<Choices>, size: usize) -> Html {
    let oninput = on_change(choices, |choices, event: InputEvent| {
        choices.other_width = event.target_unchecked_into::<HtmlInputElement>().value();
    });
    let on_number = on_change(choices, |choices, points| choices.font_points = points);
    let width_label = t!("export-width");
    let font_label = t!("export-font-size");
    let width_box = html! { <input aria-label={width_label.clone()} value={choices.other_width.clone()} {oninput} /> };
    let font_box = html! { <NumberBox label={font_label.clone()} value={choices.font_points} {on_number} /> };
    let width_field = if size > COLUMN_WIDTHS.len() { field(width_label, width_box) } else { Html::default() };
    html! { <>{ width_field }{ field(font_label, font_box) }</> }
}

/// The button that exports `target` in one format, and downloads the file.
fn format_button(
    target: &ExportTarget,
    format: ExportFormat,
    choices: &Choices,
    scale: usize,
    set_error: UseStateSetter<Option<Error>>,
) -> Html {
    let (name, hint) = match format {
        ExportFormat::Svg => (t!("export-svg"), t!("export-svg-hint")),
        ExportFormat::Png => (t!("export-png"), t!("export-png-hint")),
        ExportFormat::Csv => (t!("export-csv"), t!("export-csv-hint")),
        ExportFormat::Html => (t!("export-html"), t!("export-html-hint")),
        ExportFormat::Safetensors => (t!("export-run"), t!("export-run-hint")),
    };
    let differences = target.differences(format).join(" ");
    let target = target.clone();
    let choices = choices.clone();
    let onclick = move |_| {
        let target = target.clone();
        let options = choices.options(format, scale);
        let set_error = set_error.clone();
        let save = async move {
            let options = options?;
            let name = target.file_name(format, &options);
            download(&target.export(format, &options).await?, &name);
            Ok(())
        };
        yew::platform::spawn_local(async move { set_error.set(save.await.err()) });
    };
    html! {
        <button class="card" {onclick}>
            <strong>{ name }</strong>
            <span class="about">{ hint }</span>
            if !differences.is_empty() {
                <span class="about differences">{ differences }</span>
            }
        </button>
    }
}

#[component]
pub fn ExportDialog(Props { figure }: &Props) -> Html {
    let choices = use_state(Choices::last);
    let part = use_state(|| 0);
    let size = use_state(|| choices.size);
    let scale_index = use_state(|| 1);
    let error = use_state(|| None::<Error>);
    // Another figure may not have the same heads, so they are not remembered.
    let mut current = Choices { size: *size, heads: None, ..(*choices).clone() };
    LAST_CHOICES.set(Some(current.clone()));

    // The menu lists the whole figure, then each tile that has a title, and then a panel of heads.
    let mut names = Vec::new();
    let mut targets = Vec::new();
    let candidates = figure.cast().map_or(Vec::new(), |figure| ExportTarget::all_in(&figure));
    for (index, target) in candidates.into_iter().enumerate() {
        match target.title() {
            Some(title) => names.push(title),
            None if index == 0 => names.push(t!("export-whole")),
            None => continue,
        }
        targets.push(target);
    }
    let part_for_paper = targets.iter().position(ExportTarget::suits_paper).filter(|_| *size > 0);
    use_effect_with(part_for_paper, {
        let part = part.clone();
        move |part_for_paper| {
            if let (0, &Some(index)) = (*part, part_for_paper) {
                part.set(index);
            }
        }
    });
    let Some(target) = targets.get(*part).or(targets.first()) else {
        return html! { <p>{ t!("error-export-undrawn") }</p> };
    };
    let mut head_picker = Html::default();
    if let Some(source) = targets[0].head_source().filter(|source| source.counts != [1, 1]) {
        names.push(t!("export-heads"));
        if *part == targets.len() {
            let [layers, heads] = source.counts;
            let whole_layer = || (0..heads).map(|head| HeadId { layer: source.layer, head }).collect();
            let chosen = choices.heads.clone().unwrap_or_else(whole_layer);
            current.heads = Some(chosen.clone());
            let on_change = on_change(&choices, |choices, heads| choices.heads = Some(heads));
            head_picker = html! { <HeadPicker {layers} {heads} {chosen} {on_change} /> };
        }
    }

    let Choices { has_caption, has_selection, has_credit, .. } = current;
    let is_on_paper = *size > 0;
    let is_panel = current.heads.is_some();
    let sizes = vec![t!("export-screen"), t!("export-one-column"), t!("export-two-columns"), t!("export-other-width")];
    let scale_name = |scale| if is_on_paper { format!("{} dpi", scale * DPI_PER_SCALE) } else { format!("{scale}×") };
    let include = |label: String, is_included: bool, change: fn(&mut Choices, bool)| {
        checkbox(label, t!("export-include-hint"), is_included, on_change(&choices, change))
    };
    let formats =
        ExportFormat::ALL.into_iter().filter(|&format| format.is_picture() || !is_panel && target.supports(format));
    let buttons = formats.map(|format| format_button(target, format, &current, *scale_index + 1, error.setter()));
    html! {
        <>
            <div class="controls">{ index_menu(t!("export-part"), names, &part) }</div>
            { head_picker }
            <div class="controls export-size">
                { index_menu(t!("export-size"), sizes, &size) }
                { if is_on_paper { paper_fields(&choices, *size) } else { Html::default() } }
                { index_menu(t!("export-scale"), (1..=MAX_PNG_SCALE).map(scale_name).collect(), &scale_index) }
            </div>
            <div class="controls">
                { include(t!("export-caption"), has_caption, |choices, is_on| choices.has_caption = is_on) }
                { include(t!("export-selection"), has_selection, |choices, is_on| choices.has_selection = is_on) }
                { include(t!("export-credit"), has_credit, |choices, is_on| choices.has_credit = is_on) }
            </div>
            if let Some(error) = &*error {
                <p class="refusal" role="alert">{ error.to_string() }</p>
            }
            <div class="cards">{ for buttons }</div>
        </>
    }
}
