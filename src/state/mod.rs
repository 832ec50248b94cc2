//! Plain state with one reducer. Links, element attributes and controls all drive it.

mod choices;
mod explorer;
mod link;
mod named;
mod parameters;
mod pin;
mod progress;
mod settings;
mod snippets;
mod usage;

pub use self::choices::{Theme, View, Weighting};
pub use self::explorer::{
    BUILTIN, ExplorerAction, ExplorerState, FILE_PREFIX, FOLDER_PREFIX, MAX_GENERATED_TOKENS, MAX_TEMPERATURE,
    SecondRun,
};
pub use self::link::{Link, Page};
pub use self::named::{Named, parse_switch};
pub use self::parameters::{head_names, unreadable_notice};
pub use self::pin::carry_pin;
pub use self::progress::CourseProgress;
pub use self::settings::{Settings, SettingsPatch, change, is_setting, reset};
pub use self::usage::SettingsUsage;
