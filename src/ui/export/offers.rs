//! Views offer the numbers behind what they draw, for as long as they are on the page.

use std::any::Any;
use std::cell::RefCell;
use std::pin::Pin;
use std::rc::{Rc, Weak};

use web_sys::{Blob, Element};
use yew::prelude::*;

use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::data::analysis::given::MapsDescription;
use crate::data::table::ExportTable;

/// Every map of a run, for a web page.
pub struct ExportedLayers {
    pub title: String,
    /// Layers, heads, queries and keys.
    pub shape: [usize; 4],
    /// One layer's `[heads, queries, keys]`.
    pub layer: Box<dyn Fn(usize) -> Vec<f32>>,
    pub description: MapsDescription,
    /// Of an `<attn-heatmap>` that opens on the same view.
    pub attributes: Vec<(String, String)>,
    /// Sentences on how the page differs from the figure on screen. The Export dialog and the page both show them.
    pub differences: Vec<String>,
}

pub type BlobFuture = Pin<Box<dyn Future<Output = Result<Blob>>>>;

type Maker<T> = Rc<dyn Fn() -> T>;

struct Offer {
    view: NodeRef,
    /// A `Maker`.
    latest: RefCell<Box<dyn Any>>,
}

thread_local! {
    static OFFERS: RefCell<Vec<Weak<Offer>>> = RefCell::default();
}

#[hook]
fn use_offer<T: 'static>(view: &NodeRef, make: Option<Maker<T>>) {
    let offer = use_memo(view.clone(), |view| {
        let offer = Rc::new(Offer { view: view.clone(), latest: RefCell::new(Box::new(())) });
        OFFERS.with_borrow_mut(|offers| {
            offers.retain(|offer| offer.strong_count() > 0);
            offers.push(Rc::downgrade(&offer));
        });
        offer
    });
    offer.latest.replace(make.map_or(Box::new(()), |make| Box::new(make) as Box<dyn Any>));
}

#[hook]
pub fn use_table<F: Fn() -> ExportTable + 'static>(view: &NodeRef, make: F) {
    use_offer::<ExportTable>(view, Some(Rc::new(make)));
}

/// Offers what belongs to a whole figure: its `ExportedLayers`, or the `BlobFuture` of its run.
#[hook]
pub fn use_whole<T: 'static, F: Fn() -> T + 'static>(figure: &NodeRef, make: Option<F>) {
    use_offer(figure, make.map(|make| Rc::new(make) as Maker<T>));
}

fn offered<T: 'static>() -> Vec<(Element, Maker<T>)> {
    let read = |offer: Rc<Offer>| Some((offer.view.cast()?, offer.latest.borrow().downcast_ref::<Maker<T>>()?.clone()));
    OFFERS.with_borrow(|offers| offers.iter().filter_map(Weak::upgrade).filter_map(read).collect())
}

/// In reading order, each with its view.
pub fn tables_in(part: &Element) -> Vec<(Element, Maker<ExportTable>)> {
    const FOLLOWS: u16 = 4;
    let is_shown =
        |view: &Element| part.contains(Some(view)) && view.closest(super::svg::LEFT_OUT).ok().flatten().is_none();
    let mut tables: Vec<_> = offered().into_iter().filter(|(view, _)| is_shown(view)).collect();
    tables.stable_sort_by(|(a, _), (b, _)| {
        (b.compare_document_position(a) & FOLLOWS).cmp(&(a.compare_document_position(b) & FOLLOWS))
    });
    tables
}

pub fn whole_of<T: 'static>(part: &Element) -> Option<Maker<T>> {
    offered().into_iter().find(|(figure, _)| figure.contains(Some(part))).map(|(_, make)| make)
}
