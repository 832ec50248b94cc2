## Drawing and editing a graph

node-named = 节点 { $name }。
node-of-class = 节点 { $name }，预测类别 { $class }。
node-weight-from = { $weight } 来自 { $name }。
node-link-from = 来自 { $name }。
keys-network = 图。用方向键在节点间移动，按 Enter 选中。
keys-network-fixed = 图。用方向键在节点间移动，按 Enter 选中，用加号和减号缩放。
keys-network-movable = 图。用方向键在节点间移动，按 Enter 选中，用 Shift 加方向键挪动节点，按 Delete 删除，用加号和减号缩放。
show-all = 显示全部
edit-graph = 编辑图
edit-links = 编辑边
edit-links-hint = 点击一个节点，可将它与选中的节点相连或断开。点击空白处可添加节点。
add-node = 添加节点
remove-node = 删除节点
undo = 撤销
clear-edits = 清除编辑

## The graph page

graph-card = 图注意力
about-ranking = GAT 与 GATv2 在查找任务上的表现，第 { $steps } 步
about-graph = 在可编辑的图上训练 GAT、GATv2、点积注意力或 GCN，并查看任意节点的计算过程。
graph = 图
graph-given = 给定的图
graph-karate = 空手道俱乐部
graph-communities = 社区
graph-hubs = 枢纽
graph-grid = 网格
graph-size = { $nodes } 个节点，{ $edges } 条边
node-count = 节点数
edge-count = 边数
another-graph = 换一个
mechanism = 边的加权方式
mechanism-gat = GAT
mechanism-gatv2 = GATv2
mechanism-dot = 点积
mechanism-gcn = GCN
head-count = 头数
merge = 首层各头的合并方式
merge-concatenate = 拼接
merge-average = 平均
epoch = 轮次
new-weights = 重新随机初始化
key-half = 流入较近一端节点的权重
key-negative = 负权重
key-class = 预测类别
key-given-class = 类别
key-taught = 已给标签
key-wrong = 预测错误
key-zoom = 放大后可看到形状
note-karate = Zachary 的空手道俱乐部（1977）：34 名成员分成两派，各自追随一位领袖。训练时只给出两位领袖所属的派别。
note-generated = 生成的图，共有四个类别。每个节点有八个带噪声的特征，训练时只给出十分之一的标签。
note-no-labels = 这个图没有可供训练的标签，因此参数保持随机。
note-epochs = { $epochs ->
        [0] 参数是随机的。点击“播放”开始训练。
       *[other] 已在此设备上训练 { $epochs } 轮。
    }
node = 节点
itself = 自身
standing-taught = 的给定类别为 { $class }，预测类别为 { $predicted }。
standing-held-out = 的真实类别为 { $class }，预测类别为 { $predicted }。
standing-unknown = 没有标签。
ledger-score = 分数
ledger-exponential = exp
ledger-weighted = 权重 × 值
ledger-more = 另有 { $count } 个
ledger-sum = 合计
explain-gat = 分数为 LeakyReLU(u₁·接收节点 + u₂·发送节点)。注意力权重是该分数的 exp 除以所有 exp 之和。
explain-gatv2 = 分数为 u·LeakyReLU(接收节点 + 发送节点)。注意力权重是该分数的 exp 除以所有 exp 之和。
explain-dot = 分数为 查询·键/√d。注意力权重是该分数的 exp 除以所有 exp 之和。
explain-gcn = 系数为 1/√(度 × 度)，只由图的结构决定，各系数之和不一定为 1。
tile-adjacency = 流入各行节点的权重，按类别排列
tile-cross-entropy = 损失
tile-accuracy = 准确率
split-train = 训练集
split-validation = 验证集
split-test = 测试集
ranking-title = GAT 是静态注意力：所有查询对键的排序都相同
ranking-task = 两个头在同一任务上训练：第 i 行的查询 i 应当首选键 i。每行的首选已用方框标出。
ranking-why = GAT 把查询的一个数与键的一个数相加，而 LeakyReLU 不改变大小顺序。因此，对某个查询最好的键，对所有查询都是最好的。GATv2 先施加 LeakyReLU，使两者得以相互作用。
ranking-source = 据 Brody、Alon 和 Yahav 的论文“How Attentive are Graph Attention Networks?”（2022）。
tile-favourites = { $name }：{ $count } 个不同的首选
