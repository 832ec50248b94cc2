//! A lecture of about twenty minutes through the three walkthroughs, at a minute or so to a slide.

use crate::state::{Link, Playlist, Slide};
use crate::t;

/// The address that plays it, with titles in the current language.
pub fn walkthrough_playlist() -> String {
    // A step shows its own title, so a slide's title says only which part of the lecture it is in.
    let parts: [(String, &[&str]); 5] = [
        (t!("lecture-overview"), &["learn/mixing?step=band", "learn/mixing?step=compare"]),
        (
            t!("lecture-cnn"),
            &[
                "learn/cnn?step=heads",
                "learn/cnn?step=sharpen",
                "learn/cnn?step=resnet",
                "learn/cnn?step=fitted-text",
                "learn/cnn?step=fitted-image",
            ],
        ),
        (
            t!("lecture-gnn"),
            &[
                "learn/gnn?step=sentence",
                "learn/gnn?step=masks",
                "learn/gnn?step=strongest-edges",
                "learn/gnn?step=window",
            ],
        ),
        (
            t!("lecture-rnn"),
            &[
                "learn/rnn?step=brackets",
                "learn/rnn?step=state",
                "learn/rnn?step=linear-swap",
                "learn/rnn?step=trained-recurrence",
            ],
        ),
        (t!("lecture-train"), &["train?task=reverse&step=100"]),
    ];
    let slides = parts.iter().flat_map(|(title, routes)| {
        routes.iter().map(move |route| Slide::new(&Link::parse(&format!("#/{route}")), title))
    });
    Playlist { slides: slides.collect() }.link().fragment()
}
