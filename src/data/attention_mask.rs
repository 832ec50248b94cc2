//! Which keys each query may attend to. The forward pass and the page both ask this one description.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The mask of one attention layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AttentionMask {
    /// Every query attends to every key, as in BERT.
    #[default]
    Full,
    /// A query attends to its own position and the earlier ones, as in GPT-2.
    Causal,
    /// A sliding window: a query attends to the keys that are fewer than `size` positions away. If the window is
    /// `causal`, it leaves out the later ones.
    Window { size: usize, causal: bool },
}

impl AttentionMask {
    pub fn causal_if(is_causal: bool) -> Self {
        if is_causal { Self::Causal } else { Self::Full }
    }

    /// Whether it hides every key that comes after the query.
    pub fn is_causal(self) -> bool {
        matches!(self, Self::Causal | Self::Window { causal: true, .. })
    }

    /// The size of its sliding window, if it has one.
    pub fn window(self) -> Option<usize> {
        if let Self::Window { size, .. } = self { Some(size) } else { None }
    }

    /// The layers' windows as files have them: 0 for a layer without one, and an empty list if no layer has one.
    pub fn window_sizes(masks: &[Self]) -> Vec<usize> {
        let sizes: Vec<usize> = masks.iter().map(|mask| mask.window().unwrap_or(0)).collect();
        if sizes.iter().any(|&size| size > 0) { sizes } else { Vec::new() }
    }

    /// The keys that one query may attend to, in a `[queries, keys]` map.
    ///
    /// The last query and the last key are the same token. So with a KV cache, where 1 new query meets 10 keys,
    /// query 0 stands at position 9.
    pub fn visible_keys(self, query: usize, queries: usize, keys: usize) -> Range<usize> {
        let after_query = (query + 1 + keys).saturating_sub(queries);
        match self {
            Self::Full => 0..keys,
            Self::Causal => 0..after_query,
            Self::Window { size, causal } => {
                let keys_ahead = if causal { 0 } else { size.saturating_sub(1) };
                after_query.saturating_sub(size)..after_query.saturating_add(keys_ahead).min(keys)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::AttentionMask::{Causal, Full, Window};

    #[test]
    fn visible_keys_follow_each_masks_definition() {
        let keys: usize = 7;
        for queries in [1, 3, 7] {
            for query in 0..queries {
                let position = keys - queries + query;
                for key in 0..keys {
                    let is_near = position.abs_diff(key) < 3;
                    let sees = |mask: super::AttentionMask| mask.visible_keys(query, queries, keys).contains(&key);
                    assert!(sees(Full));
                    assert_eq!(sees(Causal), key <= position);
                    assert_eq!(sees(Window { size: 3, causal: false }), is_near);
                    assert_eq!(sees(Window { size: 3, causal: true }), is_near && key <= position);
                }
            }
        }
    }
}
