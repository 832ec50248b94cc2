# The analysis page. `src/bin/full.rs` adds these.

## The page

analysis-method = Method
analysis-inputs = The model and the prompts
analysis-lens = Logit lens
analysis-attribution = Attribution
analysis-patching = Patching
analysis-ablation = Ablation
analysis-scores = Head scores
analysis-text = Text
analysis-lens-is = The logit lens shows what the model would predict if it stopped after each layer, but not what a layer holds in a form that only later layers can read.
analysis-attribution-is = Direct logit attribution measures what each head and MLP adds straight to the answer’s logit, but not what it does through later layers.
analysis-attribution-probability = A probability is not a sum of parts, so this shows the logit.
analysis-denoising-is = Patching from the clean text measures whether one activation is enough to bring the answer back, but only for what differs between the two texts.
analysis-noising-is = Patching from the corrupted text measures whether the answer needs one activation, but can miss a head that has a backup.
analysis-mean-ablation-is = Mean ablation measures what changes when a head’s output is replaced by its mean over the prompt’s positions, but can miss a head that has a backup.
analysis-zero-ablation-is = Zero ablation measures what changes when a head’s output is set to zero, but a large change may be mere damage from an input that later layers never met.
analysis-scores-is = { $definition } A score shows where a head attends, but not whether that changes the answer.
analysis-text-is = The shading shows what the chosen words attend to, but not whether the answer depends on it, which removing a sentence tests.
analysis-download = This needs all of { $name }, on your device.
analysis-not-live = { $name } is not running yet.
analysis-stopped = Stopped.
analysis-needs-model = This will appear once the model has been downloaded.
analysis-no-prompts = There is no prompt to analyse.
analysis-example = This is the indirect object task of Wang and others (2022). Attribution finds its name movers, and patching finds the heads that steer them. { $link }
analysis-example-link = See the circuit explained.
analysis-failed = There is nothing to show. The message above says why.
analysis-see-attention = See this head’s attention.
about-prompts = { $count } prompts
about-unfinished = { $source }, unfinished

## Prompts

set = Prompts
set-one = One prompt
set-template = Template
set-list = List
prompt-text = Text
prompt-clean = Clean text
prompt-corrupted = Corrupted text
prompt-corrupted-hint = The same text, with a word changed
prompt-answer = Answer
prompt-answer-hint = The likeliest
prompt-rival = Rival
prompt-rival-hint = Optional
prompt-example = Back to the example
template-words = Lists of words
template-words-hint = A, B: Mary, John, Anna
template-count = Prompts
template-help = Each name in braces is filled from its list. Names that share a line always get different words.
template-fewer = The lists give only { $count } different ones.
list-prompts = Prompts, one to a line
list-hint = text | answer | rival | corrupted text
list-open = Open a file
list-format = Read as
list-lines = Lines
list-csv = CSV
list-jsonl = JSON Lines
list-help = Paste up to { $most } lines of “text | answer | rival | corrupted”, or drop a CSV or JSON Lines file with those names. Only the text is needed. A shared link holds the whole list.
prompts-unused = Left out: { $names }.
prompts-no-header = The table has no header, so its columns are read as text, answer, rival and corrupted text.
prompts-two-fields = “{ $first }” and “{ $second }” name the same part of a prompt. Keep one.
prompts-row-above-header = It is above the table’s header.
prompts-row-no-text = It has no text.
prompts-row-fields = It has { $count } fields, and may have { $most }. In a table, put quotes around a text that has the separator in it.
prompts-row-quote = It opens a quote that it does not close.
prompts-row-json = It is not valid JSON, from column { $column } on.
prompts-row-not-text = Its “{ $name }” is not a text.
set-count = { $count ->
    [one] One prompt.
   *[other] { $count } prompts.
}
set-progress = { $done } of { $total } prompts are done.
set-prompt-choice = The chosen prompt
set-prompt = Prompt { $number }
set-previous = Previous
set-next = Next
set-back = Back to all { $count }
set-skipped = { $count ->
    [one] One row was left out
   *[other] { $count } rows were left out
}
set-row = Row { $number }: { $reason }

## The metric

metric = Metric
metric-probability = Probability
metric-logit = Logit
metric-logit-difference = Logit difference
metric-probability-name = probability
metric-logit-name = logit
metric-logit-difference-name = logit difference
baseline-of-set = The { $metric }
baseline-of-one = The { $metric } of { $answer }
baseline-of-two = The logit of { $answer } minus that of { $rival }
baseline = { $subject } is { $value }.
baseline-patching = { $subject } is { $clean } on the clean text, and { $corrupted } on the corrupted one.
answer-missing = No answer is given, so the model’s likeliest prediction, { $token }, stands in.
answer-split = { $tokens } is several tokens. Only the first, { $first }, is measured.
answers-missing = Prompts with no answer: { $count }. For each, the model’s likeliest prediction stands in.
answers-split = Prompts whose answer or rival is several tokens: { $count }. Only its first token is measured.

## Patching, ablation and scores

patch-site = Patch
patch-site-resid-pre = Residual stream
patch-site-attn-out = Attention output
patch-site-mlp-out = MLP output
patch-site-z = Head output
patch-site-q = Query
patch-site-k = Key
patch-site-v = Value
patch-site-pattern = Attention pattern
patch-direction = Direction
patch-denoising = Clean → corrupted
patch-noising = Corrupted → clean
ablation-mean = Mean
ablation-zero = Zero
score = Score
score-answer = Weight on the answer
score-answer-is = The weight from the position that predicts to the answer’s first place in the text.

## Maps

panel-summary = The ranking and the sum
panel-details = The chosen cell’s details
map-keys = The map. Arrow keys choose a cell.
map-mlp = MLP
map-attribution = Added to the { $metric }
map-recovered = { $site }: share of the { $metric } recovered
map-lost = { $site }: share of the { $metric } lost
map-ablation = Change in the { $metric }
map-spread = { $title }, standard deviation
map-highest = Highest
map-lowest = Lowest
map-show-spread = Map the spread
map-no-gap = The two texts give the same value, so there is nothing to recover. Change a word that the answer depends on.
map-place-head = head { $head }
map-place-kv-head = KV head { $head }
map-place-mlp = the MLP of layer { $layer }
map-place-position = layer { $layer } at position { $position }, { $token },
map-cell-pending = The chosen cell has not been computed yet.
map-cell-attribution = Directly, { $place } adds { $value } to the { $metric }.
map-cell-recovered = Patching { $place } recovers { $value } of the gap between the texts.
map-cell-lost = Patching { $place } loses { $value } of the gap between the texts.
map-cell-ablation = Ablating { $place } changes the { $metric } by { $value }.
map-cell-score = The score of { $place } is { $value }.
map-mean-of = Each is a mean ± a standard deviation, over { $count } prompts.
map-mean-by-position = Each is a mean ± a standard deviation, over { $count } prompts. The first prompt’s tokens label the positions.
map-prompts = The prompts behind { $cell }, from highest to lowest
map-prompts-between = … and { $count } between these …
map-prompts-shares = These are shares of the set’s mean gap. A prompt’s own map shows shares of its own gap.
map-column-position = position
map-column-kv-head = KV head
map-column-mean = mean
map-column-spread = standard deviation
map-column-prompts = prompts

## Attribution

sum-title = The parts of the { $metric }
sum-heads = All heads
sum-mlps = All MLPs
sum-rest = Embeddings, biases
sum-parts = Their sum
sum-measured = The model’s own
sum-column-part = part
head-promoted = Head { $head } promotes
head-suppressed = Head { $head } suppresses
head-sources = Its { $metric }, by source token

## The logit lens

lens-shows = What the cells show
lens-likeliest = Likeliest token
lens-answer = The answer’s rank
lens-position = Position
lens-likeliest-title = The likeliest prediction, shaded by its probability (layer ↓ position →)
lens-answer-title = The answer’s rank, shaded by its probability (layer ↓ position →)
lens-caption = After layer { $layer }, at { $token }, the model would rank { $answer } number { $rank }, with a probability of { $probability }.
lens-probability = Probability
lens-rank = Rank, where 1 is the likeliest
lens-predictions = The likeliest after layer { $layer }
lens-column-likeliest = likeliest prediction
lens-column-probability = its probability
lens-column-answer-probability = the answer’s probability
lens-column-answer-rank = the answer’s rank

## Removing a sentence

panel-sentences = Sentences, by weight
removal-offer = The probability of { $answer } is { $before }. Choose a sentence to remove it.
removal-outcome = Without that sentence, the probability of { $answer } goes from { $before } to { $after }.
removal-none = The probability of { $answer } is { $before }. The text has no other sentence to remove.

## Errors

error-analysis-model = These analyses need a text model with one stack of layers, such as GPT-2, SmolLM2 or BERT. They do not take an image model or an encoder-decoder.
error-analysis-no-head = This method needs a model that predicts a token or a class, and this checkpoint has no prediction head. Head scores and the text view work without one.
error-analysis-mask = This model predicts at its mask token, and the text has none. Put { $mask } where the answer goes.
error-analysis-no-rival = A logit difference needs a rival. Give one, or choose another metric.
error-analysis-same-token = The answer and the rival are both measured by the token “{ $token }”, so their difference is always 0. Choose a rival that begins differently.
error-analysis-set-length = It has { $tokens } tokens and the first prompt has { $first }, so their positions do not line up.
error-answer-unknown = “{ $word }” is not in this model’s vocabulary. Choose another word.
error-answer-too-long = An answer or a rival may have at most { $most } characters.
error-no-such-class = This model has no class “{ $word }”. Its classes are: { $classes }.
error-patching-no-corrupted = Patching needs a corrupted text: the same text, with a word changed so that the answer changes.
error-patching-lengths = The clean text has { $clean } tokens and the corrupted one has { $corrupted }, but patching needs the same number. They part at position { $position }, where the clean text has “{ $clean_part }” and the corrupted one has “{ $corrupted_part }”.
error-patching-same = The clean and the corrupted text have the same tokens. Change a word in one of them.
error-patching-positions = The two texts have their predictions at different positions. Put the mask token at the same place in both.
error-score-no-answer = The answer’s token, “{ $token }”, is not in the text, so no head can attend to it. Choose another answer or another score.
error-score-no-repeat = This score needs a token that is repeated, and the text has none.
error-score-one-token = This score needs a text of at least two tokens.
error-removal = Only a part of the text that the prediction is not in can be removed.
error-prompts-size = A set of prompts may have at most { $most } of text. Split it into smaller sets.
error-prompts-count = A set may have at most { $most } prompts. Split it into smaller sets.
error-prompts-json = The list begins as a JSON array, but is not one: { $cause }.
error-prompts-no-texts = The table’s header, “{ $names }”, names no column of texts. Call that column “text”.
error-prompts-none = { $file } holds no prompts. Give a text, CSV or JSON Lines file with a prompt on each line.
error-template-no-slot = The template has no slot to fill. Write one as a name in braces, and give that name a list of words.
error-template-slots = A template may have at most { $most } different slots.
error-template-line = Line { $line } of the lists has no colon. Write a list as “place: store, park”.
error-template-twice = The slot “{ $slot }” has two lists. Keep one.
error-template-few-words = Line { $line } of the lists needs at least { $least } different words, one for each of its slots.
error-template-no-list = The slot “{ $slot }” has no list. Add a line such as “{ $slot }: one, two”.
