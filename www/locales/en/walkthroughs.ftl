# The walkthroughs' steps on trained networks, their opening lesson and their playlist.

example-masked-passage = The lighthouse stood at the end of a long stone pier. Every evening the keeper climbed its hundred steps, trimmed the wick and polished the great lens. Ships that passed in the night never saw the [MASK], but they trusted the light.
passage-label = Passage
passage-model = Model
tile-nats = Loss, in nats (lower is better)
loss-intact = Intact model
tile-edges-left = Layer { $layer }, head { $head }: the first { $count } tokens’ edges
sides-edge-layer = Layer { $layer } as a list of { $edges } edges and as matrices
cut-one-edge = Cut one edge from the list
window-alone = Window alone
window-with-first = Window and first token
tile-mean-map = The intact model’s mean map, and what the window keeps
tile-rule-map = { $rule }: layer { $layer }, head { $head }

## Convolutions fitted to heads

fit-test-text = Tested on
fit-fitting-text = Fitted on
fit-measure = What the map of heads shows
fit-explained = Explained
fit-loss-change = Change in loss
fit-replaced = Heads replaced
fit-curve = Best explained first
tile-explained = R² of each head’s convolution. Layers go down, and heads across
tile-loss-change = Change in loss when that head alone is replaced. Layers go down, and heads across
tile-fitted = Its convolution
fit-caption = The convolution explains { $share } of this head.
fit-caption-loss = In the head’s place, it changes the loss by { $change }.
fit-caption-intact = With no head replaced, the loss is { $loss }.
fit-caption-replaced = With the best { $count } replaced, the loss is { $loss }.
fit-caption-predicts = The model predicts { $label }.
fit-measuring = Measuring the heads one by one: { $done } of { $total } are done.

## One matrix, four networks

mixing-network = Network
mixing-depends = A weight depends on
mixing-weights = Weights here
mixing-cost = Work for n tokens
mixing-erase = Erase the chosen word
tile-wires = The same weights, as wires
wires-in = Input
wires-out = Output
mixing-cnn = CNN
mixing-cnn-depends = The offset alone (hand-set here)
mixing-cnn-cost = n × kernel size
mixing-gnn = GNN
mixing-gnn-depends = The two words, if an edge joins them
mixing-gnn-cost = n × edges per node
mixing-rnn = RNN
mixing-rnn-depends = The two words, through a fixed-size state
mixing-rnn-cost = n × state size
mixing-full = Attention
mixing-full-depends = The two words, wherever they are
mixing-full-cost = n × n

## The playlist

lecture-link = Present them as a 20-minute lecture.
lecture-overview = A Transformer is three other networks
lecture-cnn = Part 1: attention as a CNN
lecture-gnn = Part 2: attention as a GNN
lecture-rnn = Part 3: attention as an RNN
lecture-train = Train all four: which of them can learn to reverse?
