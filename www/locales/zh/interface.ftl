## The site

site-name = Attention Atlas
megabytes = { $size } MB

## Downloads and notices

cancel = 取消
retry = 重试
notice-unreadable = “{ $value }”不是“{ $name }”的有效值，已改用默认值。
notice-layer = 此模型没有第 { $asked } 层，改为显示第 { $shown } 层。
notice-head = 此模型没有头 { $asked }，改为显示头 { $shown }。
notice-kind = 此模型没有“{ $asked }”注意力，改为显示它自身的注意力。
placeholder-working = 正在计算权重…

## Controls

backend = 计算设备
tokens = 词元
merge-words = 把子词合并为词
hide-special = 隐藏特殊词元
advanced = 高级
view = 视图
view-heatmap = 热力图
view-arcs = 弧线
view-graph = 节点图
view-text = 文本
view-image = 图像
view-gallery = 所有头
view-distance = 距离
mask = 掩码
kind = 注意力
kind-encoder = 编码器
kind-decoder = 解码器
kind-cross = 交叉
kind-language = 语言模型
kind-vision = 视觉编码器
weights = 权重
weights-raw = 原始
weights-rollout = 注意力展开
weights-raw-hint = 原始：这个头自己的权重。
weights-rollout-hint = 注意力展开：沿各层回溯注意力，估计每个输入词元有多少传到了这里。
query-slider = 查询
group-name = KV { $group }
group-hint = 这 { $count } 个头共用键和值。
direction = 方向
looks-at = 关注谁
looked-at-by = 被谁关注
scale = 色阶
scale-linear = 线性
scale-log = 对数
scale-clipped = 截断
scale-hint =
  线性：颜色与权重成正比。
  对数：让很小的权重也看得见。
  截断：最高的 5% 都用最强的颜色，以免掩盖其余的权重。
heads-title = 注意力头
heads-axes = 层 ↓ 头 →
head-name = 第 { $layer } 层，头 { $head }
mean = 平均
mean-hint = 显示本层各头的平均
stepper-layer = 第 { $layer } 层
stepper-head = 头 { $head }
previous-layer = 上一层
next-layer = 下一层
previous-head = 上一个头
next-head = 下一个头
zoom-in = 放大
zoom-in-hint = 放大。也可以双指缩放或按住 Ctrl 滚动，然后拖动。
zoom-out = 缩小

## The figure

axis-queries = 关注方 ↓
axis-keys = 被关注方 →
keys-heatmap = 注意力热力图。用方向键在单元格间移动，按 Enter 固定，按 Escape 取消。
keys-links = 注意力连线。用方向键在词元间移动，同时按住 Shift 则在与之相连的词元间移动。按 Enter 固定，按 Escape 取消。
place-head = 在第 { $layer } 层的头 { $head } 中
place-mean = 在第 { $layer } 层，对各头取平均后
place-rollout = 将注意力展开到第 { $layer } 层后
caption-choosing = 模型正是在这里选出了 { $token }。
caption-looks-at = { $place }，{ $query } 把 { $share } 的注意力给了 { $key }。
caption-self = { $place }，{ $query } 把 { $share } 的注意力给了自己。
caption-looked-at-by = { $place }，{ $key } 从 { $query } 那里得到 { $share } 的注意力。
caption-masked = { $place }，{ $query } 看不到位于它之后的 { $key }。
caption-outside-mask = { $place }，掩码使 { $query } 看不到 { $key }。
caption-renormalised = 各行已在去掉隐藏的词元后重新归一化。
legend-linear = 权重（线性刻度）
legend-log = 权重（对数刻度）
legend-clipped = 权重（截断最高的 5%）
legend-masked = 被遮住
legend-links = { $weaker ->
    [0] 已画出全部连线：{ $shown }
   *[other] 已画出 { $shown } + 较弱的 { $weaker } 条 { $rest } = { $total }
  }
legend-arrows = 键 → 查询。灰色：各词元最强的连线。
legend-bridges = 灰色：各查询最强的连线。
arcs-far-rows = 没有连线的词元会在滚动到附近时才画出。
legend-column = 一个词元收到的权重之和不一定为 1。

## Images

# A patch, by its row and column.
patch = { $row } 行 { $column } 列
leading-tokens = 不对应照片任何部分的词元及其权重
opacity = 不透明度（%）
clip = 截断百分位
keep = 保留的权重（%）
smooth = 平滑
opacity-hint = 权重覆盖照片的强度。
clip-hint = 高于此百分位的权重都用最强的颜色。
smooth-hint = 在图像块之间平滑过渡。模型对每个图像块其实只有一个权重。
mask-hint = 只显示权重最大的那些图像块，它们合起来占有一定比例的权重。
keys-picture = 照片上的注意力。用方向键在图像块间移动，同时按住 Shift 则在与之相连的图像块间移动。按 Enter 固定，按 Escape 取消。
caption-gallery = { $token } 在第 { $layer } 层各头中的权重。
caption-gallery-hint = 点击某个头可放大。
caption-boxes = 点击边界框的标签或边线，查看它的交叉注意力；点击任意一点，查看编码器的注意力。
caption-distance = { $place }，图像块的平均注意力距离为 { $distance } { $unit }。
unit-pixels = 像素
unit-patches = 图像块
caption-nearest = 最局部的是第 { $layer } 层的头 { $head }，距离为 { $distance }。均匀的 3 × 3 卷积为 { $near }，{ $local ->
    [0] 没有哪个头
   *[other] 有 { $local } 个头
  }的距离在它的两倍以内。
distance-title = 各头的平均注意力距离，以 { $width } × { $height } 输入中的{ $unit }为单位
distance-even = 均匀注意力
distance-convolution = 3 × 3 卷积
legend-overlay = { $clip ->
    [100] 权重，未截断
   *[other] 权重，在第 { $clip } 百分位截断
  }；不透明度 { $opacity }%
legend-own-top = 各头自己的上限
legend-kept = 清晰部分：占照片上 { $share }% 权重所需的最少图像块。不透明度 { $opacity }%。
legend-cropped = 已裁掉

## Finding heads, switching them off, and comparing

rank = 头的排序
rank-none = 层 ↓ 头 →
rank-previous = 前一词元
rank-next = 后一词元
rank-duplicate = 重复词元
rank-induction = 归纳头
rank-sink = 首词元汇点
rank-entropy = 熵
rank-distance = 距离
rank-link = 指定词元对
rank-previous-is = 给前一个词元的平均权重。
rank-next-is = 给后一个词元的平均权重。
rank-duplicate-is = 重复出现的词元给前文中相同词元的平均权重。
rank-induction-is = 重复出现的词元给前文中紧跟在相同词元之后的词元的平均权重。
rank-sink-is = 其他词元给第一个词元的平均权重，即注意力汇点的强度。
rank-entropy-is = 各行的平均熵，单位为奈特。熵越低越集中，越高越分散。
rank-distance-is = 词元平均看多远：按词元数计，或按图像上的距离计。
rank-link-is = { $query } 给 { $key } 的权重。
rank-link-needs = 点击一个单元格来选择这两个词元。
rank-needs-repeat = 这里没有重复的词元，请把某个短语重复一遍。
rank-partial = 排序不完整：{ $layers } 层中只算出了 { $ranked } 层。
rank-partial-of = { $source }。{ $partial }
rank-lowest = 从低到高
rank-more = 显示更多
head-name-off = 第 { $layer } 层，头 { $head }，已关闭
sweep = 逐头消融

## Shared with the explorer

example-repeat = The quick brown fox jumps over the lazy dog. The quick brown fox
close = 关闭
rollout-note = 注意力展开先对每层的各头取平均，再与代表残差路径的单位矩阵各取一半混合，最后把各层连乘起来（Abnar 和 Zuidema，2020）。它不考虑值和前馈网络，在因果掩码下还会逐渐偏向第一个词元。
