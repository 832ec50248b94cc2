//! Giving a run its edits: checking them, fetching patches from other runs, and sharing the layers before them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::{Run, StackState};
use crate::base::error::Result;
use crate::base::strings::megabytes;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::site::Site;
use crate::ensure;
use crate::ml::inference::pass::Pass;
use crate::ml::layers::{Edit, EditValue, Patch, SiteLayout};

const MAX_EDITS: usize = 10_000;
/// Of all the activations that one run takes from others.
const MAX_PATCH_BYTES: u64 = 700_000_000;

/// Edits that take the same activation from the same run share one patch.
#[derive(PartialEq, Eq, Hash)]
struct PatchKey {
    source: *const Run,
    site: Site,
    layer: usize,
}

impl PatchKey {
    fn new(edit: &Edit<Rc<Run>>, source: &Rc<Run>) -> Self {
        Self { source: Rc::as_ptr(source), site: edit.site, layer: edit.layer }
    }
}

impl Run {
    /// The same run with these edits, which apply before the ablations that it was started with. The other runs that
    /// they name are computed as far as needed, and can be dropped afterwards.
    pub async fn with_edits(self, edits: Vec<Edit<Rc<Run>>>) -> Result<Self> {
        self.check_edits(&edits)?;
        let mut patches: HashMap<PatchKey, Patch> = HashMap::new();
        let mut resolved = Vec::new();
        for edit in &edits {
            let &Edit { site, layer, head, position, .. } = edit;
            let value = match &edit.value {
                EditValue::Zero => EditValue::Zero,
                EditValue::Mean => EditValue::Mean,
                EditValue::EachHead(patch) => EditValue::EachHead(patch.clone()),
                EditValue::Rule(rule) => EditValue::Rule(*rule),
                EditValue::From(source) => {
                    let key = PatchKey::new(edit, source);
                    let patch = match patches.get(&key) {
                        Some(patch) => patch.clone(),
                        None => Patch(Rc::new(source.activation_on_backend(site, SelfAttention, layer).await?)),
                    };
                    patches.insert(key, patch.clone());
                    EditValue::From(patch)
                }
            };
            resolved.push(Edit { site, layer, head, position, value });
        }
        resolved.extend(self.edits.iter().cloned());
        Ok(self.branch(resolved))
    }

    /// Lets a run with edits restart from its first edited layer, by taking the layers before that from whichever of
    /// these runs has the same input and has computed most of them. Call it before this run computes anything.
    pub fn share_layers_with<'a>(&self, others: impl Iterator<Item = &'a Run>) {
        if self.edits.is_empty() {
            return;
        }
        let shared_blocks = |other: &&Run| Some(other.main.pass.borrow().as_ref()?.blocks_shared_with(&self.edits));
        let Some(best) = others.filter(|other| self.has_same_input(other)).max_by_key(shared_blocks) else { return };
        self.main.pass.replace(best.main.pass.borrow().as_ref().map(|pass| pass.branch(self.edits.clone())));
        self.vision.pass.replace(best.vision_pass());
        self.image.replace(best.image.borrow().clone());
    }

    /// The same input with other edits. It shares this run's layers up to the first whose edits differ.
    pub(super) fn branch(&self, edits: Vec<Edit<Patch>>) -> Self {
        let edits: Rc<[_]> = edits.into();
        let pass = self.main.pass.borrow().as_ref().map(|pass| pass.branch(edits.clone()));
        Self {
            model: self.model.clone(),
            pause: self.pause.clone(),
            edits,
            main: StackState { text: self.main.text.clone(), pass: pass.into() },
            // Every layer of a decoder reads the encoder's output, so none of them can be shared.
            decoder: StackState { text: self.decoder.text.clone(), pass: RefCell::default() },
            vision: StackState { pass: self.vision_pass().into(), ..StackState::default() },
            image: self.image.clone(),
            turns: self.turns.clone(),
            ..*self
        }
    }

    /// No edit reaches a vision encoder, so all of its pass can be shared.
    fn vision_pass(&self) -> Option<Pass> {
        self.vision.pass.borrow().as_ref().map(|pass| pass.branch(Rc::default()))
    }

    /// Checks that the model has the edit's layer, head and position.
    pub(super) fn check_edit_target<Source>(&self, edit: &Edit<Source>) -> Result<()> {
        let attention = &self.model.network.stack.blocks[self.attention_block(SelfAttention, edit.layer)?].attention;
        if let Some(head) = edit.head {
            ensure!(edit.site.has_heads(), Input, "error-site-without-heads", site = edit.site.name());
            let heads = SiteLayout::heads_at(edit.site, attention.heads, attention.kv_heads);
            // A model with fewer KV heads than query heads needs a message that tells the two apart.
            let is_shared = heads < attention.heads;
            ensure!(head < heads || !is_shared, Input, "error-no-such-kv-head", head = head, last = heads - 1);
            ensure!(head < heads, Input, "error-no-such-head", head = head, last = heads - 1);
        }
        match edit.position {
            Some(position) => self.check_position(SelfAttention, position),
            None => Ok(()),
        }
    }

    /// Checks all of them before any other run is computed.
    fn check_edits(&self, edits: &[Edit<Rc<Run>>]) -> Result<()> {
        ensure!(edits.len() <= MAX_EDITS, Limit, "error-too-many-run-edits", count = edits.len(), most = MAX_EDITS);
        let mut patch_bytes = HashMap::new();
        for edit in edits {
            self.check_edit_target(edit)?;
            if let EditValue::From(source) = &edit.value {
                ensure!(Rc::ptr_eq(&source.model, &self.model), Input, "error-patch-other-model");
                let own = self.positions(SelfAttention);
                let other = source.positions(SelfAttention);
                ensure!(own == other, Input, "error-patch-other-length", own = own, other = other);
                patch_bytes.insert(PatchKey::new(edit, source), self.site_bytes(edit.site));
            }
        }
        let bytes: u64 = patch_bytes.values().sum();
        let most = megabytes(MAX_PATCH_BYTES);
        ensure!(bytes <= MAX_PATCH_BYTES, Limit, "error-patches-too-large", size = megabytes(bytes), most = most);
        Ok(())
    }

    fn has_same_input(&self, other: &Run) -> bool {
        Rc::ptr_eq(&self.model, &other.model)
            && self.grid == other.grid
            && self.pixel_hash() == other.pixel_hash()
            && self.token_keys() == other.token_keys()
    }
}
