# Each error names its cause and the next step.

## Given maps, and exporting

error-map-numbers = This is not an attention map: it must have its numbers in exactly one of “attention” and “data”.
error-map-type = This is not an attention map: { $cause }. Give “shape” and “data”, or “tokens” and “attention”.
error-map-axes = The maps have shape { $shape }. Give [layers, heads, queries, keys], or leave out the first axes, for one input and with no axis empty.
error-map-not-finite = The maps hold NaN or +∞ at index { $index } (layer { $layer }, head { $head }, query { $query }). Use finite numbers, or −∞ for a masked score; a softmax over a wholly masked row gives NaN.
error-too-many-heads = There are { $count } maps, and the limit is { $most }. Give fewer layers or heads.
error-axis-too-long = An axis has { $count } tokens, and the limit is { $most }. Give a part of the map.
error-token-count = There are { $tokens } tokens for an axis of { $count }. Give one for each, in “tokens” or “{ $name }”.
error-window-count = There are { $windows } sliding windows for { $layers } layers. Give one for each.
error-export-format = “{ $name }” is not a format. Give “svg”, “png”, “csv”, “html” or “safetensors”.
error-export-none = This figure cannot be saved as { $format }. Choose another format.
error-export-scale = The scale must be from 1 to { $most }.
error-export-undrawn = The figure is not drawn. Wait for it, or show it, and then export again.
error-export-png = The browser would not draw a picture of { $size }. Use a smaller scale, or SVG; a Content-Security-Policy must allow “img-src blob:”.
error-export-too-large = The maps hold { $count } numbers, and a page holds at most { $most }. Shorten the text, or merge pieces into words.

## Any file or argument

error-bad-file = { $file } is damaged: { $cause }. Download or save it again.
error-web-page = A web page came in place of { $file }. Check the hub’s address, or sign in to this network, and try again.
error-not-unicode = { $file } is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8.
error-lfs-pointer = { $file } is a Git LFS pointer, not the file itself. Run “git lfs pull” in its folder.
error-file-too-large = { $file } is larger than { $most }, the limit for such a file. Check that it is the right one.
error-fetch = Could not load { $file } ({ $cause }). Check the address and the network connection, and try again.
# From locales/en/glue.js.
error-verbatim = { $text }
error-argument = An argument is wrong: { $cause }. See attention-atlas.d.ts for the types.
error-tensor-length = { $name } has shape { $shape } but holds { $length } numbers. Make them agree.
error-too-large = { $name } has shape { $shape }, past the limit of { $most } numbers. Use a smaller one.
