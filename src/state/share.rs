//! A link, as the three things that a teacher can paste.

use super::{Link, Page};
use crate::base::markup::attributes;
use crate::t;

impl Link {
    /// `site` is the URL of the folder that holds `attention-atlas.js`.
    pub fn address(&self, site: &str) -> String {
        format!("{site}index.html{}", self.fragment())
    }

    /// Without a site, the page is taken to import the module itself.
    pub fn element(&self, site: Option<&str>) -> String {
        let (tag, name) = match &self.page {
            Page::Lesson(name) => ("attn-lesson", Some(("name", &**name))),
            Page::Graph => ("attn-graph", None),
            Page::Heatmap => ("attn-heatmap", None),
            Page::Home | Page::Explore | Page::Lessons | Page::Speed | Page::Storage => ("attn-explorer", None),
        };
        let parameters = self.parameters();
        let named = parameters.iter().map(|(name, value)| (&**name, &**value)).filter(|(name, _)| *name != "name");
        let given = attributes(name.into_iter().chain(named).chain(self.overrides()));
        let script = site.map(|site| {
            format!(
                "<script{}></script>\n",
                attributes([("type", "module"), ("src", &*format!("{site}attention-atlas.js"))])
            )
        });
        format!("{}<{tag}{given}></{tag}>", script.unwrap_or_default())
    }

    pub fn iframe(&self, site: &str) -> String {
        let source = format!("{site}embed.html{}", self.fragment());
        let title = t!("site-name");
        let frame = [
            ("width", "100%"),
            ("height", "800"),
            ("frameborder", "0"),
            ("loading", "lazy"),
            ("allow", "fullscreen; clipboard-write"),
        ];
        format!("<iframe{}></iframe>", attributes([("src", &*source), ("title", &*title)].into_iter().chain(frame)))
    }
}
