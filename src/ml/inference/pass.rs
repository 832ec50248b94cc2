//! Some tokens on their way through one stack. This is the forward pass.

use std::rc::Rc;

use crate::data::patch_grid::PatchGrid;
use crate::ml::backend::{Backend, Heads, Matrix};
use crate::ml::layers::{AttentionType, Gaze, Seen, Setting, Source, Stack};

#[derive(Clone)]
pub struct Pass {
    stack: Rc<Stack>,
    setting: Setting,
    /// `(block, head)`: that head's output is zeroed.
    silenced: Vec<(usize, usize)>,
    /// `[tokens, width]` going into each block so far, and at the end the last block's output.
    streams: Vec<Matrix>,
    /// For each block, the keys and values that came before these tokens. Empty if none did.
    earlier: Vec<Seen>,
    /// For each block so far, those that it read. Kept only where more tokens can follow.
    seen: Vec<Seen>,
    /// With those, so that a map can be made again with no projection.
    queries: Vec<Heads>,
    /// Kept for one block only: it is large, and cheap to make again from that block's stream.
    latest_gaze: Option<(usize, Gaze)>,
}

impl Pass {
    pub fn new(
        backend: &dyn Backend,
        stack: &Rc<Stack>,
        x: Matrix,
        grid: Option<PatchGrid>,
        source: Option<Source>,
        silenced: Vec<(usize, usize)>,
    ) -> Self {
        let setting = Setting { placed: stack.positions.place(backend, 0..x.rows, grid), source };
        let (earlier, seen, queries, latest_gaze) = Default::default();
        Self { stack: stack.clone(), setting, silenced, streams: vec![x], earlier, seen, queries, latest_gaze }
    }

    /// How many blocks it has been through.
    pub fn depth(&self) -> usize {
        self.streams.len() - 1
    }

    pub fn latest(&self) -> &Matrix {
        &self.streams[self.depth()]
    }

    /// What went into a block that it has reached.
    pub fn stream(&self, block: usize) -> &Matrix {
        &self.streams[block]
    }

    /// Goes through the next block.
    pub fn advance(&mut self, backend: &dyn Backend) {
        let depth = self.depth();
        let stack = self.stack.clone();
        let block = &stack.blocks[depth];
        let gaze = self.gaze(backend, depth);
        let v = self.values(backend, depth, &gaze);
        let silenced = self.silenced.iter().filter(|(block, _)| *block == depth).map(|&(_, head)| head);
        let attended = block.attention.mix(backend, &gaze, &v, &silenced.collect::<Vec<_>>());
        self.streams.push(block.after_attention(backend, self.latest(), &attended));
        if stack.blocks[0].attention.sees == AttentionType::Past {
            self.seen.push(Seen { k: gaze.k, v });
            self.queries.push(gaze.q);
        }
    }

    /// Of a block that it has reached.
    pub fn gaze(&mut self, backend: &dyn Backend, index: usize) -> Gaze {
        self.latest_gaze.take_if(|(kept, _)| *kept != index);
        let (_, gaze) = self.latest_gaze.get_or_insert_with(|| {
            let block = &self.stack.blocks[index];
            if let Some((q, seen)) = self.queries.get(index).zip(self.seen.get(index)) {
                return (index, block.attention.look_again(backend, q, seen, &self.setting.placed));
            }
            let x = block.before_attention(backend, &self.streams[index]);
            (index, block.attention.look(backend, x, &self.setting, self.earlier.get(index)))
        });
        gaze.clone()
    }

    pub fn values(&self, backend: &dyn Backend, index: usize, gaze: &Gaze) -> Heads {
        self.stack.blocks[index].attention.values(backend, gaze, self.earlier.get(index))
    }

    /// A finished encoder's output, as its decoder reads it.
    pub fn source(&self, backend: &dyn Backend, output: Matrix) -> Source {
        self.setting.placed.source(backend, output)
    }

    /// A pass for the tokens `x` that follow a finished one. It reads this one's keys and values, and repeats no work.
    pub fn following(&self, backend: &dyn Backend, x: Matrix) -> Self {
        let first = self.latest().rows;
        let placed = self.stack.positions.place(backend, first..first + x.rows, None);
        Self {
            stack: self.stack.clone(),
            setting: Setting { placed, source: self.setting.source.clone() },
            silenced: self.silenced.clone(),
            streams: vec![x],
            earlier: self.seen.clone(),
            seen: Vec::new(),
            queries: Vec::new(),
            latest_gaze: None,
        }
    }

    /// The same tokens with other heads silenced. It shares the blocks before the first that differs.
    pub fn branch(&self, silenced: Vec<(usize, usize)>) -> Self {
        let differing = silenced
            .iter()
            .chain(&self.silenced)
            .filter(|head| silenced.contains(head) != self.silenced.contains(head));
        let depth = differing.map(|&(block, _)| block).fold(self.depth(), usize::min);
        let mut branch = Self { silenced, ..self.without_gaze() };
        branch.streams.truncate(depth + 1);
        branch.seen.truncate(depth);
        branch.queries.truncate(depth);
        branch
    }

    /// A copy, which shares all its numbers.
    pub fn without_gaze(&self) -> Self {
        Self { latest_gaze: None, ..self.clone() }
    }

    /// Takes in a finished pass from `following`.
    pub fn append(&mut self, backend: &dyn Backend, following: Self) {
        for (stream, more) in self.streams.iter_mut().zip(following.streams) {
            *stream = backend.stack(&[stream.clone(), more]);
        }
        for (q, more) in self.queries.iter_mut().zip(following.queries) {
            q.matrix = backend.stack(&[q.matrix.clone(), more.matrix]);
        }
        self.seen = following.seen;
        self.place_again(backend);
    }

    /// Forgets all but the first tokens. A decoder's earlier tokens never saw the later ones, so nothing else changes.
    pub fn truncate(&mut self, backend: &dyn Backend, tokens: usize) {
        if tokens == self.latest().rows {
            return;
        }
        let own = self
            .seen
            .iter_mut()
            .zip(&self.stack.blocks)
            .filter(|(_, block)| block.attention.sees == AttentionType::Past);
        for matrix in own
            .flat_map(|(Seen { k, v }, _)| [&mut k.matrix, &mut v.matrix])
            .chain(self.queries.iter_mut().map(|q| &mut q.matrix))
            .chain(&mut self.streams)
        {
            *matrix = backend.rows(matrix, 0..tokens);
        }
        self.place_again(backend);
    }

    fn place_again(&mut self, backend: &dyn Backend) {
        self.setting.placed = self.stack.positions.place(backend, 0..self.latest().rows, None);
        self.latest_gaze = None;
    }
}
