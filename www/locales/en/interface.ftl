## The site

site-name = Attention Atlas
title-page = { $page } · Attention Atlas
nav-explore = Explore
nav-learn = Learn
nav-graph = Graph
theme-light = Switch to the light theme
theme-dark = Switch to the dark theme
megabytes = { $size } MB

## Downloads and notices

download-offer = { $live ->
    [0] Even the first layer of { $name } needs a download for this input.
    [1] Layer 0 is live. The rest of { $name } needs a download.
   *[other] { $live } layers are live. The rest of { $name } needs a download.
  } { $kept ->
    [0] This browser cannot keep it.
   *[other] This browser keeps it if there is room.
  }
download = Download { $size }
download-progress = Loading { $name }: { $loaded } of { $total }
download-label = Download
cancel = Cancel
retry = Retry
use-built-in = Use the built-in model
notice-unreadable = “{ $value }” is not a valid “{ $name }”, so the default is used.
notice-newer-link = This link comes from a newer version of Attention Atlas, so some of it may be missing.
notice-no-page = There is no page “{ $path }”.
notice-layer = This model has no layer { $asked }, so layer { $shown } is shown.
notice-head = This model has no head { $asked }, so head { $shown } is shown.
notice-kind = This model has no “{ $asked }” attention, so its own is shown.
work-label = Progress
work-backbone = Convolutions: step { $step } of { $total }
work-layer = Attention: layer { $step } of { $total }
work-stopped = Stopped after { $done } of { $total } layers
work-stop = Stop
work-resume = Resume
placeholder-working = Weighing…
placeholder-model = Starting the model…
placeholder-layer = Layer { $layer } is on its way…
placeholder-needs-download = Layer { $layer } appears once the model is downloaded.
placeholder-failed = Nothing to show yet.

## Controls

text-label = Type a sentence
pair-label = Second sentence
target-label = Type a target, or let the model write one
target-label-given = Type a target
generate = Generate
generate-hint = Let the model go on with the text
generation = Generation
generate-more = More
generate-one = One token
generate-undo = Undo
generate-reset = Reset
generate-stop = Stop
generate-again = Next seed
generate-needs-download = Generating needs the whole model.
generated = { $count ->
    [1] 1 token added
   *[other] { $count } tokens added
  }{ $ended ->
    [0] .
   *[other] , and the text has ended.
  }
generated-text = The text so far
temperature = Temperature
generate-again-hint = At temperature 0 each token is the likeliest, whatever the seed.
seed = Seed
top-k = Top-k (0: all)
pair = Pair
pair-hint = Give the model a second sentence
insert-mask = Insert the mask token
backend = Where it is computed
backend-auto = Auto
backend-auto-on = { $backend } (auto)
backend-webgpu = WebGPU
backend-cpu = CPU
backend-fallback = CPU (no GPU)
tokens = Tokens
token-unknown = The model’s vocabulary lacks this, so it reads it as its unknown token.
merge-words = Merge pieces into words
merge-words-hint = A word receives the sum of its pieces’ weights, and gives their mean.
hide-special = Hide special tokens
hide-special-hint = Leaves out markers such as [CLS], and rescales each row to sum to 1.
view = View
view-heatmap = Heatmap
view-arcs = Arcs
view-graph = Graph
view-image = Image
view-gallery = All heads
view-distance = Distance
kind = Attention
kind-encoder = Encoder
kind-decoder = Decoder
kind-cross = Cross
weights = Weights
weights-raw = Raw
weights-rollout = Rollout
weights-norms = Weighted by value norms
weights-norms-short = Norms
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
place-norms = { $place }, by value norms
place-difference = From A to B
place-rollout = Rolled out through layer { $layer }
caption-choosing = This is where the model chooses { $token }.
caption-looks-at = { $place }, { $query } gives { $share } of its attention to { $key }.
caption-self = { $place }, { $query } gives { $share } of its attention to itself.
caption-looked-at-by = { $place }, { $key } receives { $share } of the attention of { $query }.
caption-masked = { $place }, { $query } cannot see { $key }, which comes later.
caption-renormalised = Rows are rescaled without special tokens.
legend-linear = Weight, linear
legend-log = Weight, log scale
legend-clipped = Weight, top 5% clipped
legend-masked = masked
legend-negative = negative
legend-positive = positive
legend-links = { $weaker ->
    [0] All links drawn: { $shown }
   *[other] Drawn { $shown } + { $weaker } weaker { $rest } = { $total }
  }
legend-arrows = Key → query. Grey: each token’s strongest.
legend-bridges = Grey: each query’s strongest link.
arcs-far-rows = Tokens with no link are drawn as you scroll to them.
legend-column = What a token receives need not sum to 1.

## Images

camera = Camera
camera-take = Take the photo
photo-sample-note = { $credit }. Drop or paste a photo of your own.
photo-file-note = { $name } stays on this device.
size = Size that the model is given
size-full = Full size
size-small = Half size, for slow devices
# A patch, by its row and column.
patch = r{ $row } c{ $column }
object-query = query #{ $query }
objects-title = Objects
objects-none = Nothing scores that high.
objects-awaited = These come once every layer is done.
threshold = Least score, %
leading-tokens = Tokens that stand for no part of the photo, with their weights
opacity = Opacity, %
clip = Clip at percentile
keep = Weight kept, %
smooth = Smooth
smooth-hint = Blends between patches. The model has only one weight for each.
mask-hint = Shows only the strongest patches, which together hold a share of the weight.
keys-picture = Attention over the photo. Arrow keys move between patches, and with Shift between their partners. Enter pins one and Escape clears it.
caption-gallery = The weights of { $token } in each head of layer { $layer }. Click a head to enlarge it.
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
ablate-head = Switch this head off
ablate-layer = Switch this layer off
ablate-hint = Its output is set to zero. Its own weights stay as they are; later layers and the predictions change.
ablate-restore = Restore { $count }
sweep = Sweep
sweep-hint = Switch off each head in turn, and map the effect on a prediction
sweep-prediction = Prediction
sweep-title = The change in its probability when one head is switched off. Layers run down, and heads across.
sweep-progress = { $done } of { $total } heads
sweep-back = Back to the map
sweep-keys = The effect of each head. Arrow keys choose one.
sweep-caption = Without head { $head } of layer { $layer }, the probability of { $label } goes from { $before } to { $after }.
compare = Compare
compare-hint = Show a second input or model beside this one
compare-second = B
compare-text = The second text
compare-a = A: { $name }
compare-b = B: { $name }
compare-heads-off = { $name }, heads off: { $heads }
compare-heads-on = { $name }, all heads on
compare-page-has-a = The page holds only run A, without run B or their difference. The comparison was of { $about }.
compare-difference = B − A, where tokens align
compare-unaligned = No tokens or patches of the two line up.

## Shared with the explorer

example-repeat = The quick brown fox jumps over the lazy dog. The quick brown fox
close = Close
norms-note = Each weight is multiplied by the length of what its value adds to the stream, after the output projection (Kobayashi et al., 2020). Rows are then rescaled to sum to 1. A token that gets much weight but adds little fades.
rollout-note = In rollout, each layer’s heads are averaged, and mixed half and half with the identity for the residual path. The layers are then multiplied together (Abnar and Zuidema, 2020). It ignores values and feed-forward layers, and under a causal mask it drifts to the first token.
