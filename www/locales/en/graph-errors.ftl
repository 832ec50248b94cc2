# The errors of a graph that a page or a file gives.

error-graph-empty = The graph has no nodes. Give it at least one.
error-graph-too-large = The graph has { $nodes } nodes and { $links } edges, and the limit is { $most_nodes } nodes and { $most_links } edges. Use a smaller one.
error-graph-type = This is not a graph: { $cause }. Give “nodes”, a list of names, and “edges”, a list of [source, target].
error-no-such-node = “{ $name }” refers to node { $node }, but there are { $nodes } nodes, counted from 0. Correct it.
error-too-many-features = Each node has { $count } features, and the limit is { $most }. Use fewer.
error-features-too-large = Some features are larger than a million. Scale them down.
error-graph-not-finite = The graph’s { $name } hold NaN or an infinity. Use finite numbers.
error-edge-weights = The weights have shape { $shape }. Give [edges, heads] for the { $edges } edges, with at most { $most } heads; GATConv returns its own edge_index, with self-loops, beside them.
error-layer-heads = “layerHeads” must give each layer’s number of heads, at least 1, and these must add up to the { $columns } columns of “weights”.
error-label-count = There are { $labels } labels for { $nodes } nodes. Give one for each node, and −1 where it is unknown.
error-classes = Labels must be below { $most }. Number the classes from 0.
error-too-many-edits = A graph keeps at most { $most } edits. Undo some, or clear them.
error-edit-node = An edit refers to node { $node }, which this graph does not have. Clear the edits.
