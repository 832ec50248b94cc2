//! The URL's fragment.

use std::rc::Rc;

use super::explorer::ExplorerState;
use super::named::{Named, Theme};
use super::parameters::unreadable;
use super::settings::Settings;
use crate::base::strings::{Language, Message, excerpt};
use crate::message;

/// Raise this only with a migration from every earlier version.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Page {
    Home,
    Explore,
    Heatmap,
    Graph,
    Lessons,
    Speed,
    Storage,
    /// By name.
    Lesson(String),
}

impl Page {
    pub fn has_figure(&self) -> bool {
        !matches!(self, Self::Home | Self::Lessons | Self::Speed | Self::Storage)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub page: Page,
    pub explorer: ExplorerState,
    /// Of the graph page, or of a lesson.
    pub settings: Rc<Settings>,
    /// Overrides the reader's own choice.
    pub theme: Option<Theme>,
    /// So does this.
    pub language: Option<Language>,
    /// What could not be read. The rest still opens.
    pub notices: Vec<Message>,
}

impl Link {
    pub fn to_explorer(explorer: ExplorerState) -> Self {
        Self {
            page: Page::Explore,
            explorer,
            settings: Rc::default(),
            theme: None,
            language: None,
            notices: Vec::new(),
        }
    }

    pub fn to_page(page: Page, settings: Rc<Settings>) -> Self {
        Self { page, settings, ..Self::to_explorer(ExplorerState::default()) }
    }

    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
        let names_content = parameters.iter().any(|(name, _)| matches!(&**name, "model" | "text"));
        let mut link =
            Self::to_explorer(if names_content { ExplorerState::default() } else { ExplorerState::opening() });

        match path.trim_matches('/') {
            "explore" => {}
            "" => link.page = Page::Home,
            "heatmap" => link.page = Page::Heatmap,
            "graph" => link.page = Page::Graph,
            "bench" => link.page = Page::Speed,
            "storage" => link.page = Page::Storage,
            "learn" => link.page = Page::Lessons,
            path if path.starts_with("learn/") => link.page = Page::Lesson(path["learn/".len()..].to_lowercase()),
            unknown => {
                link.page = Page::Home;
                link.notices.push(message!("notice-no-page", path = excerpt(unknown)));
            }
        }
        for (name, value) in &parameters {
            let problem = match &**name {
                "v" => match value.parse::<u32>() {
                    Ok(1..=FORMAT_VERSION) => None,
                    Ok(1..) => Some(message!("notice-newer-link")),
                    _ => Some(unreadable(name, value)),
                },
                "theme" => {
                    link.theme = Theme::named(value);
                    link.theme.is_none().then(|| unreadable(name, value))
                }
                "lang" => {
                    link.language = Language::of(value);
                    link.language.is_none().then(|| unreadable(name, value))
                }
                _ if link.page == Page::Explore => link.explorer.set(name, Some(value)).err(),
                _ => {
                    Rc::make_mut(&mut link.settings).apply(vec![(name.to_string(), Some(value.to_string()))]);
                    None
                }
            };
            link.notices.extend(problem);
        }
        link
    }

    /// Its page's state, under the attributes' names.
    pub fn parameters(&self) -> Vec<(String, String)> {
        match self.page {
            _ if !self.page.has_figure() => Vec::new(),
            Page::Explore => {
                self.explorer.parameters().into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
            }
            _ => self.settings.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        }
    }

    /// What it says of the reader's own choices.
    pub fn overrides(&self) -> impl Iterator<Item = (&str, &str)> {
        self.theme
            .map(|theme| ("theme", theme.name()))
            .into_iter()
            .chain(self.language.map(|language| ("lang", language.tag())))
    }

    pub fn fragment(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let parameters = self.parameters();
        let path = match &self.page {
            Page::Home => "#/".to_owned(),
            Page::Explore => "#/explore".to_owned(),
            Page::Heatmap => "#/heatmap".to_owned(),
            Page::Graph => "#/graph".to_owned(),
            Page::Speed => "#/bench".to_owned(),
            Page::Storage => "#/storage".to_owned(),
            Page::Lessons => "#/learn".to_owned(),
            Page::Lesson(name) => format!("#/learn/{name}"),
        };
        if !parameters.is_empty() {
            query.append_pair("v", &FORMAT_VERSION.to_string()).extend_pairs(parameters);
        }
        match query.extend_pairs(self.overrides()).finish() {
            query if query.is_empty() => path,
            // A slash is safe here, and keeps a model's id readable. A plus is not read as a space everywhere.
            query => format!("{path}?{}", query.replace("%2F", "/").replace('+', "%20")),
        }
    }
}
