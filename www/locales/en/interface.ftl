## The site

site-name = Attention Atlas
megabytes = { $size } MB

## Downloads and notices

cancel = Cancel
retry = Retry
notice-unreadable = “{ $value }” is not a valid “{ $name }”, so the default is used.
notice-layer = This model has no layer { $asked }, so layer { $shown } is shown.
notice-head = This model has no head { $asked }, so head { $shown } is shown.
notice-kind = This model has no “{ $asked }” attention, so its own is shown.
placeholder-working = Weighing…

## Controls

backend = Where it is computed
tokens = Tokens
merge-words = Merge pieces into words
hide-special = Hide special tokens
advanced = Advanced
view = View
view-heatmap = Heatmap
view-arcs = Arcs
view-graph = Graph
view-text = Text
view-image = Image
view-gallery = All heads
view-distance = Distance
mask = Mask
kind = Attention
kind-encoder = Encoder
kind-decoder = Decoder
kind-cross = Cross
kind-language = Language model
kind-vision = Vision encoder
weights = Weights
weights-raw = Raw
weights-rollout = Rollout
weights-raw-hint = Raw: this head’s own weights.
weights-rollout-hint = Rollout: attention followed back through the layers, to estimate how much of each input token arrives here.
query-slider = Query
group-name = KV { $group }
group-hint = These { $count } heads share their keys and values.
direction = Direction
looks-at = Looks at
looked-at-by = Is looked at by
scale = Colour scale
scale-linear = Linear
scale-log = Log
scale-clipped = Clipped
scale-hint =
  Linear: colour in proportion to weight.
  Log: small weights become visible.
  Clipped: the top 5% share the strongest colour, so that they do not hide the rest.
heads-title = Heads
heads-axes = layer ↓ head →
head-name = Layer { $layer }, head { $head }
mean = Mean
mean-hint = Show the mean of this layer’s heads
stepper-layer = Layer { $layer }
stepper-head = Head { $head }
previous-layer = Previous layer
next-layer = Next layer
previous-head = Previous head
next-head = Next head
zoom-in = Zoom in
zoom-in-hint = Zoom in. You can also pinch, or scroll with Ctrl held, and then drag.
zoom-out = Zoom out

## The figure

axis-queries = looks from ↓
axis-keys = looks at →
keys-heatmap = Attention heatmap. Arrow keys move between cells, Enter pins one and Escape clears it.
keys-links = Attention links. Arrow keys move between tokens, and with Shift between their partners. Enter pins one and Escape clears it.
place-head = In layer { $layer }, head { $head }
place-mean = In layer { $layer }, averaged over heads
place-rollout = Rolled out through layer { $layer }
caption-choosing = This is where the model chooses { $token }.
caption-looks-at = { $place }, { $query } gives { $share } of its attention to { $key }.
caption-self = { $place }, { $query } gives { $share } of its attention to itself.
caption-looked-at-by = { $place }, { $key } receives { $share } of the attention of { $query }.
caption-masked = { $place }, { $query } cannot see { $key }, which comes later.
caption-outside-mask = { $place }, the mask hides { $key } from { $query }.
caption-renormalised = Rows are rescaled without the hidden tokens.
legend-linear = Weight, linear
legend-log = Weight, log scale
legend-clipped = Weight, top 5% clipped
legend-masked = masked
legend-links = { $weaker ->
    [0] All links drawn: { $shown }
   *[other] Drawn { $shown } + { $weaker } weaker { $rest } = { $total }
  }
legend-arrows = Key → query. Grey: each token’s strongest.
legend-bridges = Grey: each query’s strongest link.
arcs-far-rows = Tokens with no link are drawn as you scroll to them.
legend-column = What a token receives need not sum to 1.

## Images

# A patch, by its row and column.
patch = r{ $row } c{ $column }
leading-tokens = Tokens that stand for no part of the photo, with their weights
opacity = Opacity, %
clip = Clip at percentile
keep = Weight kept, %
smooth = Smooth
opacity-hint = How strongly the weights cover the photo.
clip-hint = Weights above this percentile share the strongest colour.
smooth-hint = Blends between patches. The model has only one weight for each.
mask-hint = Shows only the strongest patches, which together hold a share of the weight.
keys-picture = Attention over the photo. Arrow keys move between patches, and with Shift between their partners. Enter pins one and Escape clears it.
caption-gallery = The weights of { $token } in each head of layer { $layer }.
caption-gallery-hint = Click a head to enlarge it.
caption-boxes = Click a box’s label or edge for its cross-attention, or a point for the encoder’s.
caption-distance = { $place }, a patch looks { $distance } { $unit } away on average.
unit-pixels = pixels
unit-patches = patches
caption-nearest = The most local is layer { $layer }, head { $head }, at { $distance }. An even 3 × 3 convolution gives { $near }, and { $local ->
    [0] no head stays
    [1] one head stays
   *[other] { $local } heads stay
  } within twice that.
distance-title = Mean attention distance of each head, in { $unit } of the { $width } × { $height } input
distance-even = Even attention
distance-convolution = 3 × 3 convolution
legend-overlay = { $clip ->
    [100] Weight, unclipped
   *[other] Weight, clipped at percentile { $clip }
  }; opacity { $opacity }%
legend-own-top = each head’s own top
legend-kept = Clear: the fewest patches that hold { $share }% of the weight on the photo. Opacity { $opacity }%.
legend-cropped = cropped out

## Finding heads, switching them off, and comparing

rank = Order of the heads
rank-none = Layer ↓ head →
rank-previous = Previous token
rank-next = Next token
rank-duplicate = Duplicate token
rank-induction = Induction
rank-sink = First-token sink
rank-entropy = Entropy
rank-distance = Distance
rank-link = This token to that
rank-previous-is = The mean weight on the token just before.
rank-next-is = The mean weight on the token just after.
rank-duplicate-is = The mean weight that a repeated token gives to its earlier copies.
rank-induction-is = The mean weight that a repeated token gives to what came after its earlier copies.
rank-sink-is = The mean weight that the other tokens give to the first.
rank-entropy-is = The mean entropy of a row, in nats. Low is sharp, and high is broad.
rank-distance-is = How far a token looks on average: in tokens, or across an image.
rank-link-is = The weight from { $query } to { $key }.
rank-link-needs = Click a cell to choose the two tokens.
rank-needs-repeat = No token is repeated here, so repeat a phrase.
rank-partial = Partial ranking: only { $ranked } of { $layers } layers have been computed.
rank-partial-of = { $source }. { $partial }
rank-lowest = Lowest first
rank-more = Show more
head-name-off = Layer { $layer }, head { $head }, switched off
sweep = Sweep

## Shared with the explorer

example-repeat = The quick brown fox jumps over the lazy dog. The quick brown fox
close = Close
rollout-note = In rollout, each layer’s heads are averaged, and mixed half and half with the identity for the residual path. The layers are then multiplied together (Abnar and Zuidema, 2020). It ignores values and feed-forward layers, and under a causal mask it drifts to the first token.
