//! What surrounds the page in an element whose model may read a photo.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::playlist::PlaylistBuilder;
use crate::data::reading::AcceptedFiles;
use crate::state::Link;
use crate::ui::open_files::{FileStore, OpenFilesProvider};

/// Lets the reader drop a photo on the page, and add the page to a playlist.
pub fn photo_page(link: Link, file_store: FileStore, page: Html) -> Html {
    html! {
        <OpenFilesProvider accepts={AcceptedFiles::Image} link={Rc::new(link)} {file_store} on_opened={|_| false}>
            { page }
            <PlaylistBuilder />
        </OpenFilesProvider>
    }
}
