# The home page.

home-title = See where a model looks.
home-lead = A Transformer understands a word by mixing in the words around it. That step is attention, and here you can watch real models do it.
home-type = Type your own sentence
home-disclosure = It runs on your device, after fetching a few megabytes of BERT. Those requests tell the model hub which tokens you typed.
home-no-hub = Use only the tiny built-in model

## The figure

home-query = Query
home-query-about = what { $word } is looking for
home-keys = Keys
home-keys-about = what each word can be found by
home-weights = Weights
home-weights-about = how well each key matches; they sum to 1
home-values = Values
home-values-about = what each word passes on, mixed by the weights into { $word }
home-output = mixed into
home-keys-hint = One word’s attention. The arrow keys choose the word that is the query.
home-caption = { $query } takes the most, { $weight }, from { $key }.
home-contrast = Switch to “{ $word }”, and it takes { $weight } from { $key }.
home-example = { $recorded } We picked layer { $layer }, head { $head } because it works on this pair. [CLS] and [SEP] mark the ends. Press any word to make it the query.

## The reader's own sentence

home-all-heads = See every head in the explorer
home-back = Back to the example
home-fetching = Fetching the first layer of { $name }…
home-live = { $source } Layer { $layer }, head { $head }.
home-why-stands-out = Of that layer’s heads, it was chosen for its link from { $query } to { $key }: at that distance, its other weights average { $usual }.
home-why-repeat = You repeated { $query }, and this head was trained to find what came next the last time.
home-why-looks-back = This head was trained to look just behind each word, so later words are masked. Repeat a phrase to see another head.
home-why-too-short = One word has no other to look at. Type a few more.
home-fallback-slow = { $name } is still on its way, so the built-in model stands in.
home-fallback-large = For this text, { $name } needs a large download, so the built-in model stands in.
home-fallback-failed = { $name } did not load, so the built-in model stands in. { $cause }
home-cut = Only the beginning of your text fits here. The explorer gets all of it.

## The ways in

home-student = Students
home-tour = Tour a whole Transformer
home-tour-about = Follow real numbers through GPT-2, from words to the next word.
home-teacher = Teachers
home-worksheet = Set a worksheet
home-worksheet-about = Attention by hand: hide any step, and it marks the answers.
home-researcher = Researchers
home-explore = Open the explorer
home-explore-about = Rank, switch off and export the heads of BERT, Llama, T5 or ViT.

## The equivalences

home-cnn-heads = Nine heads, and their output
home-cnn-kernel = A 3 × 3 kernel’s
home-gnn-matrix = A masked head
home-gnn-graph = Messages on edges
home-rnn-matrix = Linear attention
home-rnn-states = One state, word by word
home-difference = The outputs’ relative difference is { $difference }.
home-identical = The outputs are identical.
home-course = These pictures were recorded from this site’s engine, with a hand-set kernel and random word vectors. To build up to them from the beginning, { $link }.
home-course-link = take the course

## The course page

course-practice = Put it together
course-practice-lead = See every part at work in one model, check the arithmetic yourself, or train a network.
course-worksheet = Work out every step on small matrices, and have your answers marked.
