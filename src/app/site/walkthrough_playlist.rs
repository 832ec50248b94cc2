//! A lecture of about twenty minutes through the three walkthroughs, at a minute or so to a slide.

use crate::state::{Link, Playlist, Slide};
use crate::t;

/// The address that plays it, with titles in the current language.
pub fn walkthrough_playlist() -> String {
    let slides = [
        ("mixing?step=band", t!("lecture-band")),
        ("mixing?step=compare", t!("lecture-compare")),
        ("cnn?step=heads", t!("lecture-heads")),
        ("cnn?step=sharpen", t!("lecture-sharpen")),
        ("cnn?step=resnet", t!("lecture-resnet")),
        ("cnn?step=fitted-text", t!("lecture-fitted-text")),
        ("cnn?step=fitted-image", t!("lecture-fitted-image")),
        ("gnn?step=sentence", t!("lecture-sentence")),
        ("gnn?step=masks", t!("lecture-masks")),
        ("gnn?step=strongest-edges", t!("lecture-strongest-edges")),
        ("gnn?step=window", t!("lecture-window")),
        ("rnn?step=brackets", t!("lecture-brackets")),
        ("rnn?step=state", t!("lecture-state")),
        ("rnn?step=linear-swap", t!("lecture-linear-swap")),
        ("rnn?step=trained-recurrence", t!("lecture-trained-recurrence")),
    ];
    let slide = |(step, title): (&str, String)| Slide::new(&Link::parse(&format!("#/learn/{step}")), &title);
    Playlist { slides: slides.map(slide).into() }.link().fragment()
}
