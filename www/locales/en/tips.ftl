# The catalogue's suggested heads, and explanations of the explorer's controls.

## Suggested heads. Each has a name and a reason, which a test checks against its recorded map.

panel-suggestions = Heads to try
suggestion-on-example = On this model’s example:
try-previous = Previous token
try-previous-is = Tokens give much of their attention to the token just before them.
try-two-back = Two back
try-two-back-is = Tokens give much of their attention to the token two places before them.
try-next = Next token
try-next-is = Tokens give much of their attention to the token just after them.
try-self = Itself
try-self-is = Tokens give much of their attention to themselves.
try-sink = Attention sink
try-sink-is = Whatever the word, most of its attention goes to the first token.
try-induction = Induction
try-induction-is = A repeated token looks at what came after it the last time.
try-duplicate = Duplicate token
try-duplicate-is = A repeated token looks back at its earlier copy.
try-pronoun = Pronoun
try-pronoun-is = “it” looks at “animal”, the noun that it stands for.
try-object = Object and verb
try-object-is = “street” looks at “cross”, the verb whose object it is.
try-subject = Verb and subject
try-subject-is = “is” looks past the words between, at its subject “capital”.
try-article = Article and noun
try-article-is = “A” looks past the adjectives, at its noun “film”.
try-name-mover = Name mover
try-name-mover-is = The last token looks at “Mary”, the name that should come next.
try-clue = The clue
try-clue-is = The mask looks at “France”, its clue to the missing word.
try-paris = The clue
try-paris-is = The mask looks at “黎”, the end of the word for Paris, its clue to the missing country.
try-praise = Words of praise
try-praise-is = [CLS], which the classifier reads, looks at “funny” and “touching”.
try-phrase = Set phrase
try-phrase-is = “time” looks back at “upon”, in the same set phrase.
try-to-translate = Word to come
try-to-translate-is = Each token of the translation looks at the English word that is to be translated next.
try-translated = Word just generated
try-translated-is = Each German word looks at the English word that it translates.
try-eyes = Eyes
try-eyes-is = The class token picks out the cat’s eyes.
try-nose = Nose
try-nose-is = The class token picks out the cat’s nose and muzzle.
try-face = Face
try-face-is = The class token picks out the astronaut’s face.
try-collar = Collar
try-collar-is = The class token picks out the collar of the spacesuit.
try-neighbours = Neighbours
try-neighbours-is = A patch looks at the patches that touch it, as a 3 × 3 convolution does.
try-photo = The photo
try-photo-is = The last token, which chooses the answer’s first word, looks mostly at the photo’s tokens.
try-stray-patches = Stray patches
try-stray-patches-is = Ten scattered patches take nearly all of the class token’s attention.
try-registers = Registers
try-registers-is = The class token looks mostly at the registers, and little at the photo.
try-outline = Outline
try-outline-is = Averaged over the heads, the cup’s query looks along the edges of its box.
try-right-edge = Right edge
try-right-edge-is = The cup’s query looks at the cup’s right edge.
try-top-edge = Top edge
try-top-edge-is = The cup’s query looks at the cup’s top edge.

## Recorded examples

recorded-example = Recording.
recorded-on-this = This is what { $name } computed on this example.
recorded-on-other = This is { $name } on its example, not on your input. Yours appears once the model is downloaded.
recorded-show-own = Show my text in layer 0

## Sampling

top-p = Top-p
sample-token = Sample a token
sample-at-end = Sample at the end
column-own-probability = Model’s probability
column-chance = Chance of being sampled
cut-by-top-k = top-k cut
cut-by-top-p = top-p cut
draw-from = { $kept } of { $total } tokens can be drawn.

## Explanations of controls

temperature-hint = The logits are divided by this. Below 1, likely tokens gain; above 1, unlikely ones do. At 0, the likeliest always wins.
top-k-hint = Only this many of the likeliest tokens can be drawn. 0 keeps them all.
top-p-hint = Only the fewest tokens whose chances add up to this can be drawn. 1 keeps them all.
backend-hint = Whether the graphics card (WebGPU) or the processor (CPU) runs the model. Both give the same maps.
weights-norms-hint = Norms: each weight times the size of what that token passes on, so a token that adds little fades.

## Value norms

weights-norms = Weighted by value norms
weights-norms-short = Norms
place-norms = { $place }, by value norms
norms-note = Each weight is multiplied by the length of what its value adds to the stream, after the output projection (Kobayashi et al., 2020). Rows are then rescaled to sum to 1. A token that gets much weight but adds little fades.
