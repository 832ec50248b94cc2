# The home page.

home-title = See where a model looks.
home-lead = A Transformer reads a word by mixing in the words around it. That step is attention, and it uses three vectors from each word: a query, a key and a value.
home-type = Type your own sentence
home-disclosure = This fetches a few megabytes of BERT to run on your device. The model hub can tell which tokens you typed.
home-no-hub = Use only the tiny built-in model

## The figure

home-query = Query (Q)
home-query-about = what { $word } is looking for
home-keys = Keys (K)
home-keys-about = what each word can be found by
home-weights = Weights
home-weights-about = how well Q matches each K, out of 1
home-values = Values (V)
home-values-about = what each word passes on, mixed by the weights
home-output = mixed into
home-keys-hint = One word’s attention. The arrow keys choose the word that is the query.
home-caption = { $query } takes the most, { $weight }, from { $key }.
home-contrast = Switch to “{ $word }”, and it takes { $weight } from { $key }.
home-example = { $recorded } We picked layer { $layer }, head { $head } because it works on this pair. [CLS] and [SEP] mark the ends. Press any word to make it the query.

## The reader's own sentence

home-all-heads = Explore every head
home-back = Back to the example
home-fetching = Fetching the first layer of { $name }…
home-live = { $source } Layer { $layer }, head { $head }.
home-why-stands-out = We measured every head of the layer, and this one’s link from { $query } to { $key } stands out: other words that far apart average { $usual }.
home-why-repeat = You repeated { $query }, and this head was trained to find what came next the last time.
home-why-looks-back = This head was trained to look just behind each word. Repeat a phrase to see one that finds repeats.
home-why-too-short = One word has no other to look at. Type a few more.
home-fallback-slow = { $name } is still on its way, so the built-in model stands in.
home-fallback-large = For this text, { $name } needs a large download, so the built-in model stands in.
home-fallback-failed = { $name } could not run, so the built-in model stands in. { $cause }
home-cut = Only the beginning of your text fits here. The explorer gets all of it.

## The ways in

home-student = Students
home-tour = Tour a whole Transformer
home-tour-about = Follow real numbers from a text to GPT-2’s next word.
home-teacher = Teachers
home-worksheet = Set a worksheet
home-worksheet-about = Attention by hand: hide any step, and it marks the answers.
home-researcher = Researchers
home-explore = Open the explorer
home-explore-about = Rank, ablate and export the heads of real models.
home-other-ways = New to all this? { $lesson }. You can also { $chat }, or { $analysis }.
home-first-lesson = Start with lesson 1
home-chat = chat about a text or a photo
home-analysis = find what causes a prediction
home-share-note = The home page’s picture has no link of its own, so these show the same head and sentence in another view.

## The equivalences

home-cnn-heads = Nine heads, and their output
home-cnn-kernel = A 3 × 3 convolution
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
