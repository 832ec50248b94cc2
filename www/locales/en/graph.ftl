## Drawing and editing a graph

node-named = Node { $name }.
node-of-class = Node { $name }, predicted as class { $class }.
node-weight-from = { $weight } from { $name }.
node-link-from = From { $name }.
keys-network = Graph. Arrow keys move between nodes, and Enter chooses one.
keys-network-fixed = Graph. Arrow keys move between nodes, Enter chooses one, and plus and minus zoom.
keys-network-movable = Graph. Arrow keys move between nodes, Enter chooses one, Shift with an arrow moves it, Delete removes it, and plus and minus zoom.
show-all = Show all
edit-graph = Edit the graph
edit-links = Edit edges
edit-links-hint = Click a node to join it to the chosen one, or to part them. Click empty space to add a node.
add-node = Add a node
remove-node = Remove node
undo = Undo
clear-edits = Clear edits

## The graph page

graph-card = Graph attention
about-ranking = GAT and GATv2 on a lookup task, step { $steps }
about-graph = Train GAT, GATv2, dot-product attention or GCN on a graph that you can edit, and open any node.
graph = Graph
graph-given = As given
graph-karate = Karate club
graph-communities = Communities
graph-hubs = Hubs
graph-grid = Grid
graph-size = { $nodes } nodes, { $edges } edges
node-count = Nodes
edge-count = Edges
another-graph = Another
mechanism = How edges are weighed
mechanism-gat = GAT
mechanism-gatv2 = GATv2
mechanism-dot = Dot product
mechanism-gcn = GCN
head-count = Heads
merge = How the first layer’s heads are joined
merge-concatenate = Concatenate
merge-average = Average
epoch = Epoch
new-weights = New random parameters
key-half = weight into the nearer node
key-negative = negative weight
key-class = predicted class
key-given-class = class
key-taught = label given
key-wrong = wrong
key-zoom = zoom in to see the shapes
note-karate = Zachary’s karate club (1977): 34 members, who split between two leaders. Training is told only the leaders’ sides.
note-generated = A generated graph with four classes. Each node has eight noisy features, and training is told one label in ten.
note-no-labels = This graph has no labels to train on, so its parameters stay random.
note-epochs = { $epochs ->
        [0] Random parameters. Press Play to train them.
        [one] Trained here for 1 epoch.
       *[other] Trained here for { $epochs } epochs.
    }
node = Node
itself = itself
standing-taught = is given as class { $class }, and predicted as { $predicted }.
standing-held-out = is of class { $class }, and predicted as { $predicted }.
standing-unknown = has no label.
ledger-score = Score
ledger-exponential = exp
ledger-weighted = Weight × value
ledger-more = { $count } more
ledger-sum = Sum
explain-gat = A score is LeakyReLU(u₁·receiver + u₂·sender). An attention weight is its exp over their sum.
explain-gatv2 = A score is u·LeakyReLU(receiver + sender). An attention weight is its exp over their sum.
explain-dot = A score is query·key/√d. An attention weight is its exp over their sum.
explain-gcn = A coefficient is 1/√(degree × degree). The graph alone decides it, and a node’s coefficients need not sum to 1.
tile-adjacency = Weights into each row’s node, by class
tile-cross-entropy = Loss
tile-accuracy = Accuracy
split-train = Training
split-validation = Validation
split-test = Test
ranking-title = GAT ranks keys the same way for every query
ranking-task = Two heads train on the same task: query i, in row i, should favour key i. Each row’s favourite is outlined.
ranking-why = GAT adds a query’s number to a key’s, and its LeakyReLU keeps their order. So the best key for one query is the best for all. GATv2 applies the LeakyReLU first, which lets the two interact.
ranking-source = After Brody, Alon and Yahav, “How Attentive are Graph Attention Networks?” (2022).
tile-favourites = { $name }: { $count } { $count ->
        [one] favourite
       *[other] favourites
    }
