# The model page.

## Around the picture

model-loading = Loading the model’s numbers…
model-recorded = A recording of real GPT-2, with its numbers rounded to 16 bits.
model-live = { $name } is running live, on this device.
model-not-live = { $name } is not running yet.
model-download = These numbers need all of { $name }.
model-run-live = Run it live ({ $size })
model-back-to-recording = Back to the recording
model-from = First token
about-model-page = { $source }, the whole model at layer { $layer }, head { $head }

## The stages

model-stage-tokens = Tokens
model-stage-patches = Patches
model-stage-object-queries = Object queries
model-stage-backbone = CNN backbone
model-stage-embedding = Embedding
model-stage-layers = { $count ->
        [0] No layers
        [one] Layer { $first }
       *[other] Layers { $first }–{ $last }
    }
model-stage-self-attention = Self-attention
model-stage-cross-attention = Cross-attention
model-stage-qkv = Query, key, value
model-stage-scores = Attention weights, head { $head }
model-stage-weighted-sum = Weighted sum of values
model-stage-projection = Output projection
model-stage-mlp = MLP
model-stage-gated-mlp = Gated MLP
model-stage-decoder = Decoder
model-stage-connector = Connector
model-stage-hidden-state = Last hidden state
model-stage-objects = Object class
model-stage-output = Logits and probabilities
model-layer-title = Layer { $layer } · { $module } · { $parameters }
model-parameters = { $count } params
model-no-parameters = no params
model-modules = PyTorch modules

## Notes on the picture

model-window = { $first }–{ $last } of { $count }
model-note-token-position = token + position
model-note-patch-position = patch + position
model-note-qkv = Each token makes all three.
model-note-rope = RoPE rotates Q and K.
model-note-partial-rope = RoPE rotates { $rotated } of { $d }.
model-note-qk-norm = Q, K: norm, then RoPE.
model-note-parallel = Beside attention.
model-note-added-positions = Q and K get positions.
model-note-cross = K and V are the encoder’s.
model-note-shared-kv = Heads { $first }–{ $last } share K, V.
model-note-mix = { $attentions ->
        [1] Tokens mix here, and nowhere else.
       *[other] Tokens mix here.
    }
model-note-heads = joins all { $heads } heads
model-other-keys = others
model-outside-window = from other tokens
model-caption = { $query } attends to { $key } with weight { $weight }, and takes that share of the value of { $value }.
model-caption-ablated = This head is ablated. Its weighted sums are replaced with zeros, so it brings the tokens nothing.
model-caption-no-numbers = This is how the model is built. The numbers appear once its parameters are downloaded.
model-key-residual = residual stream
model-key-bypass = the layer’s input, for the MLP
model-key-vector = a vector’s first dimensions
model-key-linear = linear layer

## Predictions and sampling

model-output-next = The token after { $token }
model-at-temperature = At temperature { $temperature }
model-output-at = Predicted at { $token }
model-output-others = { $count } others
model-output-decoder = The encoder’s output goes to the cross-attention of the decoder’s { $layers } layers.
model-output-connector = The connector merges each { $patches } patches into one image token for the language model.
model-output-mean = Predicted from the mean of all tokens
model-output-no-head = This model has no prediction head. Its output is one vector for each token.
model-output-awaited = The predictions appear once the model is downloaded.
model-show-decoder = Show the decoder
model-show-language-model = Show the language model
model-logit = Logit
model-probability = Probability
model-tempered = Logit ÷ temperature
model-chance = Chance of being sampled
model-cut = cut
model-top-p = Top-p (1: all)
model-sample = Sample a token
model-feed-this = Feed this token back
model-unrecorded-token = Feeding “{ $token }” back needs GPT-2 itself.
model-text-ended = The text has ended.

## An open stage

model-matrix = Learned matrix
model-dimension = Dimension
model-key = Key
model-position = Position
model-token = Token
model-id = Id
model-tab-query = Query
model-tab-key = Key
model-tab-value = Value
model-tab-gate = Gate
model-tab-up = Up
model-tab-down = Down
model-cell = One cell: { $token }, dimension { $dimension }
model-score-cell = One cell: the query of { $query } and the key of { $key }
model-head-part = { $matrix } of head { $head }
model-strip-row = The row of { $matrix } for { $token }
model-strip-column = Column { $column } of { $matrix }
model-product-hint = A row times a column gives one cell.
model-sampled-weights = The picture of W shows one in { $stride } of its rows and columns.
model-more-terms = { $count } more products
model-line-bias = bias
model-line-sum = Sum
model-line-rope = After RoPE rotates it by the position
model-line-qk-norm = After the head’s RMSNorm, and RoPE
model-line-normed = After RMSNorm
model-line-hidden = { $gated ->
        [0] After { $activation }
       *[other] { $activation }(gate) × up
    }
model-line-residual = The residual stream before
model-line-added = The residual stream after adding
model-line-added-normed = After adding, and { $norm }
model-line-ablated = After ablation
model-line-other-keys = from the keys that are not drawn
model-unrecorded-column = The recording has only the first column of each matrix and head, and all those of layer { $layer }, head { $head }. Run it live to see this sum.
model-step-bias = { $scaling } + position bias
model-step-no-mask = no mask
model-step-causal-mask = causal mask
model-step-window-mask = window of { $size }
model-weight-on-others = The keys that are not drawn have a weight of { $weight } in all.
model-all-heads = { $group ->
        [1] All { $heads } heads do this at once, each with its own Q, K and V.
       *[other] All { $heads } heads do this at once. Each group of { $group } shares one K and one V.
    }
model-embedding-token = token embedding
model-embedding-type = token type embedding
model-embedding-patch = patch embedding
model-embedding-position = position embedding
model-embedding-result = { $normed ->
        [0] residual stream
       *[other] residual stream, after LayerNorm
    }
model-layers-input = input
model-layers-norms = The residual stream’s norm after each layer
model-signs = Pink is positive, and teal is negative.
model-explain-tokens = The tokenizer cuts the text into { $count } tokens, and gives each its id in a vocabulary of { $vocabulary }. The model sees only those ids.
model-explain-patches = The image is cut into patches of { $size } × { $size } pixels. With the class token and any registers, that makes { $count } tokens. The outlined patches have lanes. Click another to follow it.
model-explain-vision-patches = The photo is resized to a square, and cut into { $count } patches of { $size } × { $size } pixels. They are the vision encoder’s tokens. The outlined patches have lanes. Click another to follow it.
model-explain-backbone = A CNN turns the image into a grid of { $count } feature vectors, which are the tokens. The outlined ones have lanes. Click another to follow it.
model-explain-object-queries = The decoder reads no text. Its tokens are { $count } object queries, each of which may find one object.
model-explain-embedding = Each token’s id picks a row of { $d } numbers from a learned table, and its position picks a row from another. Their sum starts the token’s residual stream.
model-explain-embedding-rope = Each token’s id picks a row of { $d } numbers from a learned table, which starts its residual stream. No position is added here: RoPE rotates the queries and keys in every layer instead.
model-explain-embedding-bias = Each token’s id picks a row of { $d } numbers from a learned table, which starts its residual stream. No position is added here: a learned bias for each distance is added to the attention scores instead.
model-explain-embedding-patches = One linear layer turns each patch’s pixels into { $d } numbers, and a learned position embedding is added. The class token starts as a learned vector.
model-explain-embedding-vision = One linear layer turns each patch’s pixels into { $d } numbers, and a learned position embedding is added. There is no class token.
model-explain-embedding-scale = This model multiplies each row by √{ $d }, which is { $scale }.
model-explain-image-tokens = An image token takes its vector from the vision encoder, and not from the table.
model-explain-embedding-backbone = The CNN’s features are projected to { $d } numbers for each cell of the grid. Positions are added later, to what each layer makes its queries and keys from.
model-explain-embedding-object-queries = Every object query starts as zeros. Only its learned position embedding, which each layer adds to the input of its queries, tells it from the others.
model-explain-query = A query is what a token looks for. X has a row for each token, and the learned matrix turns each row into a query for every head. Each head takes { $d } of the columns.
model-explain-key = A key is what a token is found by. { $cross ->
        [0] It is made from the same X as the query, with another learned matrix.
       *[other] In cross-attention, X here is the encoder’s output.
    }
model-explain-value = A value is what a token hands over to those that attend to it. { $cross ->
        [0] It is made with a third learned matrix.
       *[other] In cross-attention, X here is the encoder’s output.
    }
model-explain-added-positions = In this model, the X of the queries and keys has position embeddings added to it, and the X of the values does not.
model-explain-qk-norm = Each head’s queries and keys then go through an RMSNorm, which keeps the scores from growing too large.
model-explain-partial-rope = RoPE rotates only the first { $rotated } of a head’s { $d } dimensions, so the others carry no position.
model-explain-yarn = YaRN slows RoPE’s low frequencies for longer texts, and multiplies the rotated numbers by { $factor }.
model-explain-parallel = In this model the MLP runs beside attention: both read the layer’s input, so the MLP does not see what this layer’s attention adds.
model-explain-output-norm = In this model the result goes through an RMSNorm before it is added.
model-explain-scores = A dot product is large where a query and a key point the same way. { $causal ->
        [0] Every query may see every key.
       *[other] The mask hides the later tokens from each query.
    } Softmax turns each row of scores into weights that add up to 1.
model-explain-window = A dot product is large where a query and a key point the same way. This layer has a sliding window: { $causal ->
        [0] a query sees itself and the { $reach } tokens on either side.
       *[other] a query sees itself and the { $reach } tokens before it.
    } Softmax turns each row of scores into weights that add up to 1.
model-explain-weighted-sum = Each token’s row of attention weights says how much of every value it takes. Only by such a sum does one token’s vector reach another’s lane.
model-explain-output = Z concatenates the outputs of all { $heads } heads. One matrix combines them, and the result is added to the residual stream.
model-explain-up = The MLP works on each token alone. It widens the vector to { $d } dimensions, and applies the activation function { $activation } to each.
model-explain-gate = The MLP works on each token alone. Two matrices widen the vector to { $d } dimensions. One result goes through the activation function, and then multiplies the other.
model-explain-down = The last matrix narrows the vector to { $d } dimensions again, and the result is added to the residual stream.
model-explain-layers = All { $layers } layers are built alike, each with its own parameters. { $pre ->
        [0] This model is post-norm: it normalises the residual stream after each sum, which keeps its norm steady.
       *[other] This model is pre-norm: attention and the MLP read a normalised copy, and the residual stream itself is only added to.
    } Click a column to draw that layer.
model-explain-sampling = The last token’s vector is multiplied by one more matrix, which gives a logit for every token in the vocabulary. Softmax turns the logits into probabilities. To sample, the logits are first divided by the temperature. Top-k then keeps the k likeliest tokens, and top-p the fewest of those whose probabilities add up to p. A bar is the chance of being sampled, and its outline is the model’s own probability.
model-explain-logits = The prediction head reads one lane’s last vector, and gives a logit for each possible answer. The logits are then turned into probabilities.
model-explain-objects = Each object query’s last vector gives a class and a box. This is the chosen query’s likeliest class, apart from “no object”.
model-explain-decoder = The encoder predicts nothing itself. Each layer of the decoder makes keys and values from the encoder’s last vectors, and reads them by cross-attention.
model-explain-connector = The vision encoder predicts nothing itself. The connector concatenates the vectors of each square of neighbouring patches, and one matrix projects them to the language model’s dimension. The results are the image tokens, which stand in the prompt among the words.
model-explain-mean = The prediction head reads the mean of all the tokens’ last vectors, and gives a logit for each class. The logits are then turned into probabilities.
model-explain-hidden-state = This checkpoint has no prediction head, so the picture ends with the last layer’s vectors, one for each token. A task would take them on, through any final norm, to a prediction head, or pool them into one embedding.

## The tour

tour = Guided tour
tour-start = Take the tour
tour-back = Back
tour-next = Next
tour-finish = Finish
tour-course = Next, take the course.
tour-leave = Leave the tour
tour-word-query = query
tour-word-key = key
tour-word-value = value
tour-lanes-title = Each token has a lane
tour-lanes = This is a whole Transformer, from its input to its output, with its real numbers. The text is cut into tokens, which are words or parts of words, and each travels along its own lane. The lit lane belongs to { $query }. Watch for where the lanes cross: that is attention.
tour-embedding-title = A token becomes a vector
tour-embedding = The embedding gives each token a vector of dimension { $d_model }. That vector is the token’s residual stream, the grey line, which every layer reads from and adds to. At first it knows nothing of the other tokens.
tour-qkv-title = A query, a key and a value
tour-qkv = To learn from the others, a token makes three new vectors. Its { $q } (Q) says what it is looking for. Its { $k } (K) says what it can be found by. Its { $v } (V) is what it hands over to a token that finds it.
tour-qkv-cross = In cross-attention, the keys and values come from the encoder’s tokens.
tour-product-title = Each is one matrix product
tour-product = X has one row for each token, and the large matrix was learned in training. One cell of the { $q } is a row of X times a column of that matrix, added up. Choose another cell to see its sum.
tour-match-title = Queries are compared with keys
tour-match = Each blue { $q } line crosses the orange { $k } lines. The better the two match, the larger the dot, which is an attention weight.
tour-match-example = Here the query of { $query } matches the key of { $key } best of those drawn, with a weight of { $weight }.
tour-match-bias = In this model, a learned bias for the distance between the two counts as well.
tour-softmax-title = From dot products to weights
tour-softmax = A match is the dot product of a { $q } and a { $k }. The scores are usually scaled, any hidden keys are masked, and softmax makes each row add up to 1. All { $heads } heads do this, and each finds different matches.
tour-mix-title = This is where tokens mix
tour-mix = Each green ribbon carries a { $v } into a token’s lane, and is as thick as its weight. Only attention moves anything between lanes.
tour-mix-example = Here { $query } takes { $weight } of the value of { $value }, and so learns something about it.
tour-mlp-title = Add it to the residual stream, and repeat
tour-mlp = The output projection joins the { $heads } heads’ results, and ⊕ adds them to the residual stream. The MLP then works on each token alone, and adds its result too. That is one layer, and this stack has { $layers }.
tour-output-title = The last lane predicts the next token
tour-output = The last token’s vector gives a logit to every token in the vocabulary, and softmax turns those into probabilities. Change the temperature, then press “Sample a token”. The token joins the text with a lane of its own, and the model goes again.
