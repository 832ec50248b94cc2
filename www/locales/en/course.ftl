# The course: its map, and the nine chapters' figures. In an `example-…`, a `|` parts several.

course-title = A course in attention
course-lead = Nine chapters, from looking things up to the whole family. Every step has something to handle, and none needs a download.
course-map = Course map
lesson-next = Next lesson
progress-begin = Begin with chapter 1
progress-continue = Continue: { $lesson }
progress-forget = Forget my progress
progress-steps = { $seen } of { $steps } steps
progress-done = Every step seen
language-other = 中文
translation-note = The Chinese translation is model-written.
examples = Examples
hint-head = Heads by layer. Click one, or use the arrow keys, to choose it.

lesson-memory = Attention as looking things up
about-memory = Write a story, ask a question that needs two facts, and watch a memory network hop between them.
lesson-average = A weighted average
about-average = From a search box to query, key and value, and on to what “it” means in BERT.
lesson-transformer = The Transformer
about-transformer = Follow one token through a running block. Then positions, cost and cross-attention.
lesson-bert = BERT and GPT
about-bert-and-gpt = Hide a word, guess the next, and see what fine-tuning moves.
lesson-non-local = Non-local vision
about-non-local = Let one pixel read the whole picture, and find self-attention under another name.
lesson-vision = ViT and DETR
about-vision = Cut a photo into tokens, follow the class token, and match queries to your own boxes.
lesson-gat = Graph attention
about-gat = Update one node by hand, add heads, train, and compare GCN, GAT and GATv2.
lesson-interpret = What attention shows
about-interpret = Heads for grammar, objects, sinks and copying, and why a large weight need not matter.
lesson-variants = The family
about-variants = One input through eleven mechanisms, with what each changes and what each costs.

source-recorded = Recorded: this site’s engine ran { $name } ahead of time.
source-unrecorded = This input was not recorded. To see it, run { $name } on your device.
source-computing = Running { $name } on your device…
source-live = Live: { $name }, on your device.
source-run = Run it live ({ $size })
error-lesson-tokens = This text has { $count } tokens, and the figure takes { $most }. Shorten it, or open it in the explorer.

## memory

# The words that the network knows, and then those that it skips. Each message lists any number of spellings, with a
# `/` between them, and the first is the one that figures show.
memory-word-mary = Mary
memory-word-john = John
memory-word-sandra = Sandra
memory-word-daniel = Daniel
memory-word-kitchen = kitchen
memory-word-garden = garden
memory-word-office = office
memory-word-hallway = hallway
memory-word-bedroom = bedroom
memory-word-bathroom = bathroom
memory-word-apple = apple
memory-word-football = football
memory-word-milk = milk
memory-word-went = went/moved/walked/ran/goes/travelled
memory-word-took = took/grabbed/got/picked/takes
memory-word-dropped = dropped/discarded/drops
memory-word-where = where
memory-stop-words = the/a/an/to/is/s/up/back/then/there/now
example-memory = Mary went to the kitchen. John went to the garden. Mary took the apple. Sandra went to the bedroom. Mary went to the office. John went to the hallway.
example-memory-question = Where is the apple?
error-unknown-word = The network does not know “{ $word }”. It knows only: { $words }.
error-story-empty = The network needs at least one sentence and a question, such as “Mary took the apple.” and “Where is the apple?”.
error-story-too-long = The network remembers { $most } short sentences at most. Shorten the story.
memory-story = The story
memory-question = The question
memory-vocabulary = It knows: { $words }
memory-hop = Hop
memory-hops = Hops
memory-hop-number = Hop { $hop }
memory-hop-count = { $hops ->
    [1] 1 hop
   *[other] { $hops } hops
  }
memory-new-stories = Other stories
memory-forget-order = Forget the order
memory-sentence = Sentence
memory-read = Largest weight
memory-weights = What the trained network reads
memory-answer = Its answer
memory-matching = The query, above each sentence’s key
memory-query = Query
memory-accuracy = Right answers on { $stories } new stories, measured now

## average

# In the order of the colours in `src/lessons/average/search.rs`.
search-dark-red = dark red
search-bright-red = bright red
search-dark-blue = dark blue
search-light-blue = light blue
search-dark-green = dark green
search-light-green = light green
search-bright-yellow = bright yellow
search-blue-green = blue green
example-search = blue
search-label = Search for a colour
search-key = Key
search-value = Value
search-table = Eight hand-set entries
search-output = The blend
plane-keys = The query and the keys
plane-values = The values, and the output
plane-weights = Weights
plane-query = The query. Drag it, or use the arrow keys.
plane-key = Key { $name }. Drag it, or use the arrow keys.
plane-value = Value { $name }. Drag it, or use the arrow keys.
width-d = Width d
width-plain = Unscaled
width-scaled = Divide by √d
width-weights = Six random queries’ weights on 16 random keys
width-peak = A query’s largest weight, on average
masks-matrix = Weights, from random vectors
masks-padding = Padding
heads-joined = The heads’ outputs, side by side
heads-output = After a random Wo
sides-heads = The joined heads and the summed heads
example-pronouns = The animal didn't cross the street because it was too tired. | The animal didn't cross the street because it was too wide.

## transformer

flow-block = Block
flow-embedding = Embedding
flow-embedding-is = The token’s row of a learned table. The same token always gets the same row.
flow-position = Position
flow-position-is = A learned row for the token’s place in the text. It is added once, before the first block.
flow-input = Into the block
flow-input-is = For block 0, the embedding plus the position. For a later block, what the one before gave out.
flow-norm = Layer norm
flow-norm-is = Each token’s numbers are brought to mean 0 and variance 1, and then scaled and shifted by learned amounts.
flow-qkv = Q, K and V
flow-qkv-is = Three learned matrices make a query, a key and a value. Each is cut into one piece for each head.
flow-weights = Weights
flow-weights-is = In each head, a softmax of the query’s scores with the keys so far. Only here do tokens meet.
flow-attended = Fetched
flow-attended-is = Each head’s weighted sum of values, side by side, and then through the output matrix.
flow-residual = + attention
flow-residual-is = What was fetched is added to what came in. Nothing is replaced.
flow-second-norm-is = A second norm, with learned numbers of its own.
flow-hidden = Hidden layer
flow-hidden-is = The feed-forward network widens each token’s vector, and GELU switches most of it nearly off.
flow-fed = Feed-forward
flow-fed-is = A second matrix narrows it again. This part never looks at another token.
flow-output = + feed-forward
flow-output-is = This too is added, and the sum goes on to the next block.
flow-prediction = Prediction
flow-prediction-is = After the last block and one more norm, the vector is scored against every token’s embedding, and a softmax gives the next token.
sides-flow = The sum of these parts and the model’s own output
position = Position
position-table = A row for each position, from 0 at the top
position-other = The other position
position-dots = The chosen row’s dot product with each row
hint-position = Table of positions. Click a row, or use the arrow keys, to choose it.
position-scheme = Positions
position-rotary = Rotary
position-sinusoidal = Sinusoidal
position-start = First position
position-clocks = The chosen word’s random query, in pairs
position-from = Starting at position { $start }
position-none = With no positions, from random vectors
position-alibi = With ALiBi
sides-starts = The weights from the two starts
sides-alibi = The biased weights and the decayed weights
cost-kernel = Kernel k
cost-attention = Attention
cost-recurrence = Recurrence
cost-convolution = Convolution
cost-work = Multiplications
cost-steps = Steps in turn
cost-path = Longest path
example-translations = translate English to German: I have read the old book. | translate English to French: The black cat is in the house.
cross-german = German
cross-french = French

## bert

example-cloze = The chef cooked the soup in a large pot.
guess-masked = Guesses for the hidden word
guess-next = Guesses for the next token
example-first = The man went to the store.
example-seconds = He bought a bottle of milk. | Penguins are flightless birds. | He did not go to the store.
succession-first = The first sentence
succession-next = Sequel
succession-random = Unrelated
succession-contrary = Contrary
succession-title = Does the second follow the first?
succession-yes = Follows
succession-no = Random
example-reviews = A warm and very funny film. | The plot is dull, not funny.
tuning-praise = Praise
tuning-blame = Blame
tuning-moved = The share of weight that moved. Layers run down, and heads across
tuning-sentiment = The fine-tuned model says
tuning-before = Layer { $layer }, head { $head }: pretrained
tuning-after = Fine-tuned
example-edits = She sat by the bank and counted her money. | She sat by the bank and counted her ducks.
edit-original = The original sentence
edit-copy = The edited copy
edit-bert = BERT: how far each output moved
edit-gpt = GPT-2: how far each output moved

## non-local

pairwise = Pairwise function
pairwise-gaussian = Gaussian
pairwise-embedded = Embedded Gaussian
pairwise-dot = Dot product
pairwise-concatenation = Concatenation
pairwise-sum = { $name }: sum { $sum }
non-local-layers = Layers
non-local-convolved = { $layers ->
    [1] One 3 × 3 blur
   *[other] { $layers } blurs of 3 × 3
  }
non-local-block = One hand-set non-local block
non-local-noise = Noise
non-local-noisy = Noisy
non-local-blur = 3 × 3 blur
non-local-mean = Non-local
non-local-error = { $name }: error { $error }
sides-non-local = The block and self-attention

## vision

patch-size = Patch size
patch-sequence = The tokens, in reading order
patch-vector = Token { $index }, as numbers
patch-product = Flattened patches times a random matrix: four features
patch-convolution = A convolution with the same weights
patch-misread = Flatten in the wrong order
sides-patches = The product and the convolution
object-slider = Query
matching-key = Solid: your boxes. Dashed: the matched queries’
matching-move = Box { $name }. Drag it, or use the arrow keys.
matching-resize = The corner of box { $name }. Drag it, or use the arrow keys.
matching-box = Your box
matching-cheapest = Cheapest query, and its cost
matching-matched = Matched query, and its cost
matching-twins = Put both boxes on one object

## gat

gat-graph = Five nodes with hand-set vectors
gat-entry = Vector { $vector }, number { $entry }
gat-result = The weighted sum, after the ELU
sides-by-hand = This arithmetic and the kernels
gat-weights = Weights into node { $node }, in the first layer’s head 0
gat-all-edges = All { $count }
gat-accuracy = Accuracy on the nodes that were not taught

## interpret

relation = Head for
relation-objects = Objects and their verbs
relation-determiners = Determiners and their nouns
relation-prepositions = Prepositions and their objects
relation-coreference = Mentions of one thing
# One for each relation, in the order above.
example-relations = Children eat apples and drink milk. | She fixed the old wooden fence today. | We waited for hours in a cold station. | Kim missed the train, so she took a taxi.
example-rollout = The keys to the old car are lost.
rollout-raw = Layer { $layer } alone, averaged over heads
example-sink = Rain fell on the quiet town all night.
example-induction = red dog green cat blue fish red dog green cat
scores-sink = Weight on the first token. Layers run down, and heads across
scores-induction = Induction score. Layers run down, and heads across
ablation-reveal = Show the effects
ablation-title = The change in the probability of “{ $guess }” without each head
ablation-weight = The head’s largest weight from the last token
ablation-looks = This head gives { $share } to { $key }.
ablation-effect = Without it, the probability goes from { $before } to { $after }.

## variants

variant = Variant
variant-global = Global
variant-luong = Luong’s local
variant-sliding = Sliding window
variant-swin = Swin
variant-hard = Hard attention
variant-reformer = Reformer
variant-linformer = Linformer
variant-linear = Linear
variant-mixer = MLP-Mixer
variant-grouped = Grouped queries
variant-online = Online softmax
variant-input = 64 patches
variant-row = What one reads
variant-softmax = Full softmax, random weights
variant-unhashed = Unhashed, random weights
variant-predicted = Predicted
variant-squared-error = Mean squared distance from the soft output
variant-time = Milliseconds for one head of width 16
sides-variant = Its output and full softmax attention’s
tuning-shift = Shift
tuning-draws = Draws
tuning-buckets = Buckets
tuning-rounds = Rounds
tuning-rank = Rank
tuning-hidden = Hidden width
tuning-groups = Groups
tuning-block = Block size

## cnn: a trained ResNet

stage = Stage
channel = Channel
tile-convolution-features = Stage { $stage }, channel { $channel }, by convolution
tile-attention-features = The same by attention, at α = { $alpha }
tile-convolution-classes = Classes by convolution
tile-attention-classes = Classes by attention
sides-logits = The two networks’ logits

## The page that measures a device

speed-title = Measure this device
speed-lead = Time the engine’s kernels on your CPU and your GPU, and check that they agree. Nothing is downloaded, and nothing is sent.
speed-start = Measure
speed-feed-forward = Feed-forward, n = { $tokens }
speed-attention = 12 heads, n = { $tokens }
speed-adapter = WebGPU { $adapter }
speed-software = WebGPU in software, with no GPU { $adapter }
speed-method = Each row is part of a BERT base layer, on n tokens of random numbers. A time is the median of up to five, and includes reading the results back. The check gives the largest difference from the CPU’s output, as a share of its scale.
speed-report = Report
speed-report-hint = In Markdown, with your browser’s name.
speed-device = { $browser }; logical cores: { $cores }
speed-column-work = Work
speed-column-time = Milliseconds
speed-column-throughput = GFLOP/s
speed-column-agreement = Against the CPU
speed-column-dispatches = Dispatches
speed-column-submissions = Submissions
speed-column-readback = Read back

## The examples of the steps on trained networks. The models that read the passages know only English.

example-passage = The lighthouse stood at the end of a long stone pier. Every evening the keeper climbed its hundred steps, trimmed the wick and polished the great lens. Ships that passed in the night never saw the keeper, but they trusted the light, and the keeper trusted the ships to keep away from the rocks. One winter a storm broke the pier in two, and the keeper could not go home for nine days.
example-fitting = Bread needs only flour, water, salt and time. A baker mixes the dough in the evening and leaves it in a cool room, where the yeast works slowly until morning. Then she folds it twice, shapes it into loaves and slides them into a very hot oven. Half an hour later the crust is brown, and the first customers are already waiting outside the shop.
example-mixing = The old dog carried its bone across the river
