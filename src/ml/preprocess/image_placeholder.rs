//! The tokens that hold an image's place in a text, as Idefics3's processor writes them for a single tile.

use crate::base::error::Result;
use crate::ensure;

const PLACEHOLDER: &str = "<image>";
const AROUND_IMAGE: &str = "<fake_token_around_image>";
const WHOLE_IMAGE: &str = "<global-img>";

#[derive(Clone, Copy)]
pub struct ImagePlaceholder {
    /// How many tokens an image becomes.
    pub image_tokens: usize,
}

impl ImagePlaceholder {
    /// Replaces `<image>` by that many of them, between their markers. There must be one just if there is an image.
    pub fn expand(self, text: &str, has_image: bool) -> Result<String> {
        let count = text.matches(PLACEHOLDER).count();
        ensure!(count == usize::from(has_image), Input, "error-image-placeholders", count = count);
        let tokens = PLACEHOLDER.repeat(self.image_tokens);
        Ok(text.replace(PLACEHOLDER, &format!("{AROUND_IMAGE}{WHOLE_IMAGE}{tokens}{AROUND_IMAGE}")))
    }

    /// The same for a plain text, which has its image at the start unless it gives it a place.
    pub fn expand_in_plain_text(self, text: &str, has_image: bool) -> Result<String> {
        let start = if has_image && !text.contains(PLACEHOLDER) { PLACEHOLDER } else { "" };
        self.expand(&format!("{start}{text}"), has_image)
    }
}
