# The catalogue's suggested heads, and explanations of the explorer's controls.

## Suggested heads. Each has a name and a reason, which a test checks against its recorded map.

panel-suggestions = 推荐的头
suggestion-on-example = 在该模型的示例上：
try-previous = 前一词元
try-previous-is = 各词元把很大一部分注意力给了紧挨在它前面的词元。
try-two-back = 前两位
try-two-back-is = 各词元把很大一部分注意力给了它前面第二个词元。
try-next = 后一词元
try-next-is = 各词元把很大一部分注意力给了紧跟在它后面的词元。
try-self = 自身
try-self-is = 各词元把很大一部分注意力给了自己。
try-sink = 注意力汇点
try-sink-is = 无论是哪个词，大部分注意力都给了第一个词元。
try-induction = 归纳头
try-induction-is = 重复出现的词元关注上一次紧跟在它之后的词元。
try-duplicate = 重复词元
try-duplicate-is = 重复出现的词元回头关注前文中相同的词元。
try-pronoun = 代词
try-pronoun-is = “it”关注它所指代的名词“animal”。
try-object = 宾语与动词
try-object-is = 宾语“street”关注它的动词“cross”。
try-subject = 动词与主语
try-subject-is = “is”越过中间的词，关注它的主语“capital”。
try-article = 冠词与名词
try-article-is = “A”越过形容词，关注它的名词“film”。
try-name-mover = 名字搬运头
try-name-mover-is = 最后一个词元关注“Mary”，也就是接下来应该出现的名字。
try-clue = 线索
try-clue-is = 掩码关注“France”，这是猜出所缺之词的线索。
try-paris = 线索
try-paris-is = 掩码关注巴黎的“黎”，这是猜出所缺国名的线索。
try-praise = 褒义词
try-praise-is = 分类器读取的 [CLS] 关注“funny”和“touching”。
try-phrase = 固定短语
try-phrase-is = “time”回头关注同一固定短语中的“upon”。
try-to-translate = 待译的词
try-to-translate-is = 译文的每个词元都关注下一个要翻译的英文词。
try-translated = 刚译的词
try-translated-is = 每个德语词都关注它所对应的英文词。
try-eyes = 眼睛
try-eyes-is = 类别词元挑出了猫的眼睛。
try-nose = 鼻子
try-nose-is = 类别词元挑出了猫的口鼻。
try-face = 面部
try-face-is = 类别词元挑出了宇航员的面部。
try-collar = 领口
try-collar-is = 类别词元挑出了宇航服的领口。
try-neighbours = 邻近图像块
try-neighbours-is = 图像块关注与它相邻的图像块，就像 3 × 3 卷积一样。
try-photo = 照片
try-photo-is = 最后一个词元要选出回答的第一个词，它主要关注照片的词元。
try-stray-patches = 零散图像块
try-stray-patches-is = 十个零散的图像块占去了类别词元几乎全部的注意力。
try-registers = 寄存器
try-registers-is = 类别词元主要关注寄存器，很少关注照片。
try-outline = 轮廓
try-outline-is = 对各头取平均后，杯子的查询沿着它的框的边缘分配注意力。
try-right-edge = 右边缘
try-right-edge-is = 杯子的查询关注杯子的右边缘。
try-top-edge = 上边缘
try-top-edge-is = 杯子的查询关注杯子的上边缘。

## Recorded examples

recorded-example = 预先记录。
recorded-on-this = 这是 { $name } 在此示例上算出的结果。
recorded-on-other = 这是 { $name } 在其示例上的结果，不是你的输入。模型下载后即可显示你的输入。
recorded-show-own = 在第 0 层显示我的文本

## Sampling

top-p = Top-p
sample-token = 采样一个词元
sample-at-end = 在末尾采样
column-own-probability = 模型的概率
column-chance = 被采样到的概率
cut-by-top-k = top-k 截去
cut-by-top-p = top-p 截去
draw-from = { $total } 个词元中有 { $kept } 个可能被抽中。

## Explanations of controls

temperature-hint = logits 会除以这个数。小于 1 时，概率大的词元更占优；大于 1 时，概率小的词元机会更多。为 0 时总是选概率最大的。
top-k-hint = 只从概率最大的这么多个词元中抽取。0 表示全部保留。
top-p-hint = 只从概率之和达到此值的最少几个词元中抽取。1 表示全部保留。
backend-hint = 由显卡（WebGPU）还是处理器（CPU）运行模型。两者得到的注意力图相同。
weights-norms-hint = 范数：每个权重乘以该词元所传递内容的大小，贡献小的词元因此变淡。

## Value norms

weights-norms = 按值的范数加权
weights-norms-short = 范数
place-norms = { $place }，按值的范数加权
norms-note = 每个权重都乘以一个长度：对应的值经输出投影后，加入残差流的那个向量的长度（Kobayashi 等，2020）。然后把各行重新归一化，使其和为 1。权重虽大、贡献却小的词元会因此变淡。
