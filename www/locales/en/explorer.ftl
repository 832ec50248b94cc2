## Home

home-title = See where a model looks.
home-lead = Type a sentence and watch a real Transformer read it: every layer, every head, computed on your own device as you type.
home-explore = Open the explorer
home-bert = Try BERT
home-read-title = Read a row.
home-read = Each token shares out one unit of attention among the tokens that it may see.
home-open-title = Open any cell.
home-open = Follow one weight from its query and key to its share of the output.
home-device-title = Nothing to install.
home-device = It runs on your graphics card through WebGPU, or on your processor without it.
home-figure-note = Live, from a tiny model built into this page. This head was trained to find what came next the last time; repeat a phrase of your own. { $link }
home-figure-link = See all its heads.
home-models = Pick a model
home-models-note = The first layer appears after a few megabytes. You are asked before the rest is downloaded.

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
about-t5 = An encoder and a decoder. Translates, and shows which source words each new word reads.
about-vit = The Vision Transformer. Reads a photo as 196 patches, and names what it shows.
about-dinov2 = Trained on photos with no labels. In its last layer, the class token picks out objects.
about-registers = DINOv2 with four spare tokens that stand for no part of the photo.
about-detr = Finds objects and draws their boxes. Each box has a query of its own, whose attention you can see.
example-story = Once upon a time, a small robot found a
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
picker-open = Open
picker-folder = Open a folder…
picker-families = BERT, DistilBERT, RoBERTa, XLM-R, GPT-2, Llama, T5, ViT, DINOv2 and DETR checkpoints with safetensors weights all work. A folder never leaves your device.
picker-hub = The hub is { $hub }.
read-rows = Quick start: fetch only the embeddings that my text needs
read-rows-hint = These requests tell the hub which tokens you typed, until the model is downloaded. Turn this off to download the whole table first. Nothing else that you type leaves your device.

## The inspector

links-looks-at = { $token } looks at
links-looked-at-by = { $token } is looked at by
arithmetic-title = Inside this cell
arithmetic-combined = The cell combines { $count } of the model’s weights. This is the largest, from head { $head }.
arithmetic-renormalised = This is the model’s own weight, before the row is rescaled.
arithmetic-rotary = Positions are rotary: q and k are shown after each has been turned by its place in the text.
arithmetic-group = k and v are those of group { $group }, which { $count } heads share.
step-bias = position bias: add { $bias }
step-dot = { $q } · { $k }: sum of { $count } products
step-scale = scale by { $scale }
step-visible = mask: visible, add 0
step-masked = mask: hidden, add −∞
step-exponential-hint = The row’s largest score is subtracted first. That changes no weight, and prevents overflow.
step-weight = weight: ÷ row total { $total }
step-output = output
step-share = share of the output
step-share-hint = How much of the output’s length comes from weight × v. A row’s shares sum to 1, and some can be negative.
predictions-title = Predictions
predictions-next = Next after { $token }
predictions-mask = In place of { $token }
predictions-class = Class of the text
predictions-image = Class of the image
predictions-changed = all on → as set
predictions-tag = Label of { $token }
predictions-no-head = This checkpoint has no word or class head.
predictions-need-download = These come once the whole model is here.
predictions-need-mask = Put { $mask } in place of a word to see the model’s guesses.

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
