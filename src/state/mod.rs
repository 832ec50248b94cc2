//! Plain state with one reducer. Links, element attributes and controls all drive it.

mod explorer;
mod named;
mod parameters;
mod pin;
mod progress;
mod route;
mod settings;
mod share;
mod usage;

pub use self::explorer::{
    BUILTIN, ExplorerAction, ExplorerState, FILE_PREFIX, FOLDER_PREFIX, MAX_GENERATED_TOKENS, MAX_TEMPERATURE,
    SecondRun, View, Weighting,
};
pub use self::named::{Named, Theme, switch};
pub use self::parameters::{head_names, unreadable};
pub use self::pin::carry_pin;
pub use self::progress::CourseProgress;
pub use self::route::{Link, Page};
pub use self::settings::{Settings, SettingsPatch, change, is_setting, reset};
pub use self::usage::SettingsUsage;
