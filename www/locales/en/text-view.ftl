# The text view. `ui/attention_panel/text.rs` adds these to each module that has it.

panel-readers = Heads that read from the rest of the text
text-pool = Heads
text-pool-example = All, or such as 5.1 7 9-11
text-sink = Set the sink aside
text-sink-hint = The first token, and special tokens such as [SEP], take much attention whatever the text says.
text-extend = Extend the selection
text-extend-hint = A click then selects everything up to that word. Shift-click and dragging do the same.
text-keys = The text. Arrow keys choose a word as the query, and with Shift, a span.
text-source = The text that the query attends to
text-heads = { $count ->
    [one] In this head
   *[other] Over { $count } heads
}
text-caption = { $heads }, the strongest source for { $query } has a weight of { $share }: “{ $source }”.
text-caption-none = { $query } attends to nothing else in the text.
text-neighbours = The { $tokens } tokens on either side of the query do not count as sources.
text-set-aside = A weight of { $share } is set aside.
text-legend-all = Mean weight of all heads
text-legend = Mean weight of the chosen layers and heads: { $list }
text-ranking-is = Each bar is a head’s total weight on the tokens that count as sources, followed by its strongest token. Weight shows where a head reads, and not whether that changes the answer. Tick heads to pool only those.
text-partial = Only { $computed } of { $layers } layers have been computed.
text-column-token = token
text-column-weight = weight
text-column-rest = weight on the rest of the text
