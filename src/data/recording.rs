//! What a recorded figure holds beside its maps. `docs/embedding.md` describes the file.

use super::head_id::HeadId;
use super::prediction::Detection;

/// The field that marks a JSON file as a recording. Its value is the format's version.
pub const MARKER_FIELD: &str = "attentionAtlasRecording";
/// Raise this only with a reader for every earlier version.
pub const FORMAT_VERSION: u32 = 1;

pub struct Recording {
    /// The explorer's settings when the figure was recorded. They give its opening view, and what to run live.
    pub settings: Vec<(String, Option<String>)>,
    /// The heads that have maps, in the model's order.
    pub heads: Vec<HeadId>,
    /// The photo as a JPEG file, if the model read one.
    pub photo: Option<Vec<u8>>,
    /// The objects that a detector found in the photo.
    pub detections: Vec<Detection>,
}

impl Recording {
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| known == name)?.1.as_deref()
    }
}
