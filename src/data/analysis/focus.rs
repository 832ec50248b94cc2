//! The selection that all views of a map share, and the attention links that it picks out.

use super::masked_matrix::MaskedMatrix;
use crate::base::sort::StableSort;

/// The share of the weight that the drawn links must account for.
const LINK_COVERAGE: f32 = 0.9;
/// A flat row of many keys would need a link to nearly every one. The legend counts those that are left out.
const MAX_DRAWN_LINKS: usize = 512;

/// Whether the token in focus, the subject, is read as a query or as a key. The tokens on the other side are its
/// partners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The subject is a query: a row.
    LooksAt,
    /// The subject is a key: a column.
    LookedAtBy,
}

impl Direction {
    /// Turns `(query, key)` into `(subject, partner)`, and back.
    pub fn order<T>(self, first: T, second: T) -> (T, T) {
        match self {
            Self::LooksAt => (first, second),
            Self::LookedAtBy => (second, first),
        }
    }
}

/// What the reader has pointed at: a cell, a row, a column or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub query: Option<usize>,
    pub key: Option<usize>,
}

impl Selection {
    pub fn cell(query: usize, key: usize) -> Self {
        Self { query: Some(query), key: Some(key) }
    }

    pub fn subject(direction: Direction, subject: usize) -> Self {
        let (query, key) = direction.order(Some(subject), None);
        Self { query, key }
    }
}

/// The weight between the subject and one partner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttentionLink {
    pub partner: usize,
    pub weight: f32,
}

/// A selection with its gaps filled, so that there is always a cell to talk about.
#[derive(Clone, Debug, PartialEq)]
pub struct Focus {
    pub direction: Direction,
    pub subject: usize,
    pub partner: usize,
    /// The subject's unmasked links, strongest first.
    pub links: Vec<AttentionLink>,
}

impl Focus {
    /// Fills the selection's gaps with `resting_subject` and its strongest partner. With no map there are no links.
    pub fn new(map: Option<&MaskedMatrix>, selection: Selection, direction: Direction, resting_subject: usize) -> Self {
        let (subject, partner) = direction.order(selection.query, selection.key);
        let subject = subject.unwrap_or(resting_subject);
        let links = map.map_or(Vec::new(), |map| links(map, direction, subject));
        let partner = partner.or(links.first().map(|link| link.partner)).unwrap_or(0);
        Self { direction, subject, partner, links }
    }

    /// The `(query, key)` of the cell in focus.
    pub fn cell(&self) -> (usize, usize) {
        self.direction.order(self.subject, self.partner)
    }

    /// The selection of the cell between the subject and another partner.
    pub fn with_partner(&self, partner: usize) -> Selection {
        let (query, key) = self.direction.order(self.subject, partner);
        Selection::cell(query, key)
    }

    pub fn total(&self) -> f32 {
        self.links.iter().map(|link| link.weight).sum()
    }

    /// The fewest links that hold `LINK_COVERAGE` of the weight, up to `MAX_DRAWN_LINKS`, and the chosen partner's.
    pub fn strongest_links(&self) -> Vec<AttentionLink> {
        let mut missing = LINK_COVERAGE * self.total();
        let needed = self.links.iter().enumerate().filter(|&(rank, link)| {
            let is_needed = missing > 0.0 && rank < MAX_DRAWN_LINKS;
            missing -= link.weight;
            is_needed || link.partner == self.partner
        });
        needed.map(|(_, link)| *link).collect()
    }
}

/// A subject's unmasked links, strongest first.
pub fn links(map: &MaskedMatrix, direction: Direction, subject: usize) -> Vec<AttentionLink> {
    let (_, partners) = direction.order(map.rows, map.columns);
    let links = (0..partners).filter_map(|partner| {
        let (query, key) = direction.order(subject, partner);
        Some(AttentionLink { partner, weight: map.get(query, key)? })
    });
    let mut links: Vec<_> = links.collect();
    links.stable_sort_by(|a, b| b.weight.total_cmp(&a.weight));
    links
}
