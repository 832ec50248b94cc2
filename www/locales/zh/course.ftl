# The course: its map, and the nine chapters' figures. In an `example-…`, a `|` parts several.

course-title = 注意力课程
course-lead = 共九章，从查找信息讲到整个注意力家族。每一步都可以动手操作，而且都无需下载。
course-map = 课程地图
lesson-next = 下一课
progress-begin = 从第 1 章开始
progress-continue = 继续：{ $lesson }
progress-forget = 清除我的进度
progress-steps = { $seen } / { $steps } 步
progress-done = 已看完所有步骤
language-other = English
translation-note = 本中文译文由模型撰写，原文为英文。
examples = 示例
hint-head = 按层排列的头。点击或使用方向键来选择。

lesson-memory = 注意力就是查找
about-memory = 写一个故事，提一个要用两条事实才能回答的问题，看记忆网络如何从一条跳到另一条。
lesson-average = 加权平均
about-average = 从搜索框讲到查询、键和值，再看 BERT 中的“it”指的是什么。
lesson-transformer = Transformer
about-transformer = 跟随一个词元走过正在运行的块，再来看位置、计算开销和交叉注意力。
lesson-bert = BERT 与 GPT
about-bert-and-gpt = 遮住一个词，猜猜下一个词，再看微调改变了什么。
lesson-non-local = 非局部视觉
about-non-local = 让一个像素读取整张图片，你会发现这就是换了名字的自注意力。
lesson-vision = ViT 与 DETR
about-vision = 把照片切成词元，跟随类别词元，再把查询与你自己的框匹配起来。
lesson-gat = 图注意力
about-gat = 手算一个节点的更新，增加头数，进行训练，再比较 GCN、GAT 和 GATv2。
lesson-interpret = 注意力说明了什么
about-interpret = 认识负责语法、物体、汇点和复制的头，并了解为什么权重大未必重要。
lesson-variants = 注意力家族
about-variants = 让同一个输入经过十一种机制，看每一种改变了什么，开销又有多大。

source-recorded = 预先记录：本站的引擎事先运行了 { $name }。
source-unrecorded = 此输入没有预先记录。要查看结果，请在你的设备上运行 { $name }。
source-computing = 正在你的设备上运行 { $name }…
source-live = 实时：{ $name } 在你的设备上运行。
source-run = 实时运行（{ $size }）
error-lesson-tokens = 这段文本有 { $count } 个词元，而此图最多接受 { $most } 个。请缩短文本，或在“探索”页中打开。

## memory

# The words that the network knows, and then those that it skips. Each message lists any number of spellings, with a
# `/` between them, and the first is the one that figures show.
memory-word-mary = 玛丽
memory-word-john = 约翰
memory-word-sandra = 桑德拉
memory-word-daniel = 丹尼尔
memory-word-kitchen = 厨房
memory-word-garden = 花园
memory-word-office = 办公室
memory-word-hallway = 走廊/过道
memory-word-bedroom = 卧室
memory-word-bathroom = 浴室/卫生间/洗手间
memory-word-apple = 苹果
memory-word-football = 足球
memory-word-milk = 牛奶
memory-word-went = 去了/去/到了/到/走到了/走到/来到了/来到/走进了/走进/进了/进入/跑到了/跑到/跑进/回到了/回到/回了/走回/走去/前往
memory-word-took = 拿起了/拿起/拿了/拿/拿到/拿走/拿上/捡起了/捡起/捡到/抓起/取走/带上
memory-word-dropped = 放下了/放下/丢下了/丢下/丢掉/丢了/扔下了/扔下/扔掉/扔了/留下
memory-word-where = 哪里/哪儿/哪/什么地方/何处
memory-stop-words = 在/了/又/然后/现在/呢/里/里面/把/接着/随后/后来/之后/最后/先/再/也/是/的/那里/那儿/那个/这个/一个/一瓶/请问
example-memory = 玛丽去了厨房。约翰去了花园。玛丽拿起了苹果。桑德拉去了卧室。玛丽去了办公室。约翰去了走廊。
example-memory-question = 苹果在哪里？
error-unknown-word = 网络不认识“{ $word }”。它只认识：{ $words }。
error-story-empty = 网络至少需要一句话和一个问题，例如“玛丽拿起了苹果。”和“苹果在哪里？”。
error-story-too-long = 网络最多只能记住 { $most } 个短句。请缩短故事。
memory-story = 故事
memory-question = 问题
memory-vocabulary = 它认识的词：{ $words }
memory-hop = 第几跳
memory-hops = 跳数
memory-hop-number = 第 { $hop } 跳
memory-hop-count = { $hops } 跳
memory-new-stories = 换一批故事
memory-forget-order = 忘掉顺序
memory-sentence = 句子
memory-read = 最大权重
memory-weights = 训练好的网络读了什么
memory-answer = 它的回答
memory-matching = 最上方是查询，下面是各句的键
memory-query = 查询
memory-accuracy = 在 { $stories } 个新故事上的正确率（当场测得）

## average

# In the order of the colours in `src/lessons/average/search.rs`.
search-dark-red = 深红
search-bright-red = 亮红
search-dark-blue = 深蓝
search-light-blue = 浅蓝
search-dark-green = 深绿
search-light-green = 浅绿
search-bright-yellow = 亮黄
search-blue-green = 蓝绿
example-search = 蓝
search-label = 搜索一种颜色
search-key = 键
search-value = 值
search-table = 八个条目（手工设定）
search-output = 混合结果
plane-keys = 查询与键
plane-values = 值与输出
plane-weights = 权重
plane-query = 查询。拖动或使用方向键来移动它。
plane-key = 键 { $name }。拖动或使用方向键来移动它。
plane-value = 值 { $name }。拖动或使用方向键来移动它。
width-d = 宽度 d
width-plain = 不缩放
width-scaled = 除以 √d
width-weights = 6 个随机查询给 16 个随机键的权重
width-peak = 各查询最大权重的平均值
masks-matrix = 权重，来自随机向量
masks-padding = 填充
heads-joined = 各头的输出，并排拼接
heads-output = 经过随机的 Wo 后
sides-heads = 拼接各头的结果与逐头相加的结果
example-pronouns = The animal didn't cross the street because it was too tired. | The animal didn't cross the street because it was too wide.

## transformer

flow-block = 块
flow-embedding = 嵌入
flow-embedding-is = 在一张学到的表中，该词元对应的那一行。同一个词元总是得到同一行。
flow-position = 位置
flow-position-is = 学到的一行数，表示词元在文本中的位置。它只在第一个块之前加一次。
flow-input = 块的输入
flow-input-is = 对第 0 块，是嵌入加上位置；对后面的块，是前一块的输出。
flow-norm = 层归一化
flow-norm-is = 把每个词元的各个数调整到均值为 0、方差为 1，再按学到的量缩放和平移。
flow-qkv = Q、K 和 V
flow-qkv-is = 三个学到的矩阵分别生成查询、键和值。它们各自切成几段，每个头一段。
flow-weights = 权重
flow-weights-is = 在每个头中，对查询与目前为止各个键的分数做 softmax。词元只在这里相遇。
flow-attended = 取回的内容
flow-attended-is = 把各头的值的加权和并排拼接，再经过输出矩阵。
flow-residual = + 注意力
flow-residual-is = 把取回的内容加到输入上，不替换任何东西。
flow-second-norm-is = 第二次归一化，有它自己学到的参数。
flow-hidden = 隐藏层
flow-hidden-is = 前馈网络把每个词元的向量加宽，GELU 再把其中大部分压到接近 0。
flow-fed = 前馈
flow-fed-is = 第二个矩阵把它重新变窄。这一部分从不看其他词元。
flow-output = + 前馈
flow-output-is = 这一项也加上去，所得的和传给下一个块。
flow-prediction = 预测
flow-prediction-is = 经过最后一个块并再做一次归一化后，该向量与每个词元的嵌入算出分数，再由 softmax 给出下一个词元。
sides-flow = 这些部分之和与模型自身输出
position = 位置
position-table = 每个位置一行，最上方是位置 0
position-other = 另一个位置
position-dots = 所选行与各行的点积
hint-position = 位置表。点击某一行或使用方向键来选择。
position-scheme = 位置编码
position-rotary = 旋转
position-sinusoidal = 正弦
position-start = 起始位置
position-clocks = 所选词的随机查询，各分量两两成对
position-from = 从位置 { $start } 开始
position-none = 没有位置编码，来自随机向量
position-alibi = 使用 ALiBi
sides-starts = 两种起始位置下权重
sides-alibi = 加偏置得到的权重与乘衰减得到的权重
cost-kernel = 卷积核 k
cost-attention = 注意力
cost-recurrence = 循环
cost-convolution = 卷积
cost-work = 乘法次数
cost-steps = 串行步数
cost-path = 最长路径
example-translations = translate English to German: I have read the old book. | translate English to French: The black cat is in the house.
cross-german = 德语
cross-french = 法语

## bert

example-cloze = 厨师用大锅煮了一锅汤。
guess-masked = 对被遮住的词的猜测
guess-next = 对下一个词元的猜测
example-first = 他走进了一家商店。
example-seconds = 他买了一瓶牛奶。 | 企鹅是不会飞的鸟类。 | 他没有走进商店。
succession-first = 第一句话
succession-next = 后续
succession-random = 无关
succession-contrary = 矛盾
succession-title = 第二句是第一句的下一句吗？
succession-yes = 是下一句
succession-no = 随机句子
example-reviews = A warm and very funny film. | The plot is dull, not funny.
tuning-praise = 好评
tuning-blame = 差评
tuning-moved = 发生转移的权重占比。每行是一层，每列是一个头
tuning-sentiment = 微调后模型的判断
tuning-before = 第 { $layer } 层，头 { $head }：预训练
tuning-after = 微调后
example-edits = She sat by the bank and counted her money. | She sat by the bank and counted her ducks.
edit-original = 原句
edit-copy = 修改后的句子
edit-bert = BERT：各输出变化了多少
edit-gpt = GPT-2：各输出变化了多少

## non-local

pairwise = 成对函数
pairwise-gaussian = 高斯
pairwise-embedded = 嵌入高斯
pairwise-dot = 点积
pairwise-concatenation = 拼接
pairwise-sum = { $name }：总和 { $sum }
non-local-layers = 层数
non-local-convolved = { $layers } 次 3 × 3 模糊
non-local-block = 一个非局部块（手工设定）
non-local-noise = 噪声
non-local-noisy = 带噪图像
non-local-blur = 3 × 3 模糊
non-local-mean = 非局部
non-local-error = { $name }：误差 { $error }
sides-non-local = 非局部块与自注意力

## vision

patch-size = 图像块大小
patch-sequence = 按阅读顺序排列的词元
patch-vector = 词元 { $index } 的数值
patch-product = 展平的图像块乘以随机矩阵：四个特征
patch-convolution = 使用相同权重的卷积
patch-misread = 按错误的顺序展平
sides-patches = 矩阵乘积与卷积
object-slider = 查询
matching-key = 实线：你的框。虚线：匹配到的查询的框
matching-move = 框 { $name }。拖动或使用方向键来移动它。
matching-resize = 框 { $name } 的一角。拖动或使用方向键来移动它。
matching-box = 你的框
matching-cheapest = 代价最低的查询及其代价
matching-matched = 匹配到的查询及其代价
matching-twins = 把两个框放在同一物体上

## gat

gat-graph = 五个节点，向量为手工设定
gat-entry = 向量 { $vector } 的第 { $entry } 个数
gat-result = 加权和，经过 ELU 后
sides-by-hand = 这里的手算与引擎计算
gat-weights = 首层的头 0 中，流入节点 { $node } 的权重
gat-all-edges = 全部 { $count } 条边
gat-accuracy = 在未给标签的节点上的准确率

## interpret

relation = 头关注的关系
relation-objects = 宾语与其动词
relation-determiners = 限定词与其名词
relation-prepositions = 介词与其宾语
relation-coreference = 指代同一事物的词
# One for each relation, in the order above.
example-relations = Children eat apples and drink milk. | She fixed the old wooden fence today. | We waited for hours in a cold station. | Kim missed the train, so she took a taxi.
example-rollout = 那辆旧车的钥匙丢了。
rollout-raw = 仅第 { $layer } 层，对各头取平均
example-sink = Rain fell on the quiet town all night.
example-induction = red dog green cat blue fish red dog green cat
scores-sink = 给第一个词元的权重。每行是一层，每列是一个头
scores-induction = 归纳分数。每行是一层，每列是一个头
ablation-reveal = 显示影响
ablation-title = 分别关闭各头后，“{ $guess }”的概率变化
ablation-weight = 该头中最后一个词元给出的最大权重
ablation-looks = 这个头把 { $share } 的注意力给了 { $key }。
ablation-effect = 关闭它后，概率从 { $before } 变为 { $after }。

## variants

variant = 变体
variant-global = 全局
variant-luong = Luong 局部
variant-sliding = 滑动窗口
variant-swin = Swin
variant-hard = 硬注意力
variant-reformer = Reformer
variant-linformer = Linformer
variant-linear = 线性
variant-mixer = MLP-Mixer
variant-grouped = 分组查询
variant-online = 在线 softmax
variant-input = 64 个图像块
variant-row = 其中一块读取的内容
variant-softmax = 完整 softmax，随机权重
variant-unhashed = 不做哈希，随机权重
variant-predicted = 理论值
variant-squared-error = 与软注意力输出的均方距离
variant-time = 一个宽度为 16 的头的耗时（毫秒）
sides-variant = 此变体与完整 softmax 注意力
tuning-shift = 窗口偏移
tuning-draws = 采样次数
tuning-buckets = 桶数
tuning-rounds = 轮数
tuning-rank = 秩
tuning-hidden = 隐藏层宽度
tuning-groups = 组数
tuning-block = 分块大小

## cnn: a trained ResNet

stage = 阶段
channel = 通道
tile-convolution-features = 阶段 { $stage }，通道 { $channel }：卷积
tile-attention-features = 同一特征图：注意力，α = { $alpha }
tile-convolution-classes = 卷积预测的类别
tile-attention-classes = 注意力预测的类别
sides-logits = 两个网络的 logit 值

## The page that measures a device

speed-title = 测试本机速度
speed-lead = 在你的 CPU 和 GPU 上为引擎的各项计算计时，并核对两者的结果。不会下载任何内容，也不会发送任何数据。
speed-start = 开始测量
speed-feed-forward = 前馈网络，n = { $tokens }
speed-attention = 12 个头，n = { $tokens }
speed-adapter = WebGPU { $adapter }
speed-software = WebGPU（软件模拟，没有 GPU）{ $adapter }
speed-method = 每一行是 BERT base 一层中的一部分，输入为 n 个由随机数构成的词元。时间取至多五次测量的中位数，包含读回结果的时间。核对一栏给出与 CPU 输出的最大差值，以输出的量级为基准。
speed-report = 报告
speed-report-hint = Markdown 格式，含浏览器名称。
speed-device = { $browser }；逻辑核心数：{ $cores }
speed-column-work = 任务
speed-column-time = 毫秒
speed-column-throughput = GFLOP/s
speed-column-agreement = 与 CPU 核对
speed-column-dispatches = 调度次数
speed-column-submissions = 提交次数
speed-column-readback = 读回

## The examples of the steps on trained networks. The models that read the passages know only English.

example-passage = The lighthouse stood at the end of a long stone pier. Every evening the keeper climbed its hundred steps, trimmed the wick and polished the great lens. Ships that passed in the night never saw the keeper, but they trusted the light, and the keeper trusted the ships to keep away from the rocks. One winter a storm broke the pier in two, and the keeper could not go home for nine days.
example-fitting = Bread needs only flour, water, salt and time. A baker mixes the dough in the evening and leaves it in a cool room, where the yeast works slowly until morning. Then she folds it twice, shapes it into loaves and slides them into a very hot oven. Half an hour later the crust is brown, and the first customers are already waiting outside the shop.
example-mixing = 老狗叼着它的骨头过了河
