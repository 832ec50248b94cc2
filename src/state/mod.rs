//! Plain state with one reducer. Links, element attributes and controls all drive it.

mod choices;
mod controls;
mod explorer;
mod link;
mod named;
mod parameters;
mod pin;
mod playlist;
mod progress;
mod settings;
mod snippets;
mod usage;

pub use self::choices::{Theme, View, Weighting};
pub use self::controls::{BAR_CONTROLS, Controls};
pub use self::explorer::{
    BUILTIN, ExplorerAction, ExplorerState, FILE_PREFIX, FOLDER_PREFIX, MAX_GENERATED_TOKENS, MAX_TEMPERATURE,
    SecondRun,
};
pub use self::link::{Link, Page};
pub use self::named::{Named, parse_switch};
pub use self::parameters::{head_names, index_list, parse_heads, unreadable_notice};
pub use self::pin::carry_pin;
pub use self::playlist::{MAX_SLIDES, Playlist, Slide};
pub use self::progress::CourseProgress;
pub use self::settings::{ENVIRONMENT_SETTINGS, Settings, SettingsPatch, change, is_setting, reset};
pub use self::usage::SettingsUsage;
