//! An ordered list of figures with a teacher's titles, and the text that holds it in a link or an attribute.
//!
//! Each line of the text is one slide: the figure's link, and then after a space, its title. A link that was cut short
//! therefore loses only its last slides.

use std::fmt;

use super::link::{Link, Page};
use super::settings::{Settings, change};
use crate::base::strings::{Message, excerpt};
use crate::message;

pub const MAX_SLIDES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slide {
    /// A link to the figure, either whole or from its `#`. It has no spaces.
    pub address: String,
    pub title: String,
}

impl Slide {
    /// The theme and the language are the playlist's, so a slide keeps neither.
    pub fn new(link: &Link, title: &str) -> Self {
        Self { address: Link { theme: None, language: None, ..link.clone() }.fragment(), title: title.to_owned() }
    }

    /// The slide's figure, or `None` if its address names none.
    pub fn link(&self) -> Option<Link> {
        let (_, fragment) = self.address.split_once('#')?;
        Some(Link::parse(fragment)).filter(|link| link.page.has_figure() && link.page != Page::Playlist)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playlist {
    pub slides: Vec<Slide>,
}

fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

impl Playlist {
    /// Reads up to `MAX_SLIDES` lines. A damaged slide keeps its place, so that the others keep their numbers.
    pub fn parse(text: &str) -> Self {
        let slide = |line: &str| {
            let (address, title) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            Slide { address: address.to_owned(), title: title.trim().to_owned() }
        };
        Self { slides: lines_of(text).take(MAX_SLIDES).map(slide).collect() }
    }

    /// The playlist in the settings of a link or an element.
    pub fn in_settings(settings: &Settings) -> Self {
        Self::parse(settings.get("slides").unwrap_or_default())
    }

    /// The link that plays it. Its `count` comes before the slides, and so shows when the link has been cut short.
    pub fn link(&self) -> Link {
        let mut settings = Settings::default();
        settings.apply(vec![change("count", self.slides.len()), change("slides", self)]);
        Link::to_page(Page::Playlist, settings.into())
    }

    /// A notice for each way in which the playlist in these settings is damaged. `count` is how many slides it had.
    pub fn notices(settings: &Settings, count: Option<usize>) -> Vec<Message> {
        let found = lines_of(settings.get("slides").unwrap_or_default()).count();
        let mut notices = Vec::new();
        if found > MAX_SLIDES {
            notices.push(message!("playlist-too-long", count = found, most = MAX_SLIDES));
        }
        if let Some(count) = count.filter(|&count| count > found) {
            notices.push(message!("playlist-cut-short", found = found, count = count));
        }
        let numbered = (1_usize..).zip(Self::in_settings(settings).slides);
        let damaged: Vec<_> =
            numbered.filter(|(_, slide)| slide.link().is_none()).map(|(number, _)| number.to_string()).collect();
        if !damaged.is_empty() {
            notices.push(message!("playlist-damaged", count = damaged.len(), numbers = excerpt(&damaged.join(", "))));
        }
        notices
    }
}

impl fmt::Display for Playlist {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = |Slide { address, title }: &Slide| format!("{address} {}", title.replace(['\r', '\n'], " "));
        formatter.write_str(&self.slides.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lecture() -> Playlist {
        let explorer = Link::parse("#/explore?text=a%20%26%20b%0Ac%20100%25&controls=text%20head&theme=dark");
        let step = Link::parse("#/learn/cnn?step=sharpen");
        Playlist { slides: vec![Slide::new(&explorer, "<b>Q&A</b> #1 + 注意力"), Slide::new(&step, "")] }
    }

    fn keys(notices: Vec<Message>) -> Vec<String> {
        notices.into_iter().map(|notice| notice.key.into_owned()).collect()
    }

    #[test]
    fn a_playlist_comes_back_whole_from_its_link() {
        let reopened = Playlist::in_settings(&Link::parse(&lecture().link().fragment()).settings);
        assert_eq!(reopened, lecture());
        let first = reopened.slides[0].link().unwrap();
        assert_eq!(first.explorer.text, "a & b\nc 100%");
        assert_eq!(first.controls.value(), Some("text head"));
        assert_eq!(first.theme, None);
    }

    #[test]
    fn a_link_that_is_cut_short_keeps_its_first_slides_and_says_so() {
        let fragment = lecture().link().fragment();
        let settings = Link::parse(&fragment[..fragment.rfind("%0A").unwrap()]).settings;
        assert_eq!(Playlist::in_settings(&settings).slides, lecture().slides[..1]);
        assert_eq!(settings.get("count"), Some("2"));
        assert_eq!(keys(Playlist::notices(&settings, Some(2))), ["playlist-cut-short"]);
    }

    #[test]
    fn a_slide_without_a_figure_keeps_its_place() {
        let text = "\r\n https://a.test/index.html#/graph\tOne \r\nnonsense\r\n#/playlist\r\n#/bench Four";
        let playlist = Playlist::parse(text);
        let pages: Vec<_> = playlist.slides.iter().map(|slide| slide.link().map(|link| link.page)).collect();
        assert_eq!(pages, [Some(Page::Graph), None, None, None]);
        assert_eq!(playlist.slides[0].title, "One");
        assert_eq!(keys(Playlist::notices(&playlist.link().settings, None)), ["playlist-damaged"]);
    }

    #[test]
    fn slides_past_the_limit_are_reported() {
        let mut settings = Settings::default();
        settings.apply(vec![change("slides", "#/graph\n".repeat(MAX_SLIDES + 1))]);
        assert_eq!(Playlist::in_settings(&settings).slides.len(), MAX_SLIDES);
        assert_eq!(keys(Playlist::notices(&settings, None)), ["playlist-too-long"]);
    }
}
