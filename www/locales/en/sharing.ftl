## Sharing

share = Share
share-link = Link
share-link-hint = Opens this figure on the site.
share-element = Element
share-element-hint = For a page or slide deck that can run scripts.
share-iframe = Iframe
share-iframe-hint = For course systems that strip scripts.
share-local = This address works only on this computer. To reach a class, share from a copy that they can open.
share-folder = The model is a folder on this device, so whoever opens this must pick that folder too. An exported web page holds the maps themselves.
share-photo = Your file is not in these, so whoever opens them is asked for it. Put it on a web server, and give its address as “src” or “image”.
share-no-site = This figure is bundled into its page, so there is no site to link to. The page’s author can name one with setSite().
share-too-large = This figure’s data is too large for a link. Put it on the web as JSON and name it with “src”, or use Export.
copy = Copy
copy-this = Copy: { $name }
copied = Copied
copy-by-hand = It is selected; copy it with your keyboard
present = Present
stop-presenting = Stop presenting

## What an export records about its figure

about-encoder = { $source }, encoder
about-decoder = { $source }, decoder
about-cross = { $source }, cross-attention
about-rollout = { $source }, rollout
about-file = Recorded maps, from { $name }
about-norms = { $source }, weighted by value norms
about-ranking-of = { $source }, heads ranked by: { $measure }
ranking-column-layer = layer
ranking-column-head = head
ranking-column-score = score
about-layer = layer { $layer }
about-head = head { $head }
about-mean = mean of the heads
about-query = query { $index }
about-key = key { $index }
about-item = batch item { $item }
about-given = Recorded maps
column-plot-series = series
column-plot-value = value

## Given maps

placeholder-maps = Loading the maps…
placeholder-no-maps = There are no maps yet. Set “data” or “src”.
placeholder-missing-head = { $place }, the data has no map. Choose another head or layer.
caption-signed = { $place }, the value from { $query } to { $key } is { $share }.

table = Table
table-rows = Rows
table-columns = Columns
table-none = Nothing is drawn here yet, or its numbers are all written out in the figure itself.

## Choosing several heads

heads-whole-layer = All of layer { $layer }

## Choosing the controls

share-shown = What readers get
share-figure-alone = The figure alone
share-everything = Everything
share-controls = Controls
share-panels = Panels
share-preview = A preview of the shared figure
notice-controls = This figure has no control called “{ $unknown }”. It has these: { $known }.
panel-file = The file
panel-heads = All heads
stepper-layers = Layer
stepper-heads = Head
present-keys = Page Down: next · C: next control · Esc: stop

## Hiding tokens

hide-title = Hide tokens
hide-hint = Press a token to leave it out of the figure. Rows that summed to 1 are then rescaled, and the caption says so.
hide-undo = Show { $count } hidden
notice-hide = Not all of “hide” applies: it must name tokens of this text, and leave at least one.
about-hidden = { $source }, hide={ $tokens }

## Recorded figures

recording-label = Recorded from { $model }. Nothing is computed on this device.
recording-run = Run it live
about-recording = { $source }, recorded
notice-unrecorded = { $place }, nothing was recorded, so another head is shown.
error-recording-damaged = This recording is damaged or cut short: { $cause }
error-recording-newer = This recording was made by a newer version of Attention Atlas.
recording-swapped = These rules were swapped in: { $swaps }.
recording-ablated = These heads were ablated: { $heads }.
