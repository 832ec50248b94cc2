## The lessons

learn-title = A Transformer is three other networks
learn-lead = Each walkthrough computes both sides of an equivalence on your device, shows how far apart they are, and lets you break it.
lesson-mixing = One matrix, four networks
about-mixing = Watch one sentence’s mixing matrix change from a CNN’s band to a graph, an RNN’s triangle and full attention.
lesson-cnn = Attention is a convolution
about-cnn = Aim nine heads at nine neighbouring pixels, and watch them sharpen into a CNN’s kernel.
lesson-gnn = Attention is message passing
about-gnn = Turn a sentence into a graph, and see that a mask is a choice of edges for a GNN.
lesson-rnn = Attention is a recurrence
about-rnn = Move one pair of brackets, and get an RNN with a fixed state. Then find what it forgets.
steps = Steps
step-label = Step { $number }: { $title }
step-back = Previous step
step-forward = Next step
step-next = Next
changes-reset = Reset the example
changes-bring-back = Bring back my changes
changes-inherited = The example was changed, so the figure may not match the text.
changes-unsuited = This step shows its own example, because it cannot use your input. { $cause }
first-tokens-only = The model cuts this text into { $count } tokens, and the figure draws the first { $most }. No token reads a later one, so their weights are the same as in the whole text.
question-title = Predict, then check
question-right = You predicted it.
question-wrong = Not this time. The figure shows what happened.
placeholder-computing = Computing…
example-sentence = the cat sat on the warm red mat
example-echo = A red fox ran. A red fox

## Shared controls

play = Play
pause = Pause
step-once = One step
reset = Reset
layer = Layer
head = Head
reach = Reach
training-step = Step
verdict-equal = Equal
verdict-unequal = Different
verdict = { $sides } differ by at most { $difference } of the output’s scale.
verdict-exact = { $sides } match in every digit: their largest difference is 0.
verdict-meter = The difference on a log scale. The tick is at 10⁻⁵, and rounding stays below it.
hint-word = Matrix. Click a row, or use the arrow keys, to choose a word.
hint-cell = Matrix. Click a cell, or use the arrow keys, to choose it.
hint-node = Matrix. Click a row, or use the arrow keys, to choose a node.
tile-difference = Difference
ledger-from = From
ledger-weight = Weight

## Attention is a convolution

picture = Picture
photo-cat = Chelsea the cat, by Stefan van der Walt (CC0)
photo-coffee = A coffee cup, by Rachel Michetti (CC0)
photo-astronaut = Eileen Collins, by NASA (public domain)
photo-rocket = The launch of DSCOVR, by SpaceX (public domain)
photo-own = Your photo
photo-drawing = Your drawing
photo-pick = Photo…
photo-own-note = Your photo stays on this device. This page’s link holds a { $side }×{ $side } copy of it.
photo-own-missing = The link holds no photo, so a sample is shown.
draw = Draw
wipe = Wipe
hint-pixel = Picture. Drag, or use the arrow keys, to move the query pixel.
hint-draw = Picture. Drag to draw, or move with the arrow keys and press Enter.
hint-shift = Shifted picture. Drag, or use the arrow keys, to move it.
hint-centres = The heads’ centres. Press one to choose it. Drag, or use the arrow keys, to move it.
kernel = Kernel
kernel-size = Kernel size
kernel-emboss = Emboss
kernel-edges = Edges
kernel-blur = Blur
kernel-sharpen = Sharpen
kernel-own = Your own
kernel-tap = Kernel, row { $row }, column { $column }
alpha = Sharpness α
stride = Stride
dilation = Dilation
padding = Padding
across = Across
down = Down
by-position = By position α
by-colour = By colour β
new-start = New random start
mend = Mend it all
fault-remove = Remove head { $head }
fault-absolute = Absolute positions
fault-unpadded = Drop the padding
tile-image = Image
tile-window = Under the kernel
tile-kernel = Kernel (hand-set)
tile-convolution = Convolution
tile-attention = Attention
tile-gazes = Where each head looks
tile-gaze = Where head 0 looks
tile-error = Largest difference, drawn no lower than 10⁻⁹
tile-centres = The heads’ centres
tile-faults = On the attention side
tile-shifted = Shifted image
tile-shift-after = Attend, then shift
tile-shift-before = Shift, then attend
tile-settling = Centres, around the query pixel
tile-loss = Mean squared error
tile-lightweight = Lightweight
tile-dynamic = Dynamic
tile-self-attention = Self-attention
tile-changed = { $count } changed
tile-one-query = One head’s weights
series-measured = Measured
series-predicted = Predicted bound
sides-convolution = Convolution and attention
sides-orders = The two orders
caption-window = Multiply each pixel by its tap and add: red { $red }, green { $green }, blue { $blue }. The output is drawn clipped to 0–1.
caption-settling = After { $steps } steps α is { $alpha }, and the farthest head is { $miss } pixels from its place. The kernel is random.
caption-swap = Above, the weights. Below, how they move when { $word } is swapped for another word. Vectors and parameters are random.
caption-content = This hand-set head spreads its weight over about { $count } { $count ->
        [one] pixel
       *[other] pixels
    }.

## Attention is message passing

aggregation = How messages are combined
aggregation-sum = Sum
aggregation-mean = Mean
aggregation-attention = Attention
sharpness = Sharpness β
messages-arrived = Messages
layers = Layers
neighbours = Neighbours
as-graph = As a graph
shuffle = Shuffle
add-positions = Add positions
length = Words
no-edge = missing
mask-full = None
mask-causal = Causal
mask-window = Window
mask-dilated = Dilated window
mask-global = Window and a global token
mask-drawn = Drawn by hand
fault-cut = Cut the edge, in the list only
fault-multiply = Multiply instead of masking
ledger-own = { $name } itself
ledger-message = Message
ledger-total = Total so far
ledger-result = After the ReLU
tile-toy = Each colour is a node’s three hand-set features
tile-field = Filled nodes reach the chosen one
tile-influence = Each input’s share of each node
tile-edge-list = { $edges } edges, from random vectors
tile-real-edges = { $edges } edges, from the model’s vectors
tile-matrix = The matrix
tile-edge-count = Edges
tile-edge-output = Outputs by edges
tile-matrix-output = Outputs by matrix
tile-ring = The sentence runs clockwise; the vectors are random
tile-output-before = Outputs, in order
tile-output-after = Outputs, shuffled
tile-star = { $count } { $count ->
        [one] neighbour
       *[other] neighbours
    }, hand-set
series-all-pairs = Every pair
sides-edges = The edge list and the matrix
caption-pair = The edge from { $key } to { $query } is { $edge }, and its cell is { $cell }.

## Attention is a recurrence

similarity = Similarity
similarity-exponential = exp(q·k/√d)
similarity-dot = q·k
similarity-features = φ(q)·φ(k)
order = Which product comes first
order-left = (φQ φKᵀ) V
order-right = φQ (φKᵀ V)
tokens-n = Tokens n
features-d = Features d
block-q = φQ
block-k = φKᵀ
block-v = V
block-pairs = every pair
block-state = S
token = Token
chunk = Chunk length
pairs = Pairs stored
rule = Rule
rule-sum = Plain sum
rule-decay = Decay (RetNet)
rule-gate = One gate (Mamba-2)
rule-row-gates = A gate a row (GLA)
rule-delta = Delta rule
strength = Strength
query-gain = Scale the queries
context-length = Tokens so far
measure-again = Measure again
measuring = Measuring on this device…
measured-note = Measured on this device, on random numbers. Each point is a median of up to five timings.
fault-softmax = Go back to softmax
fault-unmasked = Drop the causal mask
tile-queries = Queries q (random)
tile-keys = Keys k (random)
tile-query-features = Features φ(q)
tile-key-features = Features φ(k)
tile-similarities = Similarities
tile-multiplications = Multiplications
tile-parallel = Parallel weights, from random vectors
tile-chunks = Outlined: a small matrix. Tinted: read from the state
tile-state = State S
tile-normaliser = z
tile-parallel-output = Parallel outputs
tile-recurrent-output = Recurrent
tile-chunked-output = Chunked
tile-time = Microseconds for one more token
tile-memory = Kilobytes kept between tokens
tile-wanted = Each column is one key’s random value
tile-wanted-rewritten = Each key’s latest random value; * was written twice
tile-answers = What the state gives back
tile-errors = Error, where 1 is the value’s own length
tile-capacity = Mean error
tile-final-state = The last state, transposed
tile-softmax = Softmax, on random vectors
tile-linear = Linear, on the same ones
series-cache = Softmax with a key-value cache
series-state = Recurrence
sides-brackets = The two orders, on random inputs,
sides-forms = The parallel and recurrent forms
sides-three-forms = The three forms
caption-similarity = The similarity of { $query } and { $key } is { $value }.
caption-state = For { $word }, the matrix reads { $keys } { $keys ->
        [one] key
       *[other] keys
    }. The recurrence reads the same { $numbers } numbers at every token.
caption-contrast = On average, a row’s largest weight is { $softmax } under softmax, and { $linear } under linear attention.
