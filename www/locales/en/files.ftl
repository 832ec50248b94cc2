# Reading files. Each error names its cause and the next step.

error-file-empty = { $file } is empty. Save it again.
error-unknown-format = { $file } holds no attention map or graph in a known format. Save it as .npy, .npz, safetensors, JSON or CSV, or as an edge list, GraphML, GML or GEXF.
error-is-image = { $file } is an image, not a map or a graph. Give it to an image model, or lay a map over it.
error-pickle = { $file } holds pickled Python objects, as torch.save writes them. A pickle can run code, so it is never opened. Save a readable file with: numpy.savez("attention.npz", attention=torch.stack(outputs.attentions).detach().float().cpu().numpy(), tokens=tokens)
error-not-a-map = { $file } holds a graph, not an attention map. Open it on the graph page, or in attn-graph.
error-not-a-graph = { $file } holds attention maps, not a graph. Open it on the heatmap page, or in attn-heatmap.
error-array-type = { $file } holds an array of type { $format }, which is not supported. Save it as float32.
error-header-claims = { $file } is too large: it claims more than the limit of { $most } values. Save fewer layers, heads or tokens.
error-unpacked = { $file } would unpack to { $size }, and the limit is { $most }. Save fewer layers, heads or tokens.
error-too-many-arrays = { $file } holds more than { $most } arrays. Stack each layer’s heads into one array.
error-too-many-rows = { $file } has more than { $most } rows. Use a smaller table.
error-too-deep = { $file } is nested more than { $most } levels deep. Check that it is the right file.
error-no-maps = { $file } has no array of numbers with two or more axes; it holds “{ $arrays }”. Save the attention as [layers, heads, queries, keys].
error-which-maps = { $file } holds several arrays that could be the attention: { $arrays }. Name the right one “attention”, or save it alone.
error-layers-differ = The layers in { $file } differ in shape: { $arrays }. Save layers of one shape together.
error-no-such-kind = { $file } has no “{ $kind }” attention. Leave out “kind”.
error-no-such-axes = The axes cannot be “{ $asked }”. Choose from: { $axes }.
error-no-such-item = There is no batch item { $item }. Choose one from 0 to { $last }.
error-row-length = Line { $line } of { $file } has { $cells } cells, and other rows have { $expected }. Give every row the same length.
error-cell = In { $file }, line { $line }, column { $column } holds “{ $cell }”, which is not a finite number. An empty cell is often a NaN. Correct it.
error-edge-row = Line { $line } of { $file } is no edge. An edge is a source, a target and perhaps a weight; if names hold spaces, part the cells with commas or tabs.
error-edge-weight = In { $file }, line { $line } has “{ $cell }” where a weight belongs. If names hold spaces, part the cells with commas or tabs.
error-edge-index = edge_index has shape { $shape }. Give [2, edges], of whole numbers from 0.
error-name-count = There are { $names } names for { $nodes } nodes. Give one for each.
error-run-too-large = The run’s maps take { $size }, and a file holds at most { $most }. Shorten the text.
error-file-unreadable = { $file } cannot be read; it may be a folder, or have moved. Pick the file again.
error-file-forgotten = “{ $name }” is a file on your device, which a page cannot open by itself. Pick it again, or drop it here.
the-file = The file
cause-no-file = it is not a File or a Blob
cause-header = its header is too long
cause-unpacked = it unpacks to more than it claims
cause-node-id = a node has no id
cause-edge-ends = edge { $edge } lacks its source or its target

note-windows = It is not Unicode, so it was read as Windows-1252. If letters look wrong, save it as UTF-8.
note-titles = { $count ->
    [1] The line “{ $text }” was left out.
   *[other] { $count } lines that are no data were left out, such as “{ $text }”.
  }
note-column-left-out = Column { $column } holds no weights, and was left out.
note-unweighted = { $count } of the edges have no weight, and were given 1.
note-arrays-left-out = Left out: { $arrays }.
note-renumbered = Layers count from 0 here: the first is “{ $first }” and the last “{ $last }”.

warning-negative = Some values are negative, so these are scores and not weights. They are shown as they are.
warning-masked = { $count ->
    [1] 1 cell holds
   *[other] { $count } cells hold
  } −∞ or a huge negative number, as a mask leaves in scores, and { $count ->
    [1] is
   *[other] are
  } drawn as masked.
warning-missing-heads = Some layers have fewer heads than others, or none. The { $count ->
    [1] missing map is
   *[other] { $count } missing maps are
  } left blank, and out of means and rankings.
warning-empty-rows = { $count } of { $rows } rows are all zeros, as padding often is. They are shown as they are.
warning-sums = { $count } of { $rows } rows do not sum to 1; the farthest sums to { $sum }. They are shown as they are. Dropout does this, unless the model is in eval mode.
warning-transposed = The columns sum to 1, so the maps may be transposed. Rows are shown as queries.

error-file-unused = This figure has no use for { $file }. Pick an image model, or open some maps to lay over it.
error-no-reader = This copy of the figure cannot read files. Open the file on the site.
error-grid = A grid of { $rows } × { $columns } has more patches than the { $keys } keys. Give a smaller one.

## The controls

nav-files = Open
files-title = Open your own attention
files-lead = Drop a file on any page, paste one, or pick it here. It never leaves your device.
files-maps = Maps
files-maps-formats = .npy, .npz, safetensors, JSON, CSV, TSV or plain text, with 2 to 5 axes, and with or without tokens.
files-graphs = Graphs
files-graphs-formats = Edge lists, adjacency CSV, GraphML, GML, GEXF, node-link JSON, or PyTorch Geometric’s edge_index.
files-python = From any transformers model, run with output_attentions=True:
files-python-line = numpy.savez("attention.npz", attention=torch.stack(outputs.attentions).detach().float().cpu().numpy(), tokens=tokens)
file-open = Open a file…
file-opening = Reading { $name }…
file-axes = Axes
file-axes-are = { $axes }, queries, keys
file-item = Batch item, 0 to { $last }
file-as-graph = Read it as a graph instead
file-as-map = Read it as an attention map instead
file-image = Lay over an image…
file-image-off = Remove the image
file-rows = Rows
file-columns = Columns
file-other-grid = Try { $rows } × { $columns }
file-crop = The model saw the middle only
file-leading = { $count ->
    [1] 1 token comes
   *[other] { $count } tokens come
  } before the patches.
file-directed = Directed
file-directed-hint = The file does not say. Ticked, each edge runs from its first node to its second.
file-train = Train a network on it
given-weights-note = The weights are the file’s, as they are.
given-weights-scaled = The weights are the file’s. Some are outside 0 to 1, so a line’s width shows its size as a share of the largest, { $largest }.
given-sum = They sum to { $sum }.
given-none = No edge arrives here.
