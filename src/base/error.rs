//! The one error type. JavaScript sees it as `AtlasError`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::strings::Message;

/// What kind of failure an error is. The API reports it as `AtlasError.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Code {
    Input,
    Limit,
    Unsupported,
    Network,
    Backend,
    Aborted,
}

/// An error whose message names the cause and the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    pub message: Message,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}

/// Builds an `Error` from a code and a Fluent message: `error!(Input, "key", name = value, …)`.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)*) => {
        $crate::base::error::Error { code: $crate::base::error::Code::$code, message: $crate::message!($($message)*) }
    };
}

/// Returns an `error!` unless a condition holds: `ensure!(condition, Input, "key", name = value, …)`.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($($error)*));
        }
    };
}
