# The home page.

home-title = 看看模型在看哪里。
home-lead = Transformer 读一个词时，会把周围的词混合进来。这一步就是注意力，它用到每个词的三个向量：查询、键和值。
home-type = 输入你自己的句子
home-disclosure = 先获取几 MB 的 BERT，然后在你的设备上运行。这些请求会让模型库知道你输入了哪些词元。
home-no-hub = 只使用内置的微型模型

## The figure

home-query = 查询 Q
home-query-about = { $word } 要找什么
home-keys = 键 K
home-keys-about = 每个词凭什么被找到
home-weights = 权重
home-weights-about = Q 与每个 K 有多匹配，总和为 1
home-values = 值 V
home-values-about = 每个词传出的内容，按权重混合在一起
home-output = 混合进
home-keys-hint = 一个词的注意力。用方向键选择作为查询的词。
home-caption = { $query } 从 { $key } 取得最多，权重为 { $weight }。
home-contrast = 换成“{ $word }”，它就从 { $key } 取得 { $weight }。
home-example = { $recorded }句意是“那只动物没有过街，因为它太累（tired）/ 太宽（wide）了”。我们选了第 { $layer } 层的头 { $head }，因为它在这对句子上有效。[CLS] 和 [SEP] 标记句子的两端。点击任意词可将它设为查询。

## The reader's own sentence

home-all-heads = 探索所有头
home-back = 回到示例
home-fetching = 正在获取 { $name } 的首层…
home-live = { $source }第 { $layer } 层，头 { $head }。
home-why-stands-out = 我们测量了这一层的每个头，其中这个头从 { $query } 到 { $key } 的联系很突出：相距同样远的其他词，平均权重为 { $usual }。
home-why-repeat = 你重复了 { $query }，而这个头经过训练，会去找上一次紧随其后的内容。
home-why-looks-back = 这个头经过训练，会看每个词紧前面的内容。重复一个英文短语，可以看到会找重复内容的头。
home-why-too-short = 只有一个词时，没有别的词可看。请再输入几个。
home-fallback-slow = { $name } 还在加载，先由内置模型代替。
home-fallback-large = 对这段文本，{ $name } 需要下载大量数据，所以由内置模型代替。
home-fallback-failed = { $name } 未能运行，所以由内置模型代替。{ $cause }
home-cut = 这里只放得下文本的开头。“探索”页会得到全文。

## The ways in

home-student = 学生
home-tour = 导览整个 Transformer
home-tour-about = 跟着真实的数字走过 GPT-2，从输入的词直到下一个词。
home-teacher = 教师
home-worksheet = 出一份练习题
home-worksheet-about = 手算注意力：隐藏任意一步，答案会自动批改。
home-researcher = 研究者
home-explore = 开始探索
home-explore-about = 对真实模型的头进行排序、消融和导出。
home-other-ways = 完全是新手？{ $lesson }。你也可以{ $chat }，或者{ $analysis }。
home-first-lesson = 从第 1 课开始
home-chat = 就一段文本或一张照片对话
home-analysis = 找出是什么导致了一个预测
home-share-note = 首页的这张图没有自己的链接，所以这里给出的是同一个头和同一句话的另一种视图。

## The equivalences

home-cnn-heads = 九个头及其输出
home-cnn-kernel = 3 × 3 卷积的输出
home-gnn-matrix = 加了掩码的头
home-gnn-graph = 沿边传递的消息
home-rnn-matrix = 线性注意力
home-rnn-states = 逐词更新的一个状态
home-difference = 两边输出的相对差为 { $difference }。
home-identical = 两边的输出完全相同。
home-course = 这些图由本站的引擎预先记录，卷积核是手工设定的，词向量是随机的。想从头学起，请{ $link }。
home-course-link = 学习课程

## The course page

course-practice = 融会贯通
course-practice-lead = 在一个模型里看所有部件如何工作，亲手验算，或者训练一个网络。
course-worksheet = 在小矩阵上算出每一步，并让答案得到批改。
