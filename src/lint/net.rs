//! Places that a declared net hides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use crate::base::{At, Diagnostic};
use crate::puzzle::Outline;

impl Case<'_> {
    pub(super) fn hidden_places(&self) -> Option<Diagnostic> {
        let (net, name) = (self.draft.puzzle.declared_net(), |own| self.layout.sticker_name(own));
        let shown =
            FxHashSet::from_iter(net.iter().flat_map(|own| self.layout.whole_place(own.sticker)));
        let mut moved = self.turns.iter().flat_map(|turn| turn.permutation.moved());
        let missing = moved.find(|own| !shown.is_empty() && !shown.contains(own));
        let mut shapes = FxHashMap::default();
        let covering = |Outline { sticker, corners }: &Outline| {
            let mut key = Vec::from_iter(corners.iter().map(|corner| corner.map(f64::to_bits)));
            key.sort_unstable();
            let other = shapes.insert(key, *sticker)?;
            // A centre's twists may share its shape.
            let is_same = self.layout.whole_place(other).any(|own| own == *sticker);
            (!is_same)
                .then(|| format!("the net gives {} the shape of {}", name(*sticker), name(other)))
        };
        let message = missing.map(|own| format!("the net has no shape for {}", name(own)));
        let message = message.or_else(|| net.iter().find_map(covering))?;
        Some(Diagnostic::warning(message).at(&self.draft.span))
    }
}
