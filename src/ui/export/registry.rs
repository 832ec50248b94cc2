//! Where views register the numbers behind what they draw, so that an export can find them from the DOM.
//!
//! A view registers a function and not the data, so nothing is computed until the reader exports.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::{Rc, Weak};

use web_sys::{Blob, Element};
use yew::prelude::*;

use super::tracer::NOT_EXPORTED;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::data::analysis::given::MapsDescription;
use crate::data::head_id::HeadId;
use crate::data::table::ExportTable;

/// Every attention map of a run, as an exported web page needs them.
pub struct ExportedLayers {
    pub title: String,
    /// `[layers, heads, queries, keys]`.
    pub shape: [usize; 4],
    /// Gives the weights of the layer with this index, as `[heads, queries, keys]`.
    pub layer_weights: Box<dyn Fn(usize) -> Vec<f32>>,
    pub description: MapsDescription,
    /// The attributes that make an `<attn-heatmap>` open on the view that is on screen.
    pub attributes: Vec<(String, String)>,
    /// Sentences on how the page differs from the figure on screen. The Export dialog and the page both show them.
    pub differences: Vec<String>,
    /// The word for the direction on screen in a file's name. The usual direction has none.
    pub direction: &'static str,
    pub head_source: HeadSource,
}

/// Renders a figure in an element, in dark colours or not, and returns the function that removes it.
pub type Mount = Box<dyn FnOnce(Element, bool) -> Box<dyn FnOnce()>>;

/// Draws some heads as one figure, of a width in pixels.
type DrawHeads = Box<dyn Fn(&[HeadId], f32) -> Result<Mount>>;

/// The heads from which a panel can be exported.
pub struct HeadSource {
    /// Where the maps came from.
    pub about: String,
    /// How many layers and how many heads there are.
    pub counts: [usize; 2],
    /// The layer that is on screen.
    pub layer: usize,
    pub draw: DrawHeads,
}

/// How a view is asked to draw itself while it is being exported. The default is how it looks on screen.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ExportLook {
    /// On paper, labels neither shrink nor grow, since their size has been chosen.
    pub is_on_paper: bool,
    pub hides_selection: bool,
}

/// A file that is made asynchronously, such as the safetensors file of a run.
pub type BlobFuture = Pin<Box<dyn Future<Output = Result<Blob>>>>;

type Factory<T> = Rc<dyn Fn() -> T>;

/// One view's entry. The view's hook owns it, so it lasts for as long as the view is mounted.
struct Registration {
    view: NodeRef,
    /// The `Factory` from the view's latest render, or `()` while the view has nothing to export.
    factory: RefCell<Box<dyn Any>>,
    look: Cell<ExportLook>,
    redraw: UseForceUpdateHandle,
}

/// An element on the page, and the function that makes its data.
pub struct ExportSource<T> {
    pub element: Element,
    pub make: Factory<T>,
}

thread_local! {
    static REGISTRY: RefCell<Vec<Weak<Registration>>> = RefCell::default();
}

#[hook]
fn use_registration(view: &NodeRef, factory: Box<dyn Any>) -> ExportLook {
    let redraw = use_force_update();
    let registration = use_memo(view.clone(), |view| {
        let factory = RefCell::new(Box::new(()) as Box<dyn Any>);
        let registration = Rc::new(Registration { view: view.clone(), factory, look: Cell::default(), redraw });
        REGISTRY.with_borrow_mut(|registry| {
            registry.retain(|entry| entry.strong_count() > 0);
            registry.push(Rc::downgrade(&registration));
        });
        registration
    });
    registration.factory.replace(factory);
    registration.look.get()
}

/// Registers the table behind a view, for the CSV export and the Table dialog. It returns the look that an export wants
/// of the view, which most views can ignore.
#[hook]
pub fn use_export_table<F: Fn() -> ExportTable + 'static>(view: &NodeRef, make: F) -> ExportLook {
    use_registration(view, Box::new(Rc::new(make) as Factory<ExportTable>))
}

/// Registers data that belongs to a whole figure: its `ExportedLayers`, or the `BlobFuture` of its run.
#[hook]
pub fn use_figure_export<T: 'static, F: Fn() -> T + 'static>(figure: &NodeRef, make: Option<F>) {
    let factory: Box<dyn Any> = match make {
        Some(make) => Box::new(Rc::new(make) as Factory<T>),
        None => Box::new(()),
    };
    use_registration(figure, factory);
}

struct MountedView {
    element: Element,
    registration: Rc<Registration>,
}

fn mounted() -> Vec<MountedView> {
    let with_element = |entry: &Weak<Registration>| {
        let registration = entry.upgrade()?;
        Some(MountedView { element: registration.view.cast()?, registration })
    };
    REGISTRY.with_borrow(|registry| registry.iter().filter_map(with_element).collect())
}

/// Gives a look to every view under `root`.
pub fn set_look(root: &Element, look: ExportLook) {
    for MountedView { element, registration } in &mounted() {
        if root.contains(Some(element)) {
            registration.look.set(look);
            registration.redraw.force_update();
        }
    }
}

/// The function of a view's entry, if that makes a `T`.
fn factory<T: 'static>(registration: &Registration) -> Option<Factory<T>> {
    registration.factory.borrow().downcast_ref().cloned()
}

/// The views under `root` that have a table, in document order.
pub fn tables_in(root: &Element) -> Vec<ExportSource<ExportTable>> {
    const DOCUMENT_POSITION_FOLLOWING: u16 = 4;
    let is_exported = |view: &Element| root.contains(Some(view)) && view.closest(NOT_EXPORTED).ok().flatten().is_none();
    let follows =
        |view: &Element, other: &Element| other.compare_document_position(view) & DOCUMENT_POSITION_FOLLOWING != 0;
    let mut tables = Vec::new();
    for MountedView { element, registration } in &mounted() {
        if let Some(make) = factory(registration).filter(|_| is_exported(element)) {
            tables.push(ExportSource { element: element.clone(), make });
        }
    }
    tables.stable_sort_by(|a, b| follows(&a.element, &b.element).cmp(&follows(&b.element, &a.element)));
    tables
}

/// The function that makes a `T` for the figure that contains `element`, if that figure registered one.
pub fn figure_data<T: 'static>(element: &Element) -> Option<Factory<T>> {
    mounted().iter().find_map(|figure| factory(&figure.registration).filter(|_| figure.element.contains(Some(element))))
}
