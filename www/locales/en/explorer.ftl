## Models

model = Model
size-built-in = built in
about-builtin = A tiny GPT-2 trained on generated text. Training guided three heads: in layer 0, heads 0 and 1 look one and two tokens back; in layer 1, head 0 finds what came next the last time.
about-bert = The classic encoder. Reads both ways and fills in masked words.
about-gpt2 = The classic decoder. Sees only the past and predicts the next word.
about-minilm = A small sentence encoder, and the quickest download.
about-distilbert = BERT distilled into half the layers.
about-sentiment = DistilBERT fine-tuned to call a review positive or negative.
about-roberta = BERT’s design, trained longer, with case-sensitive byte tokens.
about-chinese = BERT for Chinese, one character to a token.
about-xlm-r = RoBERTa for a hundred languages. Needs a device with memory to spare.
about-llama = A small Llama, with rotary positions and nine heads that share three sets of keys and values.
about-pythia = A GPT-NeoX made for research. Its revisions, such as step1000, are snapshots from its training.
about-modernbert = BERT redesigned, with RoPE. Every third layer sees the whole text, and the others a sliding window.
about-smolvlm = Answers questions about a photo, which it reads as 64 tokens among the text.
about-t5 = An encoder and a decoder. Translates, and shows which source words each new word reads.
about-vit = The Vision Transformer. Reads a photo as 196 patches, and names what it shows.
about-dinov2 = Trained on photos with no labels. In its last layer, the class token picks out objects.
about-registers = DINOv2 with four spare tokens that stand for no part of the photo.
about-detr = Finds objects and draws their boxes. Each box has a query of its own, whose attention you can see.
about-resnet = A convolutional network that classifies photos. It has no attention maps, but a lesson runs it as attention.
example-story = Once upon a time, a small robot found a
example-question = What animal is this?
example-translate = translate English to German: The house is wonderful.
example-animal = The animal didn't cross the street because it was too tired.
example-names = When Mary and John went to the store, John gave a drink to
example-mask = The capital of France is [MASK].
example-review = A touching and funny film, if a little too long.
example-chinese = 巴黎是[MASK]国的首都。
example-french = La capitale de la France est <mask>.
picker-title = Choose a model
picker-id = Hub id
picker-id-example = Any hub id, such as dslim/bert-base-NER
picker-revision = Revision: a branch, a tag or a commit
picker-revision-example = Revision (main)
picker-open = Open
picker-folder = Open a folder…
picker-families = BERT, DistilBERT, RoBERTa, XLM-R, ModernBERT, GPT-2, GPT-NeoX, Llama, Mistral, Qwen 2 and 3, Gemma 3, T5, ViT, DINOv2, DETR, ResNet and Idefics3 checkpoints with safetensors weights all work. A folder never leaves your device.
picker-hub = The hub is { $hub }.
read-rows = Quick start: fetch only the embeddings that my text needs
read-rows-hint = These requests tell the hub which tokens you typed, until the model is downloaded. Turn this off to download the whole table first. Nothing else that you type leaves your device.

## The inspector

links-looks-at = { $token } looks at
links-looked-at-by = { $token } is looked at by
arithmetic-title = Inside this cell
arithmetic-combined = The cell combines { $count } of the model’s attention weights. This is the largest, from head { $head }.
arithmetic-renormalised = This is the model’s own weight, before the row is rescaled.
arithmetic-rotary = Positions are rotary: q and k are shown after each has been turned by its place in the text.
arithmetic-group = k and v are those of group { $group }, which { $count } heads share.
step-bias = position bias: add { $bias }
step-dot = { $q } · { $k }: sum of { $count } products
step-scale = scale by { $scale }
step-visible = mask: visible, add 0
step-masked = mask: hidden, add −∞
step-inside-window = window of { $size }: visible, add 0
step-outside-window = window of { $size }: hidden, add −∞
step-exponential-hint = The row’s largest score is subtracted first. That changes no weight, and prevents overflow.
step-weight = weight: ÷ row total { $total }
step-output = output
step-share = share of the output
step-share-hint = How much of the output’s length comes from weight × v. A row’s shares sum to 1, and some can be negative.
resnet-input = What the model is given
resnet-no-attention = A ResNet is made of convolutions, so it has no attention maps to explore.
resnet-lesson = See attention heads compute ResNet-50’s convolutions
resnet-download = A ResNet needs all its parameters before it can predict.
resnet-predicting = Classifying the image…
predictions-title = Predictions
predictions-next = Next after { $token }
predictions-mask = In place of { $token }
predictions-class = Class of the text
predictions-image = Class of the image
predictions-changed = intact → as set
predictions-tag = Label of { $token }
predictions-no-head = This checkpoint has no word or class head.
predictions-need-download = These come once the whole model is here.
predictions-need-mask = Put { $mask } in place of a word to see the model’s predictions.

## Faults and storage

fallback-no-adapter = This browser offers no WebGPU adapter, so the work runs on the CPU. The results are the same.
fallback-wrong = The GPU gave wrong numbers in a self-check, so the work runs on the CPU. A newer graphics driver may mend it.
fallback-failed = The GPU failed ({ $cause }), so the work goes on with the CPU. Reload the page to try the GPU again.

storage-title = Stored models
storage-lead = This browser keeps what it has downloaded of each model, as far as it has room. A stored model opens at once, and offline. One that is partly stored needs the network for the rest.
storage-reading = Looking…
storage-denied = This browser does not let the site store anything, so each visit downloads its models again.
storage-total = { $count ->
    [0] No model is stored in this browser.
    [one] One model takes { $size }.
   *[other] { $count } models take { $size }.
  }
storage-whole = Stored
storage-partial = Partly stored
storage-persistent = The browser has agreed to keep them until you remove them.
storage-evictable = The browser has not agreed to keep them for good, and may remove them when it is short of space.
storage-full = This browser’s storage is full, so { $name } is not being kept. It runs, but the next visit downloads it again. To make room, remove stored models in the model picker.
storage-remove = Remove
storage-remove-named = Remove { $name }

## The site, and what only a live model has

title-page = { $page } · Attention Atlas
nav-explore = Explore
nav-analyse = Analyse
analysis-title = Analyse a prediction
nav-learn = Learn
nav-graph = Graph
theme-light = Switch to the light theme
theme-dark = Switch to the dark theme
download-layers = { $live ->
    [0] Even the first layer of { $name } needs a download for this input.
    [1] Layer 0 is live. The rest of { $name } needs a download.
   *[other] { $live } layers are live. The rest of { $name } needs a download.
  }
download-offer = { $reason } { $kept ->
    [0] This browser cannot keep it.
   *[other] This browser keeps it if there is room.
  }
download-progress = Loading { $name }: { $loaded } of { $total }
download-label = Download
download = Download { $size }
use-built-in = Use the built-in model
notice-newer-link = This link comes from a newer version of Attention Atlas, so some of it may be missing.
notice-no-page = There is no page “{ $path }”.
work-label = Progress
work-backbone = Encoding the image: step { $step } of { $total }
work-layer = Attention: layer { $step } of { $total }
work-stopped = Stopped after { $done } of { $total } layers
work-stop = Stop
work-resume = Resume
placeholder-model = Starting the model…
placeholder-layer = Layer { $layer } is on its way…
placeholder-needs-download = Layer { $layer } appears once the model is downloaded.
placeholder-failed = Nothing to show yet.
text-label = Type a sentence
generate = Generate
temperature = Temperature
seed = Seed
top-k = Top-k (0: all)
pair = Pair
pair-label = Second sentence
target-label = Type a target, or let the model generate one
target-label-given = Type a target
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
generate-again-hint = At temperature 0 each token is the likeliest, whatever the seed.
pair-hint = Give the model a second sentence
chat-title = Chat
chat-open = Chat…
chat-template = As a message
chat-template-hint = Gives the text to the model as a user’s message, inside its chat template.
insert-mask = Insert the mask token
backend-auto = Auto
backend-auto-on = { $backend } (auto)
backend-webgpu = WebGPU
backend-cpu = CPU
backend-fallback = CPU (no GPU)
token-unknown = The model’s vocabulary lacks this, so it reads it as its unknown token.
merge-words-hint = Shows whole words in place of their tokens. A word receives the sum of its pieces’ weights, and gives their mean.
hide-special-hint = Leaves out markers such as [CLS], and rescales each row to sum to 1.
place-difference = From A to B
legend-negative = negative
legend-positive = positive
camera = Camera
camera-take = Take the photo
size = Size that the model is given
threshold = Least confidence, %
photo-sample-note = { $credit }. Drop or paste a photo of your own.
photo-file-note = { $name } stays on this device.
size-full = Full size
size-small = Half size, for slow devices
object-query = query #{ $query }
objects-title = Objects
objects-none = Nothing scores that high.
objects-awaited = These come once every layer is done.
ablate-head = Switch this head off
ablate-layer = Switch this layer off
ablate-hint = Tests whether the head matters. Its output is set to zero. Its own weights stay as they are; later layers and the predictions change.
ablate-restore = Restore { $count }
sweep-hint = Switches off each head in turn, and maps how far a prediction moves. That shows which heads it depends on.
analyse-hint = Opens this text on the analysis page, which has the logit lens, attribution, activation patching and sets of prompts.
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
about-revision = { $model }, revision { $revision }
about-vision-encoder = { $source }, vision encoder
about-ablated = { $source }, with these heads off: { $heads }
about-versus = { $first }; and { $second }
about-sweep = { $source }, change in the probability of { $label } as each head is switched off
about-node = node { $name }
about-edits = with the edits { $edits }
about-step = Lesson { $lesson }, step { $step }
about-network = { $graph }, { $mechanism }, seed { $seed }, epoch { $epochs }
column-picture-row = row
column-picture-column = column
column-picture-red = red
column-picture-green = green
column-picture-blue = blue
column-edge-source = source
column-edge-target = target
column-edge-weight = weight
size-on-site = on this site

## Swapped rules, and the loss

swap-rule = Attention rule
swap-hint = Gives trained heads another rule for their weights, with no retraining. The maps, the loss and the predictions change.
rule-softmax = Softmax
rule-top-k = Top-k
rule-window = Window
rule-uniform = Uniform
rule-linear = Linear
swap-scope = Which heads get the rule
swap-head = This head
swap-layer = This layer
swap-model = All heads
swap-k = Edges per token, k
swap-size = Window size
swap-sinks = { $count ->
    [1] Keep the first token
   *[other] Keep the first { $count } tokens
    }
swap-restore = { $count ->
    [1] Restore softmax
   *[other] Undo { $count } swaps
    }
swap-of-window = a window of { $size }{ $sinks ->
    [0] {""}
    [1] {" "}and the first token
   *[other] {" "}and the first { $sinks } tokens
    }
swap-of-uniform = uniform weights
swap-of-linear = the linear rule
swap-in-model = { $rule } in every head
swap-in-layer = { $rule } in layer { $layer }
swap-in-head = { $rule } in layer { $layer }, head { $head }
swap-in-each-layer = { $rule } in head { $head } of every layer
about-swapped = { $source }, with { $swaps }
compare-unswapped = { $name }, with no swap
step-dropped = left out by the rule: add −∞
step-masked-zero = mask: hidden, count 0
step-linear = φ = elu + 1, and no exp
step-uniform = uniform: every key counts 1
panel-swaps = Attention rule
panel-loss = Each token’s loss
loss-needs-download = The loss needs the whole model. Download it to see what the swap costs.
loss-mean = Mean loss: { $before } → { $after } nats
loss-of-token = At { $token }: { $before } → { $after }
loss-of-first = { $token } comes first, so nothing predicts it
loss-lower = lower
loss-higher = higher (darkest: { $most } nats)
loss-tokens = The tokens, shaded by the change in their loss
loss-continuation = It goes on to generate:
loss-intact-continuation = The intact model generates:
loss-column-token = Token
loss-column-before = Loss of the intact model
loss-column-after = Loss after the change
