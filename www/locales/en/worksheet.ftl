# The worksheet.

## Controls

worksheet-from = What is given
worksheet-from-x = X and projections
worksheet-heads = Heads
worksheet-causal = Causal mask
worksheet-digits = Decimals
worksheet-new = New problem
worksheet-seed = Seed
worksheet-seed-hint = A whole number. The same seed always gives the same problem.
worksheet-undo = Bring back my numbers
worksheet-hiding = Hiding steps
worksheet-hide-all = Hide every step
worksheet-show-all = Show every step
worksheet-hide = Hide
worksheet-show = Show
worksheet-given-away = The next step is shown, and may give these numbers away.
worksheet-hide-later = Hide the later steps
worksheet-toggle = { $action }: { $step }
worksheet-editing = Editing the matrices
worksheet-tokens = Tokens
worksheet-dim-x = Columns of X
worksheet-dim-qk = Columns of Q and K
worksheet-dim-v = Columns of V
worksheet-labels = Token names
worksheet-crop = Keep the first { $limit } rows and columns
worksheet-copy = Copy as LaTeX or PyTorch
worksheet-latex = Every step as it is shown. A hidden cell is a box.
worksheet-pytorch = A script that computes the weights and the output.
worksheet-print = Print
panel-explanations = The steps’ explanations

## What is given

worksheet-given = Given
worksheet-why-given = Each token has a row in all three. Its query says what it looks for, its key what it can be found by, and its value what it passes on.
worksheet-why-x = Each token has a row in X. In a real model, the projection matrices are learned.
worksheet-example-tokens = the cat sat
worksheet-origin-example = Hand-set numbers.
worksheet-origin-seed = Random numbers from seed { $seed }.
worksheet-origin-typed = Numbers that were typed in.
worksheet-identity = No W_O was given, so it is the identity.

## Steps

worksheet-step-qkv = Queries, keys and values
worksheet-why-qkv = Three projection matrices turn each token’s row of X into its query, its key and its value.
worksheet-step-scores = Scores
worksheet-why-scores = Take the dot product of every query with every key. The better they match, the higher the score.
worksheet-why-scores-heads = Each head has half of the columns of Q, K and V, and takes the dot product of every query with every key.
worksheet-step-scaled = Scaling
worksheet-why-scaled = Longer vectors have larger dot products, so divide by the root of a key’s dimension. Here d = { $dimension }.
worksheet-step-masked = Causal mask
worksheet-why-masked = A token may not attend to those after it. Their scores become −∞, whose exponential is 0.
worksheet-step-shifted = Shift
worksheet-why-shifted = These scores are too far from 0 for their exponentials to be written down. Subtracting each row’s largest score leaves the weights as they are.
worksheet-step-exponentials = Exponentials
worksheet-why-exponentials = The softmax begins. Raise e to each score, which leaves none negative, and add up each row.
worksheet-step-weights = Attention weights
worksheet-why-weights = The softmax ends. Divide each row by its sum, so that a query’s weights add up to 1.
worksheet-step-output = Output
worksheet-why-output = This is where tokens mix. Each token’s output is the average of all the values, weighted by its row of A.
worksheet-step-concat = Concatenation
worksheet-why-concat = Concatenate the two heads’ outputs: write them side by side.
worksheet-step-projected = Output projection
worksheet-why-projected = The output projection mixes what the two heads have found.

worksheet-name-scores = Scores
worksheet-name-scaled = Scaled scores
worksheet-name-masked = Masked scores
worksheet-name-shifted = Shifted scores
worksheet-name-exponentials = Exponentials
worksheet-name-sums = Row sums
worksheet-name-weights = Weights
worksheet-name-output = Output
worksheet-name-concat = Concatenated heads
worksheet-name-projected = Projected output
worksheet-head = Head { $head }
worksheet-of-head = { $name } of head { $head }
worksheet-cell = { $name }, row { $row }, column { $column }
worksheet-sum = sum

## A cell's arithmetic

worksheet-token = token { $index }
worksheet-means-query = Dimension { $dimension } of the query of { $token }:
worksheet-means-key = Dimension { $dimension } of the key of { $token }:
worksheet-means-value = Dimension { $dimension } of the value of { $token }:
worksheet-means-score = The query of { $query } times the key of { $key }:
worksheet-means-masked = The key of { $key } comes after the query of { $query }:
worksheet-means-weight = How much { $query } attends to { $key }:
worksheet-means-output = Dimension { $dimension } of the output for { $query }:
worksheet-rounded = The rounded numbers give { $value }, which is also right. The sheet carries every digit.

## Marking

worksheet-fill-in = Fill in the cells, to { $digits ->
        [one] 1 decimal place
       *[other] { $digits } decimal places
    }.
worksheet-fill-in-mask = Fill in the cells, to { $digits ->
        [one] 1 decimal place
       *[other] { $digits } decimal places
    }. Type -inf for −∞.
worksheet-score = { $right } of { $count } right.
worksheet-all-right = { $count ->
        [one] That is right.
       *[other] All { $count } are right.
    }
worksheet-revealed = The answers are revealed.
worksheet-reveal = Revealing answers
worksheet-reveal-cell = Reveal this cell
worksheet-reveal-all = Reveal all
worksheet-conceal = Hide again
worksheet-clear = Clear
worksheet-mark-right = Right
worksheet-mark-follows = Follows from an earlier mistake
worksheet-mark-wrong = Wrong
worksheet-mark-text = Not a number

worksheet-hint-wrong = Not yet. Choose the cell to see which numbers it is made from.
worksheet-hint-follows = The method is right, but an earlier answer that it uses is wrong.
worksheet-hint-text = That is not a number. Type one such as 0.25, -3, 1/3 or -inf.
worksheet-hint-rounding = Close. Round to the nearest at { $digits ->
        [one] 1 decimal place
       *[other] { $digits } decimal places
    }, and check the last digit.
worksheet-hint-sign = Check the sign.
worksheet-hint-no-scale = Did you forget to divide the scores by √d? Here d = { $dimension }.
worksheet-hint-no-root = Did you divide by d? Divide by its square root, √{ $dimension }.
worksheet-hint-whole-width = Did you count both heads’ columns? d is the dimension of one head, which is { $dimension }.
worksheet-hint-swapped = Did you swap queries and keys? A row of scores belongs to a query, and a column to a key.
worksheet-hint-no-transpose = Did you forget to transpose K? A score is a row of Q times a row of K.
worksheet-hint-elementwise = Did you multiply cell by cell? A score adds up the products of a whole row of Q and a whole row of K.
worksheet-hint-no-mask = Did you forget the mask? A query cannot attend to the keys after it.
worksheet-hint-mask-zero = Did you mask with 0? The exponential of 0 is 1, so a masked score has to be −∞.
worksheet-hint-mask-past = Did you mask the wrong side? The mask hides the later keys, which are above the diagonal.
worksheet-hint-columns = Did you take the softmax down the columns? It goes along each row, so that each row adds up to 1.
worksheet-hint-no-exponential = Did you skip the exponentials? The softmax first raises e to each score.
worksheet-hint-shifted = Did you subtract the row’s largest score? That gives the same weights, but this step takes the scores as they are.
worksheet-hint-not-normalised = Did you forget to divide by the row’s sum? A query’s weights add up to 1.
worksheet-hint-transposed-weights = Did you use a column of the weights? A token’s output uses its row.
worksheet-hint-keys = Did you average the keys? The weights multiply the values, V.

## Errors. Rows and columns count from 0, as they are labelled.

error-worksheet-missing = { $name } has no numbers yet. Type or paste them.
error-worksheet-empty = Row { $row }, column { $column } of { $name } is empty. Type a number there.
error-worksheet-text = Row { $row }, column { $column } of { $name } holds “{ $text }”, which is not a number. Type one such as 2, -0.5 or 1/3.
error-worksheet-ragged = Row { $row } of { $name } has { $length ->
        [one] 1 number
       *[other] { $length } numbers
    }, but its longest row has { $longest }. Make the rows equally long.
error-worksheet-huge = Row { $row }, column { $column } of { $name } is too large to work with by hand. Use a number from −1,000,000 to 1,000,000.
error-worksheet-size = { $name } is { $rows } × { $columns }, but the worksheet takes at most { $limit } tokens and { $limit } dimensions.
worksheet-paste-size = Nothing was pasted. It would make { $name } { $rows } × { $columns }, and the worksheet takes at most { $limit } tokens and { $limit } dimensions.
error-worksheet-columns = { $left } and { $right } need the same number of columns, since each query is multiplied by each key.
error-worksheet-rows = { $left } and { $right } need the same number of rows, since each key has one value.
error-worksheet-product = { $right } needs as many rows as { $left } has columns.
error-worksheet-heads = Two heads cannot share the columns of { $name } equally. Use an even number of columns, or one head.
error-worksheet-causal = With a causal mask, { $queries } queries need at least as many keys, but K has { $keys }. The first query would have nothing to attend to.
