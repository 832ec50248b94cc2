//! Converts between the URL's fragment, such as `#/explore?v=1&layer=3`, and a page with its state.

use std::rc::Rc;

use super::choices::Theme;
use super::controls::Controls;
use super::explorer::ExplorerState;
use super::named::Named;
use super::parameters::unreadable_notice;
use super::settings::{Settings, change, reset};
use super::usage::is_hidden_prompt;
use crate::base::strings::{Language, Message, excerpt};
use crate::data::worksheet::Quantity;
use crate::message;

/// Raise this only with a migration from every earlier version.
const FORMAT_VERSION: u32 = 1;

/// A page of the site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Page {
    Home,
    Explore,
    Heatmap,
    Graph,
    Model,
    Analysis,
    Chat,
    Worksheet,
    Train,
    Lessons,
    Playlist,
    Speed,
    Storage,
    /// The lesson with this name.
    Lesson(String),
}

impl Page {
    pub fn has_figure(&self) -> bool {
        !matches!(self, Self::Home | Self::Lessons | Self::Speed | Self::Storage)
    }
}

/// Everything that a URL's fragment says.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub page: Page,
    pub explorer: ExplorerState,
    /// The state of any page with a figure, other than the explorer, and the course map's route.
    pub settings: Rc<Settings>,
    pub controls: Controls,
    /// A theme that overrides the reader's own choice.
    pub theme: Option<Theme>,
    /// A language that overrides the reader's own choice.
    pub language: Option<Language>,
    /// A notice for each part of the link that could not be read. The rest still opens.
    pub notices: Vec<Message>,
}

impl Link {
    pub fn to_explorer(explorer: ExplorerState) -> Self {
        Self {
            page: Page::Explore,
            explorer,
            settings: Rc::default(),
            controls: Controls::default(),
            theme: None,
            language: None,
            notices: Vec::new(),
        }
    }

    pub fn to_page(page: Page, settings: Rc<Settings>) -> Self {
        Self { page, settings, ..Self::to_explorer(ExplorerState::default()) }
    }

    /// Reads a fragment, with or without its `#`. This never fails: problems become `notices`.
    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
        // The opening head was chosen for the default model and text, so it does not apply to any other.
        let has_own_input = parameters.iter().any(|(name, _)| matches!(&**name, "model" | "text"));
        let explorer = if has_own_input { ExplorerState::default() } else { ExplorerState::opening() };
        let mut link = Self::to_explorer(explorer);

        match path.trim_matches('/') {
            "explore" => {}
            "" => link.page = Page::Home,
            "heatmap" => link.page = Page::Heatmap,
            "graph" => link.page = Page::Graph,
            "model" => link.page = Page::Model,
            "analyse" | "analyze" => link.page = Page::Analysis,
            "chat" => link.page = Page::Chat,
            "worksheet" => link.page = Page::Worksheet,
            "train" => link.page = Page::Train,
            "playlist" => link.page = Page::Playlist,
            "bench" => link.page = Page::Speed,
            "storage" => link.page = Page::Storage,
            "learn" => link.page = Page::Lessons,
            path if path.starts_with("learn/") => link.page = Page::Lesson(path["learn/".len()..].to_lowercase()),
            unknown => {
                link.page = Page::Home;
                link.notices.push(message!("notice-no-page", path = excerpt(unknown)));
            }
        }
        let has_keys = parameters.iter().any(|(name, _)| name == "k");
        for (index, (name, value)) in parameters.iter().enumerate() {
            let problem = match &**name {
                // A worksheet's `v` is its matrix V, unless it is a whole number that comes first or has no K with it.
                "v" if link.page == Page::Worksheet && (value.parse::<u32>().is_err() || (index > 0 && has_keys)) => {
                    Rc::make_mut(&mut link.settings).apply(vec![change(Quantity::V.setting(), value)]);
                    None
                }
                "v" => match value.parse::<u32>() {
                    Ok(1..=FORMAT_VERSION) => None,
                    Ok(1..) => Some(message!("notice-newer-link")),
                    _ => Some(unreadable_notice(name, value)),
                },
                "controls" => {
                    link.controls = Controls::parse(value);
                    None
                }
                "theme" => {
                    link.theme = Theme::from_name(value);
                    link.theme.is_none().then(|| unreadable_notice(name, value))
                }
                "lang" => {
                    link.language = Language::from_tag(value);
                    link.language.is_none().then(|| unreadable_notice(name, value))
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

    /// The state of the link's page, as the names and values of attributes.
    pub fn parameters(&self) -> Vec<(String, String)> {
        match self.page {
            Page::Home | Page::Speed | Page::Storage => Vec::new(),
            Page::Explore => {
                self.explorer.parameters().into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
            }
            _ => {
                // As in the explorer, a link never agrees to a download for its reader, and has no text beside a photo
                // unless that text is a question about it.
                let has = |name| self.settings.get(name).is_some();
                let is_shared = |(name, _): &(&str, &str)| match *name {
                    _ if self.page == Page::Analysis && is_hidden_prompt(&self.settings, name) => false,
                    "text" => self.page != Page::Model || !has("image") || has("chat"),
                    "autoload" => !matches!(self.page, Page::Model | Page::Analysis | Page::Chat),
                    _ => true,
                };
                let is_matrix_v = |name| self.page == Page::Worksheet && name == Quantity::V.setting();
                let parameter =
                    |(name, value): (_, &str)| (if is_matrix_v(name) { "v" } else { name }.into(), value.into());
                self.settings.iter().filter(is_shared).map(parameter).collect()
            }
        }
    }

    /// The same figure with all its controls, and if it is a lesson's, with its text.
    pub fn with_everything(&self) -> Self {
        let mut link = Self { controls: Controls::default(), ..self.clone() };
        Rc::make_mut(&mut link.settings).apply(vec![reset("prose")]);
        link
    }

    /// The parameters for the controls, the theme and the language, if the link sets them.
    pub fn overrides(&self) -> impl Iterator<Item = (&str, &str)> {
        let theme = self.theme.map(|theme| ("theme", theme.name()));
        let language = self.language.map(|language| ("lang", language.tag()));
        let controls = self.controls.value().map(|names| ("controls", names));
        [controls, theme, language].into_iter().flatten()
    }

    /// Writes the fragment that `parse` reads, with its `#`.
    pub fn fragment(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let parameters = self.parameters();
        let path = match &self.page {
            Page::Home => "#/".to_owned(),
            Page::Explore => "#/explore".to_owned(),
            Page::Heatmap => "#/heatmap".to_owned(),
            Page::Graph => "#/graph".to_owned(),
            Page::Model => "#/model".to_owned(),
            Page::Analysis => "#/analyse".to_owned(),
            Page::Chat => "#/chat".to_owned(),
            Page::Worksheet => "#/worksheet".to_owned(),
            Page::Train => "#/train".to_owned(),
            Page::Playlist => "#/playlist".to_owned(),
            Page::Speed => "#/bench".to_owned(),
            Page::Storage => "#/storage".to_owned(),
            Page::Lessons => "#/learn".to_owned(),
            Page::Lesson(name) => format!("#/learn/{name}"),
        };
        if !parameters.is_empty() {
            query.append_pair("v", &FORMAT_VERSION.to_string()).extend_pairs(parameters);
        }
        let query = query.extend_pairs(self.overrides()).finish();
        if query.is_empty() {
            return path;
        }
        // A slash is safe here, and keeps a model's id readable. A plus is not read as a space everywhere.
        format!("{path}?{}", query.replace("%2F", "/").replace('+', "%20"))
    }
}
