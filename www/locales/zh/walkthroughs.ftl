# The walkthroughs' steps on trained networks, their opening lesson and their playlist.

example-masked-passage = The lighthouse stood at the end of a long stone pier. Every evening the keeper climbed its hundred steps, trimmed the wick and polished the great lens. Ships that passed in the night never saw the [MASK], but they trusted the light.
passage-label = 段落
passage-model = 模型
tile-nats = 损失，单位为奈特（越低越好）
loss-intact = 原模型
tile-edges-left = 第 { $layer } 层头 { $head } 在前 { $count } 个词元之间剩下的边
sides-edge-layer = 第 { $layer } 层的边列表（{ $edges } 条边）与矩阵
cut-one-edge = 从列表中剪掉一条边
window-alone = 仅窗口
window-with-first = 窗口加第一个词元
tile-mean-map = 原模型的平均注意力图，以及窗口保留的部分
tile-rule-map = { $rule }：第 { $layer } 层，头 { $head }

## Convolutions fitted to heads

fit-test-text = 测试所用文本
fit-fitting-text = 拟合所用文本
fit-measure = 各头的图显示什么
fit-explained = 解释程度
fit-loss-change = 损失的变化
fit-replaced = 已替换的头数
fit-curve = 先替换解释得最好的头
tile-explained = 各头所拟合卷积的 R²。纵向是层，横向是头
tile-loss-change = 只替换该头时损失的变化。纵向是层，横向是头
tile-fitted = 为它拟合的卷积
fit-caption = 卷积解释了此头的 { $share }。
fit-caption-loss = 用它代替此头，损失变化 { $change }。
fit-caption-intact = 不替换任何头时，损失为 { $loss }。
fit-caption-replaced = 替换最好的 { $count } 个头后，损失为 { $loss }。
fit-caption-predicts = 模型的预测是 { $label }。
fit-measuring = 正在逐个测量：{ $total } 个头中已完成 { $done } 个。

## One matrix, four networks

mixing-network = 网络
mixing-depends = 权重取决于
mixing-weights = 此处的权重数
mixing-cost = n 个词元的计算量
mixing-erase = 抹去选中的词
tile-wires = 同样的权重，画成连线
wires-in = 输入
wires-out = 输出
mixing-cnn = CNN
mixing-cnn-depends = 仅偏移（此处为手工设定）
mixing-cnn-cost = n × 卷积核大小
mixing-gnn = GNN
mixing-gnn-depends = 两个词，前提是有边相连
mixing-gnn-cost = n × 每个节点的边数
mixing-rnn = RNN
mixing-rnn-depends = 两个词，经由大小固定的状态
mixing-rnn-cost = n × 状态大小
mixing-full = 注意力
mixing-full-depends = 两个词，无论位于何处
mixing-full-cost = n × n

## The playlist

lecture-link = 作为一堂 20 分钟的课来演示。
lecture-overview = Transformer 也是另外三种网络
lecture-cnn = 第一部分：作为 CNN 的注意力
lecture-gnn = 第二部分：作为 GNN 的注意力
lecture-rnn = 第三部分：作为 RNN 的注意力
lecture-train = 四种都来训练：谁能学会倒序？
