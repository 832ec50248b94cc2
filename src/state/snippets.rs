//! Writes a link in the three forms that can be shared: a URL, a custom element and an iframe.

use super::controls::Controls;
use super::link::{Link, Page};
use crate::base::markup::attributes;
use crate::t;

impl Link {
    /// The link's full URL. `site` is the URL of the folder that holds `attention-atlas.js`.
    pub fn url(&self, site: &str) -> String {
        format!("{site}index.html{}", self.fragment())
    }

    /// The name of the custom element that shows this link's page.
    pub fn element_tag(&self) -> &'static str {
        match &self.page {
            Page::Lesson(_) => "attn-lesson",
            Page::Graph => "attn-graph",
            Page::Heatmap => "attn-heatmap",
            Page::Model => "attn-model",
            Page::Analysis => "attn-analysis",
            Page::Chat => "attn-chat",
            Page::Worksheet => "attn-worksheet",
            Page::Train => "attn-train",
            Page::Playlist => "attn-playlist",
            Page::Home | Page::Explore | Page::Lessons | Page::Speed | Page::Storage => "attn-explorer",
        }
    }

    /// The names and values of that element's attributes.
    pub fn element_attributes(&self) -> Vec<(String, String)> {
        let mut attributes = self.parameters();
        attributes.retain(|(name, _)| name != "name");
        if let Page::Lesson(name) = &self.page {
            attributes.insert(0, ("name".to_owned(), name.clone()));
        }
        attributes.extend(self.overrides().map(|(name, value)| (name.to_owned(), value.to_owned())));
        attributes
    }

    /// The HTML of a custom element. Without a `site` it has no script tag, and the page must import the module.
    pub fn element(&self, site: Option<&str>) -> String {
        self.element_as(self.element_tag(), site)
    }

    /// Like `element`, for another element that takes the same attributes.
    pub fn element_as(&self, tag: &str, site: Option<&str>) -> String {
        let element_attributes = attributes(self.element_attributes().iter().map(|(name, value)| (&**name, &**value)));
        let script = site.map(script_tag).unwrap_or_default();
        format!("{script}<{tag}{element_attributes}></{tag}>")
    }

    /// The HTML of an iframe that shows the figure alone. It grows for a figure that is taller than most.
    pub fn iframe(&self, site: &str, figure_height: usize) -> String {
        let source = format!("{site}embed.html{}", self.fragment());
        let title = t!("site-name");
        let usual_height = if self.controls == Controls::none() { 760 } else { 800 };
        let height = figure_height.next_multiple_of(20).max(usual_height).to_string();
        let fixed = [
            ("width", "100%"),
            ("height", &*height),
            ("frameborder", "0"),
            ("loading", "lazy"),
            ("allow", "fullscreen; clipboard-write"),
        ];
        let all = [("src", &*source), ("title", &*title)].into_iter().chain(fixed);
        format!("<iframe{}></iframe>", attributes(all))
    }
}

fn script_tag(site: &str) -> String {
    let source = format!("{site}attention-atlas.js");
    format!("<script{}></script>\n", attributes([("type", "module"), ("src", &*source)]))
}
