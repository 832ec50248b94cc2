//! Writes a link in the three forms that can be shared: a URL, a custom element and an iframe.

use super::link::{Link, Page};
use crate::base::markup::attributes;
use crate::t;

impl Link {
    /// The link's full URL. `site` is the URL of the folder that holds `attention-atlas.js`.
    pub fn url(&self, site: &str) -> String {
        format!("{site}index.html{}", self.fragment())
    }

    /// The HTML of a custom element. Without a `site` it has no script tag, and the page must import the module.
    pub fn element(&self, site: Option<&str>) -> String {
        let (tag, name) = match &self.page {
            Page::Lesson(name) => ("attn-lesson", Some(("name", &**name))),
            Page::Graph => ("attn-graph", None),
            Page::Heatmap => ("attn-heatmap", None),
            Page::Home | Page::Explore | Page::Lessons | Page::Speed | Page::Storage => ("attn-explorer", None),
        };
        let parameters = self.parameters();
        let settings = parameters.iter().map(|(name, value)| (&**name, &**value)).filter(|(name, _)| *name != "name");
        let element_attributes = attributes(name.into_iter().chain(settings).chain(self.overrides()));
        let script = site.map(script_tag).unwrap_or_default();
        format!("{script}<{tag}{element_attributes}></{tag}>")
    }

    /// The HTML of an iframe that shows the figure alone.
    pub fn iframe(&self, site: &str) -> String {
        let source = format!("{site}embed.html{}", self.fragment());
        let title = t!("site-name");
        let fixed = [
            ("width", "100%"),
            ("height", "800"),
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
